-- gather.lua SCENARIOS METHODS SCORES...
-- Tables 3 and 4: a row for each scenario, rate and method.
local tsv = require("pipeline.tsv")

local label = require("replication.labels")(arg[2])
local scenarios = tsv.read(arg[1])
local place = {}
for i, scenario in ipairs(scenarios) do
    place[scenario.scenario] = i
end

local rows = {}
for at = 3, #arg do
    local method = arg[at]:match("([^/]*)%.tsv$")
    local by_condition = {}
    for _, score in ipairs(tsv.read(arg[at])) do
        local scenario, missing = score.method:match("(.*):(.*)")
        if place[scenario] and not by_condition[score.method] then
            rows[#rows + 1] = { scenario = scenario, missing = missing, method = method,
                label = label(method), at = at }
            by_condition[score.method] = rows[#rows]
        end
        local row = by_condition[score.method] or {}
        if score.metric == "rmse" then
            row.mean_rmse, row.sd_rmse, row.replicates = score.mean, score.sd, score.replicates
        elseif score.metric == "coverage" then
            row.coverage = score.mean
        end
    end
end

table.sort(rows, function(a, b)
    if a.scenario ~= b.scenario then
        return place[a.scenario] < place[b.scenario]
    elseif a.missing ~= b.missing then
        return tonumber(a.missing) < tonumber(b.missing)
    end
    return a.at < b.at
end)
tsv.write({ "scenario", "missing", "method", "label", "mean_rmse", "sd_rmse", "coverage", "replicates" }, rows,
    os.getenv("NOTE"))
