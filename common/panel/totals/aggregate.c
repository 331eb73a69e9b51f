#include "call/parts.h"
#include "panel/draws.h"
#include "panel/fill.h"
#include "panel/totals/pool.h"
#include "panel/totals/sums.h"

typedef struct {
    const Run *run;
    const Header *header;
    Arena arena;
    TotalsPlan plan;
    double level;
    DrawPool pool;
    uint64_t replicate;  /* of the draws in the pool */
    size_t fewest_draws; /* in any pooled replicate */
    size_t totals;
    size_t undecided;
} Totalling;

/* What the work on a part leaves for its collection. */
typedef struct {
    Totals totals;
    Fingerprint print;
    size_t undecided;
} Summed;

static bool is_apart(const TotalsPlan *plan, size_t column) {
    return column != NO_COLUMN && !column_list_has(plan->keys.by, column);
}

/* Their value has no status, so the imputed people in it would count as reported. */
static bool refuse_totals(const Header *header, const CellColumns *cells, Arena *arena,
                          Error *error) {
    CellColumns named = *cells;
    named.prefixed = cells->value != header_find(header, "value");
    const char *const reported = value_column_name(header, &named, "reported", arena);
    const char *const imputed = value_column_name(header, &named, "imputed", arena);
    if (arena->failed) {
        return error_memory(error);
    }
    return cells->status != NO_COLUMN || header_find(header, reported) == NO_COLUMN ||
           header_find(header, imputed) == NO_COLUMN ||
           error_set(error,
                     "%s: holds totals already; give aggregate the cells that they were summed "
                     "from, with this --by",
                     header->source);
}

/* Any table can be summed, but where its key is known a doubled row is not counted twice. */
static bool find_values(const Header *header, Totalling *totalling, Error *error) {
    TotalsPlan *const plan = &totalling->plan;
    ColumnNames *const names = &plan->names;
    if (names->counts == COUNTS_IF_PAIRS && header_find(header, "status") != NO_COLUMN) {
        names->counts = COUNTS_NO;
    }
    const bool has_pairs =
        header_find(header, "host") != NO_COLUMN && header_find(header, "origin") != NO_COLUMN;
    plan->keyed = names->unit != NULL ||
                  (has_pairs && (names->time != NULL || header_find(header, "year") != NO_COLUMN));
    size_t time = 0;
    bool ok =
        (names->time == NULL || header_require(header, names->time, &time, error)) &&
        value_columns_find(header, names, plan->keyed, &totalling->arena, &plan->values, error);
    for (size_t i = 0; ok && i < plan->values.count; i++) {
        ok = refuse_totals(header, &plan->values.of[i].cells, &totalling->arena, error);
    }
    const bool reconciled =
        ok && plan->values.count == 1 && plan->values.of->cells.status != NO_COLUMN;
    plan->unplaced = reconciled ? header_find(header, "unplaced") : NO_COLUMN;
    return ok;
}

static bool begin(void *state, const Header *header, Error *error) {
    Totalling *const totalling = state;
    TotalsPlan *const plan = &totalling->plan;
    const TotalsOptions *const options = plan->options;
    const char *const time = plan->names.time != NULL ? plan->names.time : "year";
    totalling->header = header;
    const double told = header->level > 0 ? header->level : DEFAULT_LEVEL;
    totalling->level = options->level > 0 ? options->level : told;
    if (!find_values(header, totalling, error) ||
        !keys_plan(header, options->by, options->groups, &totalling->arena, &plan->keys, error)) {
        return false;
    }
    if (options->pool && !is_apart(plan, plan->values.of->cells.draw)) {
        return error_usage(
            error, "--pool needs a stream with draws, as --draws writes it, and no draw in --by");
    }
    return options->pairs == NULL ||
           pairs_read(options->pairs, header, time, totalling->run->observer, &plan->pairs, error);
}

static void label_part(const TotalsPlan *plan, uint64_t replicate, const uint64_t *draw,
                       Table *out) {
    const CellColumns *const cells = &plan->values.of->cells;
    if (draw != NULL && is_apart(plan, cells->draw)) {
        fill_label(out, 0, "draw", *draw);
    }
    if (is_apart(plan, cells->replicate)) {
        fill_label(out, 0, "replicate", replicate);
    }
}

static void note_absent(const Summands *summands, const Observer *observer) {
    if (summands->absent == 0) {
        return;
    }
    Buffer key = {0};
    for (size_t part = 0; part < summands->key.count; part++) {
        buffer_printf(&key, "%s%s", part > 0 ? "," : "",
                      summands->table->header->names[summands->key.index[part]]);
    }
    observer_note(observer,
                  "counted %zu absent row%s as missing, by the key %.*s; if an absent row means 0, "
                  "the column reported has the sum",
                  summands->absent, plural_ending(summands->absent), (int)key.length,
                  buffer_text(&key).start);
    buffer_free(&key);
}

static bool work(void *state, Part *part, Error *error) {
    const Totalling *const totalling = state;
    const TotalsPlan *const plan = &totalling->plan;
    const Observer *const notes = part->index == 0 ? totalling->run->observer : NULL;
    Summed *const summed = part->kept = ARENA_ARRAY(&part->table.arena, Summed, 1);
    if (summed == NULL) {
        return error_memory(error);
    }
    summed->totals.keys = &part->result;
    Table spare = {0};
    Summands summands;
    bool ok =
        summands_read(plan, &part->table, &spare, &summands, error) &&
        totals_sum(plan, &summands, &part->table.arena, notes, &summed->totals, error) &&
        (plan->options->pool ? fingerprint_take(plan, &summands, &summed->print, error)
                             : totals_add_columns(plan, totalling->header, &summed->totals, error));
    if (ok) {
        summed->undecided = summands.undecided;
        note_absent(&summands, notes);
    }
    table_free(&spare);
    return ok;
}

static bool write_pooled(Totalling *totalling, Error *error) {
    DrawPool *const pool = &totalling->pool;
    if (pool->draws == 0) {
        return true;
    }
    if (pool->draws < totalling->fewest_draws) {
        totalling->fewest_draws = pool->draws;
    }
    Table out = {0};
    bool ok =
        draw_pool_finish(pool, &totalling->plan, totalling->header, totalling->level, &out, error);
    if (ok && out.rows > 0) {
        label_part(&totalling->plan, totalling->replicate, NULL, &out);
        ok = output_write(totalling->run->out, &out, error);
    }
    table_free(&out);
    draw_pool_free(pool);
    return ok;
}

static bool collect(void *state, Part *part, Error *error) {
    Totalling *const totalling = state;
    const TotalsPlan *const plan = &totalling->plan;
    const Summed *const summed = part->kept;
    totalling->undecided += summed->undecided;
    totalling->totals += part->result.rows;
    if (!plan->options->pool) {
        label_part(plan, part->replicate, &part->draw, &part->result);
        return part->result.rows == 0 || output_write(totalling->run->out, &part->result, error);
    }
    if (part->replicate != totalling->replicate && !write_pooled(totalling, error)) {
        return false;
    }
    totalling->replicate = part->replicate;
    return draw_pool_add(&totalling->pool, plan, &summed->totals, part->draw, summed->print, error);
}

static bool end(void *state, Error *error) {
    Totalling *const totalling = state;
    const Observer *const observer = totalling->run->observer;
    if (!write_pooled(totalling, error)) {
        return false;
    }
    const size_t draws = totalling->fewest_draws;
    if (draws < draws_for_level(totalling->level)) {
        observer_note(observer,
                      "lower and upper are the range of the draws, a %.0f%% interval; one of "
                      "%.10g%% needs %zu draws, not %zu",
                      100 * (double)(draws - 1) / (double)(draws + 1), 100 * totalling->level,
                      draws_for_level(totalling->level), draws);
    }
    selection_note_missing(observer, totalling->undecided);
    return totalling->totals > 0 ||
           error_set(error, "--where keeps no row; check its codes and spelling");
}

static bool run_aggregate(const Run *run, const void *options, Error *error) {
    static const Steps steps = {.begin = begin, .work = work, .collect = collect, .end = end};
    Totalling totalling = {
        .run = run, .plan = {.options = options, .names = run->columns}, .fewest_draws = SIZE_MAX};
    const bool ok = parts_filter(run, &steps, &totalling, error);
    draw_pool_free(&totalling.pool);
    pairs_free(&totalling.plan.pairs);
    arena_free(&totalling.arena);
    return ok;
}

static const TotalsOptions DEFAULTS = {0};

static const Option OPTIONS[] = {
    {"by", OPTION_STRING, offsetof(TotalsOptions, by), "COLS",
     "sum by these columns (default: one grand total)"},
    {"where", OPTION_WHERE, offsetof(TotalsOptions, where), "LUA",
     "sum only the rows for which this is true, as in 'origin == 652 & year >= 2011'"},
    {"groups", OPTION_TABLE, offsetof(TotalsOptions, groups), "FILE",
     "sum hosts and origins by their groups, from a table of codes and groups; for the tool, the "
     "name un-regions gives the built-in table of UN regions"},
    {"pairs", OPTION_TABLE, offsetof(TotalsOptions, pairs), "FILE",
     "sum only the pairs of host and origin that this table lists, year by year if it has a year"},
    {"pool", OPTION_FLAG, offsetof(TotalsOptions, pool), NULL,
     "sum up the draws as a mean, with lower and upper"},
    {"level", OPTION_NUMBER, offsetof(TotalsOptions, level), "P",
     "the level of that interval (default: the stream's, or 0.9)", 0.01, 0.9999},
    {"value", OPTION_STRING, 0, "COLS",
     "the columns to sum (default: the one that was filled, or value)"},
    {0}};

const Operation AGGREGATE = {
    .name = "aggregate",
    .summary = "Sum a stream by any columns, with reported and imputed people kept apart.",
    .description =
        "In the result, value = reported + imputed and benchmark = reported + residual. After "
        "reconcile, value also holds the people of the residual whom it left unplaced. The missing "
        "column counts unfilled cells and absent rows; where there are any, value is empty, since "
        "a gap is never summed as 0. Replicates and draws stay apart. A key that occurs twice is "
        "an error; --unit and --time name it.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_PANEL,
    .run = run_aggregate};
