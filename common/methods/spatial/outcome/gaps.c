/* A draw gives each gap a normal score, and reads its value from its own distribution. To meet a
   sum, the scores move together, each in proportion to its gap's spread. For independent normal
   gaps that is exact conditioning, and for others it keeps each within its range. */
#include "methods/spatial/outcome/gaps.h"

#include "stats/dense.h"
#include "stats/normal.h"
#include "stats/order.h"

#include <stdlib.h>

enum { GRID = 33, GRID_PER_SD = 4, MIDDLE = GRID / 2, BISECTIONS = 8, DOUBLINGS = 200 };
/* Gaps in a sum are summarised by this many draws, which are the same for every seed. */
enum { SIMULATIONS = 999 };

static size_t count_summed(const Gaps *gaps) {
    return gaps->sum_count > 0 ? gaps->sums[gaps->sum_count - 1].end : 0;
}

bool gaps_prepare(Gaps *gaps, Arena *arena, Error *error) {
    const size_t summed = count_summed(gaps);
    gaps->marginal = ARENA_ARRAY(arena, Marginal, gaps->count);
    gaps->quantiles = ARENA_ARRAY(arena, double, (GRID * summed));
    gaps->by_unit = ARENA_ARRAY(arena, double, gaps->forecasts->outcome->units);
    gaps->score = ARENA_ARRAY(arena, double, gaps->count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t gap = 0; gap < gaps->count; gap++) {
        gaps->marginal[gap] = forecasts_marginal(gaps->forecasts, gaps->unit[gap]);
        for (size_t node = 0; gap < summed && node < GRID; node++) {
            gaps->quantiles[gap * GRID + node] =
                marginal_at(&gaps->marginal[gap], ((double)node - MIDDLE) / GRID_PER_SD);
        }
    }
    return true;
}

/* About a standard deviation. It is never 0, so that any sum can be reached. */
static double spread_of(const Gaps *gaps, size_t gap) {
    const double *const middle = gaps->quantiles + gap * GRID + MIDDLE;
    const ptrdiff_t two = 2 * (ptrdiff_t)GRID_PER_SD;
    const double least = gaps->forecasts->outcome->domain.whole ? 0.1 : 1e-12 * fabs(*middle);
    const double spread = (middle[two] - middle[-two]) / 4;
    return spread > least ? spread : least + 1e-30;
}

static double value_at(const Gaps *gaps, size_t gap, double shift) {
    const double *const quantiles = gaps->quantiles + gap * GRID;
    const double spread = spread_of(gaps, gap);
    const double place = (gaps->score[gap] + shift * spread) * GRID_PER_SD + MIDDLE;
    if (place >= 0 && place < GRID - 1) {
        const size_t node = (size_t)place;
        return quantiles[node] + (place - (double)node) * (quantiles[node + 1] - quantiles[node]);
    }
    const size_t end = place < 0 ? 0 : GRID - 1;
    return range_clamp(gaps->marginal[gap].range,
                       quantiles[end] + (place - (double)end) / GRID_PER_SD * spread);
}

typedef struct {
    double shift;
    double excess;
} Trial;

static Trial try_shift(const Gaps *gaps, KnownSum known, double shift) {
    double sum = 0;
    for (size_t gap = known.first; gap < known.end; gap++) {
        sum += value_at(gaps, gap, shift);
    }
    return (Trial){shift, sum - known.sum};
}

static void meet_sum(const Gaps *gaps, KnownSum known, double *values) {
    double variance = 0;
    for (size_t gap = known.first; gap < known.end; gap++) {
        variance += spread_of(gaps, gap) * spread_of(gaps, gap);
    }
    Trial near = try_shift(gaps, known, 0);
    Trial far = try_shift(gaps, known, -near.excess / variance);
    for (int turn = 0; turn < DOUBLINGS && near.excess * far.excess > 0; turn++) {
        near = far;
        far = try_shift(gaps, known, 2 * far.shift);
    }
    for (int turn = 0; turn < BISECTIONS; turn++) {
        const Trial middle = try_shift(gaps, known, (near.shift + far.shift) / 2);
        *(middle.excess * near.excess > 0 ? &near : &far) = middle;
    }
    /* A mixture of the two ends meets the sum exactly. */
    const double share = near.excess != far.excess ? near.excess / (near.excess - far.excess) : 0;
    for (size_t gap = known.first; gap < known.end; gap++) {
        const double from = value_at(gaps, gap, near.shift);
        values[gap] = from + share * (value_at(gaps, gap, far.shift) - from);
    }
}

/* Systematic rounding keeps the sum, and each value's mean. */
static void round_together(const Gaps *gaps, KnownSum known, Random *random, double *values) {
    double carried = random_uniform(random);
    for (size_t gap = known.first; gap < known.end; gap++) {
        const double whole = floor(values[gap]);
        carried += values[gap] - whole;
        values[gap] = range_clamp(gaps->marginal[gap].range, whole + floor(carried));
        carried -= floor(carried);
    }
}

static bool draw_scores(const Gaps *gaps, size_t count, Random *random, Error *error) {
    if (!gaps->forecasts->draw(gaps->forecasts->model, random, gaps->by_unit, error)) {
        return false;
    }
    for (size_t gap = 0; gap < count; gap++) {
        const double share = marginal_latent_share(&gaps->marginal[gap]);
        gaps->score[gap] = gaps->by_unit[gaps->unit[gap]];
        if (share < 1) {
            gaps->score[gap] =
                sqrt(share) * gaps->score[gap] + sqrt(1 - share) * random_normal(random);
        }
    }
    return true;
}

static void draw_sums(const Gaps *gaps, Random *random, double *values) {
    for (const KnownSum *known = gaps->sums; known < gaps->sums + gaps->sum_count; known++) {
        meet_sum(gaps, *known, values);
        if (gaps->forecasts->outcome->domain.whole && known->sum == floor(known->sum)) {
            round_together(gaps, *known, random, values);
        }
    }
}

bool gaps_draw(const Gaps *gaps, Random *random, double *values, Error *error) {
    if (!draw_scores(gaps, gaps->count, random, error)) {
        return false;
    }
    if (gaps->sum_count > 0) {
        draw_sums(gaps, random, values);
    }
    /* Beyond this score, even a whole number that has never changed takes a step. */
    const Outcome *const outcome = gaps->forecasts->outcome;
    const double straying = outcome->family == FAMILY_GAUSSIAN
                                ? -normal_quantile(unseen_chance((double)outcome->units))
                                : INFINITY;
    for (size_t gap = count_summed(gaps); gap < gaps->count; gap++) {
        const Marginal *const marginal = &gaps->marginal[gap];
        const Domain *const domain = &marginal->outcome->domain;
        const double score = gaps->score[gap];
        values[gap] = domain_keep(domain, marginal->range, marginal_at(marginal, score));
        if (domain->whole && fabs(score) > straying) {
            const double median = domain_keep(domain, marginal->range, marginal_at(marginal, 0));
            values[gap] = domain_stray(domain, marginal->range, median, values[gap], score > 0, 1);
        }
    }
    return true;
}

static double share_at_most(const void *draws, double most) {
    size_t count = 0;
    for (size_t i = 0; i < SIMULATIONS; i++) {
        count += ((const double *)draws)[i] <= most;
    }
    return (double)count / SIMULATIONS;
}

static Range interval_of(double *draws, double level, bool whole) {
    const size_t tail = (size_t)((1 - level) / 2 * (SIMULATIONS - 1));
    const double least = order_select(draws, SIMULATIONS, tail);
    const Range wide = {least, order_select(draws, SIMULATIONS, SIMULATIONS - 1 - tail)};
    return whole ? interval_tighten(wide, level, share_at_most, draws) : wide;
}

static bool summarise_sums(const Gaps *gaps, double level, double *value, Range *interval,
                           Error *error) {
    const size_t summed = count_summed(gaps);
    double *const draws = calloc(summed, SIMULATIONS * sizeof *draws);
    bool ok = draws != NULL || error_memory(error);
    Random random = random_start(0, "totals", 0, 0, 0);
    for (size_t turn = 0; ok && turn < SIMULATIONS; turn++) {
        ok = draw_scores(gaps, summed, &random, error);
        draw_sums(gaps, &random, value);
        for (size_t gap = 0; gap < summed; gap++) {
            draws[gap * SIMULATIONS + turn] = value[gap];
        }
    }
    for (size_t gap = 0; ok && gap < summed; gap++) {
        double *const own = draws + gap * SIMULATIONS;
        value[gap] = dense_sum(own, SIMULATIONS) / SIMULATIONS;
        interval[gap] = interval_of(own, level, gaps->forecasts->outcome->domain.whole);
    }
    free(draws);
    return ok;
}

bool gaps_summarise(const Gaps *gaps, double level, double *value, Range *interval, Error *error) {
    const size_t summed = count_summed(gaps);
    if (summed > 0 && !summarise_sums(gaps, level, value, interval, error)) {
        return false;
    }
    for (size_t gap = summed; gap < gaps->count; gap++) {
        const Marginal *const marginal = &gaps->marginal[gap];
        value[gap] = gaps->forecasts->median ? marginal_at(marginal, 0) : marginal_mean(marginal);
        interval[gap] = marginal_interval(marginal, level);
    }
    /* The mean of a skewed gap can lie outside a narrow interval. */
    for (size_t gap = 0; gap < gaps->count; gap++) {
        const Range range = gaps->marginal[gap].range;
        value[gap] = range_clamp(range, value[gap]);
        const bool whole = gaps->forecasts->outcome->domain.whole;
        const double below = whole ? floor(value[gap]) : value[gap];
        const double above = whole ? ceil(value[gap]) : value[gap];
        interval[gap] = (Range){range_clamp(range, fmin(interval[gap].least, below)),
                                range_clamp(range, fmax(interval[gap].most, above))};
        if (gap >= summed) {
            interval[gap] = domain_open(&gaps->forecasts->outcome->domain, range, interval[gap]);
        }
    }
    return true;
}
