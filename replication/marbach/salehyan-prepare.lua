-- salehyan-prepare.lua NAME PANEL TERRITORIES SCALE <HIS_FILE
-- See salehyan-prepare.sh.
local tsv = require("pipeline.tsv")

local ROWS, SIZEABLE, FACTOR = 116352, 1000, 1.5
local name, panel, territories, scale_path = table.unpack(arg)

local function stop(cause, ...)
    io.stderr:write(("make: %s %s; remove it, or give SALEHYAN=rebuilt\n"):format(name, cause:format(...)))
    os.exit(1)
end

local micro, people = {}, {}
for code, is_micro in tsv.fields(territories, "cow", "micro") do
    micro[tonumber(code) or ""] = is_micro == "yes" or micro[tonumber(code)]
end
for host, origin, year, value in tsv.fields(panel, "host", "origin", "year", "value") do
    if (tonumber(value) or 0) >= SIZEABLE then
        people[host .. " " .. origin .. " " .. year] = value
    end
end

-- The names are lowered in place, and so are the keys of the rows.
local rows, columns = tsv.open("-")
local present, lacking = {}, {}
for i, column in ipairs(columns) do
    columns[i], present[column:lower()] = column:lower(), true
end
local formula = require("replication.marbach.table2")["probit-replicate"].formula
for column in ("ccode1 ccode2 year dyad " .. formula):gmatch("[%w_]+") do
    lacking[#lacking + 1] = not present[column] and column or nil
end
if #lacking > 0 then
    stop("lacks the columns %s", table.concat(lacking, " "))
end

local written = { table.unpack(columns) }
written[#written + 1] = not present.micro and "micro" or nil
local put = tsv.writer(written)
local count, compared, near = 0, 0, { [1] = 0, [1000] = 0 }
for row in rows do
    local first, second, logarithm = tonumber(row.ccode1), tonumber(row.ccode2), tonumber(row.logref1) or 0
    local stock = people[("%g %g %g"):format(first, second, row.year)]
    -- Where both sources have a sizeable stock, people / (exp(logref1) - 1) is the scale.
    if stock and logarithm > 0 then
        local ratio = stock / (math.exp(logarithm) - 1)
        compared = compared + 1
        for scale, fitting in pairs(near) do
            near[scale] = fitting + (ratio > scale / FACTOR and ratio < scale * FACTOR and 1 or 0)
        end
    end
    row.micro, count = (micro[first] or micro[second]) and 1 or 0, count + 1
    put(row)
end

local scale = near[1] > near[1000] and 1 or 1000
if count ~= ROWS then
    stop("has %d rows, not the %d of Salehyan's file", count, ROWS)
elseif near[scale] <= compared / 2 then
    stop("holds in logref1 neither ln(1 + people) nor ln(1 + thousands): of %d stocks that UNHCR also has, "
        .. "%d and %d fit those", compared, near[1], near[1000])
end
io.stderr:write(("%s: logref1 is ln(1 + people / %d), by %d of %d stocks that UNHCR also has\n")
    :format(name, scale, near[scale], compared))
assert(assert(io.open(scale_path, "w")):write(scale, "\n")):close()
