#include "methods/reconcile/base.h"

#include "base/vector.h"
#include "methods/reconcile/choose.h"
#include "methods/reconcile/step.h"
#include "stats/dense.h"
#include "stats/normal.h"

/* The SD of the error in ln(sum) that spreads a node of the grid over its neighbours. */
static const double SUM_ERROR = GRID_STEP / 2;
static const double STATE_RATIO = 1.4;

static void lay_out_states(BaseYear *year) {
    double *const least = year->least;
    size_t half = 0;
    for (double people = 0; 2 * people < year->residual + 1 && half < MOST_STATES / 2;) {
        least[half++] = people;
        people = floor(people * STATE_RATIO) + 1;
    }
    year->states = 2 * half - 1;
    for (size_t k = 0; k < half; k++) {
        least[year->states - k] = year->residual + 1 - least[k];
    }
}

/* The chance that the gaps hold at least that many, once that error is applied. */
VECTOR_CLONES static double chance_of_at_least(const BaseYear *year, double people) {
    if (people < 2) {
        return people < 1 ? 1 : 1 - year->sum[0];
    }
    const double logarithm = math_log(people - 0.5);
    const double sharpness = 1 / SUM_ERROR;
    double terms[MOST_NODES];
    for (int node = 1; node < (int)year->nodes; node++) {
        terms[node] = normal_cdf(((node - 1) * GRID_STEP - logarithm) * sharpness);
    }
    const double past_grid = 1 - dense_sum(year->sum, year->nodes);
    return dense_dot(terms + 1, year->sum + 1, year->nodes - 1) +
           (past_grid > 1e-12 ? past_grid : 0);
}

static void normalise(double *chance, size_t count) {
    const double total = dense_sum(chance, count);
    for (size_t k = 0; k < count; k++) {
        chance[k] /= total;
    }
}

static void filter_forward(const Constants *constants, BaseYear *years, size_t count) {
    for (size_t t = 0; t < count; t++) {
        BaseYear *const year = &years[t];
        const BaseYear *const before = t > 0 ? year - 1 : NULL;
        Step step;
        step_prepare(constants, before, year, &step);
        for (size_t k = 0; k < year->states; k++) {
            year->chance[k] = 0;
            year->later[k] = 1;
        }
        if (before == NULL) {
            step_from(&step, NULL, 0, year->chance);
        }
        for (size_t state = 0; before != NULL && state < before->states; state++) {
            double row[MOST_STATES];
            step_from(&step, before, state, row);
            dense_add_scaled(row, year->states, before->chance[state], year->chance);
        }
        normalise(year->chance, year->states);
    }
}

static void smooth_backward(const Constants *constants, BaseYear *years, size_t count) {
    for (size_t t = count; t-- > 1;) {
        BaseYear *const before = &years[t - 1];
        Step step;
        step_prepare(constants, before, &years[t], &step);
        normalise(years[t].later, years[t].states);
        for (size_t state = 0; state < before->states; state++) {
            double row[MOST_STATES];
            step_from(&step, before, state, row);
            before->later[state] = dense_dot(row, years[t].later, years[t].states);
            before->chance[state] *= before->later[state];
        }
    }
}

void base_infer(const Constants *constants, BaseYear *years, size_t count) {
    for (BaseYear *year = years; year < years + count; year++) {
        lay_out_states(year);
        for (size_t k = 0; k <= year->states; k++) {
            year->more[k] = chance_of_at_least(year, year->residual + 1 - year->least[k]);
            year->score[k] = normal_quantile(math_clamp(year->more[k], 1e-15, 1 - 1e-15));
        }
    }
    filter_forward(constants, years, count);
    smooth_backward(constants, years, count);
    for (BaseYear *year = years; year < years + count; year++) {
        normalise(year->chance, year->states);
        for (size_t k = 1; k < year->states; k++) {
            year->chance[k] += year->chance[k - 1];
        }
    }
}

double base_draw_total(const BaseYear *year, double uniform) {
    const size_t state = choose(year->chance, year->states, &uniform);
    const double width = year->least[state + 1] - year->least[state];
    return year->residual - year->least[state] - math_clamp(floor(uniform * width), 0, width - 1);
}

VECTOR_CLONES static void weigh_nodes(const BaseYear *year, double logarithm, double *weight) {
    const double sharpness = 1 / SUM_ERROR;
    for (int node = 1; node < (int)year->nodes; node++) {
        weight[node] =
            year->sum[node] * normal_density(((node - 1) * GRID_STEP - logarithm) * sharpness);
    }
}

uint8_t base_draw_node(const BaseYear *year, double total, double uniform) {
    if (total == 0) {
        return 0;
    }
    double running[MOST_NODES];
    weigh_nodes(year, math_log(total), running);
    running[0] = 0;
    for (size_t node = 1; node < year->nodes; node++) {
        running[node] += running[node - 1];
    }
    return (uint8_t)choose(running, year->nodes, &uniform);
}
