#include "methods/reconcile/base.h"

#include "methods/reconcile/step.h"
#include "stats/dense.h"

static const double STATE_RATIO = 1.4;

bool base_lay_out(double residual, Arena *arena, Base *base) {
    double lower[MOST_STATES / 2] = {0};
    size_t half = 0;
    for (double people = 0; 2 * people < residual + 1 && half < MOST_STATES / 2;) {
        lower[half++] = people;
        people = floor(people * STATE_RATIO) + 1;
    }
    double *const least = ARENA_ARRAY(arena, double, 4 * half);
    if (least == NULL) {
        return false;
    }
    *base = (Base){residual, 2 * half - 1, least, least + 2 * half};
    for (size_t k = 0; k < half; k++) {
        least[k] = lower[k];
        least[base->states - k] = residual + 1 - lower[k];
    }
    return true;
}

/* A node's mass is spread from the node below it to the one above, in a triangle. */
void base_weigh(const Masses *sum, size_t nodes, BaseYear *year) {
    const Base *const base = year->base;
    const float *const mass = sum->at + PADDING;
    double above[MOST_NODES]; /* the mass of the higher nodes, and that past the grid */
    above[nodes - 1] = 1.0 - sum->nobody;
    for (size_t node = 1; node < nodes; node++) {
        above[nodes - 1] -= mass[node];
    }
    above[nodes - 1] = above[nodes - 1] > 1e-6 ? above[nodes - 1] : 0;
    for (size_t node = nodes - 1; node > 0; node--) {
        above[node - 1] = above[node] + mass[node];
    }
    for (size_t k = 0; k + 1 < base->states; k++) {
        const double place = 1 + math_log(base->residual + 0.5 - base->least[k]) / GRID_STEP;
        const size_t node = (size_t)math_clamp(place, 1, (double)nodes - 1);
        const double past = place - (double)node;
        const double next = node + 1 < nodes ? mass[node + 1] : 0;
        year->more[k] =
            above[node] + (mass[node] * (1 - past) * (1 - past) - next * past * past) / 2;
    }
    year->more[base->states - 1] = above[0];
    year->more[base->states] = above[0] + sum->nobody;
}

static void normalise(double *chance, size_t count) {
    const double per_total = 1 / dense_sum(chance, count);
    for (size_t k = 0; k < count; k++) {
        chance[k] *= per_total;
    }
}

static size_t states_before(const BaseYear *years, size_t t) {
    return t > 0 ? years[t - 1].base->states : 1;
}

bool base_infer(const Constants *constants, BaseYear *years, size_t count) {
    size_t size = 0;
    for (size_t t = 0; t < count; t++) {
        size += states_before(years, t) * years[t].base->states;
    }
    Arena arena = {0};
    double *steps = ARENA_ARRAY(&arena, double, size + LANES);
    if (steps == NULL) {
        return false;
    }
    for (size_t t = 0; t < count; t++) {
        const Base *const base = years[t].base;
        const BaseYear *const before = t > 0 ? &years[t - 1] : NULL;
        step_chances(constants, before, &years[t], steps);
        dense_add_product(steps, base->states, states_before(years, t),
                          before != NULL ? before->base->chance : &(double){1}, 1, base->chance);
        normalise(base->chance, base->states);
        steps += states_before(years, t) * base->states;
    }
    for (size_t t = count; t-- > 0;) {
        const Base *const base = years[t].base;
        for (size_t k = 0; k < base->states; k++) {
            const size_t next = t + 1 < count ? years[t + 1].base->states : 0;
            years[t].later[k] =
                next > 0 ? dense_dot(steps + k * next, years[t + 1].later, next) : 1;
            base->chance[k] *= years[t].later[k];
        }
        normalise(years[t].later, base->states);
        normalise(base->chance, base->states);
        for (size_t k = 1; k < base->states; k++) {
            base->chance[k] += base->chance[k - 1];
        }
        steps -= states_before(years, t) * base->states;
    }
    arena_free(&arena);
    return true;
}

void base_draw_totals(const Base *base, const float *uniform, size_t samples, double *total) {
    size_t state = 0;
    for (size_t i = 0; i < samples; i++) {
        while (state + 1 < base->states && base->chance[state] < uniform[i]) {
            state++;
        }
        const double before = state > 0 ? base->chance[state - 1] : 0;
        const double place = (uniform[i] - before) / (base->chance[state] - before + 1e-300);
        const double width = base->least[state + 1] - base->least[state];
        total[i] = base->residual - base->least[state] -
                   (double)(int64_t)math_clamp(place * width, 0, width - 1);
    }
}

VECTOR_CLONES static void place_on_grid(const double *restrict total, size_t samples, float highest,
                                        float *restrict place) {
    for (size_t i = 0; i < samples; i++) {
        place[i] = within(1 + math_logf((float)total[i]) / (float)GRID_STEP, 0, highest);
    }
}

void base_draw_nodes(const Masses *sum, size_t nodes, const double *total, const float *uniform,
                     size_t samples, int *node) {
    const float *const mass = sum->at + PADDING;
    size_t highest = nodes - 1;
    while (highest > 0 && mass[highest] == 0) {
        highest--;
    }
    float place[MOST_SAMPLES];
    place_on_grid(total, samples, (float)highest, place);
    for (size_t i = 0; i < samples; i++) {
        const int lower = (int)place[i];
        const float past = place[i] - (float)lower;
        const float upward = past * mass[lower + (past > 0)];
        node[i] = lower + (uniform[i] * (upward + (1 - past) * mass[lower]) < upward);
    }
}
