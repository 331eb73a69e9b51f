/* Small multiples: a panel for each series and variable. A cross-section is one series, whose units
   stand in rising order of their values. */
#include "base/sort.h"
#include "io/plot/axis.h"
#include "io/plot/filled.h"

#include <math.h>

enum { USUAL_PANELS = 12, PANEL_WIDTH = 200, LEAST_PANEL_WIDTH = 150, GUTTER = 14 };
enum { TITLE_LINES = 3, SHOWN_DRAWS = 5, WIDEST_BAR = 12, CROWDED = 3 };

static const unsigned COMPARED_COLOURS[] = {0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x777777};

/* The rows of one panel, and where each stands along its x axis. */
typedef struct {
    const Variable *variable;
    const char *title;
    const uint32_t *rows;
    const double *x;
    size_t count;
} Trace;

typedef struct {
    Filled *filled;
    Page *page;
    Trace *traces;
    size_t count;
    ColumnList compared;
    double **others; /* the values of each compared column */
    Range x;
    double spacing; /* the least between two rows of a trace */
    bool timed;
} Multiples;

/* By a name where the key has one beside it, as host_name. */
static Text key_name(Filled *filled, size_t series, size_t part) {
    const Factor *const unit = &filled->panel.unit;
    const size_t named = filled_column_beside(filled, unit->columns.index[part], "_name");
    const Text name =
        named != NO_COLUMN ? table_field(unit->table, unit->first_row[series], named) : (Text){0};
    return name.length > 0 ? name : factor_key(unit, series, part);
}

static const char *series_title(Filled *filled, size_t series, const Variable *variable) {
    const ColumnList unit = filled->columns.unit;
    const size_t host = panel_host_part(filled->table.header, unit);
    Buffer title = {0};
    for (size_t i = 0; i < unit.count; i++) {
        const size_t part = host == 0 ? 1 - i : i;
        const char *const lead[] = {host != NO_COLUMN ? "From " : "",
                                    host != NO_COLUMN ? " in " : ", "};
        buffer_add_string(&title, lead[i > 0]);
        buffer_add(&title, key_name(filled, series, part));
    }
    if (filled->count > 1 || unit.count == 0) {
        buffer_printf(&title, "%s%s", unit.count > 0 ? ": " : "", variable->name);
    }
    const Text text = buffer_text(&title);
    const char *const kept = arena_string(&filled->table.arena, text.start, text.length);
    buffer_free(&title);
    return kept;
}

/* Counts and totals weigh by what was filled in; other values are not sizes, and count as one. */
static double amount_filled(const Variable *variable, size_t row) {
    if (!isnan(variable->imputed[row])) {
        return fabs(variable->imputed[row]);
    }
    return variable->columns.counts ? variable->value[row] : 1;
}

/* The series, with the most imputed first. */
static uint32_t *rank_series(Filled *filled, const char *by, Error *error) {
    const Panel *const panel = &filled->panel;
    Arena *const arena = &filled->table.arena;
    size_t column = NO_COLUMN;
    const double *weights = NULL;
    if (by != NULL && (!header_require(filled->table.header, by, &column, error) ||
                       (weights = filled_numbers(&filled->table, column, error)) == NULL)) {
        return NULL;
    }
    double *const falling = ARENA_ARRAY(arena, double, panel->series_count);
    for (size_t cell = 0; falling != NULL && cell < panel->cell_count; cell++) {
        const size_t row = panel->row[cell];
        double weight = weights != NULL && !isnan(weights[row]) ? weights[row] : 0;
        for (size_t i = 0; weights == NULL && i < filled->count; i++) {
            const Variable *const variable = &filled->variables[i];
            if (variable_is_estimate(variable, row)) {
                weight += amount_filled(variable, row);
            }
        }
        falling[panel->unit.level[row]] -= weight;
    }
    uint32_t *const order =
        falling != NULL ? sort_order(panel->series_count, sort_by_value, falling, arena) : NULL;
    return order != NULL || error_memory(error) ? order : NULL;
}

static bool choose_series(Multiples *multiples, const PlotOptions *options,
                          const Observer *observer, Error *error) {
    Filled *const filled = multiples->filled;
    const Panel *const panel = &filled->panel;
    const size_t usual = (USUAL_PANELS + filled->count - 1) / filled->count;
    const size_t top = options->top > 0 ? options->top : usual;
    const uint32_t *const order = rank_series(filled, options->rank, error);
    double *const times = ARENA_ARRAY(&filled->table.arena, double, panel->cell_count);
    if (order == NULL || times == NULL) {
        return order != NULL && error_memory(error);
    }
    size_t found = 0;
    for (size_t place = 0; place < panel->series_count; place++) {
        const size_t series = order[place];
        const size_t first = panel->first[series];
        const size_t length = panel_series_length(panel, series);
        if (length == 0 || found++ >= top) {
            continue;
        }
        if (multiples->count + filled->count > LIMIT_PLOT_PANELS) {
            return error_usage(error, "a picture holds at most %d panels; lower --top",
                               LIMIT_PLOT_PANELS);
        }
        for (size_t cell = first; cell < first + length; cell++) {
            times[cell] = panel_time(panel, cell);
        }
        for (size_t i = 0; i < filled->count; i++) {
            const Variable *const variable = &filled->variables[i];
            multiples->traces[multiples->count++] =
                (Trace){variable, series_title(filled, series, variable), panel->row + first,
                        times + first, length};
        }
    }
    if (found > top && options->top == 0) {
        observer_note(observer, "drew %zu of %zu series; choose others with --where or --top", top,
                      found);
    }
    return true;
}

static bool order_units(Multiples *multiples, Error *error) {
    Filled *const filled = multiples->filled;
    const Panel *const panel = &filled->panel;
    Arena *const arena = &filled->table.arena;
    for (size_t i = 0; i < filled->count && i < LIMIT_PLOT_PANELS; i++) {
        const Variable *const variable = &filled->variables[i];
        uint32_t *const rows = ARENA_ARRAY(arena, uint32_t, panel->cell_count);
        double *const places = ARENA_ARRAY(arena, double, panel->cell_count);
        size_t count = 0;
        for (size_t cell = 0; !arena->failed && cell < panel->cell_count; cell++) {
            rows[count] = panel->row[cell];
            places[count] = (double)count + 1;
            count += isnan(variable->value[panel->row[cell]]) ? 0 : 1;
        }
        if (arena->failed || !sort_items(rows, count, sort_by_value, variable->value, arena)) {
            return error_memory(error);
        }
        multiples->traces[multiples->count++] =
            (Trace){variable, arena_printf(arena, "%s, with units in rising order", variable->name),
                    rows, places, count};
    }
    return true;
}

static size_t shown_draws(const Multiples *multiples) {
    const size_t draws = multiples->timed ? multiples->filled->draws : 0;
    return draws < SHOWN_DRAWS ? draws : SHOWN_DRAWS;
}

/* Finds the shared x axis, and gives a key to whatever some panel has. */
static void survey(Multiples *multiples) {
    bool observed = false;
    bool estimated = false;
    bool bounded = false;
    bool masked = false;
    Range x = {INFINITY, -INFINITY};
    double spacing = INFINITY;
    for (const Trace *trace = multiples->traces; trace < multiples->traces + multiples->count;
         trace++) {
        for (size_t i = 0; i < trace->count; i++) {
            const size_t row = trace->rows[i];
            const bool estimate = variable_is_estimate(trace->variable, row);
            range_extend(&x, trace->x[i]);
            spacing = i > 0 ? fmin(spacing, trace->x[i] - trace->x[i - 1]) : spacing;
            observed |= !estimate && !isnan(trace->variable->value[row]);
            estimated |= estimate;
            bounded |= estimate && !isnan(trace->variable->upper[row]);
            masked |= !isnan(trace->variable->truth[row]);
        }
    }
    multiples->spacing = isinf(spacing) ? 1 : spacing;
    x = x.least <= x.most ? x : (Range){1, 1};
    multiples->x = (Range){x.least - multiples->spacing / 2, x.most + multiples->spacing / 2};
    const Filled *const filled = multiples->filled;
    const char *const interval =
        arena_printf(&multiples->filled->table.arena, "%g%% interval", 100 * filled->level);
    const struct {
        bool shown;
        Pen pen;
        unsigned colour;
        const char *meaning;
    } entries[] = {
        {observed, PEN_DOT, COLOUR_INK, "Observed"},
        {estimated, PEN_DIAMOND, COLOUR_FILLED, filled->draws > 1 ? "Median of draws" : "Filled"},
        {bounded && interval != NULL, PEN_AREA, COLOUR_INTERVAL, interval},
        {estimated && shown_draws(multiples) > 1, PEN_THIN, COLOUR_DRAW, "Single draws"},
        {masked, PEN_CROSS, COLOUR_NOTE, "Hidden truth"},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (entries[i].shown) {
            page_key(multiples->page, entries[i].pen, entries[i].colour, entries[i].meaning);
        }
    }
    for (size_t i = 0; i < multiples->compared.count; i++) {
        page_key(multiples->page, PEN_DASHES, COMPARED_COLOURS[i % COUNT_OF(COMPARED_COLOURS)],
                 filled->table.header->names[multiples->compared.index[i]]);
    }
}

static Range value_range(const Multiples *multiples, const Trace *trace) {
    const Variable *const variable = trace->variable;
    Range y = {variable->columns.counts ? 0 : INFINITY, variable->columns.counts ? 4 : -INFINITY};
    for (size_t i = 0; i < trace->count; i++) {
        const size_t row = trace->rows[i];
        range_extend(&y, variable->value[row]);
        range_extend(&y, variable->lower[row]);
        range_extend(&y, variable->upper[row]);
        range_extend(&y, variable->truth[row]);
        for (size_t draw = 0; draw < shown_draws(multiples); draw++) {
            range_extend(&y, variable_draw(variable, draw, row));
        }
        for (size_t other = 0; other < multiples->compared.count; other++) {
            range_extend(&y, multiples->others[other][row]);
        }
    }
    return y;
}

/* A missing value breaks the line. */
static void line_to(Page *page, const Axes *axes, Pen pen, unsigned colour, double x, double y) {
    if (isnan(y)) {
        page_lift(page, pen);
    } else {
        page_point(page, pen, axes_x(axes, x), axes_y(axes, y), colour);
    }
}

static void draw_lines(const Multiples *multiples, const Trace *trace, const Axes *axes) {
    Page *const page = multiples->page;
    for (size_t draw = 0; draw < shown_draws(multiples); draw++) {
        for (size_t i = 0; i < trace->count; i++) {
            line_to(page, axes, PEN_THIN, COLOUR_DRAW, trace->x[i],
                    variable_draw(trace->variable, draw, trace->rows[i]));
        }
        page_lift(page, PEN_THIN);
    }
    for (size_t i = 0; multiples->timed && i < trace->count; i++) {
        line_to(page, axes, PEN_LINE, COLOUR_PATH, trace->x[i],
                trace->variable->value[trace->rows[i]]);
    }
    page_lift(page, PEN_LINE);
    for (size_t other = 0; other < multiples->compared.count; other++) {
        const double *const values = multiples->others[other];
        const unsigned colour = COMPARED_COLOURS[other % COUNT_OF(COMPARED_COLOURS)];
        for (size_t i = 0; i < trace->count; i++) {
            /* A value with no neighbour gets a dash as wide as its period. */
            const bool lone = (i == 0 || isnan(values[trace->rows[i - 1]])) &&
                              (i + 1 == trace->count || isnan(values[trace->rows[i + 1]]));
            const double half = lone ? multiples->spacing / 2 : 0;
            line_to(page, axes, PEN_DASHES, colour, trace->x[i] - half, values[trace->rows[i]]);
            if (lone) {
                line_to(page, axes, PEN_DASHES, colour, trace->x[i] + half, values[trace->rows[i]]);
            }
        }
        page_lift(page, PEN_DASHES);
    }
}

static void draw_marks(const Multiples *multiples, const Trace *trace, const Axes *axes) {
    const Variable *const variable = trace->variable;
    const double room = axes_x(axes, axes->x.least + multiples->spacing) - axes->box.left;
    const double width = room < CROWDED ? fmax(room, 1) : fmin(0.85 * room, WIDEST_BAR);
    for (size_t i = 0; i < trace->count; i++) {
        const size_t row = trace->rows[i];
        const bool estimate = variable_is_estimate(variable, row);
        if (estimate && variable->lower[row] < variable->upper[row]) {
            const double top = axes_y(axes, variable->upper[row]);
            const Box bar = {axes_x(axes, trace->x[i]) - width / 2, top, width,
                             axes_y(axes, variable->lower[row]) - top};
            page_rectangle(multiples->page, bar, COLOUR_INTERVAL);
        }
        line_to(multiples->page, axes, estimate ? PEN_DIAMOND : PEN_DOT,
                estimate ? COLOUR_FILLED : COLOUR_INK, trace->x[i], variable->value[row]);
        line_to(multiples->page, axes, PEN_CROSS, COLOUR_NOTE, trace->x[i], variable->truth[row]);
    }
}

/* A row holds whole series where it can, and the last row is not left nearly empty. */
static size_t count_columns(const Multiples *multiples) {
    const double room = multiples->page->width - PAGE_MARGIN;
    const size_t most = multiples->timed ? (size_t)fmax(room / LEAST_PANEL_WIDTH, 1) : 1;
    const size_t usual = (size_t)fmin(fmax(round(room / PANEL_WIDTH), 1), (double)most);
    const size_t variables = multiples->filled->count;
    if (variables > 1 && variables <= most) {
        return variables;
    }
    const size_t rows = (multiples->count + usual - 1) / usual;
    return (multiples->count + rows - 1) / rows;
}

static void draw_panels(const Multiples *multiples) {
    Page *const page = multiples->page;
    const size_t columns = count_columns(multiples);
    const double pitch = (page->width - 2 * PAGE_MARGIN + GUTTER) / (double)columns;
    const double height = fmax(90, 0.4 * pitch);
    const TimeForm plain = {TIME_NUMBER};
    for (size_t first = 0; first < multiples->count; first += columns) {
        const Trace *const row = multiples->traces + first;
        const size_t count = (size_t)fmin((double)columns, (double)(multiples->count - first));
        double heading = 0;
        page->height += PAGE_MARGIN;
        for (size_t i = 0; i < count; i++) {
            const Box room = {PAGE_MARGIN + (double)i * pitch, page->height, pitch - GUTTER,
                              TITLE_LINES * PAGE_LINE};
            heading = fmax(heading, page_wrap(page, text_of(row[i].title), room, COLOUR_INK));
        }
        page->height += heading + PAGE_MARGIN;
        for (size_t i = 0; i < count; i++) {
            Axes axes = {{PAGE_MARGIN + (double)i * pitch, page->height, pitch - GUTTER, height},
                         multiples->x,
                         value_range(multiples, &row[i])};
            axes_draw_values(page, &axes);
            axes_draw_times(page, &axes,
                            multiples->timed ? &multiples->filled->panel.time : &plain);
            draw_lines(multiples, &row[i], &axes);
            draw_marks(multiples, &row[i], &axes);
        }
        page->height += height + PAGE_LINE + PAGE_MARGIN / 2.0;
    }
    page->height += PAGE_MARGIN / 2.0;
}

bool draw_series(Filled *filled, const PlotOptions *options, const Observer *observer, Page *page,
                 Error *error) {
    Table *const table = &filled->table;
    Multiples multiples = {filled, page, ARENA_ARRAY(&table->arena, Trace, LIMIT_PLOT_PANELS),
                           .others = ARENA_ARRAY(&table->arena, double *, table->columns),
                           .timed = filled->columns.time != NO_COLUMN};
    bool ok = header_require_list(table->header, options->compare, &table->arena,
                                  &multiples.compared, error) &&
              (!table->arena.failed || error_memory(error));
    for (size_t i = 0; ok && i < multiples.compared.count; i++) {
        multiples.others[i] = filled_numbers(table, multiples.compared.index[i], error);
        ok = multiples.others[i] != NULL;
    }
    ok = ok &&
         (multiples.timed ? choose_series(&multiples, options, observer, error)
                          : order_units(&multiples, error)) &&
         (!table->arena.failed || error_memory(error));
    if (ok) {
        survey(&multiples);
        draw_panels(&multiples);
    }
    return ok;
}
