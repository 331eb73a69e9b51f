#include "io/cli/where.h"

#include "frame/number.h"
#include "io/cli/chronology.h"
#include "io/cli/condition.h"
#include "io/cli/operand.h"
#include "io/cli/sandbox.h"

#include <lauxlib.h>
#include <math.h>

typedef enum { VERDICT_UNKNOWN, VERDICT_DROP, VERDICT_KEEP, VERDICT_MISSING } Verdict;

typedef struct {
    const Table *table;
    Operands operands;
    size_t row;
    bool met_missing;
    const char *unknown; /* a name that is not a column; it lives in the arena */
    Arena *arena;
    lua_State *lua; /* its stack holds the environment, in which each name is a column */
    Error *error;
} Scope;

static int push_operand(lua_State *lua, Scope *scope, size_t place) {
    const Operand *const operand = &scope->operands.operand[place];
    const Text field = table_field(scope->table, scope->row, scope->operands.named.index[place]);
    const bool parsed = operand->reading == AS_NUMBER || operand->reading == AS_LOGICAL;
    double value = parsed ? operand->values[scope->row] : 0;
    if (parsed ? isnan(value) : operand->category.level[scope->row] == NO_LEVEL) {
        scope->met_missing = true;
        lua_pushliteral(lua, "a missing value");
        return lua_error(lua);
    }
    if (operand->reading == AS_LOGICAL) {
        lua_pushboolean(lua, value != 0);
    } else if (!parsed && (operand->reading == AS_TEXT || !number_parse(field, &value))) {
        lua_pushlstring(lua, field.start, field.length);
    } else {
        lua_pushnumber(lua, value);
    }
    return 1;
}

/* The expression's __index. Its upvalues are the scope, and a table from a name to the place of its
   operand. A column hides a Lua global of the same name, such as `type`. */
static int look_up(lua_State *lua) {
    Scope *const scope = lua_touserdata(lua, lua_upvalueindex(1));
    const char *const name = luaL_checkstring(lua, 2);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(2)) == LUA_TNUMBER) {
        return push_operand(lua, scope, (size_t)lua_tointeger(lua, -1));
    }
    const size_t place = operands_find(&scope->operands, name);
    if (place != NO_COLUMN) {
        lua_pushinteger(lua, (lua_Integer)place);
        lua_setfield(lua, lua_upvalueindex(2), name);
        return push_operand(lua, scope, place);
    }
    if (lua_getglobal(lua, name) != LUA_TNIL) {
        return 1;
    }
    scope->unknown = arena_string(scope->arena, name, strlen(name));
    return luaL_error(lua, "write the name of the column %s in full", name);
}

static void push_environment(Scope *scope) {
    lua_State *const lua = scope->lua;
    lua_settop(lua, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, scope);
    lua_newtable(lua);
    lua_pushcclosure(lua, look_up, 2);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    /* Rows that look alike share one verdict, so it must not be random. */
    lua_getglobal(lua, "math");
    lua_pushnil(lua);
    lua_setfield(lua, -2, "random");
    lua_pop(lua, 1);
}

/* Keeps the code as a function in Lua's registry, under the key. */
static bool compile_code(const Scope *scope, Text expression, const void *key) {
    Buffer code = {0};
    buffer_add_string(&code, "return ");
    buffer_add(&code, expression);
    const bool loaded = sandbox_load(scope->lua, buffer_text(&code), "--where", scope->error);
    buffer_free(&code);
    if (!loaded) {
        error_append(scope->error,
                     "; an example is 'year >= 1989 & (host == 2 | name != \"Chad\")'");
        return false;
    }
    lua_pushvalue(scope->lua, 1);
    lua_setupvalue(scope->lua, -2, 1);
    lua_rawsetp(scope->lua, LUA_REGISTRYINDEX, key);
    return true;
}

static Side find_side(const Scope *scope, const Token *token) {
    Side side = {NO_COLUMN, NAN};
    const char *const name = arena_string(scope->arena, token->text.start, token->text.length);
    if (token->kind == TOKEN_NAME && name != NULL) {
        side.operand = operands_find(&scope->operands, name);
    } else if (token->kind != TOKEN_NUMBER || !number_parse(token->text, &side.number)) {
        side.number = NAN;
    }
    return side;
}

/* A constant is asked first, since a column may have many entries. */
static void find_times(const Scope *scope, Condition *condition) {
    Interval interval;
    condition->timed = true;
    for (int i = 0; i < 2; i++) {
        condition->timed &= condition->sides[i].operand != NO_COLUMN ||
                            interval_read(condition->comparison[2 * i - 1].text, &interval);
    }
    for (int i = 0; condition->timed && i < 2; i++) {
        const size_t place = condition->sides[i].operand;
        if (place != NO_COLUMN && scope->operands.operand[place].reading != AS_NUMBER) {
            const Column *const column = &scope->table->column[scope->operands.named.index[place]];
            condition->mixed |= column_time_units(column) > 1;
        }
    }
}

static bool compile(const Scope *scope, Condition *condition) {
    if (condition->comparison != NULL) {
        condition->sides[0] = find_side(scope, condition->comparison - 1);
        condition->sides[1] = find_side(scope, condition->comparison + 1);
        find_times(scope, condition);
    }
    bool ok = condition->parts != NULL || compile_code(scope, condition->code, condition);
    for (Condition *part = condition->parts; ok && part != NULL; part = part->next) {
        ok = compile(scope, part);
    }
    return ok;
}

static bool explain_failure(const Scope *scope, Error *error) {
    size_t column = 0;
    if (scope->unknown != NULL &&
        !header_require(scope->table->header, scope->unknown, &column, error)) {
        error_prefix(error, "--where (text needs quotes)");
        return false;
    }
    const LineMark mark = table_locate(scope->table, scope->row);
    error_prefix(error, "%s, line %zu", mark.source, mark.line);
    return false;
}

/* `only_tested`: the code may give any value, as string.find does, since that is not the result. */
static bool judge_code(Scope *scope, const Condition *condition, bool only_tested,
                       Verdict *verdict) {
    lua_State *const lua = scope->lua;
    scope->met_missing = false;
    lua_settop(lua, 1);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, condition);
    if (!sandbox_call(lua, 0, 1, scope->error) && !scope->met_missing) {
        return explain_failure(scope, scope->error);
    }
    if (condition->kind == CONDITION_MISSING) {
        *verdict = scope->met_missing ? VERDICT_KEEP : VERDICT_DROP;
    } else if (scope->met_missing) {
        *verdict = VERDICT_MISSING;
    } else if (lua_isstring(lua, -1) && !only_tested) {
        /* Lua takes any text for true, so this would keep every row. */
        return error_usage(scope->error,
                           "--where gives a %s, not true or false; compare it, as in 'micro == 1'",
                           luaL_typename(lua, -1));
    } else {
        const bool zero = lua_type(lua, -1) == LUA_TNUMBER && lua_tonumber(lua, -1) == 0;
        *verdict = lua_toboolean(lua, -1) && !zero ? VERDICT_KEEP : VERDICT_DROP;
    }
    return true;
}

static Text text_of_side(const Scope *scope, Side side, const Token *token) {
    return side.operand == NO_COLUMN
               ? token->text
               : table_field(scope->table, scope->row, scope->operands.named.index[side.operand]);
}

/* NAN if it is none. */
static double number_of_side(const Scope *scope, Side side) {
    if (side.operand == NO_COLUMN) {
        return side.number;
    }
    const Operand *const operand = &scope->operands.operand[side.operand];
    return operand->reading == AS_NUMBER ? operand->values[scope->row] : NAN;
}

/* Two times are compared as such. One that is given in quotes cannot be put in order with
   anything else. */
static bool judge_times(Scope *scope, const Condition *condition, Verdict *verdict) {
    const Token *const sign = condition->comparison;
    const Text sides[] = {text_of_side(scope, condition->sides[0], sign - 1),
                          text_of_side(scope, condition->sides[1], sign + 1)};
    if (!condition->timed || (text_is_digits(sides[0]) && text_is_digits(sides[1]))) {
        return judge_code(scope, condition, false, verdict);
    }
    Interval times[2];
    const bool timed[] = {interval_read(sides[0], &times[0]), interval_read(sides[1], &times[1])};
    const bool equality = is_sign(sign, "== ~=");
    /* Where years stand beside quarters, == "2020" asks for the year alone. */
    if (timed[0] && timed[1] && !(equality && condition->mixed && times[0].unit != times[1].unit)) {
        *verdict = intervals_compare(times[0], sign->text, times[1]) ? VERDICT_KEEP : VERDICT_DROP;
        return true;
    }
    if (!judge_code(scope, condition, false, verdict)) {
        return false;
    }
    const size_t given = sign[1].kind == TOKEN_QUOTED;
    const bool constant =
        sign[given ? 1 : -1].kind == TOKEN_QUOTED && timed[given] && !text_is_digits(sides[given]);
    const bool slashed = text_count(sides[!given], '/') == 2 && !timed[!given];
    return *verdict == VERDICT_MISSING || !constant || (equality && !slashed) ||
           table_error(
               scope->table, scope->row, NO_COLUMN, scope->error,
               "--where compares '%.*s' with the time %.*s; write the column as 2020-03-31, "
               "2020-03 or 2020-Q1, or compare it with a number",
               TEXT_ARGS(sides[!given]), TEXT_ARGS(sides[given]));
}

/* Most comparisons are of two numbers, and need no Lua. */
static bool judge_comparison(Scope *scope, const Condition *condition, Verdict *verdict) {
    const double left = number_of_side(scope, condition->sides[0]);
    const double right = number_of_side(scope, condition->sides[1]);
    if (isnan(left) || isnan(right)) {
        return judge_times(scope, condition, verdict);
    }
    const bool holds = intervals_compare((Interval){left, left}, condition->comparison->text,
                                         (Interval){right, right});
    *verdict = holds ? VERDICT_KEEP : VERDICT_DROP;
    return true;
}

/* As in R: what is missing leaves a result open only if it could change it. */
static bool judge(Scope *scope, const Condition *condition, bool only_tested, Verdict *verdict) {
    if (condition->parts == NULL) {
        return condition->comparison != NULL ? judge_comparison(scope, condition, verdict)
                                             : judge_code(scope, condition, only_tested, verdict);
    }
    const Verdict decisive = condition->kind == CONDITION_ALL ? VERDICT_DROP : VERDICT_KEEP;
    *verdict = decisive == VERDICT_KEEP ? VERDICT_DROP : VERDICT_KEEP;
    for (const Condition *part = condition->parts; part != NULL && *verdict != decisive;
         part = part->next) {
        const bool tested = only_tested || condition->kind == CONDITION_NOT ||
                            (condition->kind == CONDITION_ALL && part->next != NULL);
        Verdict own = VERDICT_MISSING;
        if (!judge(scope, part, tested, &own)) {
            return false;
        }
        *verdict = own == decisive || own == VERDICT_MISSING ? own : *verdict;
    }
    if (condition->kind == CONDITION_NOT && *verdict != VERDICT_MISSING) {
        *verdict = *verdict == VERDICT_KEEP ? VERDICT_DROP : VERDICT_KEEP;
    }
    return true;
}

static bool is_varied(const Operands *operands) {
    bool varied = false;
    for (size_t i = 0; i < operands->named.count; i++) {
        varied |= operands->table->column[operands->named.index[i]].repeats;
    }
    return varied;
}

/* Rows that agree in the fields that are named share one verdict, unless few would. */
static bool judge_rows(Scope *scope, const Condition *condition, Selection *selection,
                       Error *error) {
    const Table *const table = scope->table;
    Factor alike = {.levels = 1};
    if (!is_varied(&scope->operands) &&
        !factor_build(table, scope->operands.named, scope->arena, &alike, error)) {
        return false;
    }
    Verdict *const verdicts = ARENA_ARRAY(scope->arena, Verdict, alike.levels);
    bool ok = !scope->arena->failed || error_memory(error);
    for (size_t row = 0; ok && row < table->rows; row++) {
        Verdict *const verdict = &verdicts[alike.level != NULL ? alike.level[row] : 0];
        if (alike.level == NULL || *verdict == VERDICT_UNKNOWN) {
            scope->row = row;
            ok = judge(scope, condition, false, verdict);
        }
        selection->keep[row] = *verdict == VERDICT_KEEP;
        selection->missing += *verdict == VERDICT_MISSING;
    }
    return ok;
}

static bool apply_in(Scope *scope, const char *expression, Selection *selection, Error *error) {
    const char *const lua = condition_translate(expression, scope->arena);
    Mentions mentions;
    push_environment(scope);
    if (lua == NULL) {
        return error_memory(error);
    }
    if (!mentions_find(lua, scope->arena, &mentions, error) ||
        !compile_code(scope, text_of(lua), lua)) {
        return false;
    }
    Condition *const condition = condition_parse(lua, scope->arena);
    if (condition == NULL) {
        return error_memory(error);
    }
    return operands_read(mentions, scope->table, scope->arena, &scope->operands, error) &&
           compile(scope, condition) &&
           (scope->table->rows == 0 || judge_rows(scope, condition, selection, error));
}

static bool apply(const char *expression, const Table *table, Selection *selection, Error *error) {
    Arena scratch = {0};
    Scope scope = {.table = table, .arena = &scratch, .lua = sandbox_open(error), .error = error};
    const bool ok = scope.lua != NULL && apply_in(&scope, expression, selection, error);
    sandbox_close(scope.lua);
    arena_free(&scratch);
    return ok;
}

bool where_select(const char *expression, const Table *table, Arena *arena, Selection *selection,
                  Error *error) {
    *selection = (Selection){.keep = ARENA_ARRAY(arena, bool, table->rows),
                             .rows = ARENA_ARRAY(arena, uint32_t, table->rows)};
    if (arena->failed) {
        return error_memory(error);
    }
    memset(selection->keep, true, table->rows);
    if (expression != NULL && !apply(expression, table, selection, error)) {
        return false;
    }
    for (uint32_t row = 0; row < table->rows; row++) {
        if (selection->keep[row]) {
            selection->rows[selection->count++] = row;
        }
    }
    return true;
}
