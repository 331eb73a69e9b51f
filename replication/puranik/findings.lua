-- findings.lua TABLE3 TABLE4
-- Tests each of the paper's findings, which it gives in words, at every rate of missing values.
-- docs/puranik.md states the rules.
local tsv = require("pipeline.tsv")
local conditions = require("replication.puranik.conditions")

local TOLERANCE = 0.1
local TRIO = { "slm", "sdm", "sdem" }

-- The six mean RMSEs of one condition.
local function scores_of(condition, sem)
    local scores = {}
    for _, model in ipairs(conditions.PAPER) do
        scores[model] = condition.by_method["puranik-" .. (model == "sem" and sem or model)].rmse
    end
    return scores
end

local function extremes(scores, models)
    local low, high = math.huge, -math.huge
    for _, model in ipairs(models) do
        low, high = math.min(low, scores[model]), math.max(high, scores[model])
    end
    return low, high
end

local function range(scores)
    local low, high = extremes(scores, conditions.PAPER)
    return high - low
end

local function others(models)
    local rest = {}
    for _, model in ipairs(conditions.PAPER) do
        if not (" " .. table.concat(models, " ") .. " "):find(" " .. model .. " ") then
            rest[#rest + 1] = model
        end
    end
    return rest
end

-- The paper's evidence is its figures, where lines look alike if they are close beside the panel's
-- range. A strict test allows nothing for that, and wants each rank exactly.
local function similar(scores, models, strict, scale)
    local low, high = extremes(scores, models)
    return high - low <= TOLERANCE * math.max(high, strict and 0 or scale or range(scores))
end

local function below(scores, lower, higher, strict)
    local _, top = extremes(scores, lower)
    local bottom = extremes(scores, higher)
    return top < bottom + (strict and 0 or TOLERANCE * range(scores))
end

-- A test takes the scores of its scenario, strictness, and the scores of HH at the same rate.
local function least(models)
    return function(scores, strict)
        return below(scores, models, others(models), strict)
    end
end

local function highest(models)
    return function(scores, strict)
        return below(scores, others(models), models, strict)
    end
end

local function alike(models)
    return function(scores, strict)
        return similar(scores, models, strict)
    end
end

local FINDINGS = {
    { "HH", "SEM has the highest error, above even OLS", highest({ "sem" }) },
    { "HH HL", "SLM, SDM and SDEM have the least error", least(TRIO) },
    { "HH HL", "SLM, SDM and SDEM are about equal", alike(TRIO) },
    { "HL", "SEM's error is lower than in HH", function(scores, _, hh)
        return scores.sem < hh.sem
    end },
    { "LL", "All six are more or less equal", function(scores, strict, hh)
        return similar(scores, conditions.PAPER, strict, range(hh))
    end },
    { "LL", "SDM, SDEM and SLX have the least error", least({ "sdm", "sdem", "slx" }) },
    { "LH", "SLM, SDM and SDEM have the least error", least(TRIO) },
    { "LH", "OLS and SEM are about equal", alike({ "ols", "sem" }) },
    { "LL LH", "SLX is as accurate as SLM, SDM and SDEM", alike({ "slx", table.unpack(TRIO) }) },
    { "HH LL HL LH", "OLS and SEM have the highest error", highest({ "ols", "sem" }) },
    { "tfr teen", "SLM, SDM and SDEM have the least error", least(TRIO) },
    { "tfr teen", "OLS has the highest error", highest({ "ols" }) },
}

local list = conditions.read(arg[1], arg[2])
local by_name = {}
for _, condition in ipairs(list) do
    by_name[condition.scenario .. " " .. condition.missing] = condition
end

-- Gives the verdict, and in how many conditions the finding held out of how many.
local function judge(scenarios, test, sem, strict)
    local held, tested = 0, 0
    for _, condition in ipairs(list) do
        if (" " .. scenarios .. " "):find(" " .. condition.scenario .. " ") then
            local hh = scores_of(by_name["HH " .. condition.missing], sem)
            held = held + (test(scores_of(condition, sem), strict, hh) and 1 or 0)
            tested = tested + 1
        end
    end
    assert(tested > 0, "no results for " .. scenarios)
    return held == tested and "held" or held > 0 and "partly" or "failed", held, tested
end

local rows = {}
for number, finding in ipairs(FINDINGS) do
    local scenarios, claim, test = table.unpack(finding)
    local row = { finding = number, scenarios = scenarios, claim = claim }
    row.verdict, row.conditions_held, row.conditions = judge(scenarios, test, "sem", false)
    row.strict_verdict = judge(scenarios, test, "sem", true)
    row.conditional_sem_verdict = judge(scenarios, test, "sem-conditional", false)
    rows[number] = row
end
tsv.write({ "finding", "scenarios", "claim", "verdict", "conditions_held", "conditions", "strict_verdict",
    "conditional_sem_verdict" }, rows, list[1].note)
