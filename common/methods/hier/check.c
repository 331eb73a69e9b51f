#include "methods/hier/check.h"

#include "stats/order.h"

#include <float.h>

enum {
    TRUST_STEPS = 4,
    PRIOR_CELLS = 10, /* the widening is drawn towards 1 as if by this many more cells */
};
/* The share of the checks that lie below the top of their distribution. */
static const double BELOW_TOP = 0.995;

void hier_examine(const HierModel *model, const HierClass *class, HierCheck checks[NETWORK_BATCH]) {
    for (size_t member = 0; member < HIER_MEMBERS; member++) {
        NetworkUnits units;
        network_forward(&model->members[member], &class->batch.inputs, &units);
        for (size_t row = 0; row < NETWORK_BATCH; row++) {
            const HierCase *const description = &class->batch.cases[row];
            const float truth = class->truth[row];
            if (class->fold[row] == member) {
                const float excess = truth - description->own - description->doubling;
                checks[row] = (HierCheck){truth - description->base,
                                          excess > 0 ? excess / description->room : 0,
                                          hier_head(description, units.output[row])};
            }
        }
    }
}

/* The share of the corrections that gives the least absolute error. */
static float best_trust(const HierCheck *checks, size_t count) {
    float best = 0;
    double least = INFINITY;
    for (size_t step = 0; step <= TRUST_STEPS; step++) {
        const float trust = (float)step / TRUST_STEPS;
        double error = 0;
        for (size_t i = 0; i < count; i++) {
            error += fabsf(checks[i].truth - trust * checks[i].head.correction);
        }
        if (error < least) {
            best = trust;
            least = error;
        }
    }
    return best;
}

/* The factor by which the outer knots would have covered their share of the checks. */
static double best_widening(const HierCheck *checks, size_t count, float trust, double *scratch) {
    for (size_t i = 0; i < count; i++) {
        const float miss = checks[i].truth - trust * checks[i].head.correction;
        const float *const gap = checks[i].head.gap + (miss < 0 ? 0 : HIER_MEDIAN);
        scratch[i] = fminf(fabsf(miss) / (gap[0] + gap[1]), FLT_MAX);
    }
    return order_quantile(scratch, count,
                          HIER_KNOT_PROBABILITY[HIER_GAPS] - HIER_KNOT_PROBABILITY[0]);
}

void hier_calibrate(const HierCheck *checks, size_t count, size_t cells, double *scratch,
                    HierModel *model) {
    const double share = (double)cells / (double)(cells + PRIOR_CELLS);
    model->trust = best_trust(checks, count);
    model->widening =
        (float)(1 + share * (best_widening(checks, count, model->trust, scratch) - 1));
    for (size_t i = 0; i < count; i++) {
        scratch[i] = checks[i].headroom;
    }
    /* A few cells cannot show so high a quantile, so the top then takes all the room. */
    const double seen = (double)cells / ((double)cells + 1 / (1 - BELOW_TOP));
    model->headroom = (float)(1 + seen * (order_quantile(scratch, count, BELOW_TOP) - 1));
}
