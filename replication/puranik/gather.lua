-- gather.lua SCENARIOS METHODS SCORES...
-- Tables 3 and 4: a row for each scenario, rate and method, in the order of those files.
local tsv = require("pipeline.tsv")

local scores = {}
for _, path in ipairs({ table.unpack(arg, 3) }) do
    for row in tsv.rows(path) do
        scores[row.method .. ":" .. row.metric] = row
    end
end

local put = tsv.writer({ "scenario", "missing", "method", "label", "mean_rmse", "sd_rmse", "coverage", "replicates" },
    os.getenv("NOTE"))
local methods = tsv.read(arg[2])
for scenario in tsv.fields(arg[1], "scenario") do
    for rate in io.lines("replication/puranik/rates.txt") do
        for _, row in ipairs(methods) do
            local key = ("%s:%s:%s:"):format(row.method, scenario, rate)
            local rmse, coverage = scores[key .. "rmse"], scores[key .. "coverage"] or {}
            if rmse then
                put({ scenario = scenario, missing = rate, method = row.method, label = row.label,
                    mean_rmse = rmse.mean, sd_rmse = rmse.sd, coverage = coverage.mean, replicates = rmse.replicates })
            end
        end
    end
end
