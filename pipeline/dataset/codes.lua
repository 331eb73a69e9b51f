-- A state's name, and its codes in the other systems, from the table of territories.
local tsv = require("pipeline.tsv")

local TERRITORIES = tsv.read("pipeline/territories.tsv")
local UNKNOWN = "9999"
local codes = { SYSTEMS = { "iso3", "cow", "gw" }, UNKNOWN = UNKNOWN }

-- Spells are written "1951-1958 1961-".
local function within(spells, year)
    for first, last in spells:gmatch("(%d+)%-(%d*)") do
        if year >= tonumber(first) and year <= (tonumber(last) or math.huge) then
            return true
        end
    end
    return false
end

-- Several territories may share a code, as Serbia and Yugoslavia do. The first gives the name and
-- the ISO code, and a list's code is that of the one that is its member in the year.
local function describe(system, code, year)
    if code == UNKNOWN then
        return { name = "Unknown" }
    end
    local sharers = tsv.where(TERRITORIES, { [system] = code })
    local state = { name = sharers[1].name, iso3 = sharers[1].iso3 }
    for _, list in ipairs({ "cow", "gw" }) do
        for _, territory in ipairs(sharers) do
            if not state[list] and within(territory[list .. "_years"], year) then
                state[list] = territory[list]
            end
        end
    end
    return state
end

-- The columns that stand beside a column of codes in that system: host, host_name, host_iso3...
function codes.columns(system, side)
    local columns = { side, side .. "_name" }
    for _, other in ipairs(codes.SYSTEMS) do
        if other ~= system then
            columns[#columns + 1] = side .. "_" .. other
        end
    end
    return columns
end

-- A function that sets those columns in a row, from its code and year.
function codes.labeller(system, side)
    local known = {}
    local name, iso3, cow, gw = side .. "_name", side .. "_iso3", side .. "_cow", side .. "_gw"
    return function(row)
        local key = row[side] .. " " .. row.year
        known[key] = known[key] or describe(system, row[side], tonumber(row.year))
        local state = known[key]
        row[name], row[iso3], row[cow], row[gw] = state.name, state.iso3, state.cow, state.gw
    end
end

-- The code, in that system, of today's state with this ISO code.
function codes.of_iso3(system, iso3)
    return tsv.find(TERRITORIES, { iso3 = iso3 })[system]
end

return codes
