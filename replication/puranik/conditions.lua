-- Tables 3 and 4 by condition, which is a scenario at one rate of missing values.
local tsv = require("pipeline.tsv")

local conditions = { PAPER = { "ols", "slx", "slm", "sem", "sdm", "sdem" } }

-- Each has `scenario`, `missing`, `note`, its `rows` in order, and those rows `by_method`.
function conditions.read(...)
    local list = {}
    for _, path in ipairs({ ... }) do
        for _, row in ipairs(tsv.read(path)) do
            local last = list[#list]
            if not last or last.scenario ~= row.scenario or last.missing ~= row.missing then
                last = { scenario = row.scenario, missing = row.missing, note = row.note, rows = {}, by_method = {} }
                list[#list + 1] = last
            end
            row.rmse = tonumber(row.mean_rmse)
            last.rows[#last.rows + 1] = row
            last.by_method[row.method] = row
        end
    end
    return list
end

function conditions.is_papers(method)
    for _, model in ipairs(conditions.PAPER) do
        if method == "puranik-" .. model then
            return true
        end
    end
    return false
end

-- By scenario.
function conditions.titles()
    local titles = {}
    for _, name in ipairs({ "simulated", "surveyed" }) do
        for row in tsv.rows("replication/puranik/" .. name .. ".tsv") do
            titles[row.scenario] = row.title
        end
    end
    return titles
end

return conditions
