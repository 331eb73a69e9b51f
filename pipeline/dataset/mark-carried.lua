-- mark-carried.lua CODES UNRWA_END <STREAM
-- Marks the counts that were carried past UNRWA's last year, which are not reported ones.
local codes = require("pipeline.dataset.codes")
local tsv = require("pipeline.tsv")

local system, unrwa_end = arg[1], tonumber(arg[2])
local palestine = codes.of_iso3(system, "PSE")
local is_unrwa_host = {}
for _, iso3 in ipairs({ "JOR", "LBN", "SYR" }) do
    is_unrwa_host[codes.of_iso3(system, iso3)] = true
end

-- The draws have millions of rows, so only the lines that can matter are taken apart.
local _, columns = tsv.open("-")
local put = tsv.writer(columns)
for line in io.lines() do
    if line:find(palestine, 1, true) then
        local row, field = {}, line:gmatch("[^\t]*")
        for _, column in ipairs(columns) do
            row[column] = field()
        end
        if row.origin == palestine and is_unrwa_host[row.host] and tonumber(row.year) > unrwa_end then
            row.status = "carried+unbounded"
        end
        put(row)
    else
        assert(io.write(line, "\n"))
    end
end
