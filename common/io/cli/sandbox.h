/* Lua without io, os or the loading of code, under caps on memory and instructions. */
#ifndef LACUNA_IO_CLI_SANDBOX_H
#define LACUNA_IO_CLI_SANDBOX_H

#include "base/error.h"
#include "base/text.h"

#include <lua.h>

/* It has the base functions and math, string, table and utf8. NULL on failure. */
lua_State *sandbox_open(Error *error);
/* Compiles source text, never bytecode, and leaves the function on the stack. */
bool sandbox_load(lua_State *lua, Text code, const char *name, Error *error);
/* As lua_pcall, with a fresh allowance of instructions. */
bool sandbox_call(lua_State *lua, int arguments, int results, Error *error);
void sandbox_close(lua_State *lua);

#endif
