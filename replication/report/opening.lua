-- The report's first lines and its last: what was found, what to use, and how to cite it.
local html = require("replication.report.html")
local tsv = require("pipeline.tsv")

local opening = {}

local function mark(document, item)
    return document.is_synthetic(item.path) and ' <span class="mark">Synthetic input.</span>' or ""
end

function opening.findings(document)
    return html.each(document.findings, function(finding)
        return html.fill('<p class="finding">%s <a href="#%s">%s</a> %s', finding.claim, finding.item.id,
            finding.verdict, finding.evidence) .. mark(document, finding.item) .. "</p>\n"
    end)
end

function opening.advice(document)
    return html.each(document.advice, function(line)
        return html.fill('<dt>%s</dt><dd><code>%s</code> %s <a href="#%s">See the test.</a>', line.job, line.command,
            line.evidence, line.item.id) .. mark(document, line.item) .. "</dd>\n"
    end)
end

-- A heading, and the verdicts of that kind as a list, or else the words `otherwise`.
function opening.card(document, kind, title, otherwise)
    local lines = document.verdicts[kind]
    local body = lines and "<ul>" .. html.each(lines, function(line)
        return html.fill('<li><a href="#%s">%s</a> %s', line.item.id, line.lead, line.text)
            .. mark(document, line.item) .. "</li>\n"
    end) .. "</ul>" or otherwise and html.fill("<p>%s</p>", otherwise)
    return body and html.fill('<section class="card %s"><h3>%s</h3>', kind, title) .. body .. "</section>\n" or ""
end

function opening.checks(document)
    local none = not (document.verdicts.replicated or document.verdicts.failed)
        and "No result of this run can be compared with a paper."
    return opening.card(document, "replicated", "What replicated", none or "Nothing.")
        .. opening.card(document, "failed", "What did not", none or "Nothing that was checked.")
        .. opening.card(document, "better", "What we do better", "Nothing in this run.")
        .. opening.card(document, "worse", "Where we do no better")
end

-- `facts` are those of provenance.sh.
function opening.citations(document, facts)
    local version = tsv.find(facts, { name = "lacuna" }).value
    local works = { ("The lacuna developers. lacuna: fill the gaps in panel and map data, and measure how well it "
        .. "went. Version %s."):format(version) }
    for _, section in ipairs(document.sections) do
        works[#works + 1] = section.reference
    end
    return html.each(works, function(work) return html.fill("<li>%s</li>\n", work) end)
end

return opening
