/* For each variable, a map of its values with the filled units outlined, beside one of the widths
   of their intervals. */
#include "io/geometry/geometry.h"
#include "io/plot/axis.h"
#include "io/plot/filled.h"
#include "io/plot/outlines.h"
#include "stats/order.h"
#include "weights/ids.h"

enum { KNOTS = 5, BAR_STEPS = 40, BAR_HEIGHT = 10, LEAST_MAP_WIDTH = 270, GUTTER = 16 };
enum { COLOUR_BLANK = 0xE2E2E2 };

/* From light to dark, so that they also print in grey. */
static const unsigned VALUE_COLOURS[KNOTS] = {0xFFF6C8, 0xA8DBB4, 0x4BB0C0, 0x2869AA, 0x14285E};
static const unsigned WIDTH_COLOURS[KNOTS] = {0xFEE0B6, 0xFDB164, 0xEE7B22, 0xBF4A08, 0x6E2605};

/* Colours change evenly from quartile to quartile, so that a few large values do not wash out the
   rest. */
typedef struct {
    const unsigned *colours;
    double knots[KNOTS];
} Ramp;

/* `place` runs from 0 to KNOTS - 1. */
static unsigned colour_at(const Ramp *ramp, double place) {
    const size_t knot = (size_t)fmin(place, KNOTS - 2);
    const double share = place - (double)knot;
    unsigned colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double from = (ramp->colours[knot] >> shift) & 0xFF;
        const double to = (ramp->colours[knot + 1] >> shift) & 0xFF;
        colour |= (unsigned)lround(from + share * (to - from)) << shift;
    }
    return colour;
}

static unsigned colour_of(const Ramp *ramp, double value) {
    if (isnan(value)) {
        return COLOUR_BLANK;
    }
    size_t knot = 0;
    while (knot + 2 < KNOTS && value > ramp->knots[knot + 1]) {
        knot++;
    }
    const double span = ramp->knots[knot + 1] - ramp->knots[knot];
    return colour_at(ramp, (double)knot + (span > 0 ? (value - ramp->knots[knot]) / span : 0));
}

/* False if all values are missing. Where quartiles are tied, the knots are evenly spaced. */
static bool ramp_fit(const double *values, size_t count, double *scratch, Ramp *ramp) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        scratch[known] = values[i];
        known += isnan(values[i]) ? 0 : 1;
    }
    bool tied = false;
    for (size_t knot = 0; known > 0 && knot < KNOTS; knot++) {
        ramp->knots[knot] = order_select(scratch, known, knot * (known - 1) / (KNOTS - 1));
        tied |= knot > 0 && ramp->knots[knot] == ramp->knots[knot - 1];
    }
    const double span = ramp->knots[KNOTS - 1] - ramp->knots[0];
    for (size_t knot = 1; tied && knot + 1 < KNOTS; knot++) {
        ramp->knots[knot] = ramp->knots[0] + span * (double)knot / (KNOTS - 1);
    }
    return known > 0;
}

static void draw_ramp(Page *page, const Ramp *ramp, Box box) {
    const bool varies = ramp->knots[KNOTS - 1] > ramp->knots[0];
    for (size_t step = 0; step < BAR_STEPS; step++) {
        /* Each piece runs to the bar's end, so that no seam shows. */
        const double from = box.width * (double)step / BAR_STEPS;
        page_rectangle(page, (Box){box.left + from, box.top, box.width - from, BAR_HEIGHT},
                       colour_at(ramp, varies * ((double)step + 0.5) / BAR_STEPS * (KNOTS - 1)));
    }
    double finest = INFINITY;
    for (size_t knot = 1; varies && knot < KNOTS; knot++) {
        finest = fmin(finest, ramp->knots[knot] - ramp->knots[knot - 1]);
    }
    for (size_t knot = 0; knot < (varies ? KNOTS : 1); knot++) {
        const double value = ramp->knots[knot];
        const double step = fmin(fmax(fabs(value) / 100, 1e-300), finest);
        const Alignment inner = knot + 1 < KNOTS ? ALIGN_CENTER : ALIGN_RIGHT;
        char room[TIME_BYTES];
        page_text(page, axis_number(value, step, room),
                  box.left + box.width * (double)knot / (KNOTS - 1),
                  box.top + BAR_HEIGHT + PAGE_LINE / 2.0 + 2, knot == 0 ? ALIGN_LEFT : inner,
                  COLOUR_SOFT);
    }
}

typedef struct {
    Filled *filled;
    Page *page;
    size_t units;
    Outlines outlines;
    uint32_t *row; /* of each unit of the map, or NO_LEVEL */
    double *shown; /* of each unit, in the panel being drawn */
    double *scratch;
    const char *period; /* for titles */
} Atlas;

/* Of a panel, the last period is drawn. */
static bool match_rows(Atlas *atlas, const Factor *ids, const char *map, const Observer *observer,
                       Error *error) {
    Filled *const filled = atlas->filled;
    const Panel *const panel = &filled->panel;
    const size_t last = panel->period_count - 1;
    const size_t width = ids_width(ids);
    size_t matched = 0;
    size_t strays = 0;
    Text stray = {0};
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        if (panel->period[cell] != last) {
            continue;
        }
        const uint32_t row = panel->row[cell];
        const Text id = table_field(&filled->table, row, filled->columns.unit.index[0]);
        const uint32_t found = ids_find(ids, width, id);
        const uint32_t unit = found != NO_UNIT ? ids->first_row[found] : NO_UNIT;
        if (unit == NO_UNIT) {
            stray = strays++ == 0 ? id : stray;
        } else if (atlas->row[unit] != NO_LEVEL) {
            return table_error(&filled->table, row, filled->columns.unit.index[0], error,
                               "'%.*s' has a second row; keep one with --where", TEXT_ARGS(id));
        } else {
            atlas->row[unit] = row;
            matched++;
        }
    }
    if (matched == 0) {
        return error_set(error,
                         "no id of the table, such as '%.*s', is in %s, which has '%.*s'; "
                         "check --unit and --id",
                         TEXT_ARGS(stray), map, TEXT_ARGS(factor_key(ids, 0, 0)));
    }
    if (strays > 0) {
        observer_note(observer, "left out %zu row%s that the map lacks, such as '%.*s'", strays,
                      plural_ending(strays), TEXT_ARGS(stray));
    }
    char room[TIME_BYTES];
    const Text time = time_write(&panel->time, panel->times[last], room);
    const bool timed = filled->columns.time != NO_COLUMN;
    atlas->period = timed ? arena_printf(&filled->table.arena, ", %.*s", TEXT_ARGS(time)) : "";
    if (last > 0) {
        observer_note(observer, "drew the last period, %.*s; choose another with --where",
                      TEXT_ARGS(time));
    }
    return atlas->period != NULL || error_memory(error);
}

/* Sets what each unit shows. False if none shows anything. */
static bool choose_shown(Atlas *atlas, const Variable *variable, bool widths, Ramp *ramp) {
    for (size_t unit = 0; unit < atlas->units; unit++) {
        const size_t row = atlas->row[unit];
        atlas->shown[unit] = NAN;
        if (row != NO_LEVEL && !widths) {
            atlas->shown[unit] = variable->value[row];
        } else if (row != NO_LEVEL && variable_is_estimate(variable, row)) {
            atlas->shown[unit] = variable->upper[row] - variable->lower[row];
        }
    }
    *ramp = (Ramp){widths ? WIDTH_COLOURS : VALUE_COLOURS};
    return ramp_fit(atlas->shown, atlas->units, atlas->scratch, ramp);
}

/* Gives the bottom of what it drew. */
static double draw_map(Atlas *atlas, const Variable *variable, bool widths, Box room) {
    Page *const page = atlas->page;
    Ramp ramp;
    const bool any = choose_shown(atlas, variable, widths, &ramp);
    const Box box = outlines_fit(&atlas->outlines, room);
    for (size_t i = 0; i < atlas->outlines.count; i++) {
        const Ring ring = atlas->outlines.rings[i];
        const unsigned colour = colour_of(&ramp, atlas->shown[ring.unit]);
        outlines_trace(&atlas->outlines, ring, box, page, PEN_AREA,
                       ring.hole ? COLOUR_PAPER : colour);
        if (!widths && variable_is_estimate(variable, atlas->row[ring.unit])) {
            outlines_trace(&atlas->outlines, ring, box, page, PEN_LINE, COLOUR_MARK);
        }
    }
    const double top = box.top + box.height + PAGE_MARGIN;
    if (any) {
        draw_ramp(page, &ramp, (Box){room.left, top, room.width});
    }
    return top + BAR_HEIGHT + PAGE_LINE + PAGE_MARGIN;
}

static bool draw_variable(Atlas *atlas, const Variable *variable, Error *error) {
    Page *const page = atlas->page;
    Arena *const arena = &atlas->filled->table.arena;
    const char *const titles[] = {
        arena_printf(arena, "%s%s", variable->name, atlas->period),
        arena_printf(arena, "Width of the %g%% interval", 100 * atlas->filled->level)};
    if (arena->failed) {
        return error_memory(error);
    }
    Ramp ramp;
    const size_t maps = choose_shown(atlas, variable, true, &ramp) ? 2 : 1;
    const double across = page->width - 2 * PAGE_MARGIN;
    const bool paired = maps == 2 && across >= 2 * LEAST_MAP_WIDTH + GUTTER;
    const double width = paired ? (across - GUTTER) / 2 : across;
    for (size_t first = 0; first < maps; first += 1 + paired) {
        Box rooms[2];
        double heading = 0;
        for (size_t i = 0; i <= paired; i++) {
            rooms[i] = (Box){PAGE_MARGIN + (double)i * (width + GUTTER), page->height + PAGE_MARGIN,
                             width, 2 * PAGE_LINE};
            heading =
                fmax(heading, page_wrap(page, text_of(titles[first + i]), rooms[i], COLOUR_INK));
        }
        for (size_t i = 0; i <= paired; i++) {
            rooms[i].top += heading + PAGE_MARGIN / 2.0;
            rooms[i].height = 1.2 * width;
            page->height = draw_map(atlas, variable, first + i == 1, rooms[i]);
        }
    }
    return true;
}

static void draw_key(const Atlas *atlas) {
    bool estimated = false;
    bool missing = false;
    for (size_t i = 0; i < atlas->filled->count; i++) {
        const Variable *const variable = &atlas->filled->variables[i];
        for (size_t unit = 0; unit < atlas->units; unit++) {
            const size_t row = atlas->row[unit];
            estimated |= row != NO_LEVEL && variable_is_estimate(variable, row);
            missing |= row != NO_LEVEL && isnan(variable->value[row]);
        }
    }
    if (estimated) {
        page_key(atlas->page, PEN_LINE, COLOUR_MARK, "Outline of a filled unit");
    }
    if (missing) {
        page_key(atlas->page, PEN_AREA, COLOUR_BLANK, "No value");
    }
}

/* Finds each unit's row, and the rings of those that have one. */
static bool join(Atlas *atlas, const Polygons *polygons, const MapRequest *request, Error *error) {
    Arena *const arena = &atlas->filled->table.arena;
    atlas->units = polygons->units;
    atlas->row = ARENA_ARRAY(arena, uint32_t, atlas->units);
    atlas->shown = ARENA_ARRAY(arena, double, atlas->units);
    atlas->scratch = ARENA_ARRAY(arena, double, atlas->units);
    Table names;
    Factor ids;
    bool ok = table_start_named(&names, "id", error) && (!arena->failed || error_memory(error));
    for (size_t unit = 0; ok && unit < atlas->units; unit++) {
        table_put(&names, polygons->ids[unit]);
        atlas->row[unit] = NO_LEVEL;
    }
    ok = ok && table_check(&names, error) && factor_build_column(&names, 0, arena, &ids, error) &&
         match_rows(atlas, &ids, request->path, request->observer, error) &&
         outlines_build(polygons, atlas->row, arena, &atlas->outlines, error);
    table_free(&names);
    return ok;
}

bool draw_maps(Filled *filled, const PlotOptions *options, const Observer *observer, Page *page,
               Error *error) {
    if (filled->columns.unit.count == 0) {
        return error_usage(error, "--map needs a column of ids; name it with --unit");
    }
    const char *const unit = filled->table.header->names[filled->columns.unit.index[0]];
    const MapRequest request = {options->map, options->layer,
                                options->id != NULL ? options->id : unit, observer};
    Atlas atlas = {filled, page};
    Shapes shapes = {0};
    bool ok =
        shapes_read(&request, &shapes, error) && join(&atlas, &shapes.polygons, &request, error);
    if (ok) {
        draw_key(&atlas);
    }
    for (size_t i = 0; ok && i < filled->count; i++) {
        ok = draw_variable(&atlas, &filled->variables[i], error);
    }
    shapes_free(&shapes);
    return ok;
}
