/* Disputes with known coefficients, on the pairs and stocks of a filled panel. */
#include "frame/column.h"
#include "frame/number.h"
#include "io/cli/cli.h"
#include "io/stream/driver.h"
#include "panel/panel.h"
#include "stats/random.h"

static double hosted_effect = 0.1;
static double sent_effect = 0.1;
static double constant = -1.5;
static double least = 1;
static double last_year = INFINITY;

static const double CONTIGUITY_EFFECT = 0.5;
static const double CONTIGUOUS_SHARE = 0.3;
static const double DYAD_SHARE = 0.1; /* of the error's variance, which is 1 */
static const double SCALE = 1000;

static const OldOption OPTIONS[] = {
    {"hosted", OPTION_NUMBER, &hosted_effect, "B", "the coefficient of logref1 (default 0.1)"},
    {"sent", OPTION_NUMBER, &sent_effect, "B", "the coefficient of logref2 (default 0.1)"},
    {"constant", OPTION_NUMBER, &constant, "A", "the constant (default -1.5)"},
    {"least", OPTION_NUMBER, &least, "N",
     "take the pairs that ever have this many refugees in either direction (default 1)"},
    {"to", OPTION_NUMBER, &last_year, "YEAR", "leave out later years"},
    {0}};

typedef struct {
    const Run *run;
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

static bool begin(void *shared, const Header *header, Buffer *out, Error *error) {
    State *const state = shared;
    if (!panel_columns_find(header, &state->run->columns, &state->arena, &state->columns, error)) {
        return false;
    }
    state->truth_column = header_find(header, "truth");
    buffer_printf(out,
                  "%s%sccode1\tccode2\tyear\tdyad\tmzinit_lead\tcontig\tlogref1\tlogref2\ttrue1\n",
                  state->columns.cells.replicate != NO_COLUMN ? "replicate\t" : "",
                  state->columns.cells.draw != NO_COLUMN ? "draw\t" : "");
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
        logs->shown[row] = log1p(logs->panel.cells.value[row] / SCALE);
        logs->truth[row] = hidden ? log1p(logs->truth[row] / SCALE) : logs->shown[row];
    }
    return true;
}

static bool ever_has_refugees(const Logs *logs, size_t series) {
    const Panel *const panel = &logs->panel;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (logs->truth[panel->row[cell]] >= log1p(least / SCALE) &&
            panel_time(panel, cell) <= last_year) {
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

static void add_labels(const State *state, const TextPart *part, Buffer *out) {
    if (state->columns.cells.replicate != NO_COLUMN) {
        buffer_add_integer(out, (int64_t)part->replicate);
        buffer_add_byte(out, '\t');
    }
    if (state->columns.cells.draw != NO_COLUMN) {
        buffer_add_integer(out, (int64_t)part->draw);
        buffer_add_byte(out, '\t');
    }
}

/* Random numbers are not keyed by the draw, so every imputation meets the same outcomes. */
static void add_series(const State *state, const Logs *logs, uint32_t series, uint32_t reverse,
                       TextPart *part) {
    const Panel *const panel = &logs->panel;
    const Text states[] = {factor_key(&panel->unit, series, 0),
                           factor_key(&panel->unit, series, 1)};
    const size_t lesser = text_compare(states[0], states[1]) > 0;
    Random of_dyad = random_start(state->run->seed, "synthetic-dyads", part->replicate, 0,
                                  text_hash(states[lesser], text_hash(states[1 - lesser], 0)));
    Random of_rows = random_start(state->run->seed, "synthetic-disputes", part->replicate, 0,
                                  factor_hash(&panel->unit, series));
    const double contiguous = random_uniform(&of_dyad) < CONTIGUOUS_SHARE;
    const double level =
        constant + CONTIGUITY_EFFECT * contiguous + sqrt(DYAD_SHARE) * random_normal(&of_dyad);
    Buffer *const out = &part->out;
    for (size_t cell = panel->first[series];
         cell < panel->first[series + 1] && panel_time(panel, cell) <= last_year; cell++) {
        const size_t row = panel->row[cell];
        const size_t period = panel->period[cell];
        const double latent = level + hosted_effect * logs->truth[row] +
                              sent_effect * value_at(panel, logs->truth, reverse, period) +
                              sqrt(1 - DYAD_SHARE) * random_normal(&of_rows);
        add_labels(state, part, out);
        factor_write(&panel->unit, series, out);
        buffer_add_number(out, panel_time(panel, cell));
        buffer_add_byte(out, '\t');
        buffer_add(out, states[lesser]);
        buffer_add_byte(out, '-');
        buffer_add(out, states[1 - lesser]);
        const double numbers[] = {latent > 0, contiguous, logs->shown[row],
                                  value_at(panel, logs->shown, reverse, period), logs->truth[row]};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            buffer_add_byte(out, '\t');
            buffer_add_number(out, numbers[i]);
        }
        buffer_add_byte(out, '\n');
    }
}

static bool work(void *shared, TextPart *part, Error *error) {
    const State *const state = shared;
    Logs logs;
    bool ok = read_logs(state, &part->table, &logs, error);
    for (uint32_t series = 0; ok && series < logs.panel.series_count; series++) {
        const Factor *const unit = &logs.panel.unit;
        const Text reversed[] = {factor_key(unit, series, 1), factor_key(unit, series, 0)};
        const uint32_t reverse = factor_find(unit, reversed);
        if (ever_has_refugees(&logs, series) ||
            (reverse != NO_LEVEL && ever_has_refugees(&logs, reverse))) {
            add_series(state, &logs, series, reverse, part);
            ok = part_spill(part, error);
        }
    }
    return ok;
}

static bool run(const Run *settings, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work};
    State state = {.run = settings};
    const bool ok = stream_filter(settings, &filter, &state, error);
    arena_free(&state.arena);
    return ok;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "synthetic-disputes",
        .summary = "Draw a synthetic probit outcome on the pairs of a filled panel.",
        .examples = "mask panel.tsv.gz | impute-zero | synthetic-disputes -o disputes.tsv",
        .description =
            "It takes the pairs that ever have refugees in either direction. The "
            "outcome follows the true stocks, which are the hidden ones in masked cells; "
            "logref1 and logref2 show the panel's, and true1 the truth. contig is a coin "
            "for each dyad, with a coefficient of 0.5, and a tenth of the error's "
            "variance is shared within a dyad.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_SEED,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
