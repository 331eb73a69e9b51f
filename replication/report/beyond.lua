-- How impute-hier and reconcile do, beside interpolation on the same masks.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local MASKS = {
    patterns = "The paper’s masks",
    ["to-residual"] = "The same, with the hidden people moved to their host’s residual",
    ["to-residual=0.5"] = "The same, with only half of them moved",
    mcar = "Cells hidden at random", block = "One run of years hidden in each series",
}
local METHODS = {
    interp = "Interpolation", ["interp-log"] = "Interpolation of logs", hier = "Hierarchical",
    ["interp-sized"] = "Interpolation, intervals by size",
    ["interp+reconcile"] = "Interpolation, reconciled", ["hier+reconcile"] = "Hierarchical, reconciled",
}
local RATIOS = { "rmse_ratio", "median_ae_ratio", "log_rmse_ratio", "interval_score_ratio" }
local LEGEND = "Errors are ratios to interpolation’s on the same cells, so below 1 is better. Coverage is that of 90% "
    .. "intervals; the interval score weighs their width against their misses."

-- `subset` names the column of subsets, if the table has one. `item.without` matches methods to leave out.
local function ratios(document, ending, subset, item)
    item.columns = { "Method", "RMSE", "Median error", "Log RMSE", "Interval score", "Coverage", "Replicates" }
    item.text, item.caption = subset and 2 or 1, item.caption .. " " .. LEGEND
    if subset then
        table.insert(item.columns, 2, subset)
    end
    return document:headed_table(ending, "masks", MASKS, item, function(list)
        local lines = {}
        for _, row in ipairs(list) do
            local line = { METHODS[row.method] or row.method, row.subset }
            for _, ratio in ipairs(RATIOS) do
                table.insert(line, format.fixed(row[ratio], 2))
            end
            table.insert(line, format.percent(row.coverage))
            table.insert(line, row.replicates)
            lines[#lines + 1] = not row.method:find(item.without or "^$") and line or nil
        end
        return lines
    end)
end

local function change(ratio)
    return tonumber(ratio) and format.change(ratio, 1) or "undefined"
end

local function below_one(ratio)
    return (tonumber(ratio) or 1) < 1
end

local function judge_residual(document, item, list)
    for _, case in ipairs({
        { "to-residual", "all", " This test favours reconciling by construction." }, { "to-residual=0.5", "only half" },
    }) do
        local row = tsv.find(list, { masks = case[1], method = "hier+reconcile" })
        document:verdict(below_one(row.rmse_ratio) and below_one(row.median_ae_ratio) and "better" or "worse", item,
            ("Reconciling, if hosts list %s of the hidden people as of unknown origin."):format(case[2]),
            ("Beside interpolation, the RMSE is %s and the median error %s; 90%% intervals hold %s.%s"):format(
                change(row.rmse_ratio), change(row.median_ae_ratio), format.percent(row.coverage), case[3] or ""))
    end
end

local function judge_intervals(document, item, list)
    local function score(method)
        return tonumber(tsv.find(list, { masks = "patterns", method = method }).interval_score)
    end
    local ours, plain, sized = score("hier"), score("interp"), score("interp-sized")
    document:verdict(ours < math.min(plain, sized) and "better" or "worse", item, "The hierarchical model’s intervals.",
        ("On the paper’s masks, their score (lower is better) is %s beside intervals made from interpolation’s errors "
            .. "on those very cells, and %s if those also go by the size of the count.")
            :format(format.change(ours, plain), format.change(ours, sized)))
end

local function judge_subsets(document, item, list)
    local losses = {}
    for _, row in ipairs(tsv.where(list, { masks = "patterns", method = "hier" })) do
        local lost = row.subset ~= "all" and (tonumber(row.rmse_ratio) or 0) >= 1.005
        losses[#losses + 1] = lost and ("%s (%s)"):format(change(row.rmse_ratio), row.subset) or nil
    end
    if #losses > 0 then
        document:verdict("worse", item, "The hierarchical model, on some cells.",
            ("Beside interpolation on the paper’s masks, its RMSE is %s."):format(format.list(losses)))
    end
end

local function judge_other_masks(document, item, list)
    local ours = tsv.where(list, { method = "hier" })
    local logs, plain = tsv.numbers(ours, "log_rmse_ratio"), tsv.numbers(ours, "rmse_ratio")
    local function ratio(value)
        return format.fixed(value, 2)
    end
    document:verdict(math.max(table.unpack(logs)) < 1 and "better" or "worse", item, "Other gaps.",
        ("With cells or runs hidden in all series of %s, the hierarchical model’s log RMSE is %s times "
            .. "interpolation’s, and its RMSE %s times."):format(format.list(tsv.distinct(ours, "subset")),
            format.range(logs, ratio), format.range(plain, ratio)))
end

return function(document)
    local accuracy = document:read("beyond/accuracy.tsv")
    if not accuracy then
        return
    end
    document:section({
        id = "beyond", title = "Beyond the paper", source = document.panel_source,
        "Marbach names what he could not do: borrow dynamics across pairs, use the people whom hosts report with no "
        .. "origin (the residual), and state the uncertainty. The hierarchical model, impute-hier, learns from all "
        .. "series how stocks move, and gives intervals. Then reconcile weighs each estimate against what its host "
        .. "reported in total.",
    })
    local item = ratios(document, "beyond/accuracy.tsv", nil, {
        title = "The hierarchical model and reconciling, beside interpolation",
        steps = "mask --to-residual panel.tsv.gz | impute-hier | reconcile | score",
        caption = "Moving hidden people to the residual is what UNHCR does with people of unknown origin, and it "
            .. "favours reconciling by construction. Interpolation’s intervals are made from its errors on the very "
            .. "cells that are scored, which no user could know.",
    })
    judge_residual(document, item, accuracy)
    judge_intervals(document, item, accuracy)
    local others = document:read("beyond/other-masks.tsv")
    judge_other_masks(document, ratios(document, "beyond/other-masks.tsv", "Years", {
        title = "Other masks", without = "^interp$",
        caption = "These hide cells in all series, not only in the complete ones.",
        source = #tsv.distinct(others, "subset") > 1 and document.panel_source .. " Later years: UNHCR’s 2025 release."
            or nil,
    }), others)
    judge_subsets(document, ratios(document, "beyond/breakdown.tsv", "Cells", {
        title = "By size of series and kind of gap", folded = true, without = "^interp",
        caption = "The six worst series are those with most of interpolation’s squared error. The TSV file has "
            .. "interpolation’s rows too.",
    }), document:read("beyond/breakdown.tsv"))
end
