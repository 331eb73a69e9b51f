-- comparison.lua TABLE3 TABLE4
-- Our default, and any method of the user's, beside the best of the paper's six.
local tsv = require("pipeline.tsv")
local conditions = require("replication.puranik.conditions")

local function best_of_paper(condition)
    local best
    for _, model in ipairs(conditions.PAPER) do
        local row = condition.by_method["puranik-" .. model]
        best = best and best.rmse <= row.rmse and best or row
    end
    return best
end

local list = conditions.read(arg[1], arg[2])
local rows = {}
for _, condition in ipairs(list) do
    local best = best_of_paper(condition)
    local sdm = condition.by_method["puranik-sdm"]
    local noise_gain = 1 - condition.by_method["puranik-sdm-mean"].rmse / sdm.rmse
    for _, row in ipairs(condition.rows) do
        local default = row.method == "puranik-default"
        if default or not row.method:match("^puranik%-") then
            row.paper_best, row.paper_best_rmse = best.label, best.rmse
            row.gain = 1 - row.rmse / best.rmse
            row.gain_from_no_noise = default and noise_gain or nil
            rows[#rows + 1] = row
        end
    end
end
tsv.write({ "scenario", "missing", "method", "label", "mean_rmse", "coverage", "paper_best", "paper_best_rmse",
    "gain", "gain_from_no_noise", "replicates" }, rows, list[1].note)
