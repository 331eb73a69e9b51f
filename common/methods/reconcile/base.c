#include "methods/reconcile/base.h"

#include "base/vector.h"
#include "methods/reconcile/choose.h"
#include "stats/dense.h"
#include "stats/normal.h"

/* The base walks on ln(OFFSET + people), so that a few people more are no large step. */
#define OFFSET 20
/* A fresh base is nobody half of the time, and otherwise uniform over this range of logarithms. */
static const double FRESH_RANGE = 12;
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

/* The chance that the gaps hold at least that many, once the shared error is applied. */
VECTOR_CLONES static double chance_of_at_least(const BaseYear *year, double people) {
    if (people < 2) {
        return people < 1 ? 1 : 1 - year->sum[0];
    }
    const double logarithm = math_log(people - 0.5);
    const double sharpness = 1 / year->common_scale;
    double terms[MOST_NODES];
    for (int node = 1; node < (int)year->nodes; node++) {
        terms[node] = math_logistic(((node - 1) * GRID_STEP - logarithm) * sharpness);
    }
    const double past_grid = 1 - dense_sum(year->sum, year->nodes);
    return dense_dot(terms + 1, year->sum + 1, year->nodes - 1) +
           (past_grid > 1e-12 ? past_grid : 0);
}

static double normal_score(double p) {
    return normal_quantile(math_clamp(p, 1e-15, 1 - 1e-15));
}

/* The step into a year. */
typedef struct {
    size_t states;
    double edge[MOST_STATES + 1];  /* of the base's states, on the scale of its walk */
    double score[MOST_STATES + 1]; /* the same edges as normal scores of the gaps' sum */
    double fresh[MOST_STATES];     /* each state's chance for a base that starts afresh */
    double alone[MOST_STATES];     /* and for a sum that does */
    double density[MOST_STATES];   /* 1 over the state's width */
    double scale;
    double jump;
    double persistence;
} Step;

static void step_prepare(const Constants *constants, const BaseYear *year, double elapsed,
                         Step *step) {
    step->states = year->states;
    step->scale = constants->step * sqrt(elapsed);
    step->jump = 1 - math_pow(1 - constants->jump, elapsed);
    step->persistence = year->persistence;
    for (size_t k = 0; k <= year->states; k++) {
        step->edge[k] = math_log(OFFSET + year->least[k] - 0.5);
        step->score[k] = normal_score(year->more[k]);
    }
    for (size_t k = 0; k < year->states; k++) {
        step->fresh[k] = k == 0 ? 0.5 : 0.5 * (step->edge[k + 1] - step->edge[k]) / FRESH_RANGE;
        step->alone[k] = math_clamp(year->more[k + 1] - year->more[k], 1e-100, 1);
        step->density[k] =
            math_pow(1 + year->least[k] / 1000, -0.2) / (year->least[k + 1] - year->least[k]);
    }
}

/* The chance that the base is in each state and the gaps hold exactly the rest, coming from a state
   of the year before. The sums of the two years are joined by a Gaussian copula. */
VECTOR_CLONES static void step_from(const Step *step, const BaseYear *before, size_t state,
                                    double *restrict chance) {
    const double base =
        math_log(OFFSET + (before->least[state] + before->least[state + 1] - 1) / 2);
    const double expected =
        step->persistence * normal_score((before->more[state] + before->more[state + 1]) / 2);
    const double sharpness = 1 / sqrt(1 - step->persistence * step->persistence);
    const double sum_jump = 0.2;
    double base_below[MOST_STATES + 1];
    double sum_above[MOST_STATES + 1];
    for (size_t k = 0; k <= step->states; k++) {
        base_below[k] = t2_cdf((step->edge[k] - base) / step->scale);
        sum_above[k] = normal_cdf((step->score[k] - expected) * sharpness);
    }
    base_below[0] = 0;
    for (size_t k = 0; k < step->states; k++) {
        const double of_base =
            (1 - step->jump) * (base_below[k + 1] - base_below[k]) + step->jump * step->fresh[k];
        const double of_sum =
            (1 - sum_jump) * fabs(sum_above[k + 1] - sum_above[k]) + sum_jump * step->alone[k];
        chance[k] = of_base * of_sum * step->density[k];
    }
}

static void normalise(double *chance, size_t count) {
    const double total = dense_sum(chance, count);
    for (size_t k = 0; k < count; k++) {
        chance[k] /= total;
    }
}

static void filter_forward(const Constants *constants, BaseYear *years, size_t count) {
    for (BaseYear *year = years; year < years + count; year++) {
        const bool first = year == years;
        Step step;
        step_prepare(constants, year, first ? 1 : year->time - year[-1].time, &step);
        for (size_t k = 0; k < year->states; k++) {
            year->chance[k] = first ? step.fresh[k] * step.alone[k] * step.density[k] : 0;
            year->later[k] = 1;
        }
        for (size_t state = 0; !first && state < year[-1].states; state++) {
            double row[MOST_STATES];
            step_from(&step, year - 1, state, row);
            dense_add_scaled(row, year->states, year[-1].chance[state], year->chance);
        }
        normalise(year->chance, year->states);
    }
}

static void smooth_backward(const Constants *constants, BaseYear *years, size_t count) {
    for (size_t t = count; t-- > 1;) {
        BaseYear *const before = &years[t - 1];
        Step step;
        step_prepare(constants, &years[t], years[t].time - before->time, &step);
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
    const double sharpness = 1 / year->common_scale;
    for (int node = 1; node < (int)year->nodes; node++) {
        const double tail = math_exp(-fabs((node - 1) * GRID_STEP - logarithm) * sharpness);
        weight[node] = year->sum[node] * tail / ((1 + tail) * (1 + tail));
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
