-- figures.lua tsv|svg|pdf|narrow paper|ours TABLE...
-- Mean RMSE by the share missing, from Table 3 or 4: a panel for each scenario, and a line for each of the
-- paper's six methods, or else for each that adds no noise. `tsv` prints the figure's data.
local chart = require("replication.chart")
local conditions = require("replication.puranik.conditions")
local tsv = require("pipeline.tsv")

local kind, of_paper = arg[1], arg[2] == "paper"
local list, titles = conditions.read(table.unpack(arg, 3)), conditions.titles()

local shown = {}
for _, row in ipairs(list[1].rows) do
    local papers = conditions.is_papers(row.method)
    shown[#shown + 1] = papers == of_paper and row.method ~= "puranik-sem-conditional" and row or nil
end

local function print_data()
    local columns = { "scenario", "title", "missing" }
    for _, method in ipairs(shown) do
        table.insert(columns, method.label)
    end
    print(table.concat(columns, "\t"))
    for _, condition in ipairs(list) do
        local fields = { condition.scenario, titles[condition.scenario], condition.missing }
        for _, method in ipairs(shown) do
            table.insert(fields, condition.by_method[method.method].mean_rmse)
        end
        print(table.concat(fields, "\t"))
    end
end

-- A scale of logarithms, with ticks at round numbers.
local function axes(low, high)
    local ticks = {}
    for power = math.floor(math.log(low, 10)), math.log(high, 10) // 1 do
        for _, step in ipairs(high / low > 4 and { 1, 2, 5 } or { 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9 }) do
            ticks[#ticks + 1] = ("'%g' %g"):format(step * 10 ^ power, step * 10 ^ power)
        end
    end
    return ("set xrange [0.04:0.26]; set xtics ('5' .05, '10' .1, '15' .15, '20' .2, '25' .25)\n"
        .. "set logscale y; set yrange [%g:%g]; set ytics (%s)")
        :format(low / 1.15, high * 1.15, table.concat(ticks, ","))
end

local function panel(rates)
    local lines, low, high = { title = titles[rates[1].scenario] }, math.huge, 0
    for i, method in ipairs(shown) do
        lines[i] = chart.line(rates, "missing", function(condition)
            local rmse = condition.by_method[method.method].rmse
            low, high = math.min(low, rmse), math.max(high, rmse)
            return rmse
        end, chart.style("linespoints", i), method.label)
    end
    lines.settings = axes(low, high)
    return lines
end

if kind == "tsv" then
    return print_data()
end
local figure = { heading = "Mean RMSE, on a scale of logarithms", xlabel = "Districts missing (%)", columns = 2,
    height = of_paper and 160 or 110 }
for i, rates in ipairs((tsv.groups(list, "scenario"))) do
    figure[i] = panel(rates)
end
chart.print(kind, figure)
