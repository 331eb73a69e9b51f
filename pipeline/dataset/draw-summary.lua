-- draw-summary.lua DRAWS <IMPUTED_DRAWS_ABOVE_0
-- For each cell, the mean of ln(1 + count / 1000) over the draws, and the largest draw.
local cells = require("pipeline.dataset.cells")
local tsv = require("pipeline.tsv")

local draws = tonumber(arg[1])
local summaries, by_key = {}, {}
for row in tsv.rows("-") do
    local key, people = cells.key(row), tonumber(row.value)
    if not by_key[key] then
        by_key[key] = { host = row.host, origin = row.origin, year = row.year, mean_log = 0, largest = 0 }
        summaries[#summaries + 1] = by_key[key]
    end
    local summary = by_key[key]
    summary.mean_log = summary.mean_log + math.log(1 + people / 1000) / draws
    summary.largest = math.max(summary.largest, people)
end
tsv.write({ "host", "origin", "year", "mean_log", "largest" }, summaries)
