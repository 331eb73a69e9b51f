-- The studies' figures: panels of lines, printed as a script for gnuplot. Lengths are in pixels,
-- 96 to the inch, and all text has room made for it, so that none is cut off or overlaps.
local format = require("replication.format")

local chart = {}

local LETTER, LINE, MARGIN, SAMPLE = 6.7, 16, 8, 36
local WIDTHS = { svg = 624, pdf = 624, narrow = 340 }
local TERMINALS = {
    svg = "set terminal svg size %g, %g dynamic noenhanced font 'Arial,12' background 'white'",
    pdf = "set terminal pdfcairo size %g / 96., %g / 96. noenhanced font 'Arial,9' fontscale 0.75 linewidth 0.75",
}
local STYLE = [[
set encoding utf8
set border 3 linecolor '#444444'
set linetype 99 linecolor '#e4e4e4' linewidth 0.7
set errorbars 0
set clip one
unset key
set multiplot]]

-- Okabe and Ito's colours, which colour-blind readers can tell apart, and marks for print.
local COLOURS = { "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777" }
local MARKS = { 5, 7, 9, 11, 13, 4, 6 }

-- The i-th way to draw, as in chart.style("lines", 2).
function chart.style(kind, i)
    local line = kind ~= "points" and " linewidth 1.8" or ""
    local mark = kind ~= "lines" and (" pointtype %d pointsize 0.45"):format(MARKS[(i - 1) % #MARKS + 1]) or ""
    return ("%s linecolor '%s'%s%s"):format(kind, COLOURS[(i - 1) % #COLOURS + 1], line, mark)
end

-- In single quotes gnuplot interprets nothing, but it misreads a run of doubled ones. Its SVG passes
-- on "&#x" and "]]>" as they are, so an invisible word joiner parts them.
local function quote(text)
    text = text:gsub("%c", " "):gsub("'", [['."'".']]):gsub("&#", "&\u{2060}#"):gsub("]>", "]\u{2060}>")
    return "'" .. text .. "'"
end

local function say(template, ...)
    print(template:format(...))
end

local function longest(lines)
    local length = 0
    for _, line in ipairs(lines) do
        length = math.max(length, utf8.len(line) + 0.35 * select(2, line:gsub("%u", "")))
    end
    return length * LETTER
end

-- A page grows downward. Its height is known only at the end, so drawing waits in `steps`.
local Page = {}
Page.__index = Page

function Page:at(x, y)
    return ("screen %.5f, %.5f"):format(x / self.width, 1 - y / self.height)
end

function Page:later(step)
    table.insert(self.steps, step)
end

-- Lines of text from `y` down. Gives their height.
function Page:text(lines, x, y, options)
    self:later(function()
        for i, line in ipairs(lines) do
            say("set label %s at %s %s front", quote(line), self:at(x, y + (i - 0.5) * LINE), options or "")
        end
    end)
    return #lines * LINE
end

function Page:paragraph(text, options)
    local lines = format.wrap(text, (self.width - 2 * MARGIN) // LETTER)
    self.height = self.height + self:text(lines, MARGIN, self.height, options)
end

-- Plots the lines in the box. Labels that were set since the last plot appear with it.
function Page:plot(box, settings, lines)
    self:later(function()
        say("set lmargin at screen %.5f; set rmargin at screen %.5f", box.left / self.width, box.right / self.width)
        say("set tmargin at screen %.5f; set bmargin at screen %.5f", 1 - box.top / self.height,
            1 - box.bottom / self.height)
        local plots = {}
        for i, line in ipairs(lines) do
            plots[i] = "'-' with " .. line.style
        end
        say("%s\nplot %s", settings, table.concat(plots, ", "))
        for _, line in ipairs(lines) do
            for _, point in ipairs(line) do
                print(table.concat(point, " "))
            end
            print("e")
        end
        print("unset label")
    end)
end

local function sample(style)
    if style:find("^xerrorbars") then
        return { style = style, { 1, 0, 0, 2 } }
    end
    return { style = style, { -1, 0 }, { 1, 0 }, { 3, 0 } }
end

-- A sample of each labelled line, in as many rows as they need.
function Page:key(lines)
    local x, depth = MARGIN, 0
    for _, line in ipairs(lines) do
        if line.label then
            local words = format.wrap(line.label, (self.width - 2 * MARGIN - SAMPLE) // LETTER)
            local width = SAMPLE + longest(words) + 10
            if x > MARGIN and x + width > self.width then
                x, depth, self.height = MARGIN, 0, self.height + depth
            end
            depth = math.max(depth, self:text(words, x + SAMPLE, self.height) + 2)
            self:plot({ left = x, right = x + SAMPLE - 6, top = self.height, bottom = self.height + LINE },
                "unset border; unset tics; set xrange [0:2]; set yrange [-1:1]", { sample(line.style) })
            x = x + width
        end
    end
    self.height = self.height + depth + MARGIN
    self:later(function()
        -- gnuplot's SVG sets the numbers of an axis lower than its PDF does.
        say("set border 3; set ytics nomirror out scale 0.5; set xtics nomirror out scale 0.5 offset 0, %g",
            self.kind == "pdf" and 0 or 0.45)
    end)
end

-- One row of panels. The names of a chart's `rows` stand to the left of the first.
function Page:panels(figure, first, count)
    local names = 0
    for _, name in ipairs(figure.rows or {}) do
        names = math.max(names, longest(format.wrap(name, 24)) - 24)
    end
    local width = (self.width - names) / count
    local title_width, heading = (width - 2 * MARGIN) // LETTER, 0
    local last = math.min(first + count - 1, #figure)
    for i = first, last do
        heading = math.max(heading, #format.wrap(figure[i].title, title_width) * LINE)
    end
    local top = self.height + heading + 10
    local bottom = top + figure.height
    for i = first, last do
        local panel, left = figure[i], names + (i - first) * width
        self:text(format.wrap(panel.title, title_width), left + MARGIN + (figure.rows and 30 or 0), self.height)
        local box = { left = left + 44, right = left + width - 14, top = top, bottom = bottom }
        for row, name in ipairs(i == first and figure.rows or {}) do
            local lines = format.wrap(name, 24)
            local middle = top + (row - 0.5) / #figure.rows * figure.height
            self:text(lines, box.left - MARGIN, middle - #lines * LINE / 2, "right")
        end
        if figure.xlabel then
            self:text({ figure.xlabel }, (box.left + box.right) / 2, bottom + 24, "center")
        end
        self:plot(box, "set autoscale; set grid ytics linetype 99\n" .. panel.settings, panel)
    end
    self.height = bottom + 32 + (figure.xlabel and LINE or 0)
end

-- `kind` is svg, pdf or narrow. A figure is a list of panels, with their `height`, their number of
-- `columns` (and `narrow_columns`), and perhaps a `heading`, an `xlabel` and names of `rows`. A panel is
-- a list of lines, with a `title` and gnuplot's `settings`. A line is a list of points, with a `style`
-- and, in the first panel, perhaps a `label`. $NOTE stands below.
function chart.print(kind, figure)
    local page = setmetatable({ kind = kind, width = WIDTHS[kind], height = MARGIN, steps = {} }, Page)
    local columns = (kind == "narrow" and { figure.narrow_columns } or { figure.columns })[1] or 1
    page:paragraph(figure.heading or "")
    page:key(figure[1])
    for first = 1, #figure, columns do
        page:panels(figure, first, columns)
    end
    local last_plot = table.remove(page.steps)
    page:paragraph(os.getenv("NOTE") or "", "textcolor '#B00020'")
    page:later(last_plot)
    page.height = page.height + MARGIN
    say(TERMINALS[kind] or TERMINALS.svg, page.width, page.height)
    print(STYLE)
    for _, step in ipairs(page.steps) do
        step()
    end
    print("unset multiplot")
end

-- The least step of 1, 2 or 5 times a power of ten that cuts a span into at most so many parts.
function chart.step(span, parts)
    local power = 10 ^ math.floor(math.log(span / parts, 10))
    for _, factor in ipairs({ 1, 2, 5, 10 }) do
        if span / (factor * power) <= parts then
            return factor * power
        end
    end
end

-- A line through the rows in which y(row) is a number.
function chart.line(rows, x, y, style, label)
    local line = { style = style, label = label }
    for _, row in ipairs(rows) do
        local value = tonumber(y(row))
        line[#line + 1] = value and { row[x], value } or nil
    end
    return line
end

return chart
