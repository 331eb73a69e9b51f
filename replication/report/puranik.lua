-- The spatial study of Puranik et al.
local format = require("format")
local rows = require("rows")
local tsv = require("tsv")

local SURVEYED = {
    tfr = "Total fertility rate", anc = "Antenatal check-up", unmet = "Unmet need for spacing",
    teen = "Mothers or pregnant at 15-19", flit = "Female literacy",
}

local function scenario_titles()
    local titles = {}
    for _, name in ipairs({ "simulated", "surveyed" }) do
        for _, row in ipairs(tsv.read("replication/puranik/" .. name .. ".tsv")) do
            titles[row.scenario] = row.rho and row.title or ("%s: %s"):format(row.scenario, row.title)
        end
    end
    return titles
end

local function by_scenario(document, ending, item, lines)
    return document:headed_table(ending, "scenario", scenario_titles(), item, lines)
end

local function described(document, ending, title)
    by_scenario(document, ending, {
        title = title, folded = true, text = 1, columns = { "Variable", "Moran’s I", "Correlation with outcome", "SD" },
        caption = "Moran’s I measures how much neighbours resemble each other.",
    }, function(list)
        local lines = {}
        for i, row in ipairs(list) do
            lines[i] = { SURVEYED[row.variable] or row.variable, format.fixed(row.moran, 2),
                i > 1 and format.fixed(row.correlation, 2) or "", format.fixed(row.sd, 2) }
        end
        return lines
    end)
end

local function errors(document, ending, title)
    local scores = document:read(ending)
    local rates, columns = rows.distinct(scores, "missing"), { "Method" }
    for i, rate in ipairs(rates) do
        columns[i + 1] = format.percent(rate)
    end
    by_scenario(document, ending, {
        title = title, folded = true, text = 1, columns = columns, groups = { { "", 1 }, { "Share missing", #rates } },
        steps = "mask --scheme mar --by x1 --rate P DISTRICTS | METHOD | score",
        caption = ("Mean (SD) of the RMSE over %s replicates. The least of each column is in bold.")
            :format(format.fixed(scores[1].replicates, 0)),
    }, function(list)
        local lines = {}
        for i, method in ipairs(rows.distinct(list, "method")) do
            lines[i] = { rows.find(list, { method = method }).label }
            for place, rate in ipairs(rates) do
                local row = rows.find(list, { method = method, missing = rate })
                local least = math.min(table.unpack(rows.numbers(rows.where(list, { missing = rate }), "mean_rmse")))
                local text = format.spread(row.mean_rmse, row.sd_rmse, 2)
                lines[i][place + 1] = tonumber(row.mean_rmse) == least and { strong = text } or text
            end
        end
        return lines
    end)
end

local function findings(document, list)
    local item = {
        title = "The paper’s findings, one by one", text = 6, rows = {},
        caption = "Our copy of the paper gives its results in words alone. Each is tested at every share of missing "
            .. "values. The first verdict allows for lines that look alike in a figure; the strict one does not; the "
            .. "last has SEM predict from its neighbours, as the other models do. HH to LL give ρ, then δ, as high or "
            .. "low; tfr and teen are the survey’s fertility rate and teenage motherhood.",
        columns = { "Finding", "Scenarios", "Conditions", "Verdict", "Strict", "Conditional SEM" },
    }
    for i, row in ipairs(list) do
        item.rows[i] = { row.claim, row.scenarios, row.conditions_held .. " of " .. row.conditions,
            row.verdict == "held" and row.verdict or { strong = row.verdict }, row.strict_verdict,
            row.conditional_sem_verdict }
    end
    document:table("puranik/findings.tsv", item)
    local function held(column)
        return #rows.where(list, { [column] = "held" })
    end
    document:verdict(held("verdict") > #list / 2 and "replicated" or "failed", item, "The findings of Puranik et al.",
        format.capital(("%s hold (%d by strict rules; %d if SEM predicts as the others do). That SEM predicts from its "
            .. "trend is a reading of the paper that was chosen after seeing results.")
            :format(format.share(held("verdict"), #list), held("strict_verdict"), held("conditional_sem_verdict"))))
    for _, row in ipairs(list) do
        if row.verdict ~= "held" then
            document:verdict("failed", item, ("A finding of Puranik et al.: %s."):format(row.claim),
                ("True in %s of %s conditions (%s)."):format(row.conditions_held, row.conditions, row.scenarios))
        end
    end
end

local function judge_method(document, item, list)
    local gains, coverage, wins = rows.numbers(list, "gain"), rows.numbers(list, "coverage"), 0
    local ratios = {}
    for i, gain in ipairs(gains) do
        ratios[i] = 1 - gain
        wins = wins + (gain > 0 and 1 or 0)
    end
    local text = ("It beats the best of the paper’s six methods in %s conditions; %s.")
        :format(format.share(wins, #gains), wins == #gains
            and "the cut in RMSE is " .. format.range(gains, format.percent)
            or ("its RMSE is %s times that one’s"):format(format.range(ratios, format.number)))
    if #coverage > 0 then
        text = ("%s Its intervals hold %s of the hidden values."):format(text, format.range(coverage, format.percent))
    end
    if document:is_users(list[1].method) then
        return document:verdict("users", item, list[1].label .. ", on the map.", text)
    end
    document:verdict(wins > #gains / 2 and "better" or "worse", item, "Our default for maps.",
        ("%s Merely leaving out the paper’s added noise cuts %s."):format(text,
            format.range(rows.numbers(list, "gain_from_no_noise"), format.percent)))
end

local function comparison(document, scores)
    local item = by_scenario(document, "puranik/comparison.tsv", {
        title = "Beside the best of the paper’s six methods", text = 2,
        caption = "Mean RMSE on the same masks. The paper adds random noise to each prediction; the last column is "
            .. "what its SDM gains just by leaving that out. Coverage is that of 90% intervals.",
        columns = { "Missing", "Method", "RMSE", "Coverage", "Paper’s best", "Gain", "Gain from no noise" },
    }, function(list)
        local lines = {}
        for i, row in ipairs(list) do
            lines[i] = { format.percent(row.missing), row.label, format.fixed(row.mean_rmse, 2),
                format.percent(row.coverage),
                row.paper_best .. " " .. format.fixed(row.paper_best_rmse, 2), format.percent(row.gain),
                format.percent(row.gain_from_no_noise) }
        end
        return lines
    end)
    item.folded = true
    for _, method in ipairs(rows.distinct(scores, "method")) do
        judge_method(document, item, rows.where(scores, { method = method }))
    end
end

return function(document)
    local path = document:path("puranik/comparison.tsv")
    if not path then
        return
    end
    document:section("puranik", "Holes in a map", document.is_synthetic(path)
        and "A synthetic stand-in: the map and the survey are invented."
        or "India’s districts of 2001 (Hindustan Times), and the Annual Health Survey (Registrar General of India).", {
        "Puranik et al. (2021, “Estimation of missing values in aggregate level spatial data”) hide some districts’ "
        .. "values and fill them by six regressions: a plain one (OLS), one with the neighbours’ covariates (SLX), "
        .. "their outcome (SLM) or their errors (SEM), and the last two with the neighbours’ covariates too (SDM, "
        .. "SDEM). In the simulations, ρ is how much the outcome depends on the neighbours’, and δ is the same for the "
        .. "covariates.",
    })
    local verdicts = document:read("puranik/findings.tsv")
    if verdicts then
        findings(document, verdicts)
    end
    document:figure("puranik/figure1.svg", {
        title = "Figure 1. Error in the simulations", caption = "Mean RMSE by the share of districts that are missing.",
    })
    document:figure("puranik/figure2.svg", {
        title = "Figure 2. Error on the survey", caption = "The same masks, on two of the survey’s variables.",
    })
    document:figure("puranik/map.svg", {
        title = "A map with holes, and filled", caption = "One mask of the fertility rates, filled by our default.",
    })
    comparison(document, document:read("puranik/comparison.tsv"))
    described(document, "puranik/table1.tsv", "Table 1. The simulated variables")
    described(document, "puranik/table2.tsv", "Table 2. The survey’s variables")
    errors(document, "puranik/table3.tsv", "Table 3. Error in the simulations")
    errors(document, "puranik/table4.tsv", "Table 4. Error on the survey")
end
