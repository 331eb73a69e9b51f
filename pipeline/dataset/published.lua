-- published.lua FIRST_YEAR LEFT_OUT
-- Prints the --where that keeps the published rows.
local tsv = require("pipeline.tsv")

local conditions = { "year >= " .. arg[1] }
for state in tsv.rows(arg[2]) do
    local code = tonumber(state.code) and state.code or ("%q"):format(state.code)
    conditions[#conditions + 1] = ("host ~= %s and origin ~= %s"):format(code, code)
end
print(table.concat(conditions, " and "))
