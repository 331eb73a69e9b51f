#include "methods/reconcile/year.h"

#include "base/vector.h"
#include "stats/dense.h"

#include <stdlib.h>
#include <string.h>

/* How much longer the tilt's lower tail is where one gap has the whole sum. */
static const double DOMINANT_TILT = 6;

bool year_allocate(const Stocks *stocks, size_t host, size_t samples, Arena *arena, Year *year) {
    const size_t pairs = stocks->first_pair[host + 1] - stocks->first_pair[host];
    *year = (Year){.sum = {.priors = ARENA_ARRAY(arena, const Prior *, pairs),
                           .own = ARENA_ARRAY(arena, double, pairs *MOST_NODES),
                           .rest = ARENA_ARRAY(arena, double, (pairs + 1) * MOST_NODES)},
                   .claimants = ARENA_ARRAY(arena, Claimant, pairs),
                   .samples = samples,
                   .node = ARENA_ARRAY(arena, uint8_t, samples),
                   .total = ARENA_ARRAY(arena, double, samples),
                   .uniform = ARENA_ARRAY(arena, double, (pairs + SHARED_UNIFORMS) * samples),
                   .people = ARENA_ARRAY(arena, double, pairs *samples),
                   .counted = ARENA_ARRAY(arena, bool, pairs *samples),
                   .ways = ARENA_ARRAY(arena, Ways, samples > 0)};
    return !arena->failed;
}

static int by_falling_claim(const void *a, const void *b) {
    const Claimant *const first = a;
    const Claimant *const second = b;
    if (first->claim != second->claim) {
        return first->claim > second->claim ? -1 : 1;
    }
    return first->pair < second->pair ? -1 : 1;
}

void year_open(const Model *model, size_t host, size_t period, double residual, Year *year) {
    const Stocks *const stocks = model->stocks;
    Sum *const sum = &year->sum;
    sum->count = 0;
    sum->nodes = grid_nodes(residual);
    for (size_t pair = stocks->first_pair[host]; pair < stocks->first_pair[host + 1]; pair++) {
        const size_t slot = stocks_slot(stocks, pair, period);
        if (stocks->kind[slot] == SLOT_GAP) {
            const Prior *const prior = &model->priors[slot];
            const double claim = prior->counted * math_exp(prior->size.centre);
            year->claimants[sum->count++] = (Claimant){(float)claim, (uint32_t)pair};
        }
    }
    qsort(year->claimants, sum->count, sizeof *year->claimants, by_falling_claim);
    for (size_t gap = 0; gap < sum->count; gap++) {
        sum->priors[gap] = &model->priors[stocks_slot(stocks, year->claimants[gap].pair, period)];
    }
    sum_convolve(&model->grid, sum);
}

/* Each sample's sum over the gaps. */
static void add_parts(const Year *year, double *sums) {
    memset(sums, 0, year->samples * sizeof *sums);
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        dense_add_scaled(year->people + gap * year->samples, year->samples, 1, sums);
    }
}

/* The minor gaps err together against the major ones. With a log-logistic tilt, a part that is a
   share s of the sum is multiplied by s + (1 - s) tilt. A residual that is mostly one pair's is
   often wholly its, so the lower tail lengthens with the sum of the squared shares. */
VECTOR_CLONES static void tilt_parts(double scale, const double *uniform, Year *year) {
    double tilt[MOST_SAMPLES];
    double slope[MOST_SAMPLES];
    double squares[MOST_SAMPLES] = {0};
    add_parts(year, slope);
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        const double *const people = year->people + gap * year->samples;
        for (size_t i = 0; i < year->samples; i++) {
            squares[i] += people[i] * people[i];
        }
    }
    for (size_t i = 0; i < year->samples; i++) {
        const double dominance = squares[i] / (slope[i] * slope[i] + 1e-300);
        const double logit = math_log(uniform[i] / (1 - uniform[i]));
        const double stretch = logit < 0 ? 1 + DOMINANT_TILT * dominance * dominance : 1;
        tilt[i] = math_exp(scale * stretch * logit);
        slope[i] = slope[i] > 0 ? (tilt[i] - 1) / slope[i] : 0;
    }
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        double *const people = year->people + gap * year->samples;
        for (size_t i = 0; i < year->samples; i++) {
            people[i] *= tilt[i] - slope[i] * people[i];
        }
    }
}

/* Scales the parts to each sample's total. Rounding their running sum keeps that total. */
VECTOR_CLONES static void scale_parts(Year *year) {
    const size_t samples = year->samples;
    double factor[MOST_SAMPLES];
    double running[MOST_SAMPLES];
    add_parts(year, factor);
    for (size_t i = 0; i < samples; i++) {
        factor[i] = factor[i] > 0 ? year->total[i] / factor[i] : 0;
        running[i] = 0;
    }
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        double *restrict const people = year->people + gap * samples;
        bool *restrict const counted = year->counted + gap * samples;
        for (size_t i = 0; i < samples; i++) {
            const double placed = floor(running[i] * factor[i] + 0.5);
            counted[i] = people[i] > 0;
            running[i] += people[i];
            people[i] = floor(running[i] * factor[i] + 0.5) - placed;
        }
    }
}

void year_sample(const Model *model, const BaseYear *base, Year *year) {
    const size_t samples = year->samples;
    const double *const shared = year->uniform + year->sum.count * samples;
    for (size_t i = 0; i < samples; i++) {
        year->total[i] = base_draw_total(base, shared[FOR_TOTAL * samples + i]);
        year->node[i] = base_draw_node(base, year->total[i], shared[FOR_NODE * samples + i]);
    }
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        sum_take(&model->grid, &year->sum, gap, year->ways, samples, year->node,
                 year->uniform + gap * samples, year->people + gap * samples);
    }
    tilt_parts(model->constants.tilt, shared + FOR_TILT * samples, year);
    scale_parts(year);
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        const size_t first = gap * samples;
        prior_add_outside(year->sum.priors[gap], samples, year->uniform + first,
                          year->counted + first, year->people + first);
    }
}
