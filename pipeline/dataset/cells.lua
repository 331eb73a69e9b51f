-- What the dataset's scripts share about rows of host, origin and year.
local tsv = require("pipeline.tsv")

local cells = {}

function cells.key(row)
    return row.host .. " " .. row.origin .. " " .. row.year
end

function cells.is_imputed(row)
    return row.status:sub(1, 4) == "hier"
end

-- The values of a table that lists only cells above 0, by key.
function cells.values(path)
    local values = {}
    for row in tsv.rows(path) do
        values[cells.key(row)] = tonumber(row.value)
    end
    return values
end

-- One list of the names in all the lists.
function cells.columns(...)
    local columns = {}
    for _, list in ipairs({ ... }) do
        table.move(list, 1, #list, #columns + 1, columns)
    end
    return columns
end

return cells
