-- carry.lua <MASKED
-- The yardstick for hosts that name no origin before some year: each year's total is shared out as
-- in the first year with names. It prints the masked cells.
local tsv = require("pipeline.tsv")

local hosts, masked = {}, {}
for replicate, code, origin, year, value, status, truth in
    tsv.fields("-", "replicate", "host", "origin", "year", "value", "status", "truth") do
    local host = hosts[replicate .. " " .. code] or { totals = {}, first = { year = math.huge } }
    hosts[replicate .. " " .. code], year = host, tonumber(year)
    if truth ~= "" then
        masked[#masked + 1] = { replicate = replicate, host = code, origin = origin, year = year, truth = truth }
    elseif status == "residual" then
        host.totals[year] = (host.totals[year] or 0) + value
    elseif year <= host.first.year then
        host.first = year < host.first.year and { year = year, sum = 0 } or host.first
        host.first[origin], host.first.sum = value, host.first.sum + value
    end
end

local put = tsv.writer({ "replicate", "host", "origin", "year", "value", "truth" })
for _, cell in ipairs(masked) do
    local host = hosts[cell.replicate .. " " .. cell.host]
    cell.value = (host.totals[cell.year] or 0) * (host.first[cell.origin] or 0) / math.max(host.first.sum, 1)
    put(cell)
end
