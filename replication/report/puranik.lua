-- The spatial study of Puranik et al.
local conditions = require("replication.puranik.conditions")
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local SURVEYED = {
    tfr = "Total fertility rate", anc = "Antenatal check-up", unmet = "Unmet need for spacing",
    teen = "Mothers or pregnant at 15-19", flit = "Female literacy",
}

local function by_scenario(document, ending, item, lines)
    return document:headed_table(ending, "scenario", conditions.titles(), item, lines)
end

local function described(document, ending, title, source)
    by_scenario(document, ending, {
        title = title, source = source, folded = true, text = 1,
        columns = { "Variable", "Moran’s I", "Correlation with outcome", "SD" },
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

local function errors(document, ending, title, source)
    local scores = document:read(ending)
    local rates, columns = tsv.distinct(scores, "missing"), { "Method" }
    for i, rate in ipairs(rates) do
        columns[i + 1] = format.percent(rate) .. " missing"
    end
    by_scenario(document, ending, {
        title = title, source = source, folded = true, text = 1, columns = columns,
        steps = "mask --scheme mar --by x1 --rate P DISTRICTS | METHOD | score",
        caption = ("Mean (SD) of the RMSE over %s replicates. The least of each column is in bold.")
            :format(format.fixed(scores[1].replicates, 0)),
    }, function(list)
        local lines = {}
        for i, method in ipairs(tsv.distinct(list, "method")) do
            lines[i] = { tsv.find(list, { method = method }).label }
            for place, rate in ipairs(rates) do
                local row = tsv.find(list, { method = method, missing = rate })
                local least = math.min(table.unpack(tsv.numbers(tsv.where(list, { missing = rate }), "mean_rmse")))
                local text = format.spread(row.mean_rmse, row.sd_rmse, 2)
                lines[i][place + 1] = tonumber(row.mean_rmse) == least and { strong = text } or text
            end
        end
        return lines
    end)
end

local function on_survey(finding)
    return finding.scenarios:find("^%l") ~= nil
end

local function state_finding(document, item, list)
    local held, tested = { [true] = 0, [false] = 0 }, { [true] = 0, [false] = 0 }
    for _, row in ipairs(list) do
        local survey = on_survey(row)
        held[survey], tested[survey] = held[survey] + (row.strict_verdict == "held" and 1 or 0), tested[survey] + 1
    end
    document:finding(item, "Puranik et al. (2021) found that a hole in a map is best filled by a regression that also "
        .. "looks at the neighbouring districts.",
        format.capital(("%s of their findings held."):format(format.share(held[true] + held[false], #list))),
        ("Of the %d that rest on simulated data, %s held; of the %d from a real health survey, %s did. We had to guess "
            .. "how one of their models predicts, and did so after seeing results."):format(
            tested[false], format.count(held[false], tested[false]),
            tested[true], format.count(held[true], tested[true])))
end

local function findings(document, list, source)
    local item = {
        title = "The paper’s findings, one by one", text = 5, rows = {}, source = source,
        caption = "Our copy of the paper gives its results in words alone. Each is tested at every share of missing "
            .. "values. The verdict is strict: each rank must be exact, and “equal” means within 10%. “By eye” allows "
            .. "for lines that look alike in a figure. The last column does so too, but has SEM predict from its "
            .. "neighbours, as the other models do. HH to LL are simulations, with ρ and then δ high or low.",
        columns = { "Finding", "Data", "Verdict", "By eye", "Other SEM" },
    }
    for i, row in ipairs(list) do
        item.rows[i] = { row.claim, on_survey(row) and "survey" or row.scenarios,
            row.strict_verdict == "held" and "held" or { strong = row.strict_verdict }, row.verdict,
            row.conditional_sem_verdict }
    end
    document:table("puranik/findings.tsv", item)
    state_finding(document, item, list)
    local function held(column)
        return #tsv.where(list, { [column] = "held" })
    end
    document:verdict(held("strict_verdict") > #list / 2 and "replicated" or "failed", item,
        "The findings of Puranik et al.",
        format.capital(("%s hold strictly (%d by eye; %d by eye if SEM predicts as the others do). That SEM predicts "
            .. "from its trend is a reading of the paper that was chosen after seeing results.")
            :format(format.share(held("strict_verdict"), #list), held("verdict"), held("conditional_sem_verdict"))))
    for _, row in ipairs(list) do
        if row.strict_verdict ~= "held" then
            document:verdict("failed", item, ("A finding of Puranik et al.: %s."):format(row.claim),
                ("It does not hold strictly; by eye it does in %s of %s conditions (%s).")
                    :format(row.conditions_held, row.conditions, row.scenarios))
        end
    end
end

local function judge_method(document, item, list)
    local gains, coverage, wins = tsv.numbers(list, "gain"), tsv.numbers(list, "coverage"), 0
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
            format.range(tsv.numbers(list, "gain_from_no_noise"), format.percent)))
end

local function comparison(document, scores, source)
    local item = by_scenario(document, "puranik/comparison.tsv", {
        title = "Beside the best of the paper’s six methods", text = 2, source = source,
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
    for _, method in ipairs(tsv.distinct(scores, "method")) do
        judge_method(document, item, tsv.where(scores, { method = method }))
    end
end

local function patches(document, list)
    local MASKS = { mcar = "A tenth of the districts hidden at random", block = "A tenth hidden in contiguous patches" }
    local METHODS = { sdm = "SDM without noise", ols = "OLS without noise",
        ["default-weights"] = "Our default, given neighbours", ["default-map"] = "Our default, given the map" }
    local item = document:headed_table("puranik/patches.tsv", "masks", MASKS, {
        title = "Scattered holes and whole patches", text = 2,
        columns = { "Method", "Variable", "RMSE", "Ratio to SDM", "Coverage" },
        steps = "mask --scheme block --weights MAP.gal SURVEY | impute-spatial --map MAP | score",
        caption = ("Mean RMSE over %s replicates, on the survey’s fertility rate (tfr) and teenage motherhood (teen). "
            .. "Coverage is that of 90%% intervals. Given the map, our default also uses distances.")
            :format(list[1].replicates),
    }, function(rows)
        local lines = {}
        for i, row in ipairs(rows) do
            lines[i] = { METHODS[row.method], row.subset, format.fixed(row.rmse, 2), format.fixed(row.rmse_ratio, 2),
                format.percent(row.coverage) }
        end
        return lines
    end)
    local function mean(method, column)
        return (tsv.moments(tsv.numbers(tsv.where(list, { method = method }), column)))
    end
    local ratio = mean("default-map", "rmse_ratio")
    local evidence = ("On the survey’s districts, the error of impute-spatial is %s a plain regression’s and %s that "
        .. "of the paper’s best model. Its 90%% intervals hold %s of the true values."):format(
        format.beside(ratio / mean("ols", "rmse_ratio")), format.beside(ratio),
        format.percent(mean("default-map", "coverage")))
    document:verdict(ratio < 1 and "better" or "worse", item, "Scattered holes and patches.",
        evidence .. " That model is SDM, without the noise that the paper adds.")
    document:advise(item, "Holes in a map", "impute-spatial", evidence)
end

return function(document)
    local path = document:path("puranik/comparison.tsv")
    if not path then
        return
    end
    local surveyed = "India’s districts of 2001 (Hindustan Times), and the Annual Health Survey (Registrar General of "
        .. "India)."
    local simulated = "Simulated values, on India’s districts of 2001 (Hindustan Times)."
    local both = "HH, LL, HL and LH are simulated. " .. surveyed
    if document.is_synthetic(path) then
        surveyed = "A synthetic stand-in: the map and the survey are invented."
        simulated, both = "Simulated values, on a synthetic map.", surveyed
    end
    document:section({
        id = "puranik", title = "Holes in a map", source = surveyed, paper = "Puranik et al. (2021)",
        reference = "Puranik et al. (2021). Estimation of missing values in aggregate level spatial data.",
        "Puranik et al. (2021, “Estimation of missing values in aggregate level spatial data”) hide some districts’ "
        .. "values and fill them by six regressions: a plain one (OLS), one with the neighbours’ covariates (SLX), "
        .. "their outcome (SLM) or their errors (SEM), and the last two with the neighbours’ covariates too (SDM, "
        .. "SDEM). In the simulations, ρ is how much the outcome depends on the neighbours’, and δ is the same for the "
        .. "covariates.",
    })
    local verdicts = document:read("puranik/findings.tsv")
    if verdicts then
        findings(document, verdicts, both)
    end
    document:figure("puranik/figure1.svg", {
        title = "Figure 1. Error in the simulations", source = simulated,
        caption = "The paper’s six methods, by the share of districts that are missing. Each adds random noise to its "
            .. "predictions, as in the paper.",
    })
    document:figure("puranik/figure2.svg", {
        title = "Figure 2. Error on the survey", caption = "The same methods, on two of the survey’s variables.",
    })
    document:figure("puranik/figure-ours.svg", {
        title = "Our default, beside the paper’s SDM without its noise", source = both,
        caption = "Added noise raises any method’s error, so these are compared without it. Where only one line shows, "
            .. "they tie.",
    })
    document:figure("puranik/map.svg", {
        title = "A map with holes, filled",
        caption = "The fertility rates, with a tenth of the districts hidden and then filled by our default.",
        steps = "impute-spatial ... | plot-filled --map districts.zip -o map.svg",
    })
    if document:path("puranik/patches.tsv") then
        patches(document, document:read("puranik/patches.tsv"))
    end
    comparison(document, document:read("puranik/comparison.tsv"), both)
    described(document, "puranik/table1.tsv", "Table 1. The simulated variables", simulated)
    described(document, "puranik/table2.tsv", "Table 2. The survey’s variables")
    errors(document, "puranik/table3.tsv", "Table 3. Error in the simulations", simulated)
    errors(document, "puranik/table4.tsv", "Table 4. Error on the survey")
end
