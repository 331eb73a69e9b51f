#include "methods/joint/joint.h"

#include "call/parts.h"
#include "methods/joint/block.h"
#include "panel/status.h"

typedef struct {
    const char *given;
    StringList bounds;
    size_t season; /* 0 leaves it to the times */
    size_t draws;
    double level;
} JointOptions;

#define AT(field) offsetof(JointOptions, field)

static const Option OPTIONS[] = {
    {"value", OPTION_STRING, 0, "COLS", "the columns to fill (default value)"},
    {"given", OPTION_STRING, AT(given), "COLS",
     "further columns, of numbers or text, that inform them and are not filled"},
    {"bounds", OPTION_LIST, AT(bounds), "COL=LOW:HIGH|none",
     "the range of a column, or without COL= of all (default: what its values show)"},
    {"season", OPTION_COUNT, AT(season), "N",
     "the periods in a cycle, or 1 for none (default: 12 for months, 4 for quarters, and so on)", 1,
     400},
    {"draws", OPTION_COUNT, AT(draws), "M",
     "write M multiple imputations, each a whole copy of the input, instead of the medians", 1,
     100000},
    {"level", OPTION_NUMBER, AT(level), "P",
     "the probability between lower and upper (default 0.9)", 0.01, 0.999},
    {0}};

static const JointOptions DEFAULTS = {.level = DEFAULT_LEVEL};

typedef struct {
    const Run *run;
    const JointOptions *options;
} Imputation;

static Bounds *read_bounds(const Layout *layout, StringList texts, Error *error) {
    Table *const table = layout->table;
    Bounds *const bounds = ARENA_ARRAY(&table->arena, Bounds, layout->value_count);
    const char **const names = ARENA_ARRAY(&table->arena, const char *, layout->value_count);
    bool ok = !table->arena.failed || error_memory(error);
    for (size_t v = 0; ok && v < layout->value_count; v++) {
        names[v] = table->header->names[layout->cells[v].columns.value];
    }
    ok = ok &&
         bounds_parse_columns(texts.items, texts.count, names, layout->value_count, bounds, error);
    return ok ? bounds : NULL;
}

static void tell_layout(const Layout *layout, const Observer *notes) {
    if (layout->key.count == 0) {
        observer_note(
            notes, "each row is taken as a unit of its own; for a panel, give --unit and --time");
    }
    if (layout->indicator.columns.count > 0) {
        observer_note(notes, "each value of '%s' is taken as a variable of its own",
                      layout->table->header->names[layout->indicator.columns.index[0]]);
    }
    if (layout->added_rows > 0) {
        observer_note(notes, "added %zu row%s for periods that a series skips", layout->added_rows,
                      plural_ending(layout->added_rows));
    }
}

static bool fit_part(const Imputation *imputation, Part *part, Layout *layout, Blocks *blocks,
                     Error *error) {
    const Run *const run = imputation->run;
    const JointOptions *const options = imputation->options;
    const Observer *const notes = part->index == 0 ? run->observer : NULL;
    Given given;
    if (!status_set_aside(&part->table, run->after, error) ||
        (options->draws > 0 && part->draw == 0 && !status_check_unfilled(&part->table, error)) ||
        !layout_read(&part->table, &run->columns, layout, error) ||
        !given_read(options->given, layout, &given, error)) {
        return false;
    }
    const Bounds *const bounds = read_bounds(layout, options->bounds, error);
    if (bounds == NULL) {
        return false;
    }
    layout->season = options->season > 0 ? options->season : layout->season;
    tell_layout(layout, notes);
    if (!blocks_fit(layout, &given, bounds, notes, part->alone ? run->observer : NULL, blocks,
                    error)) {
        return false;
    }
    if (blocks->unobserved > 0) {
        observer_note(notes, "%zu variable%s with no observed value stay%s missing",
                      blocks->unobserved, plural_ending(blocks->unobserved),
                      blocks->unobserved == 1 ? "s" : "");
    }
    return true;
}

/* The draws differ from the part's result in their values alone. */
static bool write_draws(const Imputation *imputation, const Blocks *blocks, Fill *fills,
                        const Table *filled, Part *part, Error *error) {
    const Layout *const layout = blocks->layout;
    const Observer *const progress = part->alone ? imputation->run->observer : NULL;
    const size_t count = part->draw > 0 ? 1 : imputation->options->draws;
    bool ok = table_check(filled, error);
    for (uint64_t draw = 1; ok && draw <= count; draw++) {
        const DrawKey key = {imputation->run->seed, part->replicate,
                             part->draw > 0 ? part->draw : draw};
        Table out = {0};
        ok = blocks_draw(blocks, key, fills, error) && table_view(filled, &out, error);
        for (size_t v = 0; ok && v < layout->value_count; v++) {
            fill_values(&layout->cells[v], &fills[v], &out);
        }
        if (ok && part->draw == 0) {
            fill_label(&out, out.columns, "draw", draw);
        }
        ok = ok && part_write(part, &out, error) &&
             (observer_progress(progress, "draws", draw, count) || error_cancelled(error));
        table_free(&out);
    }
    return ok;
}

static bool fill_table(const Blocks *blocks, double level, Fill *fills, Table *filled,
                       Error *error) {
    const Layout *const layout = blocks->layout;
    Table *const table = layout->table;
    bool ok = fills != NULL || error_memory(error);
    for (size_t v = 0; ok && v < layout->value_count; v++) {
        ok = fill_create(table->rows, true, &table->arena, &fills[v], error);
        fills[v].level = level;
    }
    ok = ok && blocks_summarize(blocks, fills, error) && table_view(table, filled, error);
    for (size_t v = 0; ok && v < layout->value_count; v++) {
        ok = fill_apply(&layout->cells[v], &fills[v], filled, error);
    }
    return ok;
}

static bool work(void *state, Part *part, Error *error) {
    const Imputation *const imputation = state;
    const double level = imputation->options->level;
    Layout layout;
    Blocks blocks;
    if (!fit_part(imputation, part, &layout, &blocks, error)) {
        return false;
    }
    Fill *const fills = ARENA_ARRAY(&part->table.arena, Fill, layout.value_count);
    if (imputation->options->draws == 0 && part->draw == 0) {
        return fill_table(&blocks, level, fills, &part->result, error);
    }
    Table filled = {0};
    bool ok = fill_table(&blocks, level, fills, &filled, error);
    /* `reconcile` needs a cell's point value beside its draws. */
    if (ok && layout.pairs && layout.value_count == 1 &&
        header_find(filled.header, "median") == NO_COLUMN) {
        fill_column(fills, fills->value, "median", &filled);
    }
    ok = ok && write_draws(imputation, &blocks, fills, &filled, part, error);
    table_free(&filled);
    return ok;
}

static bool impute(const Run *run, const void *options, Error *error) {
    static const Steps steps = {.work = work};
    Imputation imputation = {run, options};
    return parts_filter(run, &steps, &imputation, error);
}

const Operation IMPUTE_JOINT = {
    .name = "impute-joint",
    .summary = "Fill several columns of a panel from each other and from time, with intervals.",
    .description =
        "Each unit's variables follow one Gaussian process, around time effects that units share. "
        "A series with no value at all is filled from the unit's other variables. A column a gets "
        "a_status, a_lower and a_upper; a single one gets status, lower and upper. Its value is "
        "the median of the cell's predictive distribution. Values, limits and draws keep to the "
        "column's kind, such as 0 and 1 or a share, and to what a cell such as <10 says. For a "
        "regression, make draws, name every one of its variables in --value or --given, and pool "
        "the fits by Rubin's rules.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER | TAKES_SEED,
    .run = impute};
