#include "methods/reconcile/model.h"

#include "methods/reconcile/year.h"
#include "stats/order.h"
#include "stats/random.h"

#include <string.h>

/* The residual that the year's gaps share: 0 if there is none, or the host is silent. */
static double shared_residual(const Stocks *stocks, size_t host, size_t period) {
    return floor(stocks_year(stocks, host, period)->residual);
}

static bool has_residual(const Model *model, size_t host) {
    for (size_t t = 0; t < model->stocks->periods; t++) {
        if (shared_residual(model->stocks, host, t) > 0) {
            return true;
        }
    }
    return false;
}

/* How far a cell's error moves the sum of its host's gaps. */
static double influence(const Model *model, size_t slot) {
    const Prior *const prior = &model->priors[slot];
    return model->stocks->kind[slot] != SLOT_GAP
               ? 0
               : prior->counted * math_exp(prior->size.centre) * prior->size.above;
}

/* Errors persist along a gap, so two years' sums are alike as far as they have the same gaps. */
static double persistence(const Model *model, size_t host, size_t before, size_t period) {
    const Stocks *const stocks = model->stocks;
    double shared = 0;
    double squares[2] = {1e-9, 1e-9};
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        const double then = influence(model, stocks_slot(stocks, pair, before));
        const double now = influence(model, stocks_slot(stocks, pair, period));
        shared += then * now;
        squares[0] += then * then;
        squares[1] += now * now;
    }
    return model->constants.persistence * shared / sqrt(squares[0] * squares[1]);
}

/* Points to each of the host's years that has a residual. */
static bool fit_base(size_t host, BaseYear *years, Model *model) {
    const Stocks *const stocks = model->stocks;
    Arena arena = {0};
    Year year;
    const bool ok = year_allocate(stocks, host, 0, &arena, &year);
    size_t count = 0;
    for (size_t t = 0; ok && t < stocks->periods; t++) {
        if (!stocks_year(stocks, host, t)->reporting) {
            continue;
        }
        BaseYear *const base = &years[count++];
        *base = (BaseYear){.time = stocks->time[t],
                           .residual = shared_residual(stocks, host, t),
                           .common_scale = 1,
                           .nodes = 1,
                           .sum = {1}};
        if (base->residual > 0) {
            year_open(model, host, t, base->residual, &year);
            base->persistence = t > 0 && shared_residual(stocks, host, t - 1) > 0
                                    ? persistence(model, host, t - 1, t)
                                    : 0;
            base->nodes = year.sum.nodes;
            base->common_scale = year_common_scale(model, &year);
            memcpy(base->sum, year.sum.rest, base->nodes * sizeof *base->sum);
            model->base[host * stocks->periods + t] = base;
        }
    }
    base_infer(&model->constants, years, count);
    arena_free(&arena);
    return ok;
}

static bool fit_priors(Model *model) {
    const Stocks *const stocks = model->stocks;
    Arena arena = {0};
    Evidence evidence;
    Coefficients coefficients[DIRECTIONS];
    bool ok = evidence_gather(stocks, &model->constants, &arena, &evidence);
    if (ok) {
#pragma omp parallel for reduction(&& : ok)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            ok = learn(&evidence, &model->constants, direction, &coefficients[direction]) && ok;
        }
    }
    if (ok) {
#pragma omp parallel for schedule(dynamic, 64)
        for (size_t pair = 0; pair < stocks->pairs; pair++) {
            prior_of_pair(&evidence, coefficients, &model->constants, pair,
                          model->priors + stocks_slot(stocks, pair, 0));
        }
    }
    arena_free(&arena);
    return ok;
}

bool model_fit(const Stocks *stocks, const Constants *constants, Arena *arena, Model *model) {
    model->stocks = stocks;
    model->constants = *constants;
    model->priors = ARENA_ARRAY(arena, Prior, stocks->pairs * stocks->periods);
    model->base = ARENA_ARRAY(arena, BaseYear *, stocks->hosts * stocks->periods);
    BaseYear **const chains = ARENA_ARRAY(arena, BaseYear *, stocks->hosts);
    for (size_t host = 0; !arena->failed && host < stocks->hosts; host++) {
        chains[host] =
            has_residual(model, host) ? ARENA_ARRAY(arena, BaseYear, stocks->periods) : NULL;
    }
    grid_prepare(&model->grid);
    if (arena->failed || !fit_priors(model)) {
        return false;
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t host = 0; host < stocks->hosts; host++) {
        ok = (chains[host] == NULL || fit_base(host, chains[host], model)) && ok;
    }
    return ok;
}

/* Quantiles come from a Latin hypercube of this many samples: more where they move more people. */
enum { FEW_SAMPLES = 101, MANY_SAMPLES = 199, LARGE_RESIDUAL = 10000 };

static size_t samples_for(double residual) {
    return residual < LARGE_RESIDUAL ? FEW_SAMPLES : MANY_SAMPLES;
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
    double positive[MANY_SAMPLES];
} Samples;

static double sample_quantile(Samples *samples, double p) {
    const size_t rank = (size_t)(p * (double)samples->count);
    return rank < samples->zeros ? 0
                                 : order_select(samples->positive, samples->count - samples->zeros,
                                                rank - samples->zeros);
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
    estimates->lower[slot] = sample_quantile(&kept, (1 - level) / 2);
    estimates->upper[slot] = sample_quantile(&kept, (1 + level) / 2);
    /* A count that is pinned to a whole number has still been rounded to it. */
    estimates->upper[slot] += !strict && estimates->upper[slot] == estimates->lower[slot];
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
    for (size_t gap = 0; gaps > 0 && gap < gaps + 2; gap++) {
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
    if (!has_residual(model, host)) {
        return true;
    }
    Arena arena = {0};
    Year year;
    const bool ok =
        year_allocate(stocks, host, query->key != NULL ? 1 : MANY_SAMPLES, &arena, &year);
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
