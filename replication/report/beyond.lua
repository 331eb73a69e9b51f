-- How our methods for panels do, beside a simple rule on the same masks.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local MASKS = {
    origins = "Hosts that name no origin before some year",
    patterns = "The paper’s gaps",
    ["to-residual"] = "The same, with the hidden people listed as of unknown origin",
    ["uncounted=0.3"] = "The same, but 30% of the series are not counted at all",
    ["uncounted=1"] = "The same, but none of the hidden people are counted",
    mcar = "Values hidden at random", block = "One run of years hidden in each series",
}
local METHODS = {
    carry = "First shares, carried back", interp = "Interpolation", ["interp-log"] = "Interpolation of logs",
    ["interp-sized"] = "Interpolation, intervals by size", ["interp+reconcile"] = "Interpolation, reconciled",
    hier = "Hierarchical", ["hier-alone"] = "Hierarchical, without other series",
    ["hier+reconcile"] = "Hierarchical, reconciled", joint = "Joint",
}
local RATIOS = { "rmse_ratio", "median_ae_ratio", "log_rmse_ratio", "interval_score_ratio" }
local LEGEND = "Errors are ratios to those of %s on the same values, so below 1 is better. Coverage is that of 90%% "
    .. "intervals; the interval score weighs their width against their misses."

-- `subset` names the column of subsets, if the table has one. `item.without` matches methods to leave out.
local function ratios(document, ending, subset, item)
    item.columns = { "Method", "RMSE", "Median error", "Log RMSE", "Interval score", "Coverage" }
    item.text, item.caption = subset and 2 or 1, item.caption .. " " .. LEGEND:format(item.base or "interpolation")
    table.insert(item.columns, subset and 2 or #item.columns + 1, subset or "Runs")
    return document:headed_table(ending, "masks", MASKS, item, function(list)
        local lines = {}
        for _, row in ipairs(list) do
            local line = { METHODS[row.method] or row.method, row.subset }
            for _, ratio in ipairs(RATIOS) do
                table.insert(line, format.fixed(row[ratio], 2))
            end
            table.insert(line, format.percent(row.coverage))
            line[#line + 1] = not subset and row.replicates or nil
            lines[#lines + 1] = not row.method:find(item.without or "^$") and line or nil
        end
        return lines
    end)
end

local function change(ratio)
    return tonumber(ratio) and format.change(ratio, 1) or "undefined"
end

local function two_decimals(value)
    return format.fixed(value, 2)
end

local function wins(row)
    return (tonumber(row.rmse_ratio) or 1) < 1 and (tonumber(row.median_ae_ratio) or 1) < 1
end

local function judge_reconciling(document, item, list)
    local advised = false
    for _, case in ipairs({
        { "origins", "a host gives only its total", "sharing the total out as in a later year" },
        { "to-residual", "the missing people are listed as of unknown origin", "interpolation" },
        { "uncounted=0.3", "30% of the missing series were never counted", "interpolation" },
        { "uncounted=1", "none of the missing people were counted", "interpolation" },
    }) do
        local row = tsv.find(list, { masks = case[1], method = "hier+reconcile" })
        if row.masks then
            local evidence = ("Beside %s, its RMSE is %s and its median error %s; 90%% intervals hold %s."):format(
                case[3], change(row.rmse_ratio), change(row.median_ae_ratio), format.percent(row.coverage))
            document:verdict(wins(row) and "better" or "worse", item,
                ("Reconciling, where %s."):format(case[2]), evidence)
            if not advised then
                document:advise(item, "UNHCR’s refugee counts",
                    wins(row) and "impute-hier | reconcile" or "impute-interp",
                    ("Where %s, the error of impute-hier | reconcile is %s that of %s, and its 90%% intervals "
                        .. "hold %s of the true counts."):format(case[2], format.beside(row.rmse_ratio), case[3],
                        format.percent(row.coverage)))
                advised = true
            end
        end
    end
end

local function judge_intervals(document, item, list)
    local function score(method)
        return tonumber(tsv.find(list, { masks = "patterns", method = method }).interval_score)
    end
    local ours, plain, sized = score("hier"), score("interp"), score("interp-sized")
    document:verdict(ours < math.min(plain, sized) and "better" or "worse", item, "The hierarchical model’s intervals.",
        ("On the paper’s gaps, their score (lower is better) is %s beside intervals made from interpolation’s errors "
            .. "on those very values, and %s if those also go by the size of the count.")
            :format(format.change(ours, plain), format.change(ours, sized)))
end

local function judge_subsets(document, item, list)
    local losses = {}
    for _, row in ipairs(tsv.where(list, { masks = "patterns", method = "hier" })) do
        local lost = row.subset ~= "all" and (tonumber(row.rmse_ratio) or 0) >= 1.005
        losses[#losses + 1] = lost and ("%s (%s)"):format(change(row.rmse_ratio), row.subset) or nil
    end
    if #losses > 0 then
        document:verdict("worse", item, "The hierarchical model, on some values.",
            ("Beside interpolation on the paper’s gaps, its RMSE is %s."):format(format.list(losses)))
    end
end

local function judge_other_masks(document, item, list)
    local ours = tsv.where(list, { method = "hier" })
    local logs, plain = tsv.numbers(ours, "log_rmse_ratio"), tsv.numbers(ours, "rmse_ratio")
    document:verdict(math.max(table.unpack(logs)) < 1 and "better" or "worse", item, "Other gaps.",
        ("With values or runs hidden in all series of %s, the hierarchical model’s log RMSE is %s times "
            .. "interpolation’s, and its RMSE %s times."):format(format.list(tsv.distinct(ours, "subset")),
            format.range(logs, two_decimals), format.range(plain, two_decimals)))
end

-- The geometric mean of a method's ratios of log RMSE, and its mean coverage.
local function overall(list, method)
    local rows, logs = tsv.where(list, { method = method }), {}
    for i, ratio in ipairs(tsv.numbers(rows, "log_rmse_ratio")) do
        logs[i] = math.log(ratio)
    end
    return math.exp((tsv.moments(logs))), (tsv.moments(tsv.numbers(rows, "coverage")))
end

local function advise_on_panel(document, item, list, method, job, data)
    local ratio, coverage = overall(list, method)
    local evidence = ("On %s, the relative error of impute-%s is %s a straight line’s, and its 90%% intervals "
        .. "hold %s of the true values."):format(data, method, format.beside(ratio), format.percent(coverage))
    document:advise(item, job, ratio < 1 and "impute-" .. method or "impute-interp", evidence)
    return ratio, evidence
end

local function capabilities(document, list)
    local item = ratios(document, "beyond/panels.tsv", "Variable", {
        title = "A country-year table with several variables", without = "^interp$", folded = true,
        source = "The Correlates of War Project’s National Material Capabilities, version 5.0, from 1970.",
        steps = "mask --value A,B,C --scheme block TABLE | impute-joint --value A,B,C | score",
        caption = "The variables are military spending (milex) and personnel (milper), energy use (pec), and total "
            .. "and urban population (tpop, upop). They span many powers of ten, so log RMSE is the fairest measure.",
    })
    local ratio, evidence = advise_on_panel(document, item, list, "joint", "Several variables by country and year",
        "five measures of states’ capabilities")
    document:verdict(ratio < 1 and "better" or "worse", item, "Several variables at once.",
        ("%s That of impute-hier, column by column, is %s."):format(evidence, change((overall(list, "hier")))))
end

return function(document)
    local accuracy = document:read("beyond/accuracy.tsv")
    if not accuracy then
        return
    end
    local later = tsv.find(accuracy, { masks = "origins" }).masks
    document:section({
        id = "beyond", title = "Beyond the paper",
        source = document.panel_source .. (later and " For hosts that name no origin, and for 2016-2025: UNHCR’s 2025 "
            .. "release, with its data on arrivals." or ""),
        "Marbach names what he could not do: borrow dynamics across pairs, use the people whom hosts report with no "
        .. "origin, and state the uncertainty. The hierarchical model, impute-hier, learns from all series how stocks "
        .. "move, and gives intervals. Then reconcile weighs each estimate against what its host reported in total.",
    })
    local item = ratios(document, "beyond/accuracy.tsv", nil, {
        title = "The hierarchical model and reconciling, under several kinds of gap",
        base = "the first method under each heading",
        steps = "mask --scheme origins panel.tsv.gz | impute-hier | reconcile | score",
        caption = "Most real gaps are in hosts that name no origin. Listing all hidden people as of unknown origin "
            .. "favours reconciling by construction, and counting none of them does the opposite. Interpolation’s "
            .. "intervals are made from its errors on the very values that are scored, which no user could know.",
    })
    judge_reconciling(document, item, accuracy)
    judge_intervals(document, item, accuracy)
    local others = document:read("beyond/other-masks.tsv")
    item = ratios(document, "beyond/other-masks.tsv", "Years", {
        title = "Other gaps", without = "^interp$", folded = true,
        caption = "These hide values in all series, not only in the complete ones.",
    })
    judge_other_masks(document, item, others)
    advise_on_panel(document, item, others, "hier", "One variable, in many series over time",
        "refugee counts with years hidden at random or in runs")
    judge_subsets(document, ratios(document, "beyond/breakdown.tsv", "Values", {
        title = "By size of series and kind of gap", folded = true, without = "^interp",
        base = "interpolation, or of carrying shares back,",
        caption = "The six worst series are those with most of interpolation’s squared error. Western hosts are those "
            .. "of Europe, the United States, Canada, Australia and New Zealand; the arrivals of some others were "
            .. "derived from their stocks, which flatters any use of them. The methods were tuned on hosts "
            .. "named from 2005 and 2010; those named from 2015 were set aside.",
    }), document:read("beyond/breakdown.tsv"))
    if document:path("beyond/panels.tsv") then
        capabilities(document, document:read("beyond/panels.tsv"))
    end
end
