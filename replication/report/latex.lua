-- A table as LaTeX, to \input where booktabs is loaded. Type is never smaller than \footnotesize: text
-- wraps, and a table that is still too wide or too long goes on in further ones.
local format = require("replication.format")

local ESCAPES = {
    ["\\"] = "\\textbackslash{}", ["~"] = "\\textasciitilde{}", ["^"] = "\\textasciicircum{}",
    ["<"] = "\\textless{}", [">"] = "\\textgreater{}", ["|"] = "\\textbar{}", ['"'] = "''",
    ["&"] = "\\&", ["%"] = "\\%", ["$"] = "\\$", ["#"] = "\\#", ["_"] = "\\_", ["{"] = "\\{", ["}"] = "\\}",
    ["["] = "{[}", ["*"] = "{*}", -- at the start of a row, these would belong to the \\ before it
    ["−"] = "$-$", ["≤"] = "$\\le$", ["ρ"] = "$\\rho$", ["δ"] = "$\\delta$", ["’"] = "'", ["“"] = "``", ["”"] = "''",
}
-- In digits and lines of \footnotesize, on a page of the article class at 10 to 12 points.
local PAGE_WIDTH, PAGE_LINES, GUTTER, LEAST_TEXT = 78, 40, 1.4, 16

local function escape(cell)
    if type(cell) == "table" then
        return "\\textbf{" .. escape(cell.strong) .. "}"
    end
    return (cell:gsub(utf8.charpattern, ESCAPES))
end

local function plain(cell)
    return cell.strong or cell
end

local function width_of(cell)
    local text = plain(cell)
    local narrow, capitals = select(2, text:gsub("[ .,()]", "")), select(2, text:gsub("[%u%%]", ""))
    return (utf8.len(text) - 0.3 * narrow + 0.45 * capitals) * (cell.strong and 1.15 or 1)
end

-- Each column's width. Headers wrap, and the widest column of text gives way if it must.
local function measure(item)
    local widths, total, widest = {}, 0, 1
    for column, name in ipairs(item.columns) do
        local width = 1
        for word in name:gmatch("%S+") do
            width = math.max(width, width_of(word))
        end
        for _, row in ipairs(item.rows) do
            width = math.max(width, width_of(row[column] or ""))
        end
        widths[column], total = width, total + width + GUTTER
        widest = column <= item.text and width > widths[widest] and column or widest
    end
    if total > PAGE_WIDTH and item.text > 0 and widths[widest] > LEAST_TEXT then
        widths[widest], widths.wrapped = math.max(LEAST_TEXT, widths[widest] + PAGE_WIDTH - total) // 1, widest
    end
    return widths
end

-- Lists of the columns that fit side by side. Each starts with the columns of text.
local function column_sets(item, widths)
    local sets, room = {}, 0
    for column = item.text + 1, math.max(#item.columns, item.text + 1) do
        local width = (widths[column] or 0) + GUTTER
        if width > room then
            sets[#sets + 1], room = {}, PAGE_WIDTH
            for text = 1, item.text do
                sets[#sets][text], room = text, room - widths[text] - GUTTER
            end
        end
        sets[#sets][#sets[#sets] + 1], room = item.columns[column] and column, room - width
    end
    return sets
end

-- Lists of the rows that fit on a page. A page ends early rather than part a heading from its rows.
local function row_sets(item, widths)
    local sets, room, heading = {}, 0, nil
    local page = PAGE_LINES - #format.wrap((item.mark or "") .. item.caption .. item.source, PAGE_WIDTH)
    local function height(row)
        local text = widths.wrapped and row[widths.wrapped]
        return text and math.max(1, #format.wrap(plain(text), widths[widths.wrapped])) or 1
    end
    for i, row in ipairs(item.rows) do
        local needed, last = height(row), i + 1
        while row.heading and item.rows[last] and not item.rows[last].heading do
            needed, last = needed + height(item.rows[last]), last + 1
        end
        if math.min(needed, page) > room then
            sets[#sets + 1], room = { not row.heading and heading or nil }, page
        end
        heading, room = row.heading and row or heading, room - height(row) - (row.heading and 0.5 or 0)
        table.insert(sets[#sets], row)
    end
    return sets
end

local function tabular(item, widths, columns, rows)
    local alignment, names, body = {}, {}, {}
    for i, column in ipairs(columns) do
        local side = column > item.text and "r" or "l"
        local lines = format.wrap(item.columns[column], widths[column] // 1 + 1)
        alignment[i] = column == widths.wrapped and ("p{%.1fem}"):format(widths[column] / 2) or side
        for number, line in ipairs(lines) do
            lines[number] = escape(line)
        end
        names[i] = #lines > 1 and ("\\shortstack[%s]{%s}"):format(side, table.concat(lines, "\\\\")) or lines[1] or ""
    end
    for i, row in ipairs(rows) do
        local cells = {}
        for place, column in ipairs(row.heading and {} or columns) do
            cells[place] = (column == widths.wrapped and "\\raggedright " or "")
                .. (row.quoted and "\\itshape " or "") .. escape(row[column] or "")
        end
        body[i] = (row.heading and ("%s\\multicolumn{%d}{l}{\\emph{%s}}")
            :format(i > 1 and "\\addlinespace\n" or "", #columns, escape(row.heading)) or table.concat(cells, " & "))
            .. " \\tabularnewline\n"
    end
    return ("\\begin{tabular}{%s}\n\\toprule\n%s \\tabularnewline\n\\midrule\n%s\\bottomrule\n\\end{tabular}")
        :format(table.concat(alignment), table.concat(names, " & "), table.concat(body))
end

local FRAME = [[
\begin{table}[htbp]
\centering%s
\medskip\footnotesize\setlength{\tabcolsep}{3pt}
%s
\par\medskip
\parbox{\linewidth}{%s}
\end{table}
]]

return function(item)
    local parts = { ("%% Needs \\usepackage{booktabs}. Made by lacuna from %s.tsv.\n"):format(item.stem) }
    local widths, title = measure(item), escape(item.full_title)
    local notes = (item.mark and escape({ strong = item.mark }) .. " " or "")
        .. escape(item.caption .. " Data: " .. item.source)
    for _, columns in ipairs(column_sets(item, widths)) do
        for _, rows in ipairs(row_sets(item, widths)) do
            local caption = #parts == 1 and ("\\caption{%s}\\label{tab:%s}"):format(title, item.id)
                or ("\\addtocounter{table}{-1}\\caption[]{%s, continued}"):format(title)
            parts[#parts + 1] = FRAME:format(caption, tabular(item, widths, columns, rows), notes)
        end
    end
    return table.concat(parts)
end
