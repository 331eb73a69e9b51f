-- Tables in the stream's format, for the project's scripts: require("pipeline.tsv").
-- A row is a table of strings, keyed by column name. A missing value is "".
local tsv = {}

-- "-" is standard input. A name that ends in .gz is unpacked.
local function open(path)
    if path == "-" then
        return io.stdin
    elseif path:find("%.gz$") then
        return assert(io.popen("gzip -dc <'" .. path:gsub("'", "'\\''") .. "'"))
    end
    return assert(io.open(path, "rb"))
end

local function split(line, keys)
    local fields, count = {}, 0
    for field in line:gmatch("[^\t]*") do
        count = count + 1
        fields[keys and keys[count] or count] = field
    end
    return fields, count
end

-- An iterator over the lines below the header, and the list of column names.
local function lines_of(path)
    local file = open(path)
    return function()
        local line = file:read("l")
        assert(line or file == io.stdin or file:close(), path)
        return line
    end, (split(assert(file:read("l"), path .. " is empty")))
end

-- An iterator over the rows, which holds one at a time, and the list of column names.
function tsv.open(path)
    local next_line, columns = lines_of(path)
    return function()
        local line = next_line()
        if line then
            local row, count = split(line, columns)
            return count == #columns and row or error(path .. " has a row of another length than its header")
        end
    end, columns
end

-- for host, year in tsv.fields(path, "host", "year") do
-- Several times faster than rows, for long streams: one pattern captures the fields in the file's order.
function tsv.fields(path, ...)
    local next_line, columns = lines_of(path)
    local wanted, pattern, captures, results = {}, {}, {}, {}
    for i, name in ipairs({ ... }) do
        wanted[name], results[i] = "field" .. i, "field" .. i
    end
    for i, name in ipairs(columns) do
        pattern[i] = wanted[name] and "([^\t]*)" or "[^\t]*"
        captures[#captures + 1], wanted[name] = wanted[name], nil
    end
    assert(not next(wanted), ("%s has no column %s"):format(path, next(wanted)))
    return load(([[
        local next_line, match, pattern = ...
        return function()
            local line = next_line()
            if line then local %s = assert(match(line, pattern)); return %s end
        end]]):format(table.concat(captures, ","), table.concat(results, ",")))(
        next_line, string.match, "^" .. table.concat(pattern, "\t"))
end

-- for row in tsv.rows(path) do
function tsv.rows(path)
    return (tsv.open(path))
end

-- All rows as a list, whose field `columns` lists the names.
function tsv.read(path)
    local rows, columns = tsv.open(path)
    local list = { columns = columns }
    for row in rows do
        list[#list + 1] = row
    end
    return list
end

local function format(value)
    if math.type(value) ~= "float" then
        return value or ""
    elseif value ~= value then
        return ""
    end
    return math.tointeger(value) or ("%.10g"):format(value)
end

-- Prints the header, and returns a function that prints a row. A note that is not empty becomes a
-- last column. Numbers get 10 digits; nil, false and NaN are missing.
function tsv.writer(columns, note)
    local noted = note and note ~= ""
    local ending = noted and "\t" .. note .. "\n" or "\n"
    io.write(table.concat(columns, "\t"), noted and "\tnote\n" or "\n")
    local fields = {}
    return function(row)
        for i, name in ipairs(columns) do
            fields[i] = format(row[name])
        end
        assert(io.write(table.concat(fields, "\t"), ending))
    end
end

function tsv.write(columns, list, note)
    local put = tsv.writer(columns, note)
    for _, row in ipairs(list) do
        put(row)
    end
end

-- The rows that have all the wanted values, as in tsv.where(list, { metric = "rmse" }).
function tsv.where(list, wanted)
    local found = {}
    for _, row in ipairs(list) do
        local matches = true
        for column, value in pairs(wanted) do
            matches = matches and row[column] == value
        end
        found[#found + 1] = matches and row or nil
    end
    return found
end

-- The first such row, or an empty one.
function tsv.find(list, wanted)
    return tsv.where(list, wanted)[1] or {}
end

-- A list of rows for each value of the named columns, in order of appearance. The second result
-- holds the same lists under their values, joined by tabs.
function tsv.groups(list, ...)
    local groups, by_key, values = {}, {}, {}
    local columns = { ... }
    for _, row in ipairs(list) do
        for i, column in ipairs(columns) do
            values[i] = row[column] or error("no column " .. column)
        end
        local key = table.concat(values, "\t")
        if not by_key[key] then
            by_key[key] = {}
            groups[#groups + 1] = by_key[key]
        end
        table.insert(by_key[key], row)
    end
    return groups, by_key
end

-- The different values of a column, in order of appearance.
function tsv.distinct(list, column)
    local values = {}
    for i, group in ipairs((tsv.groups(list, column))) do
        values[i] = group[1][column]
    end
    return values
end

-- The numbers in a column, without the missing ones.
function tsv.numbers(list, column)
    local values = {}
    for _, row in ipairs(list) do
        values[#values + 1] = tonumber(row[column])
    end
    return values
end

-- The elements of a list in falling order of size(element). Equal ones keep their order.
function tsv.largest(list, size)
    local sorted, sizes, places = {}, {}, {}
    for i, element in ipairs(list) do
        sorted[i], sizes[element], places[element] = element, size(element), i
    end
    table.sort(sorted, function(a, b)
        return sizes[a] > sizes[b] or sizes[a] == sizes[b] and places[a] < places[b]
    end)
    return sorted
end

function tsv.sum(values)
    local sum = 0
    for _, value in ipairs(values) do
        sum = sum + value
    end
    return sum
end

-- The mean and the standard deviation.
function tsv.moments(values)
    local mean, squares = tsv.sum(values) / #values, 0
    for _, value in ipairs(values) do
        squares = squares + (value - mean) ^ 2
    end
    return mean, math.sqrt(squares / (#values - 1))
end

return tsv
