-- render.lua OUTPUT KIND=VALUE...
-- Writes the report, and each of its tables as LaTeX and Markdown beside the table's TSV. The kinds
-- are those of rules.mk.
local Document = require("replication.report.document")
local format = require("replication.format")

local function read_arguments()
    local run = setmetatable({}, { __index = function() return {} end })
    for i = 2, #arg do
        local kind, value = arg[i]:match("^(%a+)=(.*)$")
        run[kind] = rawget(run, kind) or {}
        table.insert(run[kind], value)
    end
    return run
end

local function plain_table(document, ending)
    local item = { title = ending, caption = "", columns = {}, rows = {}, text = 0, folded = true }
    local list = document:read(ending)
    for _, name in ipairs(list.columns) do
        item.columns[#item.columns + 1] = name ~= "note" and name or nil
    end
    for i, row in ipairs(list) do
        item.rows[i] = {}
        for column, name in ipairs(item.columns) do
            local text = row[name]
            item.rows[i][column] = tonumber(text) and text:find("[.e]") and format.number(text) or text
            item.text = text ~= "" and not tonumber(text) and math.max(item.text, column) or item.text
        end
    end
    document:table(ending, item)
end

-- A result that no study here describes is shown as it is.
local function further_results(document)
    local opened = false
    for _, path in ipairs(document.run.result) do
        if not document.shown[path] then
            if not opened then
                document:section({ id = "further", title = "Further results", source = "See the inputs below." })
                opened = true
            end
            local ending = path:gsub("^results/", "")
            if path:find("%.svg$") then
                document:figure(ending, { title = ending, caption = "" })
            else
                plain_table(document, ending)
            end
        end
    end
end

local function save(path, text)
    local partial = "build/report/" .. path:gsub("/", "-")
    local file = assert(io.open(partial, "wb"))
    assert(file:write(text))
    assert(file:close())
    assert(os.rename(partial, path))
end

local document = Document.new(read_arguments())
for _, study in ipairs({ "marbach", "salehyan", "beyond", "puranik" }) do
    require("replication.report." .. study)(document)
end
further_results(document)
for _, item in pairs(document.shown) do
    item.mark = item.note and item.note:find("^%u%u%u") and item.note
    if not item.figure then
        save(item.stem .. ".tex", require("replication.report.latex")(item))
        save(item.stem .. ".md", require("replication.report.markdown")(item))
    end
end
save(arg[1], require("replication.report.page")(document))
