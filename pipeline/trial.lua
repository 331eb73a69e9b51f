-- trial.lua plant|judge VALUE_COLUMN ARGUMENT <STREAM
-- run-stage.sh's test of whether a method fills one replicate from the values of others.
local tsv = require("pipeline.tsv")

local FAR = 20 -- times the largest value that the replicate holds
local value = arg[2]
local rows, columns = tsv.open("-")
local steps = {}

-- Prints three replicates: the stream's first in the middle, and its second on both sides, with `size`
-- times the largest value added to each value. Prints nothing if there is no second replicate.
function steps.plant(size)
    local replicates, current, largest = {}, nil, 0
    for row in rows do
        if row.replicate ~= current then
            if #replicates == 2 then
                break
            end
            replicates[#replicates + 1], current = {}, row.replicate
        elseif not current then
            return
        end
        table.insert(replicates[#replicates], row)
        row[1] = tonumber(row[value])
        largest = math.max(largest, math.abs(row[1] or 0))
    end
    local put = #replicates == 2 and tsv.writer(columns)
    for number, source in ipairs(put and { 2, 1, 2 } or {}) do
        for _, row in ipairs(replicates[source]) do
            row.replicate = number
            row[value] = row[1] and source == 2 and row[1] + size * largest or row[value]
            put(row)
        end
    end
end

-- Says whether the method filled the middle replicate "far" beyond anything that it holds, or "near".
function steps.judge(method)
    local largest = { [true] = 0, [false] = 0 }
    for row in rows do
        if row.replicate == "2" then
            local filled = row.status == method
            largest[filled] = math.max(largest[filled], math.abs(tonumber(row[value]) or 0))
        end
    end
    print(largest[true] > FAR * largest[false] and "far" or "near")
end

steps[arg[1]](arg[3])
