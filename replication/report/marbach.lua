-- Marbach's study of imputation: Table 1 and the figures.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local METRIC_NAMES = { rmse = "RMSE", median_ae = "median error", pearson = "correlation" }

local COLUMNS = {
    { "rmse", "RMSE", best = math.min }, { "median_ae", "Median error", best = math.min },
    { "pearson", "Correlation", best = math.max, decimals = 2 },
    { "log_rmse", "Log RMSE", best = math.min, shown = function(mean) return format.fixed(mean, 2) end },
    { "coverage", "Coverage", shown = format.percent },
}

local function table1(document, scores)
    local replicates = scores[1].replicates
    local item = {
        title = "Table 1. How close each method comes to hidden counts",
        caption = ("Mean (SD) over %s replicates. In each, the series with no gap are given the gaps of other series, "
            .. "and each method fills them. Errors are in people, and the best of each column is in bold. RMSE, the "
            .. "root of the mean squared error, is ruled by the largest series; log RMSE weighs small ones alike. "
            .. "Coverage is the share of hidden counts within their 90%% interval.")
            :format(format.fixed(replicates, 0)),
        steps = ("mask --seed %s --replicates %s panel.tsv.gz | METHOD | score")
            :format(document.run.seed[1], replicates),
        columns = { "Method" }, rows = {}, text = 1,
    }
    for _, rows in ipairs((tsv.groups(scores, "method"))) do
        local fewer = rows[1].replicates ~= replicates and (" (%s replicates)"):format(rows[1].replicates) or ""
        local ours, theirs = { document:label(rows[1].method) .. fewer }, { "in the paper", quoted = true }
        for i, column in ipairs(COLUMNS) do
            local row = tsv.find(rows, { metric = column[1] })
            local means = tsv.numbers(tsv.where(scores, { metric = column[1] }), "mean")
            local text = column.shown and column.shown(row.mean) or format.spread(row.mean, row.sd, column.decimals)
            local best = column.best and #means > 1 and tonumber(row.mean) == column.best(table.unpack(means))
            item.columns[i + 1], ours[i + 1] = column[2], best and { strong = text } or text
            theirs[i + 1] = format.spread(row.paper_mean, row.paper_sd, column.decimals)
        end
        table.insert(item.rows, ours)
        item.rows[#item.rows + 1] = theirs[2] ~= "" and theirs or nil
    end
    return document:table("marbach/table1.tsv", item)
end

-- The paper's main finding, if its methods ran.
local function state_finding(document, item, scores, matched)
    local function cuts(column)
        local zero, list = tonumber(tsv.find(scores, { method = "zero", metric = "rmse" })[column]), {}
        for _, method in ipairs({ "interp", "lasso" }) do
            local rmse = tonumber(tsv.find(scores, { method = method, metric = "rmse" })[column])
            list[#list + 1] = zero and rmse and 1 - rmse / zero or nil
        end
        return list
    end
    local ours, paper = cuts("mean"), cuts("paper_mean")
    if #paper > 0 then
        document:finding(item, ("Marbach (2018) found that treating unreported refugee counts as zero is a poor guess: "
            .. "estimating them from other years or other countries cut the error by %s.")
            :format(format.range(paper, format.percent)),
            math.min(table.unpack(ours)) > 0 and "That held." or "That did not hold.",
            ("Here the cut is %s, and %s of his numbers are matched within their margin.")
                :format(format.range(ours, format.percent), matched))
    end
end

local function judge_cells(document, item, scores)
    local cells, outside, widest = 0, {}, 0
    for _, row in ipairs(scores) do
        if tonumber(row.paper_mean) then
            local distance = math.abs((tonumber(row.mean) or math.huge) - row.paper_mean) / row.paper_sd
            cells, widest = cells + 1, math.max(widest, distance)
            outside[#outside + 1] = distance > 1 and ("the %s of %s is %s against %s"):format(METRIC_NAMES[row.metric],
                document:label(row.method), format.number(row.mean), format.number(row.paper_mean)) or nil
        end
    end
    document:verdict(#outside == 0 and "replicated" or "failed", item, "Marbach’s Table 1.",
        format.capital(("%s published cells are matched within one published SD; %s."):format(
            format.share(cells - #outside, cells), #outside > 0 and format.list(outside)
            or ("the widest gap is %s SD"):format(format.fixed(widest, 2)))))
    state_finding(document, item, scores, format.share(cells - #outside, cells))
end

-- Whether every two methods with a published figure are in the paper's order.
local function same_order(list, ours, paper)
    for _, a in ipairs(list) do
        for _, b in ipairs(list) do
            local published = tonumber(a[paper]) and tonumber(b[paper]) and a[paper] - b[paper] < 0
            if published and a[ours] - b[ours] >= 0 then
                return false
            end
        end
    end
    return true
end

local function judge_ranks(document, item, scores)
    for _, metric in ipairs({ "rmse", "median_ae" }) do
        local list = tsv.where(scores, { metric = metric })
        if not same_order(list, "mean", "paper_mean") then
            local pairs_shown = {}
            for _, row in ipairs(list) do
                pairs_shown[#pairs_shown + 1] = tonumber(row.paper_mean) and ("%s %s (paper: %s)"):format(
                    document:label(row.method), format.number(row.mean), format.number(row.paper_mean))
            end
            document:verdict("failed", item, ("The order of the methods by %s."):format(METRIC_NAMES[metric]),
                table.concat(pairs_shown, "; ") .. ".")
        end
    end
end

-- Each method that is not the paper's, beside interpolation if that was run.
local function judge_new_methods(document, item, scores)
    local function mean(method, metric)
        return tonumber(tsv.find(scores, { method = method, metric = metric }).mean)
    end
    local base_rmse, base_median = mean("interp", "rmse"), mean("interp", "median_ae")
    for _, method in ipairs(tsv.distinct(scores, "method")) do
        local rmse, median, coverage = mean(method, "rmse"), mean(method, "median_ae"), mean(method, "coverage")
        local text = ("Its RMSE is %s and its median error %s."):format(format.number(rmse), format.number(median))
        local kind = document:is_users(method) and "users"
        if base_rmse and method ~= "interp" then
            text = ("Beside interpolation on the same masks, its RMSE is %s and its median error %s.")
                :format(format.change(rmse, base_rmse), format.change(median, base_median))
            kind = kind or method ~= "zero" and method ~= "lasso"
                and (rmse < base_rmse and median < base_median and "better" or "worse")
        end
        if kind then
            document:verdict(kind, item, (kind == "users" and "%s."
                or "Our method “%s”."):format(document:label(method)), text
                .. (coverage and (" Its intervals hold %s of the hidden counts."):format(format.percent(coverage))
                or ""))
        end
    end
end

local function figure2_errors(document, errors, compared)
    local item = {
        title = "Distance of each world total from the benchmark",
        caption = "The mean absolute distance in Figure 2, in SDs of the benchmark, and the years in which a method "
            .. "counts more refugees than hosts reported in all."
            .. (compared and " The paper’s figures are matched as a mean, not as a median." or ""),
        columns = { "Method", "Distance", "Years above the benchmark" }, rows = {}, text = 1,
    }
    for i, row in ipairs(errors) do
        item.rows[i] = { document:label(row.method), format.fixed(row.error, 2), row.years_over }
        if compared then
            table.insert(item.rows[i], 3, format.fixed(row.paper_error, 2))
        end
    end
    if compared then
        table.insert(item.columns, 3, "Paper")
    end
    return document:table("marbach/figure2-error.tsv", item)
end

local function judge_totals(document, item, errors)
    local published = {}
    for _, row in ipairs(errors) do
        published[#published + 1] = tonumber(row.paper_error) and ("%s %s (paper: %s)"):format(
            document:label(row.method), format.fixed(row.error, 2), format.fixed(row.paper_error, 2))
    end
    if #published > 1 then
        local held = same_order(errors, "error", "paper_error")
        document:verdict(held and "replicated" or "failed", item, "Marbach’s Figure 2.",
            ("By their distance from the world total, the methods %s as published: %s.")
                :format(held and "rank" or "do not rank", format.list(published)))
    end
    local ours, interp = tsv.find(errors, { method = "reconciled" }), tsv.find(errors, { method = "interp" })
    if ours.error and interp.error then
        document:verdict(ours.error - interp.error < 0 and "better" or "worse", item, "World totals.",
            ("Reconciled estimates lie %s SD from what hosts reported in all, and exceed it in %s of the years; "
                .. "interpolation lies %s SD from it, and exceeds it in %s."):format(format.fixed(ours.error, 2),
                ours.years_over == "0" and "none" or ours.years_over,
                format.fixed(interp.error, 2), interp.years_over))
    end
end

return function(document)
    local scores, errors = document:read("marbach/table1.tsv"), document:read("marbach/figure2-error.tsv")
    if not scores then
        return
    end
    local synthetic = document.is_synthetic(document:path("marbach/table1.tsv"))
    local compared = #tsv.numbers(scores, "paper_mean") > 0
    document.panel_source = synthetic and "A synthetic stand-in for UNHCR’s export; these are not refugee counts."
        or "UNHCR’s time series as published in August 2017, with UNRWA’s counts from Marbach (2018)."
    document:section({
        id = "marbach", title = "Gaps in refugee counts", source = document.panel_source, paper = "Marbach (2018)",
        reference = "Marbach, M. (2018). On imputing UNHCR data. Research & Politics. doi:10.1177/2053168018803239.",
        "UNHCR lists how many refugees from each origin live in each host country, but in any year most pairs are not "
        .. "listed. Studies usually count them as zero. Marbach (2018, “On imputing UNHCR data”, Research & Politics) "
        .. "sets that practice beside a straight line through time, and beside a LASSO that predicts each series from "
        .. "related ones.",
    })
    document:figure("marbach/figure1.svg", {
        title = "Figure 1. Displaced people, and the share of unknown origin",
        source = not synthetic and "UNHCR’s time series as published in August 2017." or nil,
        caption = "Hosts report some refugees with no origin. They must belong to some pair, so not every gap is a "
            .. "zero.",
    })
    local item = table1(document, scores)
    if compared then
        judge_cells(document, item, scores)
        judge_ranks(document, item, scores)
    end
    judge_new_methods(document, item, scores)
    document:figure("marbach/figure2.svg", {
        title = "Figure 2. The world’s refugees under the paper’s methods",
        steps = "METHOD <panel.tsv.gz | aggregate --by year",
        caption = "Each line sums the pairs of host and origin. The grey one, the benchmark, adds the people of "
            .. "unknown origin, so filling the gaps should bring a line closer to it.",
    })
    document:figure("marbach/figure2-ours.svg", {
        title = "The world’s refugees under the other methods", data = "figure2.tsv",
        caption = "As Figure 2, for the methods that are not in the paper. The people whom reconciling assigns to no "
            .. "origin are left out here, as in the paper; aggregate includes them in its totals.",
    })
    judge_totals(document, figure2_errors(document, errors, compared), errors)
    document:figure("marbach/figure-series.svg", {
        title = "What the paper’s methods do to single series",
        caption = "The origins to which interpolation adds most, each in the hosts where it does.",
    })
    document:figure("marbach/largest.svg", {
        title = "The pairs to which we add most people",
        steps = "impute-hier panel.tsv.gz | reconcile | plot-filled -o largest.svg",
        caption = "As in the look-up above, with doubted zeros counted as gaps.",
    })
end
