-- left-out.lua CODES STATES COUNTED
-- Of the hosts in STATES, those that are neither host nor origin in any row of COUNTED.
local codes = require("pipeline.dataset.codes")
local tsv = require("pipeline.tsv")

local counted = {}
for row in tsv.rows(arg[3]) do
    counted[row.host], counted[row.origin] = true, true
end
local label = codes.labeller(arg[1], "host")
local put = tsv.writer({ "code", "name" })
for _, years in ipairs((tsv.groups(tsv.read(arg[2]), "host"))) do
    local state = years[1]
    if not counted[state.host] then
        label(state)
        put({ code = state.host, name = state.host_name })
    end
end
