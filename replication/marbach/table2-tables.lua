-- table2-tables.lua TABLE ARGUMENT...
-- The tables of Marbach's regression. A model's fit is in a file named MODEL.tsv.
local format = require("replication.format")
local labels = require("replication.labels")
local tsv = require("pipeline.tsv")

local NOTE = os.getenv("NOTE")
local Z = 1.959964 -- for 95% intervals
local tables = {}

-- `known` is "paper", or a synthetic outcome's true coefficients as A:B, which replace the paper's.
local function gather(columns, wanted, known, ...)
    local published, truth = tsv.read("replication/marbach/table2-published.tsv"), {}
    truth.logref1, truth.logref2 = (known or ""):match("(.*):(.*)")
    for _, name in ipairs(known == "paper" and { "paper_estimate", "paper_std_error" } or { known and "true" }) do
        table.insert(columns, name)
    end
    local put = tsv.writer({ "model", "term", "estimate", "std_error", table.unpack(columns) }, NOTE)
    for _, path in ipairs({ ... }) do
        for row in tsv.rows(path) do
            if wanted(row) then
                row.model = path:match("([^/]*)%.tsv$")
                local paper = tsv.find(published, { model = row.model, term = row.term })
                row.paper_estimate, row.paper_std_error, row["true"] = paper.estimate, paper.std_error, truth[row.term]
                put(row)
            end
        end
    end
end

function tables.table2(...)
    local SHOWN = { logref1 = "coef", logref2 = "coef", auc = "fit", n = "fit", clusters = "fit" }
    gather({}, function(row) return SHOWN[row.term] == row.kind end, ...)
end

function tables.coefficients(...)
    gather({ "p", "lower", "upper" }, function(row) return row.kind == "coef" end, ...)
end

function tables.margins(_, ...)
    gather({ "p", "lower", "upper" }, function(row) return row.kind == "ame" end, nil, ...)
end

-- Table 2's coefficients with their intervals.
function tables.figure(table2, methods)
    local fits, label = tsv.read(table2), labels(methods)
    local other = fits[1]["true"] and "true" or "paper"
    local OWN = { from1955 = "The data's own, from 1955",
        from1989 = other == "true" and "True stocks" or "The data's own, from 1989" }
    local function limits(estimate, error)
        if tonumber(error) then
            return estimate - Z * error, estimate + Z * error
        end
    end
    local put = tsv.writer({ "place", "model", "label", "term", "estimate", "lower", "upper", other, other .. "_lower",
        other .. "_upper" }, NOTE)
    for place, rows in ipairs((tsv.groups(fits, "model"))) do
        for _, row in ipairs(rows) do
            if row.term:find("^logref") and not row.model:find("%-no%-palestinians$") then
                row.place, row.paper = place, row.paper_estimate
                row.label = OWN[row.model] or label((row.model:gsub("^from1989%-", "")))
                row.lower, row.upper = limits(row.estimate, row.std_error)
                row.paper_lower, row.paper_upper = limits(row.paper, row.paper_std_error)
                put(row)
            end
        end
    end
end

-- With Salehyan's own file, the first column must be the paper's.
local function check_first_column(fits)
    local checks, differs = {}, false
    for _, row in ipairs(tsv.where(fits, { model = "from1955" })) do
        if row.paper_estimate ~= "" and row.term ~= "auc" then
            local agrees = math.abs(row.estimate - row.paper_estimate) <= 0.0005
            differs = differs or not agrees
            checks[#checks + 1] = ("  %s is %.6g, the paper's %s: %s\n")
                :format(row.term, row.estimate, row.paper_estimate, agrees and "agrees" or "DIFFERS")
        end
    end
    io.write("The first column ", differs and "DOES NOT reproduce" or "reproduces", " the paper's:\n",
        table.concat(checks))
end

-- Table 2 as text to read.
function tables.summary(table2, source)
    local fits, lines = tsv.read(table2), { { "", "in initiator", "from initiator", "AUC", "N" } }
    local function add_line(name, rows, estimate, error)
        local line = { name }
        for i, term in ipairs({ "logref1", "logref2", "auc", "n" }) do
            local row = tsv.find(rows, { term = term })
            line[i + 1] = format.spread(row[estimate], row[error], term == "n" and 0 or 4)
        end
        lines[#lines + 1] = line[2] ~= "" and line or nil
    end
    for _, rows in ipairs((tsv.groups(fits, "model"))) do
        add_line(rows[1].model, rows, "estimate", "std_error")
        add_line("  the paper", rows, "paper_estimate", "paper_std_error")
    end
    add_line("the truth", fits, "true", "no error")
    print("Marbach (2018), Table 2: probit coefficients (errors clustered by dyad)\n" .. NOTE)
    format.print_columns(lines, 1)
    if source == "own" then
        check_first_column(fits)
    else
        print("For Salehyan's own data, put RefugeesWar_directed.tab from doi:10.7910/DVN/BGFB87 in data/.")
    end
end

-- Bias and coverage of each route, from downstream.sh. Biases are shares of the effect. A route and the true
-- stocks meet the same outcomes, so their difference has less noise.
function tables.downstream(...)
    local fits = {}
    for _, path in ipairs({ ... }) do
        for row in tsv.rows(path) do
            fits[#fits + 1] = row
        end
    end
    local put = tsv.writer({ "effect", "true_z", "route", "bias", "bias_error", "bias_against_true_stocks", "sd",
        "mean_std_error", "coverage", "replicates" }, NOTE)
    local routes, by_key = tsv.groups(fits, "effect", "route")
    for _, rows in ipairs(routes) do
        local effect, covered = tonumber(rows[1].effect), 0
        for _, row in ipairs(rows) do
            covered = covered + (tonumber(row.lower) <= effect and effect <= tonumber(row.upper) and 1 or 0)
        end
        local truth = by_key[rows[1].effect .. "\ttrue-stocks"]
        local mean, sd = tsv.moments(tsv.numbers(rows, "estimate"))
        put({ effect = effect, route = rows[1].route, true_z = effect / tsv.moments(tsv.numbers(truth, "std_error")),
            bias = mean / effect - 1, bias_error = sd / math.sqrt(#rows) / effect, sd = sd,
            bias_against_true_stocks = (mean - tsv.moments(tsv.numbers(truth, "estimate"))) / effect,
            mean_std_error = tsv.moments(tsv.numbers(rows, "std_error")), coverage = covered / #rows,
            replicates = #rows })
    end
end

-- The rows of one term of probit-replicate's result on standard input, without a header, for downstream.sh.
function tables.estimates(effect, route, term)
    for replicate, name, estimate, error, lower, upper in tsv.fields("-", "replicate", "term", "estimate", "std_error",
        "lower", "upper") do
        if name == term then
            print(effect, route, replicate, estimate, error, lower, upper)
        end
    end
end

tables[arg[1]](table.unpack(arg, 2))
