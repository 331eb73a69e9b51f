-- A table as Markdown, with pipes.
local function escape(cell)
    if type(cell) == "table" then
        return "**" .. escape(cell.strong) .. "**"
    end
    return (cell:gsub("[\\`*_%[%]<>|&$~#@]", "\\%0"))
end

local function line(cells, count)
    local escaped = {}
    for i = 1, count do
        escaped[i] = escape(cells[i] or "")
    end
    return "| " .. table.concat(escaped, " | ") .. " |"
end

return function(item)
    local count = #item.columns
    local lines = { escape({ strong = item.full_title }), "", line(item.columns, count),
        ("|:--"):rep(item.text) .. ("|--:"):rep(count - item.text) .. "|" }
    for _, row in ipairs(item.rows) do
        lines[#lines + 1] = line(row.heading and { { strong = row.heading } } or row, count)
    end
    return ("%s\n\n%s%s\n"):format(table.concat(lines, "\n"), item.mark and escape({ strong = item.mark }) .. " " or "",
        escape(item.caption .. " Data: " .. item.source))
end
