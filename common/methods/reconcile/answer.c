/* The posterior's quantiles and draws. */
#include "methods/reconcile/year.h"
#include "stats/order.h"
#include "stats/random.h"

/* Quantiles come from a Latin hypercube of this many samples: more where they move more people. */
enum { FEWEST_SAMPLES = 53, SMALL_RESIDUAL = 1000, FEW_SAMPLES = 101, LARGE_RESIDUAL = 10000 };

static size_t samples_for(double residual) {
    if (residual < SMALL_RESIDUAL) {
        return FEWEST_SAMPLES;
    }
    return residual < LARGE_RESIDUAL ? FEW_SAMPLES : MOST_SAMPLES;
}

/* One uniform from each of `count` equal strata, which is prime, in the order of a lattice that
   depends on the key alone. */
static void stratify(uint64_t key, size_t count, double *uniform) {
    Random random = random_start(0, "reconcile strata", 0, 0, key);
    const size_t stride = 1 + random_below(&random, count - 1);
    const double width = 1 / (double)count;
    size_t stratum = random_below(&random, count);
    for (size_t i = 0; i < count; i++) {
        uniform[i] = ((double)stratum + 0.5) * width;
        stratum += stratum + stride < count ? stride : stride - count;
    }
}

/* Most samples of most gaps are 0, so only the others are kept. */
typedef struct {
    size_t count;
    size_t zeros;
    double positive[MOST_SAMPLES];
} Samples;

static double sample_quantile(Samples *samples, double p) {
    const size_t rank = (size_t)(p * (double)samples->count);
    return rank < samples->zeros ? 0
                                 : order_select(samples->positive, samples->count - samples->zeros,
                                                rank - samples->zeros);
}

/* Sampled bounds are rounded outward to three digits, which is all that they have. */
static double unit_of(double bound) {
    double unit = 1;
    while (bound >= 1000 * unit) {
        unit *= 10;
    }
    return unit;
}

static void summarise_gap(const Year *year, size_t gap, double residual, double level, bool strict,
                          size_t slot, const Estimates *estimates) {
    const size_t samples = year->samples;
    const double *const people = year->people + gap * samples;
    const bool *const counted = year->counted + gap * samples;
    Samples kept;
    size_t positive = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        kept.positive[positive] = people[sample];
        positive += people[sample] > 0;
    }
    kept.count = samples;
    kept.zeros = samples - positive;
    const double median = sample_quantile(&kept, 0.5);
    size_t inside = 0;
    size_t outside = 0;
    for (size_t sample = 0; median > 0 && sample < samples; sample++) {
        inside += people[sample] >= median && counted[sample];
        outside += people[sample] >= median && !counted[sample];
    }
    estimates->value[slot] = median;
    const double lower = sample_quantile(&kept, (1 - level) / 2);
    const double upper = sample_quantile(&kept, (1 + level) / 2);
    const double rounded =
        unit_of(upper) * ceil((upper + (upper == lower && !strict)) / unit_of(upper));
    estimates->lower[slot] = unit_of(lower) * floor(lower / unit_of(lower));
    estimates->upper[slot] =
        upper <= residual && rounded > residual && (strict || upper > lower) ? residual : rounded;
    estimates->unbounded[slot] = median > residual || (median > 0 && outside > inside);
}

/* Medians need not add up. In the rare year in which they exceed the residual, they are scaled. */
static void hold_to_residual(const Model *model, const Year *year, size_t period, double residual,
                             const Estimates *estimates) {
    double placed = 0;
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        const size_t slot = stocks_slot(model->stocks, year->claimants[gap].pair, period);
        placed += estimates->unbounded[slot] ? 0 : estimates->value[slot];
    }
    for (size_t gap = 0; placed > residual && gap < year->sum.count; gap++) {
        const size_t slot = stocks_slot(model->stocks, year->claimants[gap].pair, period);
        if (!estimates->unbounded[slot]) {
            const double value = floor(estimates->value[slot] * residual / placed);
            estimates->value[slot] = value;
            estimates->lower[slot] =
                value < estimates->lower[slot] ? value : estimates->lower[slot];
        }
    }
}

/* What is asked of the posterior: a summary at a level, or a draw. */
typedef struct {
    double level;
    const DrawKey *key;
    const Estimates *estimates;
} Query;

/* A draw keeps its rank along a gap, so its uniform is keyed by the gap and not by the year. */
static double draw_uniform(const DrawKey *key, uint64_t series) {
    Random random = random_start(key->seed, "reconcile", key->replicate, key->draw, series);
    return random_uniform(&random);
}

static void answer_shared_year(const Model *model, size_t host, size_t period, const Query *query,
                               Year *year) {
    const Stocks *const stocks = model->stocks;
    const BaseYear *const base = model->base[host * stocks->periods + period];
    year_open(model, host, period, base->residual, year);
    year->samples = query->key != NULL ? 1 : samples_for(base->residual);
    const size_t gaps = year->sum.count;
    for (size_t gap = 0; gaps > 0 && gap < gaps + SHARED_UNIFORMS; gap++) {
        const uint64_t series =
            gap < gaps ? stocks->key[year->claimants[gap].pair] + year->sum.priors[gap]->gap
                       : ~stocks->key[stocks->first_pair[host]] + gap - gaps;
        if (query->key != NULL) {
            year->uniform[gap] = draw_uniform(query->key, series);
        } else {
            stratify(series, year->samples, year->uniform + gap * year->samples);
        }
    }
    if (gaps == 0) {
        return;
    }
    year_sample(model, base, year);
    for (size_t gap = 0; gap < gaps; gap++) {
        const size_t slot = stocks_slot(stocks, year->claimants[gap].pair, period);
        if (query->key != NULL) {
            query->estimates->value[slot] = year->people[gap];
            query->estimates->unbounded[slot] = year->people[gap] > 0 && !year->counted[gap];
        } else {
            summarise_gap(year, gap, base->residual, query->level, model->constants.strict, slot,
                          query->estimates);
        }
    }
    if (query->key == NULL) {
        hold_to_residual(model, year, period, base->residual, query->estimates);
    }
}

/* Where there is no residual to share, each cell stands alone and its quantiles are exact. */
static void answer_lone_cells(const Model *model, size_t pair, const Query *query) {
    const Stocks *const stocks = model->stocks;
    const Estimates *const estimates = query->estimates;
    uint32_t gap = UINT32_MAX;
    double p = 0.5;
    for (size_t t = 0; t < stocks->periods; t++) {
        const size_t slot = stocks_slot(stocks, pair, t);
        if (stocks->kind[slot] != SLOT_GAP ||
            model->base[stocks->host[pair] * stocks->periods + t]) {
            continue;
        }
        const Prior *const prior = &model->priors[slot];
        if (query->key == NULL) {
            estimates->lower[slot] = prior_outside(prior, (1 - query->level) / 2);
            estimates->upper[slot] = prior_outside(prior, (1 + query->level) / 2);
            estimates->upper[slot] += estimates->upper[slot] == estimates->lower[slot] &&
                                      estimates->upper[slot] < prior->most;
        } else if (prior->gap != gap) {
            gap = prior->gap;
            p = draw_uniform(query->key, stocks->key[pair] + gap);
        }
        estimates->value[slot] = prior_outside(prior, p);
        estimates->unbounded[slot] = estimates->value[slot] > 0;
    }
}

static bool answer_host(const Model *model, size_t host, const Query *query) {
    const Stocks *const stocks = model->stocks;
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        answer_lone_cells(model, pair, query);
    }
    if (!model_has_residual(model, host)) {
        return true;
    }
    Arena arena = {0};
    Year year;
    const bool ok =
        year_allocate(stocks, host, query->key != NULL ? 1 : MOST_SAMPLES, &arena, &year);
    for (size_t t = 0; ok && t < stocks->periods; t++) {
        if (model->base[host * stocks->periods + t] != NULL) {
            answer_shared_year(model, host, t, query, &year);
        }
    }
    arena_free(&arena);
    return ok;
}

static bool answer(const Model *model, const Query *query) {
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t host = 0; host < model->stocks->hosts; host++) {
        ok = answer_host(model, host, query) && ok;
    }
    return ok;
}

bool model_summarise(const Model *model, double level, const Estimates *estimates) {
    return answer(model, &(Query){.level = level, .estimates = estimates});
}

bool model_draw(const Model *model, DrawKey key, const Estimates *estimates) {
    return answer(model, &(Query){.key = &key, .estimates = estimates});
}
