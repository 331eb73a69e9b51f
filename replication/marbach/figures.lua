-- figures.lua svg|pdf|narrow FIGURE ARGUMENT...
local chart = require("replication.chart")
local labels = require("replication.labels")
local tsv = require("pipeline.tsv")

local figures = {}

-- A column's numbers, in that unit.
local function per(unit, column)
    return function(row)
        return tonumber(row[column]) and row[column] / unit
    end
end

function figures.figure1(path)
    local years = tsv.read(path)
    local axes = "set xrange [1950:2017]; set xtics 1950, 10; set yrange [0:*]"
    local function people(column, i, dashes, label)
        return chart.line(years, "year", per(1e6, column), chart.style("lines", i) .. " dashtype " .. dashes, label)
    end
    local share = per(0.01, "residual_share")
    return {
        height = 170,
        { title = "People (millions)", settings = axes .. "; set ytics 5", people("refugees", 1, "solid", "Refugees"),
            people("asylum_seekers", 2, "(8, 4)", "Asylum-seekers"),
            people("returned_refugees", 3, "(2, 3)", "Returned refugees") },
        { title = "Refugees of unknown origin (%)", settings = axes .. "; set yrange [0:100]; set ytics 25",
            chart.line(years, "year", share, "filledcurves y=0 fillcolor '#DDDDDD'"),
            chart.line(years, "year", share, chart.style("lines", 7)) },
    }
end

function figures.figure2(path, methods, ...)
    local years, label = tsv.read(path), labels(methods)
    local BENCHMARK = "lines linecolor '#BBBBBB' linewidth 6"
    local axes = ("set xrange [%d - 0.5:%d + 0.5]; set xtics 5"):format(years[1].year, years[#years].year)
    local totals = { title = "Refugees (millions)", settings = axes,
        chart.line(years, "year", per(1e6, "benchmark"), BENCHMARK, "All that hosts reported") }
    local excess = { title = "Above or below all that hosts reported (%)", settings = axes,
        chart.line(years, "year", function() return 0 end, BENCHMARK) }
    for i, method in ipairs({ ... }) do
        local style = chart.style("linespoints", i)
        totals[i + 1] = chart.line(years, "year", per(1e6, method), style, label(method))
        excess[i + 1] = chart.line(years, "year", function(row) return 100 * (row[method] / row.benchmark - 1) end,
            style)
    end
    return { height = 190, totals, excess }
end

function figures.series(path)
    local figure = { heading = "Refugees (thousands)", height = 95, columns = 3, narrow_columns = 2 }
    for i, years in ipairs((tsv.groups(tsv.read(path), "panel"))) do
        local most = math.max(1, table.unpack(tsv.numbers(years, "interp"))) / 1000
        figure[i] = {
            title = ("From %s in %s"):format(years[1].origin, years[1].host),
            settings = ("set xrange [1988:2016]; set xtics 1990, 10; set yrange [0:*]; set ytics %g")
                :format(chart.step(most, 4)),
            chart.line(years, "year", per(1000, "interp"), chart.style("lines", 2), "Interpolation"),
            chart.line(years, "year", per(1000, "lasso"), chart.style("lines", 3) .. " dashtype (6, 3)", "LASSO"),
            chart.line(years, "year", per(1000, "reported"), "points linecolor 'black' pointtype 7 pointsize 0.35",
                "Reported"),
        }
    end
    return figure
end

function figures.table2(path)
    local fits = tsv.read(path)
    local other = fits[1]["true"] and "true" or "paper"
    local figure = { columns = 2, rows = {}, xlabel = "Coefficient, 95% interval" }
    local least, most = 0, 0
    for i, title in ipairs({ "Refugees in the initiator", "Refugees from the initiator" }) do
        local ours = { label = "This run", style = chart.style("xerrorbars", 1) }
        local theirs = { label = other == "true" and "True value" or "Marbach (2018)",
            style = chart.style("xerrorbars", 2) }
        for place, row in ipairs(tsv.where(fits, { term = "logref" .. i })) do
            figure.rows[place] = row.label
            for line, point in pairs({
                [ours] = { row.estimate, place - 0.13, row.lower, row.upper },
                [theirs] = { row[other], place + 0.2, row[other .. "_lower"], row[other .. "_upper"] },
            }) do
                if point[1] ~= "" then
                    point[3], point[4] = tonumber(point[3]) or point[1], tonumber(point[4]) or point[1]
                    least, most = math.min(least, point[3] + 0), math.max(most, point[4] + 0)
                    table.insert(line, point)
                end
            end
        end
        figure[i] = { title = title, ours, #theirs > 0 and theirs or nil }
    end
    figure.height = 36 * #figure.rows
    for _, panel in ipairs(figure) do
        panel.settings = ("set xrange [%g:%g]; set xtics %g; set yrange [%d.5:0.5]; unset ytics; set border 1\n"
            .. "set yzeroaxis linetype 1 linecolor '#444444'; unset grid; set grid xtics linetype 99")
            :format(least - 0.01, most + 0.01, chart.step(most - least, 4), #figure.rows)
    end
    return figure
end

chart.print(arg[1], figures[arg[2]](table.unpack(arg, 3)))
