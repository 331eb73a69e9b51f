-- unplaced.lua BY_HOST
-- What became of the residual, for each year in which a host counted anyone.
local tsv = require("pipeline.tsv")

local put = tsv.writer({ "host", "host_name", "year", "residual", "placed", "unplaced", "exempt" })
for total in tsv.rows(arg[1]) do
    if total.status ~= "residual" and tonumber(total.benchmark) > 0 then
        total.placed = tonumber(total.residual) - tonumber(total.unplaced)
        total.exempt = tonumber(total.imputed) - total.placed
        put(total)
    end
end
