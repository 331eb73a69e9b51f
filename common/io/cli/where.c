#include "io/cli/where.h"

#include "frame/column.h"
#include "frame/number.h"
#include "io/cli/chronology.h"
#include "io/cli/condition.h"
#include "io/cli/mention.h"
#include "io/cli/sandbox.h"
#include "model/frame.h"

#include <lauxlib.h>
#include <math.h>

typedef enum { AS_NUMBER, AS_LOGICAL, AS_TEXT, AS_WRITTEN } Reading;

typedef struct {
    Reading reading;
    double *values;    /* by row, of numbers and logicals */
    Category category; /* of the others */
} Operand;

typedef enum { VERDICT_DROP, VERDICT_KEEP, VERDICT_MISSING } Verdict;

typedef struct {
    const Table *table;
    ColumnList named;  /* the columns whose names occur in the expression */
    Operand *operands; /* one for each of those */
    size_t row;
    bool met_missing;
    const char *unknown; /* a name that is not a column; it lives in the arena */
    Arena *arena;
    lua_State *lua; /* its stack holds the environment, in which each name is a column */
    Error *error;
} Scope;

static bool starts_as_number(Text field) {
    return field.length > 0 && strchr("0123456789+-.", field.start[0]) != NULL;
}

static bool read_truths(const Table *table, size_t column, double *values, Error *error) {
    bool binary =
        logical_read(table, column, values) || table_numbers(table, column, NULL, values, error);
    for (size_t row = 0; binary && row < table->rows; row++) {
        binary = isnan(values[row]) || values[row] == 0 || values[row] == 1;
    }
    return binary || error_usage(error,
                                 "--where takes %s for true or false, but it has other values than "
                                 "0 and 1; compare it, as in 'year > 0'",
                                 table->header->names[column]);
}

/* Numbers in some style that cannot be settled are an error; other mixtures are read field by
   field. */
static bool read_operand(const Table *table, size_t column, Use use, Arena *arena, Operand *operand,
                         Error *error) {
    operand->reading = AS_TEXT;
    if (use == USE_TEXT) {
        return category_read(table, column, arena, &operand->category, error);
    }
    operand->values = ARENA_ARRAY(arena, double, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    if (use == USE_TRUTH) {
        operand->reading = AS_LOGICAL;
        return read_truths(table, column, operand->values, error);
    }
    const bool logical = logical_read(table, column, operand->values);
    operand->reading = logical && use == USE_ANY ? AS_LOGICAL : AS_NUMBER;
    if (logical || table_numbers(table, column, NULL, operand->values, error)) {
        return true;
    }
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        if (!field_is_missing(field) &&
            (!starts_as_number(field) ||
             strspn(field.start + 1, "0123456789., '") < field.length - 1)) {
            operand->reading = AS_WRITTEN;
            return category_read(table, column, arena, &operand->category, error);
        }
    }
    return false;
}

/* Sets the use of each named column, and the place among those columns of each mention. */
static bool list_columns(Mentions mentions, Scope *scope, Use *uses, size_t *places, Error *error) {
    static const char *const words[] = {"", "a number", "text", "true or false"};
    ColumnList *const named = &scope->named;
    for (size_t i = 0; i < mentions.count; i++) {
        const Mention mention = mentions.mention[i];
        const size_t column = header_find(scope->table->header, mention.name);
        places[i] = NO_COLUMN;
        if (column == NO_COLUMN) {
            continue;
        }
        size_t place = 0;
        while (place < named->count && named->index[place] != column) {
            place++;
        }
        named->index[place] = column;
        named->count += place == named->count;
        if (uses[place] != USE_ANY && mention.use != USE_ANY && mention.use != uses[place]) {
            return error_usage(error, "--where takes %s for %s and for %s; keep to one",
                               mention.name, words[uses[place]], words[mention.use]);
        }
        uses[place] = mention.use != USE_ANY ? mention.use : uses[place];
        places[i] = place;
    }
    return true;
}

/* A name or a value label never equals a code. One number is no evidence: it may be the code for
   unknown, in a piece of a stream. */
static bool check_comparable(Mention mention, const Factor *factor, Error *error) {
    double number = 0;
    size_t numbers = 0;
    if (field_is_missing(mention.equals) || number_parse(mention.equals, &number)) {
        return true;
    }
    for (size_t level = 0; level < factor->levels; level++) {
        const Text key = factor_key(factor, level, 0);
        if (number_parse(key, &number)) {
            numbers++;
        } else if (!field_is_missing(key)) {
            return true;
        }
    }
    return numbers < 2 ||
           error_set(error,
                     "%s: --where compares %s with \"%.*s\", but it holds only numbers; "
                     "give the code, not its name or label",
                     factor->table->header->source, mention.name, TEXT_ARGS(mention.equals));
}

static bool read_operands(Mentions mentions, Scope *scope, Error *error) {
    scope->named.index = ARENA_ARRAY(scope->arena, size_t, mentions.count);
    scope->operands = ARENA_ARRAY(scope->arena, Operand, mentions.count);
    Use *const uses = ARENA_ARRAY(scope->arena, Use, mentions.count);
    size_t *const places = ARENA_ARRAY(scope->arena, size_t, mentions.count);
    bool ok = (!scope->arena->failed || error_memory(error)) &&
              list_columns(mentions, scope, uses, places, error);
    for (size_t place = 0; ok && place < scope->named.count; place++) {
        ok = read_operand(scope->table, scope->named.index[place], uses[place], scope->arena,
                          &scope->operands[place], error);
    }
    for (size_t i = 0; ok && i < mentions.count; i++) {
        ok = places[i] == NO_COLUMN || mentions.mention[i].use != USE_TEXT ||
             check_comparable(mentions.mention[i], &scope->operands[places[i]].category.factor,
                              error);
    }
    return ok;
}

static int push_operand(lua_State *lua, Scope *scope, size_t place) {
    const Operand *const operand = &scope->operands[place];
    const Text field = table_field(scope->table, scope->row, scope->named.index[place]);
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
    const size_t column = header_find(scope->table->header, name);
    for (size_t place = 0; place < scope->named.count; place++) {
        if (scope->named.index[place] == column) {
            lua_pushinteger(lua, (lua_Integer)place);
            lua_setfield(lua, lua_upvalueindex(2), name);
            return push_operand(lua, scope, place);
        }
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

static bool compile(const Scope *scope, const Condition *condition) {
    bool ok = condition->parts != NULL || compile_code(scope, condition->code, condition);
    for (const Condition *part = condition->parts; ok && part != NULL; part = part->next) {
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

/* The row's field if the token names a column, and otherwise its own text. */
static Text side_of(const Scope *scope, const Token *token) {
    const Header *const header = scope->table->header;
    for (size_t i = 0; token->kind == TOKEN_NAME && i < scope->named.count; i++) {
        const size_t column = scope->named.index[i];
        if (text_is(token->text, header->names[column])) {
            return table_field(scope->table, scope->row, column);
        }
    }
    for (size_t i = 0; token->kind == TOKEN_NAME && i < scope->named.count; i++) {
        const size_t column = scope->named.index[i];
        if (text_equal_folded(token->text, text_of(header->names[column]))) {
            return table_field(scope->table, scope->row, column);
        }
    }
    return token->text;
}

/* Two times are compared as such. One that is given in quotes cannot be put in order with
   anything else. */
static bool judge_comparison(Scope *scope, const Condition *condition, Verdict *verdict) {
    const Token *const sign = condition->comparison;
    const Text sides[] = {side_of(scope, sign - 1), side_of(scope, sign + 1)};
    double number = 0;
    if (number_parse(sides[0], &number) && number_parse(sides[1], &number)) {
        return judge_code(scope, condition, false, verdict);
    }
    Interval times[2];
    const bool timed[] = {interval_read(sides[0], &times[0]), interval_read(sides[1], &times[1])};
    if (timed[0] && timed[1]) {
        *verdict = intervals_compare(times[0], sign->text, times[1]) ? VERDICT_KEEP : VERDICT_DROP;
        return true;
    }
    if (!judge_code(scope, condition, false, verdict)) {
        return false;
    }
    const size_t given = sign[1].kind == TOKEN_QUOTED;
    return *verdict == VERDICT_MISSING || is_sign(sign, "== ~=") || !timed[given] ||
           text_is_digits(sides[given]) || sign[given ? 1 : -1].kind != TOKEN_QUOTED ||
           table_error(
               scope->table, scope->row, NO_COLUMN, scope->error,
               "--where compares '%.*s' with the time %.*s; write the column as 2020-03-31, "
               "2020-03 or 2020-Q1, or compare it with a number",
               TEXT_ARGS(sides[!given]), TEXT_ARGS(sides[given]));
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

/* The expression runs once for each distinct combination of the fields that it names. */
static bool judge_rows(Scope *scope, const Condition *condition, Selection *selection,
                       Error *error) {
    Factor alike;
    if (!factor_build(scope->table, scope->named, scope->arena, &alike, error)) {
        return false;
    }
    Verdict *const verdict = ARENA_ARRAY(scope->arena, Verdict, alike.levels);
    bool ok = !scope->arena->failed || error_memory(error);
    for (size_t level = 0; ok && level < alike.levels; level++) {
        scope->row = alike.first_row[level];
        ok = judge(scope, condition, false, &verdict[level]);
    }
    for (size_t row = 0; ok && row < scope->table->rows; row++) {
        selection->keep[row] = verdict[alike.level[row]] == VERDICT_KEEP;
        selection->missing += verdict[alike.level[row]] == VERDICT_MISSING;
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
    const Condition *const condition = condition_parse(lua, scope->arena);
    if (condition == NULL) {
        return error_memory(error);
    }
    return compile(scope, condition) && read_operands(mentions, scope, error) &&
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
