-- tables.lua TABLE FILE...
-- The tables of Marbach's study of imputation. Synthetic input is compared with no paper.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local NOTE = os.getenv("NOTE") or ""
local SYNTHETIC = NOTE:find("^SYNTHETIC")
local PUBLISHED = SYNTHETIC and {} or tsv.read(arg[0]:match(".*/") .. "published.tsv")
local tables = {}

-- From each method's scores.
function tables.table1(...)
    local put = tsv.writer({ "method", "metric", "mean", "sd", "replicates", "paper_mean", "paper_sd" }, NOTE)
    for _, path in ipairs({ ... }) do
        for row in tsv.rows(path) do
            local paper = tsv.find(PUBLISHED, { result = "table1", method = row.method, metric = row.metric })
            row.paper_mean, row.paper_sd = paper.mean, paper.sd
            put(row)
        end
    end
end

-- From a panel and its ledger for each category. A category is empty in the years in which it holds nobody.
function tables.figure1(folder)
    local UNKNOWN = { ["9999"] = true, Unknown = true, Various = true, Stateless = true }
    local years, first, last = {}, math.huge, -math.huge
    for _, category in ipairs({ "refugees", "asylum_seekers", "returned_refugees" }) do
        for _, part in ipairs({ "panel", "ledger" }) do
            local path = ("%s/%s-%s.tsv"):format(folder, category:gsub("_", "-"), part)
            for origin, year, people in tsv.fields(path, "origin", "year", "value") do
                year, people = tonumber(year), tonumber(people) or 0
                if people ~= 0 then
                    local row = years[year] or {}
                    years[year], first, last = row, math.min(first, year), math.max(last, year)
                    row[category] = (row[category] or 0) + people
                    if category == "refugees" then
                        row.residual = (row.residual or 0) + (UNKNOWN[origin] and people or 0)
                        row.residual_share = row.residual / row.refugees
                    end
                end
            end
        end
    end
    local put = tsv.writer({ "year", "refugees", "asylum_seekers", "returned_refugees", "residual", "residual_share" },
        NOTE)
    for year = first, last do
        put(setmetatable({ year = year }, { __index = years[year] }))
    end
end

-- From each method's totals by year, in files named METHOD.tsv. It sums the pairs alone.
function tables.figure2(...)
    local columns, years = { "year", "benchmark" }, tsv.read((...))
    for _, path in ipairs({ ... }) do
        local method = path:match("([^/]*)%.tsv$")
        table.insert(columns, method)
        for i, row in ipairs(tsv.read(path)) do
            years[i][method] = row.reported + row.imputed
        end
    end
    tsv.write(columns, years, NOTE)
end

-- Each method's mean distance from the benchmark, in SDs of the benchmark, and the years in which it overshoots.
function tables.errors(figure2, ...)
    local years = tsv.read(figure2)
    local _, sd = tsv.moments(tsv.numbers(years, "benchmark"))
    local put = tsv.writer({ "method", "error", "paper_error", "years_over" }, NOTE)
    for _, method in ipairs({ ... }) do
        local distance, over = 0, 0
        for _, row in ipairs(years) do
            distance = distance + math.abs(row[method] - row.benchmark)
            over = over + (row[method] - row.benchmark > 0.5 and 1 or 0)
        end
        put({ method = method, error = distance / #years / sd, years_over = over,
            paper_error = tsv.find(PUBLISHED, { result = "figure2", method = method }).mean })
    end
end

-- Calls visit(host, origin, year, reported, interpolated, lasso) for each row of a pair. Imputers keep
-- the order of rows, so the streams line up.
local function side_by_side(panel, interpolated, lasso, visit)
    local next_interpolated, next_lasso = tsv.fields(interpolated, "value"), tsv.fields(lasso, "value")
    for host, origin, year, value, status in tsv.fields(panel, "host", "origin", "year", "value", "status") do
        local by_line, by_lasso = next_interpolated(), next_lasso()
        if status ~= "residual" then
            visit(host, origin, year, value, by_line, by_lasso)
        end
    end
end

-- The World Refugee Dataset's columns, as CSV.
function tables.wrd(panel, interpolated, lasso)
    print("asylum_ccode,origin_ccode,year,y,ylinpol,ylassox" .. (SYNTHETIC and ",note" or ""))
    local line = "%s,%s,%s,%s,%s,%s" .. (SYNTHETIC and ",synthetic\n" or "\n")
    side_by_side(panel, interpolated, lasso, function(...) io.write(line:format(...)) end)
end

-- The supplement's figure. Which series it shows is a rule, not a choice: the four origins to which
-- interpolation adds most, each in the three hosts where it does.
function tables.series(panel, interpolated, lasso, territories)
    local names, series = {}, { { added = 0 } }
    for row in tsv.rows(territories) do
        names[row.cow] = names[row.cow] or row.name
    end
    side_by_side(panel, interpolated, lasso, function(host, origin, year, reported, by_line, by_lasso)
        local last = series[#series]
        if last.host ~= host or last.origin ~= origin then
            -- A series to which nothing was added gives up its place.
            series[#series + (last.added > 0 and 1 or 0)] = { host = host, origin = origin, added = 0 }
            last = series[#series]
        end
        last.added = last.added + (reported == "" and by_line or 0)
        last[#last + 1] = { year, reported, by_line, by_lasso }
    end)
    local put = tsv.writer({ "panel", "origin", "host", "year", "reported", "interp", "lasso" }, NOTE)
    local origins = tsv.largest(tsv.groups(series, "origin"), function(of_origin)
        return tsv.sum(tsv.numbers(of_origin, "added"))
    end)
    for i = 1, math.min(4, #origins) do
        local hosts = tsv.largest(origins[i], function(pair) return pair.added end)
        for j, pair in ipairs({ table.unpack(hosts, 1, 3) }) do
            for _, cell in ipairs(pair) do
                put({ panel = 3 * (i - 1) + j, origin = names[pair.origin] or pair.origin,
                    host = names[pair.host] or pair.host, year = cell[1], reported = cell[2], interp = cell[3],
                    lasso = cell[4] })
            end
        end
    end
end

-- Table 1 and Figure 2's errors, as text to read.
function tables.summary(table1, figure2_errors)
    local scores, lines = tsv.read(table1), { { "", "RMSE", "median error", "r", "Figure 2" } }
    local function add_line(name, error, prefix)
        local line = { name }
        for i, metric in ipairs({ "rmse", "median_ae", "pearson" }) do
            local row = tsv.find(scores, { method = error.method, metric = metric })
            line[i + 1] = format.spread(row[prefix .. "mean"], row[prefix .. "sd"], metric == "pearson" and 2 or nil)
        end
        line[5] = format.fixed(error[prefix .. "error"], 2)
        table.insert(lines, line)
    end
    for error in tsv.rows(figure2_errors) do
        add_line(error.method, error, "")
        if error.paper_error ~= "" then
            add_line("  the paper", error, "paper_")
        end
    end
    print(("Marbach (2018), Table 1: mean (SD) over %s replicates, and Figure 2's error"):format(scores[1].replicates))
    io.write(NOTE == "" and "" or NOTE .. "\n")
    format.print_columns(lines, 1)
end

tables[arg[1]](table.unpack(arg, 2))
