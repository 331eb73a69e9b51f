-- series.lua names TERRITORIES | pairs FILLED DOUBTED COMPARED... | totals TOTALS...
-- Packs the report's look-up. A line is CODE, NAMES (split by "|", the shown one first), or else HOST,
-- ORIGIN, FIRST YEAR, CELLS, where * is all hosts or origins. Cells are a year apart and split by ";".
-- Each is a count; or an estimate, its bounds, the part of it that was reported (or flags: r redacted,
-- u unbounded, d a doubted 0), and other methods' estimates (of a total: the benchmark), split by ",".
-- "0," is short for a gap that every method fills with 0.
local tsv = require("pipeline.tsv")

local UNKNOWN = "9999"
local parts = {}

local function whole(text)
    return (text == "0" or text == "") and text or ("%.0f"):format(text)
end

-- Gives a function that takes the cells of series in order, and prints each series that holds anything.
local function packer()
    local last_host, last_origin, first, cells, matters
    return function(host, origin, year, cell, holds)
        if host ~= last_host or origin ~= last_origin then
            if matters then
                print(last_host, last_origin, first, table.concat(cells, ";"))
            end
            last_host, last_origin, first, cells, matters = host, origin, year, {}, false
        end
        for absent = #cells + 1, year - first do
            cells[absent] = ""
        end
        cells[#cells + 1], matters = cell, matters or holds
    end
end

-- A state is found by any name that harmonize knows.
function parts.names(territories)
    for _, rows in ipairs((tsv.groups(tsv.read(territories), "cow"))) do
        local names = {}
        for _, row in ipairs(rows) do
            names[#names + 1] = table.concat({ row.name, row.iso3, row.other_names }, "|")
        end
        if rows[1].cow ~= "" then
            print(rows[1].cow, table.concat(names, "|"))
        end
    end
end

-- DOUBTED lists the zeros that were reported. Imputers keep the order of rows, so the streams line up.
function parts.pairs(filled, doubted, ...)
    local zeros, others, fields, pack = {}, {}, {}, packer()
    for host, origin, year in tsv.fields(doubted, "host", "origin", "year") do
        zeros[host] = zeros[host] or {}
        zeros[host][origin] = zeros[host][origin] or {}
        zeros[host][origin][year] = true
    end
    for i, path in ipairs({ ... }) do
        others[i] = tsv.fields(path, "value")
    end
    for host, origin, year, value, status, lower, upper in
        tsv.fields(filled, "host", "origin", "year", "value", "status", "lower", "upper") do
        local nobody = value == "0" and upper == "0"
        for i, next_value in ipairs(others) do
            fields[i] = whole(next_value())
            nobody = nobody and fields[i] == "0"
        end
        local doubt = zeros[host] and zeros[host][origin] and zeros[host][origin][year]
        local cell = whole(value)
        local holds = cell ~= "0" or status == "reported" or doubt
        if nobody and not doubt then
            cell = "0,"
        elseif status ~= "reported" and status ~= "residual" then
            local flags = (status:match("%+(r)edacted") or status:match("%+(u)nbounded") or "") .. (doubt and "d" or "")
            cell = table.concat({ cell, whole(lower), whole(upper), flags, table.unpack(fields) }, ",")
        end
        pack(host, origin, tonumber(year), cell, holds)
    end
    pack("", "", 0)
end

function parts.totals(...)
    local pack = packer()
    for _, path in ipairs({ ... }) do
        for row in tsv.rows(path) do
            if row.host ~= UNKNOWN and row.origin ~= UNKNOWN then
                pack(row.host or "*", row.origin or "*", tonumber(row.year), table.concat({ whole(row.value),
                    whole(row.lower), whole(row.upper), whole(row.reported), whole(row.benchmark) }, ","),
                    tonumber(row.value) > 0)
            end
        end
    end
    pack("", "", 0)
end

parts[arg[1]](table.unpack(arg, 2))
