#include "methods/joint/process.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum {
    WHOLE_CELLS = 640, /* a unit with no more cells than this is one window */
    WHOLE_PERIODS = 128,
    USUAL_WINDOW = 40,
    LEAST_WINDOW = 8,
    SEASONAL_CELLS = 1600, /* a window grows up to this size, to hold its seasons */
    GROUP_CELLS = 1000,    /* all groups together cost no more than one window of this size */
};

static size_t longest_window(const Grid *grid) {
    size_t groups = 1;
    for (size_t l = 0; l < grid->layer_count; l++) {
        groups += grid->layers[l].group_count;
    }
    size_t cells = WHOLE_CELLS;
    while (cells > WHOLE_PERIODS &&
           groups * cells * cells * cells > (size_t)GROUP_CELLS * GROUP_CELLS * GROUP_CELLS) {
        cells--;
    }
    if (grid_unit_cells(grid) <= cells && grid->periods <= WHOLE_PERIODS) {
        return grid->periods;
    }
    size_t window = cells / grid->variables;
    window = window > USUAL_WINDOW ? USUAL_WINDOW : window;
    window = window < LEAST_WINDOW ? LEAST_WINDOW : window;
    for (size_t seasons = 2; seasons <= 4; seasons++) {
        const size_t needed = seasons * grid->season + 4;
        const size_t room = seasons == 2 ? SEASONAL_CELLS : cells;
        if (needed > window && needed * grid->variables <= room) {
            window = needed;
        }
    }
    return window;
}

static double matern(double lag, double range) {
    const double distance = sqrt(3) * lag / range;
    return (1 + distance) * math_exp(-distance);
}

/* Repeats each season, sums to 0 over one, and fades in `memory` of them. */
static double seasonal(size_t lag, size_t season, double memory) {
    const double pattern = (lag % season == 0 ? 1 : 0) - 1 / (double)season;
    return pattern * math_exp(-(double)lag / (memory * (double)season));
}

/* MacKay's periodic kernel: neighbouring parts of the season are alike. */
static double smooth_seasonal(size_t lag, size_t season, double memory) {
    const double turns = (double)lag / (double)season;
    const double chord = math_sin(MATH_PI * turns);
    return math_exp(-8 * chord * chord - turns / memory);
}

/* The ranges lie about evenly on a log scale. The data weigh the kernels, so they matter little. */
static double kernel_at(Kernel kernel, size_t lag, size_t window, size_t season) {
    const double distance = (double)lag;
    switch (kernel) {
    case KERNEL_NOISE:
        return lag == 0 ? 1 : 0;
    case KERNEL_WALK:
        return math_exp(-distance / (2 * (double)window));
    case KERNEL_ECHO:
        return math_exp(-distance / 2);
    case KERNEL_SWING:
        return matern(distance, 4);
    case KERNEL_DRIFT:
        return matern(distance, 15);
    case KERNEL_TREND:
        return matern(distance, 5 * (double)window);
    case KERNEL_LINE: /* a wave so slow that it is straight */
        return math_cos(distance / (5 * (double)window));
    case KERNEL_LASTING_SEASON:
        return seasonal(lag, season, 50);
    case KERNEL_SMOOTH_SEASON:
        return smooth_seasonal(lag, season, 50);
    default:
        return seasonal(lag, season, 2);
    }
}

static void fill_kernels(Timing *timing, size_t season, Arena *arena) {
    timing->kernel_count =
        season > 1 && season < timing->window ? MOST_KERNELS : KERNEL_LASTING_SEASON;
    for (size_t k = 0; k < timing->kernel_count; k++) {
        timing->kernel[k] = ARENA_ARRAY(arena, double, timing->window);
        for (size_t lag = 0; !arena->failed && lag < timing->window; lag++) {
            timing->kernel[k][lag] = kernel_at((Kernel)k, lag, timing->window, season);
        }
    }
}

Timing timing_create(const Grid *grid, Arena *arena) {
    Timing timing = {grid->periods, grid->variables, grid->periods, 1};
    const size_t longest = longest_window(grid);
    if (longest < grid->periods) {
        timing.window = longest + longest % 2;
        timing.window_count = (grid->periods + timing.window - 1) / timing.window;
        const size_t even = 2 * ((grid->periods - 1) / (2 * timing.window_count) + 1);
        timing.window = even > 2 * grid->season ? even : timing.window;
        timing.window = timing.window < grid->periods ? timing.window : grid->periods;
    }
    fill_kernels(&timing, grid->season, arena);
    return timing;
}

Stretch timing_window(const Timing *timing, size_t index) {
    const size_t last_start = timing->periods - timing->window;
    return (Stretch){index > 0 ? index * last_start / (timing->window_count - 1) : 0,
                     timing->window};
}

size_t timing_term_count(const Timing *timing) {
    if (timing->window == timing->periods) {
        return 1;
    }
    const size_t half = timing->window / 2;
    return 2 * ((timing->periods - 1) / half) - 1;
}

Stretch timing_term(const Timing *timing, size_t index) {
    const size_t half = timing->window / 2;
    const size_t start = (index + 1) / 2 * half;
    const size_t length = index % 2 == 0 ? timing->window : half;
    return (Stretch){start, start + length <= timing->periods ? length : timing->periods - start};
}

Process process_create(const Timing *timing, Arena *arena) {
    Process process = {0};
    for (size_t k = 0; k < timing->kernel_count; k++) {
        process.component[k] = band_create(timing->variables, timing->variables, arena);
    }
    return process;
}

Band process_precision(const Process *process, const Timing *timing, size_t length,
                       double *precision, double *work) {
    const size_t variables = timing->variables;
    const size_t size = length * variables;
    const Band covariance = band_over(work, size);
    memset(work, 0, variables * size * sizeof(double));
    for (size_t p = 0; p < variables; p++) {
        for (size_t lag = 0; lag < length; lag++) {
            double *const block = band_row(covariance, p) + lag * variables;
            for (size_t k = 0; k < timing->kernel_count; k++) {
                dense_add_scaled(band_row(process->component[k], p), variables,
                                 timing->kernel[k][lag], block);
            }
            block[p] += LEVEL_VARIANCE + (lag == 0 ? NUGGET : 0);
        }
    }
    /* The blocks depend on the lag alone. */
    for (size_t i = variables; i < size; i++) {
        memcpy(band_row(covariance, i) + i, band_row(covariance, i - variables) + i - variables,
               (size - i) * sizeof(double));
    }
    const Band result = band_over(precision, size);
    band_factor(covariance);
    band_invert(covariance, result);
    return result;
}

Band timing_band(const Timing *timing, Arena *arena) {
    return band_create(timing->periods * timing->variables, timing->window * timing->variables,
                       arena);
}

bool process_add_precision(const Process *process, const Timing *timing, Band whole) {
    Arena arena = {0};
    const size_t size = timing->window * timing->variables;
    double *const work = ARENA_ARRAY(&arena, double, (size * size));
    double *const room = ARENA_ARRAY(&arena, double, (size * size));
    for (size_t parity = 0; !arena.failed && parity < 2; parity++) {
        Band part = {0};
        for (size_t i = parity; i < timing_term_count(timing); i += 2) {
            const Stretch term = timing_term(timing, i);
            if (part.size != term.length * timing->variables) {
                part = process_precision(process, timing, term.length, room, work);
            }
            band_add(whole, term.start * timing->variables, part, parity == 0 ? 1 : -1);
        }
    }
    const bool ok = !arena.failed;
    arena_free(&arena);
    return ok;
}
