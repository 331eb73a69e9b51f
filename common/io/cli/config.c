/* Options from a Lua file that returns { ["tool-name"] = { option = value } }. */
#include "frame/number.h"
#include "io/cli/command.h"
#include "io/cli/sandbox.h"
#include "io/text/source.h"

static const char *const TOOL_NAMES[] = {
    "aggregate",        "convert-table", "harmonize",    "impute-hier",
    "impute-interp",    "impute-lasso",  "impute-joint", "plot-filled",
    "impute-spatial",   "impute-zero",   "mask",         "neighbors",
    "probit-replicate", "reconcile",     "score",        "simulate"};

/* Adds the value on top of the stack as the command line would give it. */
static bool add_scalar(lua_State *lua, const Option *option, Buffer *text, Error *error) {
    switch (lua_type(lua, -1)) {
    case LUA_TSTRING:
        buffer_add_string(text, lua_tostring(lua, -1));
        return true;
    case LUA_TNUMBER:
        buffer_add_exact(text, lua_tonumber(lua, -1));
        return true;
    case LUA_TBOOLEAN:
        if (option->kind == OPTION_FLAG || option->kind == OPTION_CHOICE) {
            buffer_add_string(text, lua_toboolean(lua, -1) ? "yes" : "no");
            return true;
        }
        if (option->implied != NULL && lua_toboolean(lua, -1)) {
            buffer_add_string(text, option->implied);
            return true;
        }
        break;
    default:
        break;
    }
    return error_usage(error, "%s cannot be a %s", option->name,
                       lua_typename(lua, lua_type(lua, -1)));
}

static bool assign_text(Settings *set, Setting *setting, Buffer *text, Error *error) {
    const Text value = buffer_text(text);
    text->length = 0;
    return text->failed ? error_memory(error) : settings_assign(set, setting, value, error);
}

/* A list gives a repeatable option once for each item, and any other its items joined by commas. */
static bool assign_items(lua_State *lua, Settings *set, Setting *setting, Buffer *text,
                         Error *error) {
    const Option *const option = &setting->option;
    const lua_Integer count = (lua_Integer)lua_rawlen(lua, -1);
    lua_Integer entries = 0;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        entries++;
    }
    if (entries != count) {
        return error_usage(error, "%s must be a list, such as { \"a\", \"b\" }", option->name);
    }
    for (lua_Integer item = 1; item <= count; item++) {
        lua_rawgeti(lua, -1, item);
        if (!add_scalar(lua, option, text, error)) {
            return false;
        }
        lua_pop(lua, 1);
        if (option->kind != OPTION_LIST && item < count) {
            buffer_add_byte(text, ',');
        } else if (!assign_text(set, setting, text, error)) {
            return false;
        }
    }
    return true;
}

static bool assign_value(lua_State *lua, Settings *set, Setting *setting, Error *error) {
    const Option *const option = &setting->option;
    if (option->implied != NULL && !lua_toboolean(lua, -1)) {
        return true;
    }
    Buffer text = {0};
    const bool ok = lua_istable(lua, -1) ? assign_items(lua, set, setting, &text, error)
                                         : add_scalar(lua, option, &text, error) &&
                                               assign_text(set, setting, &text, error);
    buffer_free(&text);
    return ok;
}

/* The key of the entry that lua_next has pushed. */
static const char *entry_key(lua_State *lua) {
    return lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "(no name)";
}

static bool apply_section(lua_State *lua, Settings *set, Error *error) {
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        Setting *const setting = settings_find(set, text_of(entry_key(lua)), error);
        if (setting == NULL || (setting->text == NULL && !assign_value(lua, set, setting, error))) {
            return false;
        }
    }
    return true;
}

static bool apply_sections(lua_State *lua, Settings *set, const char *tool, Error *error) {
    if (!lua_istable(lua, -1)) {
        return error_usage(error, "must end with return { [\"%s\"] = { option = value } }", tool);
    }
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        const char *const name = entry_key(lua);
        const bool ours = strcmp(name, tool) == 0;
        bool known = ours;
        for (size_t i = 0; i < COUNT_OF(TOOL_NAMES); i++) {
            known = known || strcmp(name, TOOL_NAMES[i]) == 0;
        }
        if (!known || !lua_istable(lua, -1)) {
            return error_usage(error,
                               "unknown key '%s'; options go in a tool's table, as in "
                               "[\"%s\"] = { option = value }",
                               name, tool);
        }
        if (ours && !apply_section(lua, set, error)) {
            return false;
        }
    }
    return true;
}

static bool run_config(Text code, Settings *set, const char *tool, Error *error) {
    lua_State *const lua = sandbox_open(error);
    const bool ok = lua != NULL && sandbox_load(lua, text_without_bom(code), "line", error) &&
                    sandbox_call(lua, 0, 1, error) && apply_sections(lua, set, tool, error);
    sandbox_close(lua);
    return ok;
}

bool command_configure(Command *command, Error *error) {
    Settings *const set = &command->settings;
    const char *const tool = set->operation->name;
    const char *const path = command->config;
    Buffer code = {0};
    Source *const source = source_open(path, error);
    bool ok = source != NULL && source_read_all(source, &code, error);
    if (ok && !run_config(buffer_text(&code), set, tool, error)) {
        error_prefix(error, "%s", path);
        ok = false;
    }
    source_close(source);
    buffer_free(&code);
    return ok;
}
