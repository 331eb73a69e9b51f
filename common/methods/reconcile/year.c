#include "methods/reconcile/year.h"

#include <stdlib.h>

bool year_allocate(const Stocks *stocks, size_t host, size_t samples, Arena *arena, Year *year) {
    const size_t pairs = stocks->first_pair[host + 1] - stocks->first_pair[host];
    *year = (Year){.sum = {.priors = ARENA_ARRAY(arena, const Prior *, pairs),
                           .own = ARENA_ARRAY(arena, double, pairs *MOST_NODES),
                           .rest = ARENA_ARRAY(arena, double, (pairs + 1) * MOST_NODES)},
                   .claimants = ARENA_ARRAY(arena, Claimant, pairs),
                   .samples = samples,
                   .node = ARENA_ARRAY(arena, uint8_t, samples),
                   .total = ARENA_ARRAY(arena, double, samples),
                   .uniform = ARENA_ARRAY(arena, double, (pairs + 2) * samples),
                   .people = ARENA_ARRAY(arena, double, pairs *samples),
                   .counted = ARENA_ARRAY(arena, bool, pairs *samples),
                   .ways = ARENA_ARRAY(arena, Ways, 1)};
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

/* It is never below a third of the grid's step, which it also has to smooth. */
double year_common_scale(const Model *model, const Year *year) {
    double claims = 1e-9;
    double scales = 0;
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        const Size size = year->sum.priors[gap]->size;
        claims += year->claimants[gap].claim;
        scales += year->claimants[gap].claim * (size.below + size.above) / 2;
    }
    const double shared = model->constants.common * scales / claims;
    return sqrt(GRID_STEP * GRID_STEP / 9 + shared * shared);
}

/* Scales one sample's parts to its total. Rounding their running sum keeps the total whole. */
static void scale_parts(size_t sample, Year *year) {
    const size_t end = year->sum.count * year->samples;
    double parts = 0;
    for (size_t at = sample; at < end; at += year->samples) {
        parts += year->people[at];
    }
    const double factor = parts > 0 ? year->total[sample] / parts : 0;
    double running = 0;
    double placed = 0;
    for (size_t gap = 0, at = sample; at < end; gap++, at += year->samples) {
        year->counted[at] = year->people[at] > 0;
        if (year->counted[at]) {
            running += year->people[at];
            year->people[at] = floor(running * factor + 0.5) - placed;
            placed += year->people[at];
        } else {
            year->people[at] = prior_outside(year->sum.priors[gap], year->uniform[at]);
        }
    }
}

void year_sample(const Model *model, const BaseYear *base, Year *year) {
    const size_t samples = year->samples;
    const double *const for_total = year->uniform + year->sum.count * samples;
    const double *const for_node = for_total + samples;
    for (size_t sample = 0; sample < samples; sample++) {
        year->total[sample] = base_draw_total(base, for_total[sample]);
        year->node[sample] = base_draw_node(base, year->total[sample], for_node[sample]);
    }
    for (size_t gap = 0; gap < year->sum.count; gap++) {
        sum_take(&model->grid, &year->sum, gap, year->ways, samples, year->node,
                 year->uniform + gap * samples, year->people + gap * samples);
    }
    for (size_t sample = 0; sample < samples; sample++) {
        scale_parts(sample, year);
    }
}
