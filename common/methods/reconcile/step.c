#include "methods/reconcile/step.h"

#include "base/vector.h"
#include "stats/normal.h"

/* The base walks on ln(OFFSET + people). A fresh one is nobody half of the time, and otherwise
   uniform over FRESH_RANGE on that scale. */
static const double OFFSET = 3;
static const double FRESH_RANGE = 12;
/* The size from which a base pays the toll. */
static const double LARGE_BASE = 30000;
/* The chance that the gaps' sum forgets its error of the year before. */
static const double SUM_JUMP = 0.2;

void step_prepare(const Constants *constants, const BaseYear *before, const BaseYear *year,
                  Step *step) {
    const double elapsed = before != NULL ? year->time - before->time : 1;
    step->year = year;
    step->scale = constants->step * sqrt(elapsed);
    step->jump = 1 - math_pow(1 - constants->jump, elapsed);
    for (size_t k = 0; k <= year->states; k++) {
        step->edge[k] = math_log(OFFSET + year->least[k] - 0.5);
    }
    for (size_t k = 0; k < year->states; k++) {
        const double toll = math_exp(-constants->toll * math_log(1 + year->least[k] / LARGE_BASE));
        step->fresh[k] = 0.5 * (step->edge[k + 1] - step->edge[k]) / FRESH_RANGE;
        step->alone[k] = math_clamp(year->more[k + 1] - year->more[k], 1e-100, 1);
        step->weight[k] = toll / (year->least[k + 1] - year->least[k]);
    }
    step->fresh[0] = 0.5;
}

/* The sums of the two years are joined by a Gaussian copula. */
VECTOR_CLONES static void walk(const Step *step, double base, double score,
                               double *restrict chance) {
    const BaseYear *const year = step->year;
    const double expected = year->persistence * score;
    const double sharpness = 1 / sqrt(1 - year->persistence * year->persistence);
    const double per_step = 1 / step->scale;
    double base_below[MOST_STATES + 1];
    double sum_above[MOST_STATES + 1];
    for (size_t k = 0; k <= year->states; k++) {
        base_below[k] = t2_cdf((step->edge[k] - base) * per_step);
        sum_above[k] = normal_cdf((year->score[k] - expected) * sharpness);
    }
    base_below[0] = 0;
    for (size_t k = 0; k < year->states; k++) {
        const double of_base = (1 - step->jump) * fabs(base_below[k + 1] - base_below[k]) +
                               step->jump * step->fresh[k];
        const double of_sum =
            (1 - SUM_JUMP) * fabs(sum_above[k + 1] - sum_above[k]) + SUM_JUMP * step->alone[k];
        chance[k] = of_base * of_sum * step->weight[k];
    }
}

void step_from(const Step *step, const BaseYear *before, size_t state, double *chance) {
    if (before == NULL) {
        for (size_t k = 0; k < step->year->states; k++) {
            chance[k] = step->fresh[k] * step->alone[k] * step->weight[k];
        }
        return;
    }
    const double base = (before->least[state] + before->least[state + 1] - 1) / 2;
    const double more = (before->more[state] + before->more[state + 1]) / 2;
    walk(step, math_log(OFFSET + base), normal_quantile(math_clamp(more, 1e-15, 1 - 1e-15)),
         chance);
}
