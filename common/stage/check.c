#include "stage/stage.h"

#include "call/splitter.h"
#include "frame/column.h"
#include "frame/number.h"
#include "panel/panel.h"

#include <inttypes.h>

/* R and awk reprint numbers with about 15 digits. */
static const double REPRINT_TOLERANCE = 1e-12;

typedef struct {
    const char *method;
    Input *returned;
} CheckOptions;

typedef struct {
    const Run *run;
    const CheckOptions *options;
    Arena arena;
    PartSplitter answers;
    PanelColumns given_columns;
    PanelColumns answer_columns;
    ColumnList given_key; /* the unit and the time */
    ColumnList answer_key;
    bool intervals;
} Checking;

static bool find_key(const Header *header, Checking *checking, PanelColumns *columns,
                     ColumnList *key, Error *error) {
    if (!panel_columns_find(header, &checking->run->columns, &checking->arena, columns, error)) {
        return false;
    }
    *key = (ColumnList){ARENA_ARRAY(&checking->arena, size_t, columns->unit.count + 1),
                        columns->unit.count};
    if (key->index == NULL) {
        return error_memory(error);
    }
    memcpy(key->index, columns->unit.index, key->count * sizeof *key->index);
    key->index[key->count] = columns->time;
    key->count += columns->time != NO_COLUMN;
    return true;
}

static bool require_columns(const Checking *checking, const Header *given, const Header *answer,
                            Error *error) {
    const ColumnList key = checking->given_key;
    const size_t others[] = {checking->given_columns.cells.value,
                             checking->given_columns.cells.replicate};
    for (size_t i = 0; i < key.count + COUNT_OF(others); i++) {
        const size_t column = i < key.count ? key.index[i] : others[i - key.count];
        if (column != NO_COLUMN && header_find(answer, given->names[column]) == NO_COLUMN) {
            return error_set(error,
                             "its output has no column '%s'; write the columns that it was given, "
                             "under a header, with tabs or commas between them",
                             given->names[column]);
        }
    }
    return true;
}

static bool begin(void *state, const Header *header, Error *error) {
    Checking *const checking = state;
    const Header *const answer = checking->answers.input->header;
    if (!find_key(header, checking, &checking->given_columns, &checking->given_key, error) ||
        !require_columns(checking, header, answer, error) ||
        !find_key(answer, checking, &checking->answer_columns, &checking->answer_key, error)) {
        return false;
    }
    checking->answer_key.count = checking->given_key.count;
    const CellColumns *const cells = &checking->answer_columns.cells;
    checking->intervals = cells->lower != NO_COLUMN && cells->upper != NO_COLUMN;
    return cells->draw == NO_COLUMN ||
           error_set(error, "returned draws; return one value for each row, such as their mean");
}

static bool is_exhausted(const Checking *checking) {
    return checking->answers.input->done(checking->answers.input);
}

static void describe_fault(const Part *part, const char *what, const Table *table, ColumnList key,
                           size_t row, Error *error) {
    (void)error_set(error, "%s: ", what);
    if (part->replicate > 0) {
        error_append(error, "replicate %" PRIu64 ", ", part->replicate);
    }
    for (size_t i = 0; i < key.count; i++) {
        error_append(error, "%s%s %.*s", i > 0 ? ", " : "", table->header->names[key.index[i]],
                     TEXT_ARGS(table_field(table, row, key.index[i])));
    }
}
#define fault(...) (describe_fault(__VA_ARGS__), error_failure())

/* A table of the keys alone, with numbers in one spelling: R gives 0911 back as 911, and pandas
   2001 as 2001.0. */
static bool respell_keys(const Table *table, ColumnList key, const Header *header, Table *keys,
                         Error *error) {
    Buffer rows = {0};
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < key.count; i++) {
            const Text field = table_field(table, row, key.index[i]);
            double number = 0;
            if (field_number(field, &number)) {
                buffer_add_exact(&rows, number);
            } else {
                buffer_add_field(&rows, field);
            }
            buffer_add_byte(&rows, i + 1 < key.count ? '\t' : '\n');
        }
    }
    return table_from_rows(&rows, header, keys, error);
}

/* Sets `match`, by given row, to the returned row plus 1. */
static bool match_keys(const Checking *checking, const Part *part, const Table *answer,
                       Table keys[2], uint32_t *match, Error *error) {
    Arena *const arena = &keys[0].arena;
    const ColumnList columns = columns_from(0, checking->given_key.count, arena);
    Text *const key = ARENA_ARRAY(arena, Text, columns.count);
    Factor cells;
    if (!factor_build(&keys[0], columns, arena, &cells, error)) {
        return false;
    }
    for (size_t row = 0; row < answer->rows; row++) {
        for (size_t i = 0; i < columns.count; i++) {
            key[i] = table_field(&keys[1], row, i);
        }
        const uint32_t cell = factor_find(&cells, key);
        if (cell == NO_LEVEL || match[cells.first_row[cell]] != 0) {
            return fault(
                part, cell == NO_LEVEL ? "returned a row that it was not given" : "doubled a row",
                answer, checking->answer_key, row, error);
        }
        match[cells.first_row[cell]] = (uint32_t)row + 1;
    }
    return true;
}

static bool match_rows(const Checking *checking, const Part *part, const Table *answer,
                       uint32_t *match, Error *error) {
    Header header = *answer->header;
    header.columns = checking->given_key.count;
    Table keys[2] = {0};
    const bool ok = respell_keys(&part->table, checking->given_key, &header, &keys[0], error) &&
                    respell_keys(answer, checking->answer_key, &header, &keys[1], error) &&
                    match_keys(checking, part, answer, keys, match, error);
    table_free(&keys[0]);
    table_free(&keys[1]);
    return ok;
}

/* What the method returned for one replicate. */
typedef struct {
    Part part;
    Fill numbers;
    uint32_t *match;
} Answer;

static bool read_answer(Checking *checking, Part *part, Answer *answer, Error *error) {
    const CellColumns *const columns = &checking->answer_columns.cells;
    Table *const table = &answer->part.table;
    if (part->index > 0 && is_exhausted(checking)) {
        return fault(part, "lost a row", &part->table, checking->given_key, 0, error);
    }
    if (!part_splitter_next(&checking->answers, &answer->part, error)) {
        return false;
    }
    if (part->replicate > 0 && answer->part.replicate != part->replicate) {
        return error_set(error,
                         "returned replicate %" PRIu64 " where %" PRIu64
                         " was due; return every replicate, in the order given",
                         answer->part.replicate, part->replicate);
    }
    answer->match = ARENA_ARRAY(&table->arena, uint32_t, part->table.rows);
    return fill_create(table->rows, checking->intervals, &table->arena, &answer->numbers, error) &&
           table_numbers(table, columns->value, NULL, answer->numbers.value, error) &&
           (!checking->intervals ||
            (table_numbers(table, columns->lower, NULL, answer->numbers.lower, error) &&
             table_numbers(table, columns->upper, NULL, answer->numbers.upper, error))) &&
           match_rows(checking, part, table, answer->match, error);
}

/* By row: its series holds counts and has no value at all. Such a gap becomes 0, as it does in
   every imputer of ours, so a user's method need not think of it. */
static bool find_unobserved(const Checking *checking, const Cells *cells, Arena *arena,
                            bool **unobserved, Error *error) {
    const size_t rows = cells->table->rows;
    Factor unit;
    if (!factor_build(cells->table, checking->given_columns.unit, arena, &unit, error)) {
        return false;
    }
    bool *const observed = ARENA_ARRAY(arena, bool, unit.levels);
    *unobserved = ARENA_ARRAY(arena, bool, rows);
    if (observed == NULL || *unobserved == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < rows; row++) {
        observed[unit.level[row]] |= cells->kind[row] == CELL_REPORTED;
    }
    for (size_t row = 0; row < rows; row++) {
        (*unobserved)[row] = cells->columns.counts && !observed[unit.level[row]];
    }
    return true;
}

static bool take_values(const Checking *checking, const Part *part, const Cells *cells,
                        const Answer *answer, const bool *unobserved, Fill *fill, Error *error) {
    const Table *const given = cells->table;
    for (size_t row = 0; row < given->rows; row++) {
        if (answer->match[row] == 0) {
            const bool mixed = answer->part.table.rows < given->rows / 2 && !is_exhausted(checking);
            return fault(part,
                         mixed ? "lost a row, or did not keep each replicate's rows together"
                               : "lost a row",
                         given, checking->given_key, row, error);
        }
        const size_t returned = answer->match[row] - 1;
        const double value = answer->numbers.value[returned];
        if (cells->kind[row] != CELL_MISSING) {
            if (!isnan(cells->value[row]) &&
                !(fabs(value - cells->value[row]) <= REPRINT_TOLERANCE * fabs(cells->value[row]))) {
                return fault(part, "changed a reported value", given, checking->given_key, row,
                             error);
            }
            continue;
        }
        if (isnan(value) && !unobserved[row]) {
            return fault(part, "left a row unfilled", given, checking->given_key, row, error);
        }
        fill->status[row] = checking->options->method;
        fill->value[row] = isnan(value) ? 0 : value;
        if (checking->intervals) {
            fill->lower[row] = isnan(value) ? 0 : answer->numbers.lower[returned];
            fill->upper[row] = isnan(value) ? 0 : answer->numbers.upper[returned];
            if (fill->lower[row] > fill->upper[row]) {
                return fault(part, "put lower above upper", given, checking->given_key, row, error);
            }
        }
    }
    return true;
}

static bool work(void *state, Part *part, Error *error) {
    Checking *const checking = state;
    Arena *const arena = &part->table.arena;
    Answer answer = {0};
    Cells cells;
    Fill fill;
    bool *unobserved = NULL;
    const bool ok = cells_read(&part->table, checking->given_columns.cells, arena, &cells, error) &&
                    fill_create(part->table.rows, checking->intervals, arena, &fill, error) &&
                    read_answer(checking, part, &answer, error) &&
                    find_unobserved(checking, &cells, arena, &unobserved, error) &&
                    take_values(checking, part, &cells, &answer, unobserved, &fill, error) &&
                    table_view(&part->table, &part->result, error) &&
                    fill_apply(&cells, &fill, &part->result, error);
    table_free(&answer.part.table);
    return ok;
}

static bool end(void *state, Error *error) {
    return is_exhausted(state) ||
           error_set(error, "doubled rows, or added some, after the last replicate");
}

static bool check(const Run *run, const void *options, Error *error) {
    /* The two streams are read in step. */
    static const Steps steps = {begin, work, .end = end, .serial = true};
    Checking checking = {run, options};
    checking.answers.input = checking.options->returned;
    const bool ok = parts_filter(run, &steps, &checking, error);
    if (!ok) {
        error_prefix(error, "method %s", checking.options->method);
    }
    part_splitter_free(&checking.answers);
    arena_free(&checking.arena);
    return ok;
}

static const Option OPTIONS[] = {{"method", OPTION_STRING, offsetof(CheckOptions, method), "NAME",
                                  "the method, for messages and the status", .required = true},
                                 {"returned", OPTION_INPUT, offsetof(CheckOptions, returned),
                                  "FILE", "what it wrote", .required = true},
                                 {0}};

const Operation STAGE_CHECK = {
    .name = "stage-check",
    .summary = "Check what a user's method returned, and fill the stream with it.",
    .options = OPTIONS,
    .size = sizeof(CheckOptions),
    .takes = TAKES_PANEL & ~(unsigned)TAKES_THREADS,
    .run = check};
