#include "io/cli/sandbox.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

enum { MEMORY_BYTES = 64 << 20, TICK_INSTRUCTIONS = 10000, MOST_TICKS = 5000 };

typedef struct {
    size_t bytes;
    size_t ticks;
} Budget;

static Budget *budget_of(lua_State *lua) {
    void *budget = NULL;
    lua_getallocf(lua, &budget);
    return budget;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Budget *const budget = context;
    const size_t others = budget->bytes - (block != NULL ? old_size : 0);
    if (size == 0) {
        free(block);
        budget->bytes = others;
        return NULL;
    }
    void *const moved = size <= MEMORY_BYTES - others ? realloc(block, size) : NULL;
    if (moved != NULL) {
        budget->bytes = others + size;
    }
    return moved;
}

static void tick(lua_State *lua, lua_Debug *where) {
    (void)where;
    if (++budget_of(lua)->ticks > MOST_TICKS) {
        luaL_error(lua, "ran past the limit of %d instructions", TICK_INSTRUCTIONS * MOST_TICKS);
    }
}

static int open_libraries(lua_State *lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    /* pcall could catch the cap on instructions, finalizers run outside it, and print would write
       into the stream. */
    static const char *const withheld[] = {"dofile", "load",  "loadfile",       "pcall",
                                           "xpcall", "print", "collectgarbage", "setmetatable"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, 1);
    }
    for (size_t i = 0; i < COUNT_OF(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
    /* Lua seeds itself from the clock, and no result may depend on that. */
    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, 0);
    lua_call(lua, 1, 0);
    return 0;
}

lua_State *sandbox_open(Error *error) {
    Budget *const budget = calloc(1, sizeof *budget);
    lua_State *const lua = budget != NULL ? lua_newstate(allocate, budget) : NULL;
    if (lua == NULL) {
        free(budget);
        (void)error_memory(error);
        return NULL;
    }
    lua_sethook(lua, tick, LUA_MASKCOUNT, TICK_INSTRUCTIONS);
    lua_pushcfunction(lua, open_libraries);
    if (!sandbox_call(lua, 0, 0, error)) {
        sandbox_close(lua);
        return NULL;
    }
    return lua;
}

static bool succeeded(lua_State *lua, int status, Error *error) {
    if (status == LUA_OK) {
        return true;
    }
    if (status == LUA_ERRMEM) {
        (void)error_usage(error, "Lua ran past the limit of %d MB of memory", MEMORY_BYTES >> 20);
    } else {
        (void)error_usage(error, "%s",
                          lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "Lua failed");
    }
    lua_pop(lua, 1);
    return false;
}

bool sandbox_load(lua_State *lua, Text code, const char *name, Error *error) {
    char label[LUA_IDSIZE];
    snprintf(label, sizeof label, "=%s", name);
    return succeeded(lua, luaL_loadbufferx(lua, code.start, code.length, label, "t"), error);
}

bool sandbox_call(lua_State *lua, int arguments, int results, Error *error) {
    budget_of(lua)->ticks = 0;
    return succeeded(lua, lua_pcall(lua, arguments, results, 0), error);
}

void sandbox_close(lua_State *lua) {
    if (lua != NULL) {
        Budget *const budget = budget_of(lua);
        lua_close(lua);
        free(budget);
    }
}
