/* Disputes with known coefficients, on the pairs and stocks of a filled panel. */
#include "call/parts.h"
#include "frame/column.h"
#include "io/cli/cli.h"
#include "panel/panel.h"
#include "stats/elementary.h"
#include "stats/random.h"

typedef struct {
    double hosted;
    double sent;
    double constant;
    double least;
    double last_year;
} DisputeOptions;

static const DisputeOptions DEFAULTS = {0.1, 0.1, -1.5, 1, INFINITY};

static const double CONTIGUITY_EFFECT = 0.5;
static const double CONTIGUOUS_SHARE = 0.3;
static const double DYAD_SHARE = 0.1; /* of the error's variance, which is 1 */
static const double SCALE = 1000;

#define AT(field) offsetof(DisputeOptions, field)

static const Option OPTIONS[] = {
    {"hosted", OPTION_NUMBER, AT(hosted), "B", "the coefficient of logref1 (default 0.1)"},
    {"sent", OPTION_NUMBER, AT(sent), "B", "the coefficient of logref2 (default 0.1)"},
    {"constant", OPTION_NUMBER, AT(constant), "A", "the constant (default -1.5)"},
    {"least", OPTION_NUMBER, AT(least), "N",
     "take the pairs that ever have this many refugees in either direction (default 1)"},
    {"to", OPTION_NUMBER, AT(last_year), "YEAR", "leave out later years"},
    {0}};

typedef struct {
    const Run *run;
    const DisputeOptions *options;
    PanelColumns columns;
    size_t truth_column;
    Arena arena;
} State;

/* ln(1 + thousands) by row: as the panel has it, and as it truly is. */
typedef struct {
    Panel panel;
    double *shown;
    double *truth;
} Logs;

static bool begin(void *shared, const Header *header, Error *error) {
    State *const state = shared;
    if (!panel_columns_find(header, &state->run->columns, &state->arena, &state->columns, error)) {
        return false;
    }
    state->truth_column = header_find(header, "truth");
    return true;
}

static bool read_logs(const State *state, Table *table, Logs *logs, Error *error) {
    logs->shown = ARENA_ARRAY(&table->arena, double, table->rows);
    logs->truth = ARENA_ARRAY(&table->arena, double, table->rows);
    const bool masked = state->truth_column != NO_COLUMN;
    if (!panel_build(table, &state->columns, &table->arena, &logs->panel, error) ||
        (masked && !table_numbers(table, state->truth_column, NULL, logs->truth, error))) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        const bool hidden = masked && !isnan(logs->truth[row]);
        logs->shown[row] = math_log1p(logs->panel.cells.value[row] / SCALE);
        logs->truth[row] = hidden ? math_log1p(logs->truth[row] / SCALE) : logs->shown[row];
    }
    return true;
}

static bool ever_has_refugees(const DisputeOptions *options, const Logs *logs, size_t series) {
    const Panel *const panel = &logs->panel;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (logs->truth[panel->row[cell]] >= math_log1p(options->least / SCALE) &&
            panel_time(panel, cell) <= options->last_year) {
            return true;
        }
    }
    return false;
}

/* 0 where the panel has no such series or period. */
static double value_at(const Panel *panel, const double *by_row, uint32_t series, size_t period) {
    for (size_t cell = series != NO_LEVEL ? panel->first[series] : 0;
         series != NO_LEVEL && cell < panel->first[series + 1]; cell++) {
        if (panel->period[cell] == period) {
            return by_row[panel->row[cell]];
        }
    }
    return 0;
}

/* Random numbers are not keyed by the draw, so every imputation meets the same outcomes. */
static void add_series(const State *state, const Logs *logs, uint32_t series, uint32_t reverse,
                       Part *part) {
    const Panel *const panel = &logs->panel;
    const DisputeOptions *const options = state->options;
    const Text states[] = {factor_key(&panel->unit, series, 0),
                           factor_key(&panel->unit, series, 1)};
    const size_t lesser = text_compare(states[0], states[1]) > 0;
    Random of_dyad = random_start(state->run->seed, "synthetic-dyads", part->replicate, 0,
                                  text_hash(states[lesser], text_hash(states[1 - lesser], 0)));
    Random of_rows = random_start(state->run->seed, "synthetic-disputes", part->replicate, 0,
                                  factor_hash(&panel->unit, series));
    const double contiguous = random_uniform(&of_dyad) < CONTIGUOUS_SHARE;
    const double level = options->constant + CONTIGUITY_EFFECT * contiguous +
                         sqrt(DYAD_SHARE) * random_normal(&of_dyad);
    const char *const dyad = arena_printf(&part->table.arena, "%.*s-%.*s",
                                          TEXT_ARGS(states[lesser]), TEXT_ARGS(states[1 - lesser]));
    Table *const out = &part->result;
    for (size_t cell = panel->first[series];
         cell < panel->first[series + 1] && panel_time(panel, cell) <= options->last_year; cell++) {
        const size_t row = panel->row[cell];
        const size_t period = panel->period[cell];
        const double latent = level + options->hosted * logs->truth[row] +
                              options->sent * value_at(panel, logs->truth, reverse, period) +
                              sqrt(1 - DYAD_SHARE) * random_normal(&of_rows);
        factor_put(&panel->unit, series, out);
        table_put_number(out, panel_time(panel, cell));
        table_put(out, text_of(dyad != NULL ? dyad : ""));
        const double numbers[] = {latent > 0, contiguous, logs->shown[row],
                                  value_at(panel, logs->shown, reverse, period), logs->truth[row]};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            table_put_number(out, numbers[i]);
        }
    }
}

static bool work(void *shared, Part *part, Error *error) {
    const State *const state = shared;
    Logs logs;
    const bool ok = read_logs(state, &part->table, &logs, error) &&
                    table_start_named(
                        &part->result,
                        "ccode1,ccode2,year,dyad,mzinit_lead,contig,logref1,logref2,true1", error);
    for (uint32_t series = 0; ok && series < logs.panel.series_count; series++) {
        const Factor *const unit = &logs.panel.unit;
        const Text reversed[] = {factor_key(unit, series, 1), factor_key(unit, series, 0)};
        const uint32_t reverse = factor_find(unit, reversed);
        if (ever_has_refugees(state->options, &logs, series) ||
            (reverse != NO_LEVEL && ever_has_refugees(state->options, &logs, reverse))) {
            add_series(state, &logs, series, reverse, part);
        }
    }
    if (ok && state->columns.cells.draw != NO_COLUMN) {
        fill_label(&part->result, 0, "draw", part->draw);
    }
    if (ok && state->columns.cells.replicate != NO_COLUMN) {
        fill_label(&part->result, 0, "replicate", part->replicate);
    }
    return ok && (!part->table.arena.failed || error_memory(error));
}

static bool run(const Run *settings, const void *options, Error *error) {
    static const Steps steps = {.begin = begin, .work = work};
    State state = {settings, options};
    const bool ok = parts_filter(settings, &steps, &state, error);
    arena_free(&state.arena);
    return ok;
}

int main(int argc, char **argv) {
    static const Operation operation = {
        .name = "synthetic-disputes",
        .summary = "Draw a synthetic probit outcome on the pairs of a filled panel.",
        .description =
            "It takes the pairs that ever have refugees in either direction. The "
            "outcome follows the true stocks, which are the hidden ones in masked cells; "
            "logref1 and logref2 show the panel's, and true1 the truth. contig is a coin "
            "for each dyad, with a coefficient of 0.5, and a tenth of the error's "
            "variance is shared within a dyad.",
        .options = OPTIONS,
        OPTION_DEFAULTS(DEFAULTS),
        .takes = TAKES_STREAM | TAKES_SEED,
        .run = run};
    static const Tool tool = {
        &operation, "mask panel.tsv.gz | impute-zero | synthetic-disputes -o disputes.tsv"};
    return cli_main(&tool, argc, argv);
}
