-- pairs.lua CODES RECONCILED COUNTED DRAW_SUMMARY
-- The published table of pairs. COUNTED lists the cells above 0 under reconcile --strict.
local cells = require("pipeline.dataset.cells")
local codes = require("pipeline.dataset.codes")
local tsv = require("pipeline.tsv")

local system = arg[1]
local counted = cells.values(arg[3])
local mean_log = {}
for row in tsv.rows(arg[4]) do
    mean_log[cells.key(row)] = tonumber(row.mean_log)
end

local label_host, label_origin = codes.labeller(system, "host"), codes.labeller(system, "origin")
local hosts, origins = codes.columns(system, "host"), codes.columns(system, "origin")
local put = tsv.writer({
    "host", "host_name", "origin", "origin_name", "year", "value", "status", "lower", "upper",
    "mean_log1p_thousands", "counted", "arrivals", "unplaced", hosts[3], hosts[4], origins[3], origins[4],
})
for row in tsv.rows(arg[2]) do
    local key, value = cells.key(row), tonumber(row.value)
    if value then
        local mean = math.log(1 + value / 1000)
        if cells.is_imputed(row) then
            mean = mean_log[key] or 0
        end
        row.mean_log1p_thousands = mean == 0 and "0" or ("%.8g"):format(mean)
        row.counted = counted[key] or 0
    end
    label_host(row)
    label_origin(row)
    put(row)
end
