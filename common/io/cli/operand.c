#include "io/cli/operand.h"

#include "frame/column.h"
#include "frame/number.h"

#include <math.h>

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
static bool list_columns(Mentions mentions, Operands *operands, Use *uses, size_t *places,
                         Error *error) {
    static const char *const words[] = {"", "a number", "text", "true or false"};
    ColumnList *const named = &operands->named;
    for (size_t i = 0; i < mentions.count; i++) {
        const Mention mention = mentions.mention[i];
        const size_t column = header_find(operands->table->header, mention.name);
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

bool operands_read(Mentions mentions, const Table *table, Arena *arena, Operands *operands,
                   Error *error) {
    *operands = (Operands){table};
    operands->named.index = ARENA_ARRAY(arena, size_t, mentions.count);
    operands->operand = ARENA_ARRAY(arena, Operand, mentions.count);
    Use *const uses = ARENA_ARRAY(arena, Use, mentions.count);
    size_t *const places = ARENA_ARRAY(arena, size_t, mentions.count);
    bool ok = (!arena->failed || error_memory(error)) &&
              list_columns(mentions, operands, uses, places, error);
    for (size_t place = 0; ok && place < operands->named.count; place++) {
        ok = read_operand(operands->table, operands->named.index[place], uses[place], arena,
                          &operands->operand[place], error);
    }
    for (size_t i = 0; ok && i < mentions.count; i++) {
        ok = places[i] == NO_COLUMN || mentions.mention[i].use != USE_TEXT ||
             check_comparable(mentions.mention[i], &operands->operand[places[i]].category.factor,
                              error);
    }
    return ok;
}

size_t operands_find(const Operands *operands, const char *name) {
    const size_t column = header_find(operands->table->header, name);
    for (size_t place = 0; place < operands->named.count; place++) {
        if (operands->named.index[place] == column) {
            return place;
        }
    }
    return NO_COLUMN;
}
