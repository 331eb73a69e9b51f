-- tables.lua TABLE FILE...
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local NOTE = os.getenv("NOTE")
local METRICS = { "rmse", "median_ae", "log_rmse", "interval_score" }
local tables = {}

-- From rows of masks, method, subset, metric, mean and replicates: a row for each masks, method and subset,
-- with each error also as a ratio to that of the first method under those masks.
local function ratios(columns, wanted_subset, ...)
    for _, metric in ipairs(METRICS) do
        table.move({ metric, metric .. "_ratio" }, 1, 2, #columns + 1, columns)
    end
    table.move({ "coverage", "replicates" }, 1, 2, #columns + 1, columns)
    local put = tsv.writer(columns, NOTE)
    for _, path in ipairs({ ... }) do
        local scores = tsv.read(path)
        for _, rows in ipairs((tsv.groups(scores, "masks", "method", "subset"))) do
            local row = rows[1]
            for _, metric in ipairs(METRICS) do
                local ours = tonumber(tsv.find(rows, { metric = metric }).mean)
                local first = tsv.find(scores, { masks = row.masks, subset = row.subset, metric = metric })
                local base = tonumber(first.mean)
                row[metric] = ours and (ours >= 1000 and "%.0f" or "%.4g"):format(ours)
                row[metric .. "_ratio"] = ours and base and base > 0 and ("%.3f"):format(ours / base)
            end
            local coverage = tonumber(tsv.find(rows, { metric = "coverage" }).mean)
            row.coverage = coverage and ("%.3f"):format(coverage)
            if row.subset == (wanted_subset or row.subset) then
                put(row)
            end
        end
    end
end

function tables.ratios(...)
    ratios({ "masks", "method", "subset" }, nil, ...)
end

function tables.accuracy(...)
    ratios({ "masks", "method" }, "all", ...)
end

-- The Correlates of War's table of capabilities from 1970, in which -9 is missing.
function tables.capabilities(path, variables)
    local columns = { "ccode", "year" }
    for name in variables:gmatch("[^,]+") do
        table.insert(columns, name)
    end
    local put = tsv.writer(columns)
    for row in tsv.rows(path) do
        for _, name in ipairs(columns) do
            row[name] = tonumber(row[name]) ~= -9 and row[name]
        end
        if tonumber(row.year) >= 1970 then
            put(row)
        end
    end
end

function tables.summary(accuracy)
    local lines = { { "masks", "method", "RMSE", "median error", "interval score", "90% cover", "replicates" } }
    for _, rows in ipairs((tsv.groups(tsv.read(accuracy), "masks"))) do
        for _, row in ipairs({ table.unpack(rows, 2) }) do
            lines[#lines + 1] = row.method ~= "interp-sized" and { row.masks, row.method, row.rmse_ratio,
                row.median_ae_ratio, row.interval_score_ratio, row.coverage, row.replicates } or nil
        end
    end
    print("impute-hier and reconcile: errors as ratios to interpolation's on the same masks")
    print("(under origins, to carrying back the shares of the first year with names)")
    format.print_columns(lines, 2)
    print("The to-residual masks favour reconcile by construction, and uncounted=1 does the opposite.")
    io.write(NOTE == "" and "" or NOTE .. "\n")
end

tables[arg[1]](table.unpack(arg, 2))
