-- carry-unrwa.lua LAST_YEAR END_FILE <UNRWA
-- Repeats UNRWA's last counts up to that year, since without them millions of Palestinians would
-- vanish. END_FILE gets UNRWA's own last year if any count was carried, and is otherwise empty.
local tsv = require("pipeline.tsv")

local last_year, end_file = tonumber(arg[1]), assert(io.open(arg[2], "w"))
local counts = tsv.read("-")
local year
for _, column in ipairs(counts.columns) do
    year = column:lower() == "year" and column or year
end
local years = tsv.numbers(counts, assert(year, "UNRWA's file has no column Year"))
local unrwa_end = math.max(table.unpack(years))

local put = tsv.writer(counts.columns)
for _, row in ipairs(counts) do
    put(row)
    if tonumber(row[year]) == unrwa_end then
        for later = unrwa_end + 1, last_year do
            row[year] = later
            put(row)
        end
    end
end
if last_year > unrwa_end then
    assert(end_file:write(unrwa_end, "\n"))
    io.stderr:write(("dataset: UNRWA's counts of %d are carried to %d, and marked; give UNRWA=FILE for newer ones\n")
        :format(unrwa_end, last_year))
end
assert(end_file:close())
