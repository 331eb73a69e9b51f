-- subsets.lua MASKS REPORTED FOLDER BASELINE METHOD...
-- Scores each method of fill-masks.sh on all masked cells and on subsets of them. REPORTED is the
-- panel's reported rows.
local tsv = require("pipeline.tsv")

local masks, reported, folder, baseline = table.unpack(arg)
local CUTS = { 2005, 2010, 2015 } -- which the replicates of --scheme origins take in turn
local WORST, TAIL = 6, 0.05

local function read_series()
    local series = {}
    for host, origin, year, value in tsv.fields(reported, "host", "origin", "year", "value") do
        local pair = series[host .. " " .. origin] or { first = tonumber(year), largest = 0, error = 0 }
        series[host .. " " .. origin], pair.last = pair, tonumber(year)
        pair.largest = math.max(pair.largest, tonumber(value))
    end
    return series
end

-- Gives each cell its series, whether it lies between reports, and its distance from the nearest.
local function read_cells(series)
    local cells, gap = {}, {}
    local function end_gap()
        local leading = #gap > 0 and gap[1].year == gap[1].series.first
        local trailing = #gap > 0 and gap[#gap].year == gap[1].series.last
        for i, cell in ipairs(gap) do
            cell.inner = not leading and not trailing
            cell.distance = math.min(leading and #gap + 1 or i, trailing and not leading and #gap + 1 or #gap + 1 - i)
        end
        gap = {}
    end
    for replicate, host, origin, year, value, truth in
        tsv.fields(folder .. "/" .. baseline .. ".tsv", "replicate", "host", "origin", "year", "value", "truth") do
        local cell = { replicate = replicate, host = tonumber(host), series = series[host .. " " .. origin],
            year = tonumber(year), value = tonumber(value), truth = truth }
        local last = gap[#gap]
        if last and (last.replicate ~= replicate or last.series ~= cell.series or last.year + 1 ~= cell.year) then
            end_gap()
        end
        cell.series.error = cell.series.error + (value - truth) ^ 2
        gap[#gap + 1], cells[#cells + 1] = cell, cell
    end
    end_gap()
    return cells
end

-- By the codes of the Correlates of War: the United States, Canada, Europe, Australia and New Zealand.
local function is_western(host)
    return host <= 20 or host >= 200 and host < 400 or host == 900 or host == 920
end

local function subsets_of(cell)
    local size = cell.series.largest
    local subsets = { "all", "size: " .. (size < 1000 and "under 1,000" or size < 100000 and "1,000 to 99,999"
        or "100,000 and more") }
    if masks == "origins" then
        subsets[3] = is_western(cell.host) and "Western hosts" or "other hosts"
        subsets[4] = "named from " .. CUTS[(cell.replicate - 1) % #CUTS + 1]
    else
        subsets[3] = cell.inner and "gaps: inner" or "gaps: at an end"
        subsets[4] = not cell.series.worst and "without the six worst series" or nil
    end
    return subsets
end

-- 90% intervals for interpolation, from its own errors in ln(1 + count) among cells of the same kind and
-- distance, and if `sized` of the same size. They are its errors on these very cells, which no user could know.
local function own_intervals(cells, sized)
    local classes, class_of = {}, {}
    for i, cell in ipairs(cells) do
        local key = (cell.inner and 1000 or 0) + 20 * (math.log(cell.distance, 2) // 1)
            + (sized and math.log(1 + cell.value, 10) // 1 or 0)
        classes[key] = classes[key] or {}
        class_of[i] = classes[key]
        table.insert(classes[key], math.log((1 + cell.truth) / (1 + cell.value)))
    end
    for _, errors in pairs(classes) do
        table.sort(errors)
    end
    local i = 0
    return function()
        i = i + 1
        local errors, value = class_of[i], cells[i].value
        local tail = math.floor(#errors * TAIL)
        return value, cells[i].truth, math.max(0, (1 + value) * math.exp(errors[1 + tail]) - 1),
            math.max(0, (1 + value) * math.exp(errors[#errors - tail]) - 1)
    end
end

-- `next_cell` gives value, truth and any interval, in the order of the cells.
local function score(method, cells, next_cell)
    io.flush()
    local scorer = assert(io.popen(("score --plain --by subset --label %s | sed -e 1d -e 's/^/%s\t/'")
        :format(method, masks), "w"))
    scorer:write("replicate\tvalue\ttruth\tlower\tupper\tsubset\n")
    for _, cell in ipairs(cells) do
        local value, truth, lower, upper = next_cell()
        assert(truth == cell.truth, method .. " filled other cells than " .. baseline)
        local line = ("%s\t%s\t%s\t%s\t%s\t"):format(cell.replicate, value, truth, lower or "", upper or "")
        scorer:write(line, table.concat(cell.subsets, "\n" .. line), "\n")
    end
    assert(scorer:close())
end

local series, hidden = read_series(), {}
local cells = read_cells(series)
for _, pair in pairs(series) do
    hidden[#hidden + 1] = pair.error > 0 and pair or nil
end
for _, pair in ipairs({ table.unpack(tsv.largest(hidden, function(pair) return pair.error end), 1, WORST) }) do
    pair.worst = true
end
for _, cell in ipairs(cells) do
    cell.subsets = subsets_of(cell)
end

print("masks\tmethod\tsubset\tmetric\tmean\tsd\treplicates")
for _, method in ipairs({ table.unpack(arg, 4) }) do
    local path = folder .. "/" .. method .. ".tsv"
    if method == "interp" and baseline == "interp" then
        score(method, cells, own_intervals(cells, false))
        score("interp-sized", cells, own_intervals(cells, true))
    elseif io.lines(path)():find("\tlower") then
        score(method, cells, tsv.fields(path, "value", "truth", "lower", "upper"))
    else
        score(method, cells, tsv.fields(path, "value", "truth"))
    end
end
