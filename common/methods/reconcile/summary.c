/* The posterior's medians and intervals. */
#include "methods/reconcile/lattice.h"

/* A larger residual gets more samples, and limits beyond the usual level get the most. Each number
   is prime, and its generator a primitive root. */
enum { FOR_TAILS = 4, EXACT, LATTICES };
static const struct {
    double most_residual;
    size_t samples;
    size_t generator;
} SAMPLING[EXACT] = {{100, 31, 12},
                     {10000, 53, 20},
                     {100000, 101, 38},
                     {INFINITY, 251, 96},
                     [FOR_TAILS] = {0, MOST_SAMPLES, 193}};
static const double USUAL_LEVEL = 0.9;

typedef struct {
    Lattice lattice[LATTICES];
    const Estimates *estimates;
} Summarising;

typedef struct {
    Lanes quantile[QUANTILES];
    Lanes outside; /* of the samples from the median up, those outside the residual less the rest */
} Summaries;

VECTOR_CLONES static void summarise_block(const Lattice *lattice, const Year *year, size_t block,
                                          Summaries *restrict summaries) {
    const size_t samples = lattice->samples;
    const Lanes *const people = year->people + block * samples;
    _Alignas(sizeof(Lanes)) Lanes sizes[MOST_SAMPLES];
    for (size_t n = 0; n < samples; n++) {
        FOR_LANES(i) {
            sizes[n][i] = larger(-people[n][i], people[n][i] * year->factor[n]);
        }
    }
    lattice_select(lattice, sizes);
    Lanes median;
    Lanes outside = {0};
    FOR_LANES(i) {
        median[i] = sizes[lattice->rank[MEDIAN]][i];
    }
    for (size_t n = 0; n < samples; n++) {
        FOR_LANES(i) {
            outside[i] += (-people[n][i] >= median[i] ? 1.0F : 0) -
                          (people[n][i] * year->factor[n] >= median[i] ? 1.0F : 0);
        }
    }
    FOR_LANES(i) {
        summaries->outside[i] = outside[i];
    }
    for (Quantile quantile = 0; quantile < QUANTILES; quantile++) {
        FOR_LANES(i) {
            summaries->quantile[quantile][i] = floorf(sizes[lattice->rank[quantile]][i] + 0.5F);
        }
    }
}

/* Limits are rounded outward to three digits, which is all that they have. */
static double round_limit(double limit, bool upward) {
    if (limit < 1000) {
        return limit;
    }
    double unit = 10;
    while (limit >= 1000 * unit) {
        unit *= 10;
    }
    return unit * (upward ? ceil(limit / unit) : floor(limit / unit));
}

/* An interval has a width, unless a total that is believed leaves no room. */
static void set_limits(const Summaries *summaries, size_t lane, double residual, double most,
                       double *lower, double *upper) {
    const double low = summaries->quantile[LOWER][lane];
    const double high = summaries->quantile[UPPER][lane];
    const bool inside = high > low && high <= residual;
    *lower = round_limit(low, false);
    *upper = math_clamp(round_limit(high + (high == low), true), 0,
                        inside || most < residual ? residual : most);
}

static void summarise_year(const Model *model, size_t at, const Lattice *lattice, bool values,
                           Year *year, const Estimates *estimates) {
    const Stocks *const stocks = model->stocks;
    const Claims *const claims = &model->claims[at];
    const size_t period = at % stocks->periods;
    const double residual = model->base[at].residual;
    lattice_fill(lattice, claims, year);
    year_sample(model, at, year);
    Summaries summaries;
    for (size_t gap = 0; gap < claims->count; gap++) {
        const size_t lane = gap % LANES;
        if (lane == 0) {
            summarise_block(lattice, year, gap / LANES, &summaries);
        }
        const size_t slot = stocks_slot(stocks, claims_pair(claims, gap), period);
        const bool leading = claims->blocks[gap / LANES].since[lane] == 0;
        set_limits(&summaries, lane, residual, leading ? claims->most_leading : claims->most,
                   &estimates->lower[slot], &estimates->upper[slot]);
        const double median = summaries.quantile[MEDIAN][lane];
        if (values) {
            estimates->value[slot] = median;
            estimates->unbounded[slot] =
                median > 0 && (median > residual || summaries.outside[lane] > 0);
        }
    }
}

/* Medians need not add up. In the rare year in which they exceed the residual, they are scaled. */
static void hold_to_residual(const Model *model, size_t at, const Estimates *estimates) {
    const Claims *const claims = &model->claims[at];
    const size_t period = at % model->stocks->periods;
    const double residual = model->base[at].residual;
    double placed = 0;
    for (size_t gap = 0; gap < claims->count; gap++) {
        const size_t slot = stocks_slot(model->stocks, claims_pair(claims, gap), period);
        placed += estimates->unbounded[slot] ? 0 : estimates->value[slot];
    }
    for (size_t gap = 0; gap < claims->count; gap++) {
        const size_t slot = stocks_slot(model->stocks, claims_pair(claims, gap), period);
        double *const value = &estimates->value[slot];
        if (placed > residual && !estimates->unbounded[slot]) {
            *value = floor(*value * residual / placed);
        }
        estimates->lower[slot] = math_clamp(estimates->lower[slot], 0, *value);
        estimates->upper[slot] = math_clamp(estimates->upper[slot], *value, INFINITY);
    }
}

static bool summarise_host(const Model *model, size_t host, Year *year, const void *context) {
    const Summarising *const self = context;
    const size_t periods = model->stocks->periods;
    for (size_t at = host * periods; at < (host + 1) * periods; at++) {
        const double residual = model->base[at].residual;
        if (model->claims[at].count == 0) {
            continue;
        }
        if (residual == 0) {
            summarise_year(model, at, &self->lattice[EXACT], true, year, self->estimates);
            continue;
        }
        size_t kind = 0;
        while (residual > SAMPLING[kind].most_residual) {
            kind++;
        }
        summarise_year(model, at, &self->lattice[kind], true, year, self->estimates);
        if (self->lattice[FOR_TAILS].samples > 0) {
            summarise_year(model, at, &self->lattice[FOR_TAILS], false, year, self->estimates);
        }
        hold_to_residual(model, at, self->estimates);
    }
    return true;
}

bool model_summarise(const Model *model, double level, const Estimates *estimates) {
    Arena arena = {0};
    Summarising *const self = ARENA_ARRAY(&arena, Summarising, 1);
    bool ok = self != NULL && lattice_build_exact(level, &arena, &self->lattice[EXACT]);
    for (size_t kind = 0; ok && kind < (level > USUAL_LEVEL ? EXACT : FOR_TAILS); kind++) {
        ok = lattice_build(SAMPLING[kind].samples, SAMPLING[kind].generator, level, &arena,
                           &self->lattice[kind]);
    }
    if (ok) {
        self->estimates = estimates;
        ok = year_for_each_host(model, summarise_host, self);
    }
    arena_free(&arena);
    return ok;
}
