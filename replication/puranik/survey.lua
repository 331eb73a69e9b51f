-- survey.lua SURVEY DISTRICTS CROSSWALK
-- Gives each district of the Annual Health Survey the id that it has on the map, by its name.
local tsv = require("pipeline.tsv")

local VARIABLES = {
    tfr = "LL_Total_Fertility_Rate_Total",
    anc = "PP_Mothers_Who_Received_Any_Antenatal_Check_Up_Total",
    unmet = "OO_Unmet_Need_For_Spacing_Total",
    teen = "LL_Women_Aged_15_19_Years_Who_Were_Already_Mothers_Or_Pregnant_At_The_Time_Of_Survey_Total",
    flit = "DD_Female_Total",
}

local on_map = {}
for _, row in ipairs(tsv.read(arg[3])) do
    on_map[row.survey_name] = row.map_name
end

local ids = {}
for _, district in ipairs(tsv.read(arg[2])) do
    ids[district.ST_NM .. ": " .. district.DISTRICT] = district.ST_CEN_CD .. district.DT_CEN_CD
end

local rows = tsv.read(arg[1])
for _, row in ipairs(rows) do
    row.state, row.district = row.State_Name, row.State_District_Name
    local name = (on_map[row.state] or row.state) .. ": " .. (on_map[row.district] or row.district)
    row.id = assert(ids[name], name .. " is not on the map; add it to " .. arg[3])
    for variable, column in pairs(VARIABLES) do
        row[variable] = assert(row[column], "the survey has no column " .. column)
    end
end
tsv.write({ "id", "state", "district", "tfr", "anc", "unmet", "teen", "flit" }, rows)
