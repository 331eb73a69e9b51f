-- layers.lua FILE... checks which folders the sources of common/ and tools/ include.

-- These folders show others only the headers named here, and a method only the one with its name.
-- All headers of the remaining folders are shared.
local PUBLIC = {
    evaluate = "mask.h score.h",
    refugees = "harmonize.h regions.h succession.h territories.h",
    regress = "regress.h",
}

local function folder_of(path)
    return path:match("^(io/modules/[^/]+)/") or path:match("^io/[^/]+") or path:match("^methods/[^/]+")
        or path:match("^([^/]+)/")
end

local function is_public(header, folder)
    local method = folder:match("^methods/(.*)")
    local public = method and method .. ".h" or PUBLIC[folder]
    return not public or (" " .. public .. " "):find(" " .. header:sub(#folder + 2) .. " ", 1, true)
end

local faults = {}
local uses = {} -- uses[A][B] is a place where the folder A includes from B

local function check_include(place, from, header)
    local to = folder_of(header)
    if not to or to == from then
        return
    end
    if header:find("..", 1, true) then
        faults[#faults + 1] = place .. ": name " .. header .. " by its path under common/"
    elseif to:match("^io/") and not (from:match("^io/") or from == "tools") then
        faults[#faults + 1] = place .. ": the core may not include " .. header
    elseif not is_public(header, to) then
        faults[#faults + 1] = ("%s: %s is internal to %s/"):format(place, header, to)
    elseif to ~= "io/modules" then -- a module's interface is no tie: it is loaded at run time
        uses[from][to] = uses[from][to] or place
    end
end

local function leads_to(from, goal, seen)
    seen[from] = true
    for next_folder in pairs(uses[from] or {}) do
        if next_folder == goal or not seen[next_folder] and leads_to(next_folder, goal, seen) then
            return true
        end
    end
    return false
end

for _, path in ipairs(arg) do
    local from = folder_of((path:gsub("^common/", ""))) or "lacuna.h"
    uses[from] = uses[from] or {}
    local number = 0
    for line in io.lines(path) do
        number = number + 1
        local header = line:match('^#%s*include "(.-)"')
        if header then
            check_include(path .. ":" .. number, from, header)
        end
    end
end
for from, targets in pairs(uses) do
    for to, place in pairs(targets) do
        if leads_to(to, from, {}) then
            faults[#faults + 1] = ("%s: %s/ and %s/ depend on each other"):format(place, from, to)
        end
    end
end

table.sort(faults)
for _, fault in ipairs(faults) do
    io.stderr:write(fault, "\n")
end
os.exit(#faults == 0)
