#include "methods/hier/sample.h"

#include "frame/column.h"
#include "refugees/succession.h"
#include "variable/indicators.h"

/* Larger counts are no people, and their sums could overflow single precision. */
static const double MOST_PEOPLE = 1e15;

typedef struct {
    const Panel *panel;
    Arena *arena;
    size_t host_part;      /* NO_COLUMN unless the key is host and origin */
    const double *flows;   /* by row, or NULL */
    HierArrivals **stocks; /* by series; NULL where nobody is known to have come */
    bool *names_variable;  /* by key column; NULL if none does */
} Reading;

static Range censored_range_of(const Panel *panel, size_t cell) {
    const Cells *const cells = &panel->cells;
    const size_t row = panel->row[cell];
    const bool censored = cells->redacted[row] || cells_is_censored(cells, row);
    return censored ? cells_range(cells, row) : RANGE_ALL;
}

/* NULL if no cell is censored. */
static const Range *censored_cells(const Reading *reading, size_t first, size_t cells) {
    const Panel *const panel = reading->panel;
    bool any = false;
    for (size_t cell = first; cell < first + cells; cell++) {
        const size_t row = panel->row[cell];
        any |= panel->cells.redacted[row] || cells_is_censored(&panel->cells, row);
    }
    Range *const ranges = any ? ARENA_ARRAY(reading->arena, Range, cells) : NULL;
    for (size_t i = 0; ranges != NULL && i < cells; i++) {
        ranges[i] = censored_range_of(reading->panel, first + i);
    }
    return ranges;
}

/* Adds `before`, who had come by the period before the series' cell `from`, and then its own
   arrivals if `own`. */
static void add_arrivals(const Reading *reading, size_t series, HierArrivals before, bool own) {
    const Panel *const panel = reading->panel;
    const size_t first = panel->first[series];
    const size_t cells = panel_series_length(panel, series);
    HierArrivals sum = before;
    for (size_t i = 0; i < cells; i++) {
        const double flow = reading->flows[panel->row[first + i]];
        const float come = own && flow > 0 ? (float)fmin(flow, MOST_PEOPLE) : 0;
        sum = (HierArrivals){sum.all + come, sum.staying * HIER_STAYING + come};
        if (sum.all > 0 && reading->stocks[series] == NULL) {
            reading->stocks[series] = ARENA_ARRAY(reading->arena, HierArrivals, cells);
        }
        if (reading->stocks[series] != NULL) {
            reading->stocks[series][i].all += sum.all;
            reading->stocks[series][i].staying += sum.staying;
        }
    }
}

/* Those who came to a state, or from it, are still there when it goes on under a new code. */
static void hand_on(const Reading *reading, size_t series) {
    const Panel *const panel = reading->panel;
    const Text key[] = {state_successor(factor_key(&panel->unit, series, 0)),
                        state_successor(factor_key(&panel->unit, series, 1))};
    const uint32_t heir = factor_find(&panel->unit, key);
    if (heir == NO_LEVEL || heir == series || panel_series_length(panel, heir) == 0) {
        return;
    }
    const size_t first = panel->first[series];
    size_t earlier = 0;
    while (earlier < panel_series_length(panel, series) &&
           panel->period[first + earlier] < panel->period[panel->first[heir]]) {
        earlier++;
    }
    if (earlier > 0) {
        add_arrivals(reading, heir, reading->stocks[series][earlier - 1], false);
    }
}

static bool read_arrivals(Reading *reading, Error *error) {
    const Panel *const panel = reading->panel;
    const Table *const table = panel->cells.table;
    const size_t column = header_find(table->header, "arrivals");
    if (column == NO_COLUMN || column == panel->cells.columns.value) {
        return true;
    }
    Arena scratch = {0};
    reading->stocks = ARENA_ARRAY(reading->arena, HierArrivals *, panel->series_count);
    reading->flows = table_number_array(table, column, NULL, &scratch, error);
    const bool ok = reading->flows != NULL && (reading->stocks != NULL || error_memory(error));
    for (size_t s = 0; ok && s < panel->series_count; s++) {
        add_arrivals(reading, s, (HierArrivals){0}, true);
    }
    for (size_t s = 0; ok && s < panel->series_count; s++) {
        if (reading->stocks[s] != NULL &&
            panel->period[panel->first[s + 1] - 1] + 1 < panel->period_count) {
            hand_on(reading, s);
        }
    }
    arena_free(&scratch);
    return ok;
}

/* Marks the key columns whose levels are variables. */
static bool find_variables(Reading *reading, Error *error) {
    const Panel *const panel = reading->panel;
    const ColumnList key = panel->unit.columns;
    Arena scratch = {0};
    Range *const spans = ARENA_ARRAY(&scratch, Range, panel->series_count);
    uint32_t *const levels = ARENA_ARRAY(&scratch, uint32_t, panel->series_count);
    bool *const marks = ARENA_ARRAY(reading->arena, bool, key.count);
    bool ok = (!scratch.failed && marks != NULL) || error_memory(error);
    for (size_t s = 0; ok && s < panel->series_count; s++) {
        spans[s] = hier_span(panel->observed + panel->first[s], panel_series_length(panel, s));
    }
    for (size_t part = 0; ok && part < key.count; part++) {
        Factor factor;
        ok = factor_build_column(panel->cells.table, key.index[part], &scratch, &factor, error);
        for (size_t s = 0; ok && s < panel->series_count; s++) {
            levels[s] = factor.level[panel->unit.first_row[s]];
        }
        if (ok && key_names_variables(panel->cells.table->header->names[key.index[part]], spans,
                                      levels, panel->series_count, factor.levels, &scratch)) {
            marks[part] = true;
            reading->names_variable = marks;
        }
    }
    ok = ok && (!scratch.failed || error_memory(error));
    arena_free(&scratch);
    return ok;
}

static void name_variable(const Reading *reading, size_t series, HierSeries *view) {
    const Factor *const unit = &reading->panel->unit;
    for (size_t part = 0; part < unit->columns.count; part++) {
        if (reading->names_variable[part]) {
            const Text name = factor_key(unit, series, part);
            view->group[BY_VARIABLE] = text_hash(name, view->group[BY_VARIABLE]);
            view->variable = arena_string(reading->arena, name.start, name.length);
        }
    }
}

static bool holds_stocks(const Reading *reading, Bounds bounds) {
    const Panel *const panel = reading->panel;
    bool stocks = panel->cells.columns.counts && reading->host_part != NO_COLUMN &&
                  !(bounds.given && bounds.range.least != 0);
    for (size_t cell = 0; stocks && cell < panel->cell_count; cell++) {
        const double value = panel->observed[cell];
        const Range says = censored_range_of(panel, cell);
        stocks = isnan(value) ? !(says.least > MOST_PEOPLE) &&
                                    !(isfinite(says.most) && says.most > MOST_PEOPLE)
                              : value == floor(value) && value <= MOST_PEOPLE;
    }
    return stocks;
}

static HierSeries view_of(const Reading *reading, size_t series) {
    const Panel *const panel = reading->panel;
    const size_t first = panel->first[series];
    const size_t cells = panel_series_length(panel, series);
    HierSeries view = {.first = first,
                       .cells = cells,
                       .observed = panel->observed + first,
                       .censored = censored_cells(reading, first, cells),
                       .arrivals = reading->stocks != NULL ? reading->stocks[series] : NULL,
                       .period = panel->period + first,
                       .times = panel->times,
                       .key = factor_hash(&panel->unit, series)};
    /* A lone key column makes no groups, so there the panel is one. */
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS && panel->unit.columns.count > 1; g++) {
        const size_t part = reading->host_part == 1 ? 1 - g : g;
        view.group[g] = text_hash(factor_key(&panel->unit, series, part), g);
    }
    if (reading->names_variable != NULL) {
        name_variable(reading, series, &view);
    }
    return view;
}

bool hier_panel_read(const Panel *panel, const bool *skip, const HierSettings *settings,
                     Arena *arena, HierPanel *result, Error *error) {
    Reading reading = {panel, arena,
                       panel_host_part(panel->cells.table->header, panel->unit.columns)};
    *result = (HierPanel){.seen = {ARENA_ARRAY(arena, HierSeries, panel->series_count)},
                          .unseen = {ARENA_ARRAY(arena, HierSeries, panel->series_count)},
                          .stocks = holds_stocks(&reading, settings->bounds)};
    const bool with_arrivals = result->stocks && !(settings->without & WITHOUT_ARRIVALS);
    const bool long_table = !result->stocks && panel->unit.columns.count > 1;
    if ((with_arrivals && !read_arrivals(&reading, error)) ||
        (long_table && !find_variables(&reading, error))) {
        return false;
    }
    for (size_t s = 0; s < panel->series_count && !arena->failed; s++) {
        if ((skip == NULL || !skip[s]) && panel_series_length(panel, s) > 0) {
            const HierSeries view = view_of(&reading, s);
            const bool seen = panel->has_value[s] || view.censored != NULL;
            HierSample *const sample = seen ? &result->seen : &result->unseen;
            sample->series[sample->count++] = view;
        }
    }
    return !arena->failed || error_memory(error);
}
