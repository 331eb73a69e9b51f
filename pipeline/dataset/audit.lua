-- audit.lua PAIRS IMPUTED DRAW_SUMMARY
-- The series in which anything is imputed at over 1,000 people, with each imputed cell's value
-- before reconciling, and its largest draw. IMPUTED lists the cells above 0 before reconciling.
local cells = require("pipeline.dataset.cells")
local tsv = require("pipeline.tsv")

local NOTABLE_PEOPLE = 1000
local before, largest = cells.values(arg[2]), {}
for row in tsv.rows(arg[3]) do
    largest[cells.key(row)] = tonumber(row.largest)
end

local put = tsv.writer({
    "host", "host_name", "origin", "origin_name", "year", "value", "status", "lower", "upper",
    "before", "cut", "largest_draw", "draw_excess",
})
local series, notable = {}, false
local function finish_series()
    for _, row in ipairs(notable and series or {}) do
        put(row)
    end
    series, notable = {}, false
end

for row in tsv.rows(arg[1]) do
    if series[1] and (series[1].host ~= row.host or series[1].origin ~= row.origin) then
        finish_series()
    end
    series[#series + 1] = row
    if cells.is_imputed(row) then
        local key, value = cells.key(row), tonumber(row.value)
        row.before, row.largest_draw = before[key] or 0, largest[key] or 0
        row.cut = math.max(0, row.before - value)
        row.draw_excess = math.max(0, row.largest_draw - value)
        notable = notable or math.max(value, row.before, row.largest_draw) > NOTABLE_PEOPLE
    end
end
finish_series()
