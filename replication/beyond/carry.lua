-- carry.lua <MASKED
-- The yardstick for hosts that name no origin before some year: each year's total is shared out as
-- in the first year with names. It prints the masked cells, and needs each host's rows together.
local tsv = require("pipeline.tsv")

local put = tsv.writer({ "replicate", "host", "origin", "year", "value", "truth" })
local masked, totals, first = {}, {}, { year = math.huge }

local function finish_host()
    for _, cell in ipairs(masked) do
        cell.value = (totals[cell.year] or 0) * (first[cell.origin] or 0) / math.max(first.sum, 1)
        put(cell)
    end
    masked, totals, first = {}, {}, { year = math.huge }
end

local last_replicate, last_host
for replicate, host, origin, year, value, status, truth in
    tsv.fields("-", "replicate", "host", "origin", "year", "value", "status", "truth") do
    if host ~= last_host or replicate ~= last_replicate then
        finish_host()
        last_replicate, last_host = replicate, host
    end
    year = tonumber(year)
    if truth ~= "" then
        masked[#masked + 1] = { replicate = replicate, host = host, origin = origin, year = year, truth = truth }
    elseif status == "residual" then
        totals[year] = (totals[year] or 0) + value
    elseif year <= first.year then
        first = year < first.year and { year = year, sum = 0 } or first
        first[origin], first.sum = value, first.sum + value
    end
end
finish_host()
