-- map-data.lua OUTLINES FILLED
-- The districts' rings with their fertility rates, thinned for print. The largest ring comes first,
-- so that painting them in order leaves holes and enclaves in sight. A blank line ends each.
local tsv = require("pipeline.tsv")

local LEAST_STEP = 0.06 -- degrees

local districts = {}
for _, row in ipairs(tsv.read(arg[2])) do
    districts[row.id] = row
end

local rings = {}
for _, row in ipairs(tsv.read(arg[1])) do
    local number, x, y = tonumber(row.ring), tonumber(row.x), tonumber(row.y)
    rings[number] = rings[number] or { id = row.id, hole = row.hole == "1", number = number, area = 0 }
    local ring = rings[number]
    local last = ring[#ring]
    if not last or math.abs(x - last.x) + math.abs(y - last.y) > LEAST_STEP then
        ring[#ring + 1] = { x = x, y = y }
        ring.area = ring.area + (last and (x - last.x) * (y + last.y - 2 * ring[1].y) / 2 or 0)
    end
end

-- An enclave and its hole are the same ring, but thinning may leave either the smaller.
local function size(ring)
    return math.abs(ring.area) * (ring.hole and 1.5 or 1)
end
table.sort(rings, function(a, b)
    return size(a) > size(b) or (size(a) == size(b) and a.number < b.number)
end)

print("id\tx\ty\tstatus\ttfr\ttruth")
for _, ring in ipairs(rings) do
    local district = ring.hole and { status = "hole", tfr = "", truth = "" } or districts[ring.id]
    if #ring >= 3 then
        ring[#ring + 1] = ring[1]
        for _, point in ipairs(ring) do
            print(("%s\t%.3f\t%.3f\t%s\t%s\t%s")
                :format(ring.id, point.x, point.y, district.status, district.tfr, district.truth))
        end
        print()
    end
end
