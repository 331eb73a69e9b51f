-- Numbers and lists as a reader wants them. A missing number is an empty string.
local format = {}

local function signed(text)
    return (text:gsub("^%-([0.,]*)$", "%1"):gsub("^%-", "−"))
end

function format.fixed(value, decimals)
    value = tonumber(value)
    if not value or value ~= value then
        return ""
    end
    local whole, fraction = ("%." .. decimals .. "f"):format(value):match("^([^.]*)(.*)$")
    return signed(whole:reverse():gsub("%d%d%d", "%0,"):gsub(",(%-?)$", "%1"):reverse() .. fraction)
end

-- The decimals that show three digits of a value, and all of its whole part.
function format.decimals(value)
    local size = math.abs(tonumber(value) or 0)
    return size > 0 and size < math.huge and math.max(0, math.min(12, 2 - math.floor(math.log(size, 10)))) or 0
end

function format.number(value)
    return format.fixed(value, format.decimals(value))
end

function format.percent(value)
    value = tonumber(value)
    return value and format.fixed(100 * value, 0) .. "%" or ""
end

-- "mean (SD)"
function format.spread(mean, spread, decimals)
    decimals = decimals or format.decimals(mean)
    local text = format.fixed(mean, decimals)
    return text ~= "" and tonumber(spread) and ("%s (%s)"):format(text, format.fixed(spread, decimals)) or text
end

-- "12% lower", of a value beside a base.
function format.change(value, base)
    local change = value / base - 1
    local size = format.percent(math.abs(change))
    return (size == "0%" or value == base) and "about the same" or size .. (change < 0 and " lower" or " higher")
end

-- "12% below", of a ratio.
function format.beside(ratio)
    local ENDINGS = { same = "same as", lower = "below", higher = "above" }
    return (format.change(tonumber(ratio) or 1, 1):gsub("%a+$", ENDINGS))
end

-- "3% to 9%", from a list of numbers.
function format.range(values, shown)
    local low, high = shown(math.min(table.unpack(values))), shown(math.max(table.unpack(values)))
    return low == high and low or low .. " to " .. high
end

-- "a, b and c"
function format.list(words)
    return #words > 1 and table.concat(words, ", ", 1, #words - 1) .. " and " .. words[#words] or words[1] or ""
end

-- "all 8" or "7 of 8"
function format.share(count, total)
    if count == total and total > 1 then
        return total == 2 and "both" or "all " .. total
    end
    return (count == 0 and "none of the " or count .. " of ") .. total
end

-- "all", "both", "none" or "7"
function format.count(count, total)
    return count == 0 and "none" or count < total and tostring(count) or total == 2 and "both" or "all"
end

function format.capital(text)
    return (text:gsub("^%l", string.upper))
end

-- Lines of at most `width` characters, broken at spaces where there are any.
function format.wrap(text, width)
    local lines = {}
    for word in text:gmatch("%S+") do
        if #lines > 0 and utf8.len(lines[#lines] .. word) < width then
            lines[#lines] = lines[#lines] .. " " .. word
        else
            while utf8.len(word) > width do
                local cut = utf8.offset(word, width + 1)
                lines[#lines + 1], word = word:sub(1, cut - 1), word:sub(cut)
            end
            lines[#lines + 1] = word
        end
    end
    return lines
end

-- Prints rows of cells in columns, the first `texts` of them flush left.
function format.print_columns(rows, texts)
    local widths = {}
    for _, row in ipairs(rows) do
        for i, cell in ipairs(row) do
            widths[i] = math.max(widths[i] or 0, utf8.len(cell))
        end
    end
    for _, row in ipairs(rows) do
        local line = ""
        for i, cell in ipairs(row) do
            local padding = (" "):rep(widths[i] - utf8.len(cell))
            line = line .. "  " .. (i <= texts and cell .. padding or padding .. cell)
        end
        print((line:gsub(" +$", "")))
    end
end

return format
