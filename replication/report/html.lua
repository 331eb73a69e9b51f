-- Pieces of the page. Whatever takes text escapes it.
local html = {}

local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

function html.escape(cell)
    if type(cell) == "table" then
        return "<strong>" .. html.escape(cell.strong) .. "</strong>"
    end
    return (cell:gsub('[&<>"]', ESCAPES))
end

-- string.format, with each argument escaped.
function html.fill(template, ...)
    local values = { ... }
    for i, value in ipairs(values) do
        values[i] = html.escape(value)
    end
    return template:format(table.unpack(values))
end

-- Joins what `render` makes of each element.
function html.each(list, render)
    local parts = {}
    for i, element in ipairs(list) do
        parts[i] = render(element, i)
    end
    return table.concat(parts)
end

function html.read(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

function html.table(item)
    local function cells(row, tag)
        return html.each(row, function(cell, column)
            local class = column <= item.text and (#cell > 30 and "long" or "text")
            return ("<%s%s>%s</%s>"):format(tag, class and (' class="%s"'):format(class) or "", html.escape(cell), tag)
        end)
    end
    local body = html.each(item.rows, function(row)
        return row.heading and html.fill('<tr class="heading"><th colspan="%s">%s</th></tr>\n', tostring(#item.columns),
            row.heading) or (row.quoted and '<tr class="paper">' or "<tr>")
            .. cells(row, "td") .. "</tr>\n"
    end)
    return ('<div class="scroll" tabindex="0"><table><thead><tr>%s</tr></thead><tbody>\n%s</tbody></table></div>')
        :format(cells(item.columns, "th"), body)
end

-- The file itself as an address, so that the page needs no other.
function html.address(path, kind)
    local encoder <close> = assert(io.popen("base64 <'" .. path:gsub("'", "'\\''") .. "'"))
    return ("data:%s;base64,%s"):format(kind, encoder:read("a"):gsub("\n", ""))
end

-- As an image, a figure's ids cannot clash with another's, and nothing in it can run.
function html.figure(item)
    local SVG = "image/svg+xml"
    return ('<picture><source media="(max-width: 36rem)" srcset="%s"><img alt="%s" src="%s"></picture>'):format(
        html.address(item.path:gsub("^results/", "build/narrow/"), SVG), html.escape(item.title),
        html.address(item.path, SVG))
end

return html
