-- The report as data, which the studies fill and the writers read. All text in it is plain.
local tsv = require("pipeline.tsv")

local Document = {}
Document.__index = Document

-- `run` has a list for each KIND of the command line's KIND=VALUE words.
function Document.new(run)
    return setmetatable({
        run = run, methods = tsv.read(run.methods[1]), label_of = require("replication.labels")(run.methods[1]),
        sections = {}, shown = {}, verdicts = {}, findings = {}, advice = {},
    }, Document)
end

function Document:label(method)
    return self.label_of(method)
end

function Document:is_users(method)
    return tsv.find(self.methods, { method = method }).ours == "no"
end

-- This run's result whose path ends so, if there is one.
function Document:path(ending)
    for _, path in ipairs(self.run.result) do
        if path:sub(-#ending - 1) == "/" .. ending then
            return path
        end
    end
end

function Document.is_synthetic(path)
    return path:find("/synthetic/", 1, true) ~= nil
end

function Document:read(ending)
    local path = self:path(ending)
    return path and tsv.read(path)
end

-- A section has an `id`, a `title` and its paragraphs. `source` names the data of its tables and figures, unless
-- they have their own. `paper` names the study that it replicates, and `reference` cites that in full.
function Document:section(section)
    section.items = {}
    table.insert(self.sections, section)
end

function Document:add(ending, item)
    local section = self.sections[#self.sections]
    item.path = assert(self:path(ending), ending)
    item.stem = item.path:gsub("%.%a+$", "")
    item.id = item.stem:gsub("^results/", ""):gsub("[^%w]", "-")
    item.source = item.source or section.source
    local number, name = item.title:match("^(%a+ %d+)%. (.*)$")
    item.full_title = not section.paper and item.title or number
        and ("%s: a replication of %s in %s"):format(name, number, section.paper)
        or ("%s, in a replication of %s"):format(item.title, section.paper)
    section.items[#section.items + 1] = item
    self.shown[item.path] = item
    return item
end

-- A table has a title, a caption, `columns`, `rows`, and `text`, the count of columns that hold no
-- numbers. A cell is a string or {strong = string}. A row may be {heading = string}, or be `quoted`
-- from a paper. `folded` keeps a long table closed until asked for.
-- `steps`, here or in a figure, is the pipe at the heart of its make rule.
function Document:table(ending, item)
    item.note = (self:read(ending)[1] or {}).note
    return self:add(ending, item)
end

-- A table with a heading for each value of a column, and beneath it what `lines` makes of those rows.
function Document:headed_table(ending, column, headings, item, lines)
    local list = self:read(ending)
    item.rows = {}
    for _, value in ipairs(tsv.distinct(list, column)) do
        table.insert(item.rows, { heading = headings[value] or value })
        for _, line in ipairs(lines(tsv.where(list, { [column] = value }))) do
            table.insert(item.rows, line)
        end
    end
    return self:table(ending, item)
end

-- A figure has a title and a caption. `data` names its TSV, if that is not called as it is.
function Document:figure(ending, item)
    item.figure = true
    return self:path(ending) and self:add(ending, item)
end

-- A check, under replicated, failed, better, worse or users.
function Document:verdict(kind, item, lead, text)
    self.verdicts[kind] = self.verdicts[kind] or {}
    table.insert(self.verdicts[kind], { item = item, lead = lead, text = text })
end

-- For the opening: what a paper found, whether it held, and how we know.
function Document:finding(item, claim, verdict, evidence)
    table.insert(self.findings, { item = item, claim = claim, verdict = verdict, evidence = evidence })
end

-- For the opening: which command to use for a job, and how it did in this run.
function Document:advise(item, job, command, evidence)
    table.insert(self.advice, { item = item, job = job, command = command, evidence = evidence })
end

return Document
