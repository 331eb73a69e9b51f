#include "methods/joint/grid.h"

#include "stats/elementary.h"
enum { LEAST_GROUP = 2, LEAST_PEERS = 3 };
/* The variance of a log standard deviation, times its sample's size: 0.5 if changes were normal. */
static const double LOG_SD_NOISE = 1.5;
/* Where the log standard deviations of a variable's series vary by more than this, as in money or
   people that can be negative, the time effects too are scaled to each series. */
static const double UNLIKE_SIZES = 0.6;
static const double LARGEST_LOG_SD =
    3; /* most series may differ from their mean path by rounding alone */
static const double VOLATILITY_POWER = 0.5; /* a series' volatility is taken halfway to its own */

bool grid_add_layer(Grid *grid, const uint32_t *group, size_t group_count, Arena *arena,
                    Error *error) {
    if (grid->layer_count == MOST_LAYERS || grid->units < LEAST_GROUP * group_count) {
        return true;
    }
    Layer *const layer = &grid->layers[grid->layer_count++];
    *layer = (Layer){group_count, group};
    return grouping_build(group, grid->units, group_count, arena, &layer->units, error);
}

typedef struct {
    double sum;
    double count;
} Mean;

static void mean_add(Mean *mean, double value) {
    mean->sum += value;
    mean->count++;
}

static double mean_or(Mean mean, double otherwise) {
    return mean.count > 0 ? mean.sum / mean.count : otherwise;
}

static size_t cell_of(const Grid *grid, size_t unit, size_t period, size_t variable) {
    return (unit * grid->periods + period) * grid->variables + variable;
}

static Stretch stretch_between(const Grid *grid, size_t first, size_t last) {
    return first <= last ? (Stretch){first, last + 1 - first} : (Stretch){0, grid->periods};
}

static void find_centres(Grid *grid, size_t unit) {
    size_t earliest = grid->periods;
    size_t latest = 0;
    for (size_t p = 0; p < grid->variables; p++) {
        Mean mean = {0};
        size_t first = grid->periods;
        size_t last = 0;
        for (size_t t = 0; t < grid->periods; t++) {
            const size_t cell = cell_of(grid, unit, t, p);
            if (grid->certainty[cell] > 0) {
                mean_add(&mean, grid->value[cell]);
                first = t < first ? t : first;
                last = t;
            }
        }
        grid->centre[unit * grid->variables + p] = mean_or(mean, NAN);
        grid->extent[unit * grid->variables + p] = stretch_between(grid, first, last);
        grid->known[p] += (size_t)mean.count;
        earliest = first < earliest ? first : earliest;
        latest = last > latest ? last : latest;
    }
    grid->span[unit] = stretch_between(grid, earliest, latest);
}

/* The change into a period from the one before, in units of the series' size; NAN at a gap. */
static double change_at(const Grid *grid, size_t unit, size_t period, size_t p) {
    const size_t cell = cell_of(grid, unit, period, p);
    const size_t before = cell - grid->variables;
    if (period == 0 || grid->certainty[cell] < INFINITY || grid->certainty[before] < INFINITY) {
        return NAN;
    }
    return (grid->value[cell] - grid->value[before]) / grid->size[unit * grid->variables + p];
}

/* The squared changes of a series, per period that they span, less those in `common` (or NULL). */
static Mean squared_changes(const Grid *grid, size_t unit, size_t p, const double *common) {
    Mean squares = {0};
    size_t last = SIZE_MAX;
    for (size_t t = 0; t < grid->periods; t++) {
        const size_t cell = cell_of(grid, unit, t, p);
        if (grid->certainty[cell] < INFINITY) {
            continue;
        }
        if (last != SIZE_MAX) {
            double change = grid->value[cell] - grid->value[cell_of(grid, unit, last, p)];
            change /= grid->size[unit * grid->variables + p];
            change -= common != NULL ? common[t] - common[last] : 0;
            mean_add(&squares, change * change / (double)(t - last));
        }
        last = t;
    }
    return squares;
}

/* The running sum of the units' mean change: a first guess at the time effects. */
static void find_common_path(const Grid *grid, size_t p, double *common) {
    double total = 0;
    for (size_t t = 0; t < grid->periods; t++) {
        Mean mean = {0};
        for (size_t unit = 0; unit < grid->units; unit++) {
            const double change = change_at(grid, unit, t, p);
            if (!isnan(change)) {
                mean_add(&mean, change);
            }
        }
        total += mean.count >= LEAST_PEERS ? mean_or(mean, 0) : 0;
        common[t] = total;
    }
}

/* Each unit's log standard deviation of changes, as a distance from the usual one, shrunk by
   empirical Bayes. Gives the standard deviation between units of what it estimates. */
static double find_log_spreads(const Grid *grid, size_t p, const double *common, Mean *squares,
                               double *logs) {
    Mean usual = {0};
    for (size_t unit = 0; unit < grid->units; unit++) {
        squares[unit] = squared_changes(grid, unit, p, common);
        if (squares[unit].sum > 0) {
            mean_add(&usual, math_log(mean_or(squares[unit], 0)));
        }
    }
    /* A series that never changes is taken to have made half a usual change. */
    const double least = math_exp(mean_or(usual, 0)) * 0.5;
    Mean centre = {0};
    Mean noise = {0};
    for (size_t unit = 0; unit < grid->units; unit++) {
        const Mean own = squares[unit];
        logs[unit] = 0;
        if (own.count > 0) {
            logs[unit] = 0.5 * math_log((own.sum > 0 ? own.sum : least) / own.count);
            mean_add(&centre, logs[unit]);
            mean_add(&noise, LOG_SD_NOISE / own.count);
        }
    }
    Mean scatter = {0};
    for (size_t unit = 0; unit < grid->units; unit++) {
        if (squares[unit].count > 0) {
            logs[unit] -= mean_or(centre, 0);
            mean_add(&scatter, logs[unit] * logs[unit]);
        }
    }
    const double between = grid->uniform[p] ? 0 : fmax(0, mean_or(scatter, 0) - mean_or(noise, 0));
    for (size_t unit = 0; unit < grid->units; unit++) {
        const double evidence = between * squares[unit].count;
        logs[unit] *= evidence / (evidence + LOG_SD_NOISE);
    }
    return sqrt(between);
}

/* The root mean square of a variable about its series' centres. If no series moves, a tenth of the
   centres' own. */
static double find_unit_of_measure(const Grid *grid, size_t p) {
    Mean within = {0};
    Mean centres = {0};
    bool moves = false;
    for (size_t unit = 0; unit < grid->units; unit++) {
        const size_t series = unit * grid->variables + p;
        moves = moves || squared_changes(grid, unit, p, NULL).sum > 0;
        for (size_t t = 0; t < grid->periods; t++) {
            const size_t cell = cell_of(grid, unit, t, p);
            if (grid->certainty[cell] > 0) {
                const double centre = grid->centre[series] / grid->size[series];
                const double deviation = grid->value[cell] / grid->size[series] - centre;
                mean_add(&within, deviation * deviation);
                mean_add(&centres, centre * centre);
            }
        }
    }
    if (moves && within.sum > 0) {
        return sqrt(mean_or(within, 0));
    }
    return centres.sum > 0 ? 0.1 * sqrt(mean_or(centres, 0)) : 1;
}

static void standardize_variable(Grid *grid, size_t p, Mean *squares, double *logs,
                                 double *common) {
    const size_t variables = grid->variables;
    for (size_t unit = 0; unit < grid->units; unit++) {
        grid->size[unit * variables + p] = 1;
    }
    const double between = find_log_spreads(grid, p, NULL, squares, logs);
    const double power = math_clamp(2 * (between - UNLIKE_SIZES), 0, 1);
    for (size_t unit = 0; unit < grid->units; unit++) {
        grid->size[unit * variables + p] = math_exp(power * logs[unit]);
    }
    const double evidence = between * between * (double)grid->known[p] / (double)grid->units;
    grid->adaptation[p] =
        (power + VOLATILITY_POWER * (1 - power)) * evidence / (evidence + LOG_SD_NOISE);
    grid->measure[p] = find_unit_of_measure(grid, p);
    for (size_t unit = 0; unit < grid->units; unit++) {
        grid->size[unit * variables + p] *= grid->measure[p];
    }
    find_common_path(grid, p, common);
    find_log_spreads(grid, p, common, squares, logs);
    Mean step = {0};
    for (size_t unit = 0; unit < grid->units; unit++) {
        logs[unit] = math_clamp(logs[unit], -LARGEST_LOG_SD, LARGEST_LOG_SD);
        grid->volatility[unit * variables + p] = math_exp(VOLATILITY_POWER * logs[unit]);
        grid->weight[unit] += logs[unit] / (double)variables;
        const Mean own = squared_changes(grid, unit, p, NULL);
        step.sum += own.sum;
        step.count += own.count;
    }
    grid->step[p] = step.sum > 1e-12 ? mean_or(step, 0) : 1;
}

void grid_standardize(Grid *grid, Arena *arena) {
    const size_t series_count = grid->units * grid->variables;
    grid->centre = ARENA_ARRAY(arena, double, series_count);
    grid->size = ARENA_ARRAY(arena, double, series_count);
    grid->volatility = ARENA_ARRAY(arena, double, series_count);
    grid->extent = ARENA_ARRAY(arena, Stretch, series_count);
    grid->weight = ARENA_ARRAY(arena, double, grid->units);
    grid->span = ARENA_ARRAY(arena, Stretch, grid->units);
    grid->step = ARENA_ARRAY(arena, double, grid->variables);
    grid->adaptation = ARENA_ARRAY(arena, double, grid->variables);
    grid->measure = ARENA_ARRAY(arena, double, grid->variables);
    grid->known = ARENA_ARRAY(arena, size_t, grid->variables);
    Mean *const squares = ARENA_ARRAY(arena, Mean, grid->units);
    double *const logs = ARENA_ARRAY(arena, double, grid->units);
    double *const common = ARENA_ARRAY(arena, double, grid->periods);
    if (arena->failed) {
        return;
    }
    for (size_t unit = 0; unit < grid->units; unit++) {
        find_centres(grid, unit);
    }
    for (size_t p = 0; p < grid->variables; p++) {
        standardize_variable(grid, p, squares, logs, common);
    }
    for (size_t unit = 0; unit < grid->units; unit++) {
        grid->weight[unit] = math_exp(-2 * grid->weight[unit]);
        for (size_t i = 0; i < grid_unit_cells(grid); i++) {
            const size_t cell = unit * grid_unit_cells(grid) + i;
            grid_set(grid, cell, grid->value[cell], grid->certainty[cell]);
        }
    }
}
