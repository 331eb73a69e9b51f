-- Marbach's Table 2: Salehyan's probit, with each method's stocks.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local STOCKS = { "logref1", "logref2" }
local TERMS = {
    logref1 = "Refugees in initiator", logref2 = "Refugees from initiator", _cons = "Constant",
    uppcivcon1 = "Civil conflict, initiator", uppcivcon2 = "Civil conflict, target",
    dem1 = "Democracy, initiator", dem2 = "Democracy, target", demdem = "Both democracies",
    trans1 = "Transitional, initiator", trans2 = "Transitional, target", transtrans = "Both transitional",
    contig = "Contiguous", colcont = "Contiguous by dependency", capshare = "Share of capabilities",
    s_wt_glo = "Similar alliances", depend1 = "Trade dependence, initiator", depend2 = "Trade dependence, target",
    igos = "Shared memberships", lpcyrs = "Years of peace", lpcyrs1 = "Spline 1", lpcyrs2 = "Spline 2",
    lpcyrs3 = "Spline 3",
}
local MODELS = {
    from1955 = "The data’s own, from 1955", from1989 = "The data’s own",
}
-- By the first word of the tables' note.
local SOURCES = {
    Data = "Salehyan (2008), doi:10.7910/DVN/BGFB87.",
    REBUILT = "A panel rebuilt from the Correlates of War, UCDP/PRIO, Polity IV, UNHCR and K. S. Gleditsch’s data.",
    SYNTHETIC = "A synthetic outcome with known coefficients.",
}

local function model_name(document, model)
    local method, without = model:gsub("^from1989%-", ""):gsub("%-no%-palestinians$", "")
    return MODELS[model] or document:label(method) .. (without > 0 and ", no Palestinians" or "")
end

local function cell(fits, model, term)
    return tsv.find(fits, { model = model, term = term })
end

local function table2(document, fits)
    local item = {
        title = "Table 2. Refugees and the start of militarized disputes",
        caption = "Probit coefficients, with standard errors clustered by dyad. Unless a row says otherwise, the "
            .. "sample starts in 1989 and has no micro-states. Rows that name a method use our stocks, with "
            .. "Palestinians counted as from Israel or left out. With draws, the errors include the uncertainty of "
            .. "imputing.",
        steps = "probit-replicate --config replication/marbach/table2.lua --stocks FILLED_PANEL DATA",
        columns = { "", "Stocks", TERMS.logref1, TERMS.logref2, "Area under ROC", "Rows" }, rows = {}, text = 2,
    }
    local function add_line(line, model, estimate, error)
        for _, term in ipairs({ "logref1", "logref2", "auc", "n" }) do
            local row = cell(fits, model, term)
            table.insert(line, format.spread(row[estimate], row[error], term == "n" and 0 or 3))
        end
        item.rows[#item.rows + 1] = line[3] ~= "" and line or nil
    end
    for i, model in ipairs(tsv.distinct(fits, "model")) do
        add_line({ ("(%d)"):format(i), model_name(document, model) }, model, "estimate", "std_error")
        add_line({ "", "in the paper", quoted = true }, model, "paper_estimate", "paper_std_error")
    end
    add_line({ "", "the true values", quoted = true }, fits[1].model, "true", "no error")
    return document:table("marbach/table2.tsv", item)
end

local function coefficients(document, fits)
    local item = {
        title = "All coefficients of Table 2", folded = true, columns = { "Term" }, rows = {}, text = 1,
        caption = "Standard errors are in brackets. Columns are numbered as the rows of Table 2; the models "
            .. "without Palestinians are in the TSV file only.",
    }
    local models = {}
    for i, model in ipairs(tsv.distinct(fits, "model")) do
        if not model:find("%-no%-palestinians$") then
            table.insert(models, model)
            table.insert(item.columns, ("(%d)"):format(i))
        end
    end
    for _, term in ipairs(tsv.distinct(fits, "term")) do
        local estimates, errors = { TERMS[term] or term }, { "" }
        local decimals = math.max(3, format.decimals(tsv.find(fits, { term = term }).std_error) - 1)
        for i, model in ipairs(models) do
            local row = cell(fits, model, term)
            estimates[i + 1] = format.fixed(row.estimate, decimals)
            errors[i + 1] = format.fixed(row.std_error, decimals):gsub(".+", "(%0)")
        end
        table.insert(item.rows, estimates)
        table.insert(item.rows, errors)
    end
    document:table("marbach/table2-coefficients.tsv", item)
end

local function margins(document, fits)
    local item = {
        title = "Average marginal effects of Table 2", folded = true, text = 1, rows = {},
        caption = "The change in the chance of a dispute, in percentage points, for one unit of ln(1 + thousands of "
            .. "refugees). Standard errors are in brackets.",
        columns = { "Stocks", TERMS.logref1, TERMS.logref2 },
    }
    for i, model in ipairs(tsv.distinct(fits, "model")) do
        item.rows[i] = { model_name(document, model) }
        for place, term in ipairs(STOCKS) do
            local row = cell(fits, model, term)
            item.rows[i][place + 1] = tonumber(row.std_error)
                and format.spread(100 * row.estimate, 100 * row.std_error, 3) or ""
        end
    end
    document:table("marbach/table2-margins.tsv", item)
end

local function judge_estimates(document, item, fits)
    local total, exact, outside, place = 0, 0, {}, {}
    for i, model in ipairs(tsv.distinct(fits, "model")) do
        place[model] = i
    end
    for _, row in ipairs(fits) do
        if tonumber(row.paper_std_error) then
            local distance = math.abs(row.estimate - row.paper_estimate)
            total, exact = total + 1, exact + (distance <= 0.0005 and 1 or 0)
            outside[#outside + 1] = distance > tonumber(row.paper_std_error) and ("%s against %s in row %d"):format(
                format.fixed(row.estimate, 3), format.fixed(row.paper_estimate, 3), place[row.model]) or nil
        end
    end
    local sample = cell(fits, "from1955", "n")
    document:verdict(exact == total and "replicated" or "failed", item, "The digits of Marbach’s Table 2.",
        format.capital(("%s coefficients equal the published ones; %s lie within one published standard error%s. The "
            .. "full sample has %s rows; the paper’s has %s. %s"):format(format.share(exact, total),
            format.share(total - #outside, total), #outside > 0 and " (not " .. format.list(outside) .. ")" or "",
            format.fixed(sample.estimate, 0), format.fixed(sample.paper_estimate, 0), item.note or "")))
end

-- Our zero-filled stocks are the base, so that a newer release is not taken for an effect of imputing.
local function judge_direction(document, item, fits)
    local base = cell(fits, "from1989-zero", "logref1").estimate and "from1989-zero" or "from1989"
    local ours, paper, raised = {}, {}, 0
    for _, row in ipairs(fits) do
        if tonumber(row.paper_std_error) and row.model:find("^from1989%-") then
            ours[#ours + 1] = row.estimate / cell(fits, base, row.term).estimate - 1
            paper[#paper + 1] = row.paper_estimate / cell(fits, "from1989", row.term).paper_estimate - 1
            raised = raised + (ours[#ours] > 0 and 1 or 0)
        end
    end
    if #ours == 0 then
        return
    end
    local text = ("Beside zeros, the paper’s methods raise %s refugee coefficients%s. They change by %s; in the paper "
        .. "by %s.")
        :format(format.share(raised, #ours), item.note:find("^REBUILT") and ", on a rebuilt copy of his data" or "",
            format.range(ours, format.percent), format.range(paper, format.percent))
    local drawn = {}
    for _, term in ipairs(STOCKS) do
        local estimate = cell(fits, "from1989-hier-draws", term).estimate
        drawn[#drawn + 1] = estimate and format.change(estimate, cell(fits, base, term).estimate)
    end
    document:finding(item, ("He also found that filling the gaps strengthens a well-known result, that refugees make "
        .. "disputes between states more likely: its coefficients rose by %s."):format(format.range(paper,
        format.percent)), raised == #ours and "That held for his methods." or "That did not hold.",
        ("Here they change by %s%s.%s"):format(format.range(ours, format.percent),
            item.note:find("^REBUILT") and ", on a rebuilt copy of the dispute data" or "",
            #drawn > 0 and (" With the method that we recommend, they are %s."):format(format.list(drawn)) or ""))
    document:verdict(raised == #ours and "replicated" or "failed", item, "Imputing strengthens Salehyan’s result.",
        text .. (#drawn > 0 and (" With our reconciled draws, the two are %s."):format(format.list(drawn)) or ""))
end

return function(document)
    local fits = document:read("marbach/table2.tsv")
    if not fits then
        return
    end
    local source = SOURCES[fits[1].note:match("^%a+")] .. " Stocks: " .. document.panel_source
    document:section({
        id = "salehyan", title = "Does it change a regression?", source = source, paper = "Marbach (2018)",
        "Salehyan (2008) finds that states linked by refugees are more likely to start a militarized dispute. Zeros in "
        .. "place of unreported counts are a measurement error, which tends to pull such a coefficient toward zero. "
        .. "Marbach refits the model with imputed stocks.",
    })
    local item = table2(document, fits)
    if #tsv.numbers(fits, "paper_estimate") > 0 then
        judge_direction(document, item, fits)
        judge_estimates(document, item, fits)
    end
    document:figure("marbach/figure-table2.svg", {
        title = "The two refugee coefficients", caption = "Table 2’s estimates, with 95% intervals.",
    })
    coefficients(document, document:read("marbach/table2-coefficients.tsv"))
    margins(document, document:read("marbach/table2-margins.tsv"))
end
