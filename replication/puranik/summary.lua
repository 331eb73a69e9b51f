-- summary.lua COMPARISON [FINDINGS]
-- The study in a few lines, for the end of `make all`.
local format = require("replication.format")
local tsv = require("pipeline.tsv")

local SHOWN_RATE = 0.1
local comparison = tsv.read(arg[1])

print("Puranik et al. (2021): holes in a map, in " .. arg[1]:match(".*/"))
if comparison[1].note then
    print(comparison[1].note)
end

print(("Mean RMSE with %s missing, from %s replicates:"):format(format.percent(SHOWN_RATE), comparison[1].replicates))
local lines = { { "scenario", "method", "RMSE", "coverage", "best of six", "gain", "no noise alone" } }
for _, row in ipairs(comparison) do
    if tonumber(row.missing) == SHOWN_RATE then
        table.insert(lines, { row.scenario, row.label, format.fixed(row.mean_rmse, 2), format.percent(row.coverage),
            row.paper_best .. " " .. format.fixed(row.paper_best_rmse, 2), format.percent(row.gain),
            format.percent(row.gain_from_no_noise) })
    end
end
format.print_columns(lines, 2)
print("The paper's six methods add noise to each prediction; the last column is what SDM gains without it.")

if arg[2] then
    local findings = tsv.read(arg[2])
    local function held(column)
        return #tsv.where(findings, { [column] = "held" })
    end
    print(("Of the paper's %d findings, %d held strictly (%d by eye; %d by eye if SEM predicts as the others do).")
        :format(#findings, held("strict_verdict"), held("verdict"), held("conditional_sem_verdict")))
    print("That SEM predicts from its trend is a reading chosen after seeing results, as were the rules.")
    for _, row in ipairs(findings) do
        if row.strict_verdict ~= "held" then
            print(("  %s: %s (%s)"):format(row.strict_verdict, row.claim, row.scenarios))
        end
    end
end
