-- codebook.lua TEMPLATE FILES UNRWA_END NAME=VALUE... <SHA256SUMS
-- Prints the codebook, with the facts of this build in place of its @NAMES@.
local tsv = require("pipeline.tsv")

local function read(path)
    return assert(io.open(path)):read("a")
end

local facts = {}
for i = 4, #arg do
    local name, value = arg[i]:match("^([%u_]+)=(.*)")
    facts[name] = value
end

-- A file that is not among the project's sources is the user's own.
local sources, rows = tsv.read("pipeline/sources.tsv"), {}
for line in io.lines() do
    local hash, path = line:match("^\\?(%x+) .(.*)")
    local source = tsv.find(sources, { sha256 = hash })
    local credit = source.credit and ("%s; <%s>"):format(source.credit, source.address) or "a download of your own"
    rows[#rows + 1] = ("| `%s` | %s | `%s` |"):format(path:match("[^/]*$"):gsub("[^%w._ -]", "_"), credit, hash)
end
facts.SOURCES = table.concat(rows, "\n")

local years = tsv.distinct(tsv.read(arg[2] .. "/by-year.tsv"), "year")
facts.YEARS = years[1] .. "-" .. years[#years]
local left_out = tsv.distinct(tsv.read(arg[2] .. "/left-out.tsv"), "name")
facts.LEFT_OUT = #left_out > 0 and table.concat(left_out, "; ") or "none"
facts.CARRIED = read(arg[3]):gsub("(%d+)\n",
    "UNRWA's counts end in %1. Later years repeat them, with the status `carried+unbounded`.")
facts.SYSTEM = ({
    cow = "Correlates of War codes, with 667 for Palestine",
    gw = "Gleditsch and Ward's codes, with 667 for Palestine",
    iso3 = "ISO 3166 codes of three letters",
})[facts.CODES]

io.write((read(arg[1]):gsub("@([%u_]+)@", function(name)
    return facts[name] or error("the codebook has no fact " .. name)
end)))
