#include "methods/reconcile/reconcile.h"

#include "call/parts.h"
#include "frame/column.h"
#include "methods/reconcile/result.h"

typedef struct {
    bool strict;
    double level;
    StringList constants;
} ReconcileOptions;

/* The posterior of one replicate. Its draws differ in nothing that the model reads, so they share
 * it. */
typedef struct {
    Arena arena;
    Stocks stocks;
    Model *model; /* NULL until it is fitted */
    Estimates summary;
} Posterior;

typedef struct {
    const Run *run;
    const ReconcileOptions *options;
    Constants constants;
    double level;
    Arena arena;
    PanelColumns columns;
    Posterior last; /* only in a stream of draws, whose parts are taken one at a time */
} Reconciling;

static bool begin(void *state, const Header *header, Error *error) {
    Reconciling *const self = state;
    ColumnNames names = self->run->columns;
    names.counts = COUNTS_YES;
    return panel_columns_find(header, &names, &self->arena, &self->columns, error) &&
           (self->columns.unit.count == 2 ||
            error_usage(error, "--unit must name two columns, the host and then the origin")) &&
           header_level(header, self->options->level, &self->level, error);
}

static bool read_optional(Table *table, size_t column, const double **values, Error *error) {
    *values = column != NO_COLUMN
                  ? table_number_array(table, column, &(NumberStyle){.counts = true}, &table->arena,
                                       error)
                  : NULL;
    return column == NO_COLUMN || *values != NULL;
}

/* Draws that come without their median are each taken for one. */
static bool read_imputed(const Cells *cells, Table *table, Imputed *imputed, Error *error) {
    const CellColumns columns = cells->columns;
    const size_t median =
        columns.draw != NO_COLUMN ? header_find(table->header, MEDIAN_COLUMN) : NO_COLUMN;
    const bool ok =
        read_optional(table, median, &imputed->median, error) &&
        read_optional(table, header_find(table->header, "arrivals"), &imputed->arrivals, error);
    imputed->median = imputed->median != NULL ? imputed->median : cells->value;
    return ok;
}

static Estimates estimates_for(const Stocks *stocks, bool intervals, Arena *arena) {
    const size_t slots = stocks->pairs * stocks->periods;
    return (Estimates){.value = ARENA_ARRAY(arena, double, slots),
                       .lower = intervals ? ARENA_ARRAY(arena, double, slots) : NULL,
                       .upper = intervals ? ARENA_ARRAY(arena, double, slots) : NULL,
                       .unbounded = ARENA_ARRAY(arena, bool, slots)};
}

static bool fit(const Reconciling *self, Posterior *posterior, Error *error) {
    Arena *const arena = &posterior->arena;
    Model *const model = ARENA_ARRAY(arena, Model, 1);
    posterior->summary = estimates_for(&posterior->stocks, true, arena);
    const bool ok = !arena->failed &&
                    model_fit(&posterior->stocks, &self->constants, arena, model) &&
                    model_summarise(model, self->level, &posterior->summary);
    posterior->model = ok ? model : NULL;
    return ok || error_memory(error);
}

/* Takes over `fresh`, unless the last posterior is of the same stocks. */
static bool write_draw(Reconciling *self, Posterior *fresh, Findings findings, Part *part,
                       Error *error) {
    Posterior *const last = &self->last;
    if (last->model == NULL || !stocks_equal(&last->stocks, &fresh->stocks)) {
        arena_free(&last->arena);
        *last = *fresh;
        fresh->arena = (Arena){0};
        if (!fit(self, last, error)) {
            return false;
        }
    }
    Arena *const arena = &part->table.arena;
    const Estimates drawn = estimates_for(&last->stocks, false, arena);
    if (arena->failed ||
        !model_draw(last->model, (DrawKey){self->run->seed, part->replicate, part->draw}, &drawn)) {
        return error_memory(error);
    }
    findings.summary = &last->summary;
    findings.shown = &drawn;
    return result_write(&findings, arena, &part->result, error);
}

static bool reconcile_panel(Reconciling *self, const Keys *keys, Part *part, Error *error) {
    Arena *const arena = &part->table.arena;
    Posterior posterior = {0};
    Layout layout;
    Imputed imputed;
    const Findings findings = {
        keys, &layout, &posterior.summary, &posterior.summary, self->level, self->constants.strict};
    bool ok = read_imputed(&keys->panel->cells, &part->table, &imputed, error) &&
              layout_build(keys, &imputed, &posterior.arena, arena, &layout, error);
    if (ok) {
        posterior.stocks = layout.stocks;
        ok = self->columns.cells.draw != NO_COLUMN
                 ? write_draw(self, &posterior, findings, part, error)
                 : fit(self, &posterior, error) &&
                       result_write(&findings, arena, &part->result, error);
    }
    arena_free(&posterior.arena);
    return ok;
}

static bool work(void *state, Part *part, Error *error) {
    Reconciling *const self = state;
    Arena *const arena = &part->table.arena;
    Panel panel;
    Keys keys;
    if (!panel_build(&part->table, &self->columns, arena, &panel, error) ||
        !keys_read(&panel, arena, &keys, error) || !keys_require_whole(&keys, error) ||
        !table_view(&part->table, &part->result, error)) {
        return false;
    }
    if (result_is_present(&panel.cells)) {
        return result_confirm(&keys, self->constants.strict, arena, &part->result, error);
    }
    return reconcile_panel(self, &keys, part, error);
}

static bool run_reconcile(const Run *run, const void *options, Error *error) {
    Reconciling self = {.run = run, .options = options};
    self.constants.strict = self.options->strict;
    const Steps steps = {
        .begin = begin, .work = work, .serial = header_find(run->in->header, "draw") != NO_COLUMN};
    const bool ok = constants_choose(self.options->constants, &self.constants, error) &&
                    parts_filter(run, &steps, &self, error);
    arena_free(&self.last.arena);
    arena_free(&self.arena);
    return ok;
}

#define AT(field) offsetof(ReconcileOptions, field)

static const ReconcileOptions DEFAULTS = {0};

static const Option OPTIONS[] = {
    {"strict", OPTION_FLAG, AT(strict), NULL,
     "believe the hosts' totals: in a year in which a host reports, its gaps hold no more than its "
     "residual"},
    {"level", OPTION_NUMBER, AT(level), "P",
     "the probability between lower and upper (default: that of the input's intervals, or 0.9)",
     0.01, 0.999},
    {"constant", OPTION_LIST, AT(constants), "NAME=VALUE",
     "change one of the model's constants, to see what it does: imputer, ceiling, remnant, bulk, "
     "share, claim, unseen, spill, widening, vote, silence, second, moved, misdated, sole, "
     "persistence, step, jump, fleeting, renamed, toll, elsewhere or learning"},
    {0}};

const Operation RECONCILE = {
    .name = "reconcile",
    .summary = "Weigh imputed counts against the totals that their hosts reported.",
    .description =
        "The people of a missing pair may be few or none, in the host's residual (its people of "
        "unknown origin), or uncounted. One probability model weighs the three by the imputer's "
        "estimate, the residual's changes, the origin's stock in other hosts, and the column "
        "arrivals if there is one.\n\n"
        "The value becomes the median of the people who were there, and lower and upper its "
        "interval. In a stream of draws, each value is a draw from the same distribution.\n\n"
        "A cell whose value lies outside its host's total is marked +unbounded, and any other that "
        "changed +reconciled. Reported and residual values never change. The new column unplaced "
        "says how much of each residual went to no pair.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM | TAKES_SEED | TAKES_VALUE | TAKES_KEY,
    .run = run_reconcile};
