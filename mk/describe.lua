-- Turns a tool's --help, on standard input, into its man page or its completion for bash.
--
--     lua5.4 mk/describe.lua man VERSION MANUAL_FOLDER TOOL...
--     lua5.4 mk/describe.lua completion

local function parse_options(lines)
    local options = {}
    for line in lines:gmatch("[^\n]+") do
        if line:match("^  %-") then
            local form, help = (line .. "  "):match("^  (.-)  +(.*)")
            options[#options + 1] = { form = form, help = help }
        else
            options[#options].help = options[#options].help .. " " .. line
        end
    end
    return options
end

local function parse_help(text)
    local usage, summary, rest = text:match("^Usage: ([^\n]*)\n(.-)\n\n(.*)")
    local help = { tool = usage:match("%S+"), usage = usage, summary = summary, notes = {} }
    for paragraph in (rest .. "\n"):gmatch("(.-)\n\n") do
        local title, body = paragraph:match("^(%a+):\n(.*)")
        if title == "Examples" then
            help.examples = body
        elseif title == "Options" then
            help.options = parse_options(body)
        elseif paragraph:match("^Exit status") then
            help.exit = paragraph
        else
            help.notes[#help.notes + 1] = paragraph
        end
    end
    return help
end

local ROFF_NAMES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["~"] = "\\(ti", ["^"] = "\\(ha", ["`"] = "\\(ga" }

-- Text that prints as typed, so that an example can be pasted.
local function roff(text)
    return (("\n" .. text):gsub("[\\%-'~^`]", ROFF_NAMES):gsub("\n%.", "\n\\&."):sub(2))
end

local function one_line(text)
    return roff((text:gsub("%s+", " "):match("^ ?(.-) ?$")))
end

local function man_page(help, version, manual, ...)
    print(('.TH %s 1 "" "lacuna %s" "User Commands"\n.ad l\n.nh'):format(roff(help.tool:upper()), version))
    print((".SH NAME\n%s \\- %s"):format(roff(help.tool), one_line(help.summary)))
    print(".SH SYNOPSIS\n" .. roff(help.usage))
    print(".SH DESCRIPTION\n" .. roff(help.summary))
    for _, note in ipairs(help.notes) do
        print(".PP\n" .. roff(note))
    end
    print(".SH OPTIONS")
    for _, option in ipairs(help.options) do
        print((".TP\n\\fB%s\\fR\n%s"):format(roff(option.form), one_line(option.help)))
    end
    print(".SH EXAMPLES\n.nf\n" .. roff(help.examples) .. "\n.fi")
    print('.SH "EXIT STATUS"\n' .. roff(help.exit))
    local others = {}
    for _, tool in ipairs({ ... }) do
        if tool ~= help.tool then
            others[#others + 1] = ("\\fB%s\\fR(1)"):format(roff(tool))
        end
    end
    print(('.SH "SEE ALSO"\n%s\n.PP\nThe manual is in %s.'):format(table.concat(others, ",\n"), roff(manual)))
end

local COMPLETION = [=[
%s() {
    local option=$3 words=
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    case $option in
%s    *) [[ $2 != -* ]] || words='%s' ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "${2#=}")
}
complete -o default -F %s %s
]=]

-- Completes options, their choices, and otherwise files.
local function completion(help)
    local names, cases = {}, {}
    for _, option in ipairs(help.options) do
        local name, argument = option.form:match("(%-%-[%w-]+)(.*)")
        names[#names + 1] = name
        if argument:match("^ [%l%d-]+|[%l%d|-]+$") then
            cases[#cases + 1] = ("    %s) words='%s' ;;\n"):format(name, (argument:sub(2):gsub("|", " ")))
        end
    end
    local name = "_lacuna_" .. help.tool:gsub("-", "_")
    io.write(COMPLETION:format(name, table.concat(cases), table.concat(names, " "), name, help.tool))
end

local writers = { man = man_page, completion = completion }
writers[arg[1]](parse_help(io.read("a")), table.unpack(arg, 2))
