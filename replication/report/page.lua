-- The whole page, from the document and page.html.
local format = require("replication.format")
local html = require("replication.report.html")
local opening = require("replication.report.opening")
local tsv = require("pipeline.tsv")

local HERE = "replication/report/"
local TYPES = { pdf = "application/pdf", tsv = "text/tab-separated-values", tex = "text/plain", md = "text/markdown" }

local function quote(word)
    return word:find("[^%w_./=-]") and (word:gsub("'", "'\\''"):gsub("^([^=]*=)(.*)$", "%1'%2'")) or word
end

local function make_command(document, target)
    return "make " .. target .. html.each(document.run.setting, function(setting) return " " .. quote(setting) end)
end

local function banners(document)
    local invented, quick = {}, false
    for _, section in ipairs(document.sections) do
        invented[#invented + 1] = document.is_synthetic(section.items[1].path) and ("“%s”"):format(section.title) or nil
        for _, item in ipairs(section.items) do
            quick = quick or (item.note or ""):find("QUICK LOOK")
        end
    end
    local function banner(lead, text, subject)
        return html.fill('<p class="banner"><strong>%s.</strong> %s</p>\n', lead, text:format(subject))
    end
    return (#invented > 0 and banner("Synthetic input", "%s ran on invented stand-ins. Those numbers say nothing about "
        .. "the world, and are compared with no paper. The file summary.txt says how to get the real input.",
        #invented == #document.sections and "All studies" or format.list(invented)) or "")
        .. (quick and banner("Quick look", "This run has %s replicates, fewer than the papers’. Numbers and verdicts "
        .. "may change in a full run.", document.run.replicates[1]) or "")
end

local function exhibit(item, document)
    local links = html.each(item.figure and { "pdf", "tsv" } or { "tsv", "tex", "md" }, function(ending)
        local path = ending == "tsv" and item.data and item.stem:gsub("[^/]*$", item.data, 1)
            or item.stem .. "." .. ending
        local file <close> = io.open(path)
        return file and html.fill(' <a download="%s.%s" href="%s">%s</a>', item.id, ending,
            html.address(path, TYPES[ending]), ending) or ""
    end)
    local body = (item.mark and html.fill('<p class="mark">%s</p>', item.mark) or "")
        .. (item.figure and html.figure(item) or html.table(item))
        .. html.fill('\n<p class="caption">%s</p><p class="origin">Data: %s<br>Made by <code>%s</code>',
            item.caption, item.source, make_command(document, item.path))
        .. (item.steps and html.fill("<br>In short: <code>%s</code>", item.steps) or "") .. "<br>Download:" .. links
        .. "</p>"
    return html.fill(item.folded and '<details class="exhibit" id="%s"><summary>%s</summary>'
        or '<div class="exhibit" id="%s"><h3>%s</h3>', item.id, item.title)
        .. body .. (item.folded and "</details>\n" or "</div>\n")
end

local function sections(document)
    return html.each(document.sections, function(section)
        return html.fill('<section id="%s"><h2>%s</h2>\n', section.id, section.title)
            .. html.each(section, function(text) return html.fill("<p>%s</p>\n", text) end)
            .. html.each(section.items, function(item) return exhibit(item, document) end) .. "</section>\n"
    end)
end

local function record(document, facts)
    local run, sources = document.run, tsv.read(document.run.sources[1])
    local function listing(title, list)
        return #list == 0 and "" or html.fill("<h3>%s</h3><dl>", title) .. html.each(list, function(fact)
            local about = fact.method or tsv.find(sources, { file = fact.name }).credit
            return html.fill("<dt>%s</dt><dd>%s<code>%s</code></dd>\n", fact.name,
                about and about .. ": " or "", fact.value)
        end) .. "</dl>\n"
    end
    for _, method in ipairs(document.methods) do
        method.name, method.value = method.label, method.command
    end
    return listing("This run", { { name = "Command", value = make_command(document, "all") },
            { name = "Seed", value = run.seed[1] } })
        .. listing("Methods", document.methods) .. listing("Versions", tsv.where(facts, { kind = "version" }))
        .. listing("Inputs, with their SHA-256", tsv.where(facts, { kind = "input" }))
        .. listing("Tables, with their SHA-256", tsv.where(facts, { kind = "result" }))
end

return function(document)
    local facts = tsv.read(document.run.provenance[1])
    local parts = {
        style = html.read(HERE .. "report.css"),
        script = html.read(HERE .. "lookup.js"),
        banners = banners(document),
        findings = opening.findings(document),
        advice = opening.advice(document),
        users = opening.card(document, "users", "Your methods"),
        checks = opening.checks(document),
        citations = opening.citations(document, facts),
        contents = html.each(document.sections, function(section)
            return html.fill('<a href="#%s">%s</a>', section.id, section.title)
        end),
        sections = sections(document),
        series = html.escape(html.each(document.run.series, html.read)),
        compared = html.each(document.run.compared, function(method)
            return html.fill('<option value="%s">%s</option>', method, document:label(method))
        end),
        panel_source = html.escape(document.panel_source or ""),
        flows = tsv.find(facts, { name = "unhcr-2025-flows.rda" }).name and " Arrivals: UNHCR’s 2025 release." or "",
        panel_mark = document.is_synthetic(document:path("marbach/table1.tsv"))
            and '<p class="mark">SYNTHETIC input: these are not refugee counts.</p>' or "",
        record = record(document, facts),
    }
    return (html.read(HERE .. "page.html"):gsub("{{([%a_]+)}}", parts))
end
