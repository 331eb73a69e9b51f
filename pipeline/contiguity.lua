-- Usage: contiguity.lua <contiguity.tsv >links.tsv
-- From Correlates of War's direct contiguity to a table of links. Two states are neighbours if, at
-- any time since 1989, they shared a border or were within 400 miles by sea. Every possible code is
-- a unit, so that a state with no neighbour is an island and not an unknown id.
local tsv = require("pipeline.tsv")

local SINCE, CODES = "1989", 999

local put = tsv.writer({ "from", "to" })
for code = 1, CODES do
    put({ from = code, to = "" })
end
for border in tsv.rows("-") do
    if border.enddate >= SINCE then
        put({ from = border.ccode1, to = border.ccode2 })
        put({ from = border.ccode2, to = border.ccode1 })
    end
end
