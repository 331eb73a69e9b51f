-- series.lua names TERRITORIES | pairs FILLED DOUBTED COMPARED... | totals TOTALS...
-- Packs the report's look-up. A line is CODE, NAMES (split by "|", the shown one first), or else HOST,
-- ORIGIN, FIRST YEAR, CELLS, where * is all hosts or origins. Cells are a year apart and split by ";".
-- Each is a count; or an estimate, its bounds, the part of it that was reported (or flags: r redacted,
-- u unbounded, d a doubted 0), and other methods' estimates (of a total: the benchmark), split by ",".
-- "0," is short for a gap that every method fills with 0.
local tsv = require("pipeline.tsv")

local FIRST_YEAR, UNKNOWN = 1989, "9999"
local parts = {}

local function whole(text)
    return (text == "0" or text == "") and text or ("%.0f"):format(text)
end

-- Gives a function that takes the cells of series in order, and prints each series that holds anything.
local function packer()
    local key, first, cells, matters
    return function(host, origin, year, cell, holds)
        if key ~= host .. "\t" .. origin then
            if matters then
                print(key, first, table.concat(cells, ";"))
            end
            key, first, cells, matters = host .. "\t" .. origin, year, {}, false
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
        zeros[host .. " " .. origin .. " " .. year] = "d"
    end
    for i, path in ipairs({ ... }) do
        others[i] = tsv.fields(path, "value")
    end
    for host, origin, year, value, status, lower, upper in
        tsv.fields(filled, "host", "origin", "year", "value", "status", "lower", "upper") do
        for i, next_value in ipairs(others) do
            fields[i] = whole(next_value())
        end
        local cell = whole(value)
        if status ~= "reported" and status ~= "residual" then
            local flags = (status:match("%+(r)edacted") or status:match("%+(u)nbounded") or "")
                .. (zeros[host .. " " .. origin .. " " .. year] or "")
            cell = table.concat({ cell, whole(lower), whole(upper), flags, table.unpack(fields) }, ",")
                :gsub("^0,0,0,[,0]*$", "0,")
        end
        if tonumber(year) >= FIRST_YEAR then
            pack(host, origin, tonumber(year), cell, status == "reported" or cell:find("^[1-9]") or cell:find("d"))
        end
    end
    pack("", "", 0)
end

function parts.totals(...)
    local pack = packer()
    for _, path in ipairs({ ... }) do
        for row in tsv.rows(path) do
            if row.host ~= UNKNOWN and row.origin ~= UNKNOWN and tonumber(row.year) >= FIRST_YEAR then
                pack(row.host or "*", row.origin or "*", tonumber(row.year), table.concat({ whole(row.value),
                    whole(row.lower), whole(row.upper), whole(row.reported), whole(row.benchmark) }, ","),
                    tonumber(row.value) > 0)
            end
        end
    end
    pack("", "", 0)
end

parts[arg[1]](table.unpack(arg, 2))
