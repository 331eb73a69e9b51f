-- totals.lua CODES host|origin|year TOTALS POOLED UNCERTAIN
-- The published totals. TOTALS sums the pairs' values, POOLED their draws, and UNCERTAIN lists the
-- imputed cells whose upper limit is above 0.
local cells = require("pipeline.dataset.cells")
local codes = require("pipeline.dataset.codes")
local tsv = require("pipeline.tsv")

local system, side = arg[1], arg[2]
local function key(row)
    return row[side] .. " " .. row.year
end

local pooled, largest_upper = {}, {}
for row in tsv.rows(arg[4]) do
    pooled[key(row)] = row
end
for row in tsv.rows(arg[5]) do
    largest_upper[key(row)] = math.max(largest_upper[key(row)] or 0, tonumber(row.upper))
end

local function status(total)
    if total[side] == codes.UNKNOWN then
        return "residual"
    elseif tonumber(total.imputed) > 0 then
        return "imputed"
    end
    return tonumber(total.benchmark) > 0 and "reported" or "none"
end

local keys, other_codes, label = { "year" }, {}, nil
if side ~= "year" then
    local columns = codes.columns(system, side)
    keys, other_codes = { columns[1], columns[2], "year" }, { columns[3], columns[4] }
    label = codes.labeller(system, side)
end
local SUMS = { "value", "status", "lower", "upper", "mean", "reported", "imputed", "residual", "benchmark", "unplaced" }
local put = tsv.writer(cells.columns(keys, SUMS, other_codes))
for total in tsv.rows(arg[3]) do
    local draws, value = pooled[key(total)], tonumber(total.value)
    -- A few draws can miss a tail. But a total is at least its reported cells and any one other.
    local least_upper = tonumber(total.reported) + (largest_upper[key(total)] or 0)
    total.lower = math.floor(math.min(tonumber(draws.lower), value))
    total.upper = math.ceil(math.max(tonumber(draws.upper), value, least_upper))
    total.mean, total.status = draws.value, status(total)
    if label then
        label(total)
    end
    put(total)
end
