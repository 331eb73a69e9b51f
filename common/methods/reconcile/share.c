#include "methods/reconcile/share.h"

#include <math.h>
#include <stdlib.h>

/* Who should give or take depends on sizes, which a large move changes, so it is made in legs. */
enum { MOST_LEGS = 2, NEWTON_STEPS = 30 };
/* Stocks jump, so the others can be higher than their intervals suggest, by this factor. */
static const double RIVAL_ALLOWANCE = 2;
static const double TOLERANCE = 1e-4;

double estimates_sum(const Estimate *estimates, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += estimates[i].value;
    }
    return sum;
}

/* Sets each `pull` to the covariance of the estimate's standardised error with the total, and gives
   the total's variance, both to first order. */
static double set_covariances(Estimate *estimates, size_t count, Tail tail) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double sigma = estimates[i].sigma[tail];
        /* Upwards, a vague estimate reaches further than its slope says. */
        estimates[i].pull = (1 + estimates[i].value) * sigma * (tail == TAIL_UPPER ? 1 + sigma : 1);
        sum += tail == TAIL_UPPER || estimates[i].value > 0 ? estimates[i].pull : 0;
    }
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        const double own = tail == TAIL_UPPER || estimates[i].value > 0 ? estimates[i].pull : 0;
        estimates[i].pull = (1 - ESTIMATE_CORRELATION) * own + ESTIMATE_CORRELATION * sum;
        variance += own * estimates[i].pull;
    }
    return variance;
}

static double scaled(double count, double factor) {
    const double result = (1 + count) * factor - 1;
    return result < 0 ? 0 : result;
}

static double moved(const Estimate *estimate, double x) {
    const double value =
        x == 0 ? estimate->value : scaled(estimate->value, expf((float)(x * estimate->pull)));
    return value < estimate->ceiling ? value : estimate->ceiling;
}

/* The x at which the values, each with x * pull added to its ln(1 + value), add up to `total`. By
   Newton's method, with bisection where floors and ceilings throw that off. */
static double solve_shift(const Estimate *estimates, size_t count, double total) {
    double x = 0;
    double low = -INFINITY;
    double high = INFINITY;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double sum = 0;
        double slope = 0;
        for (const Estimate *estimate = estimates; estimate < estimates + count; estimate++) {
            const double value = moved(estimate, x);
            const bool free = (value > 0 || x >= 0) && (value < estimate->ceiling || x <= 0);
            sum += value;
            slope += free ? (1 + value) * estimate->pull : 0;
        }
        *(sum < total ? &low : &high) = x;
        /* Upwards the step is on the logarithm of the sum, lest it overshoot by far. */
        const double people = sum + (double)count;
        const double newton =
            x + (total > sum ? people * log1p((total - sum) / people) : total - sum) / slope;
        const double next = newton > low && newton < high ? newton : (low + high) / 2;
        if (fabs(sum - total) < TOLERANCE * total || !isfinite(next)) {
            break;
        }
        x = next;
    }
    return x;
}

static void move_leg(Estimate *estimates, size_t count, Tail tail, double total) {
    const double variance = set_covariances(estimates, count, tail);
    if (!(variance > 0)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        estimates[i].pull *= estimates[i].sigma[tail] / sqrt(variance);
    }
    const double x = solve_shift(estimates, count, total);
    for (Estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        const double value = moved(estimate, x);
        const double factor = (1 + value) / (1 + estimate->value);
        estimate->value = value;
        estimate->bound[TAIL_LOWER] = scaled(estimate->bound[TAIL_LOWER], factor);
        estimate->bound[TAIL_UPPER] = scaled(estimate->bound[TAIL_UPPER], factor);
    }
}

void estimates_move(Estimate *estimates, size_t count, double total) {
    const double start = estimates_sum(estimates, count);
    const double ratio = (1 + total) / (1 + start);
    const int legs = total > 0 ? (int)fmin(ceil(2 * fabs(log(ratio))), MOST_LEGS) : 0;
    for (int leg = 1; leg <= legs; leg++) {
        move_leg(estimates, count, total > start ? TAIL_UPPER : TAIL_LOWER,
                 scaled(start, pow(ratio, (double)leg / legs)));
    }
    const double reached = estimates_sum(estimates, count);
    const double factor = reached > 0 ? fmin(total / reached, 1 + TOLERANCE) : 1;
    for (size_t i = 0; i < count; i++) {
        estimates[i].value *= factor;
        estimates[i].bound[TAIL_LOWER] *= factor;
        estimates[i].bound[TAIL_UPPER] *= factor;
    }
}

/* A cell can be low only as far as the others are high, or the total is low. */
void estimates_narrow(Estimate *estimates, size_t count, double left, double most) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        estimates[i].pull =
            RIVAL_ALLOWANCE * (1 + estimates[i].value) * estimates[i].sigma[TAIL_UPPER];
        sum += estimates[i].pull;
        squares += estimates[i].pull * estimates[i].pull;
    }
    for (Estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        const double own = (1 + estimate->value) * estimate->sigma[TAIL_LOWER];
        const double rest = sum - estimate->pull;
        const double rest_variance =
            (1 - ESTIMATE_CORRELATION) * fmax(squares - estimate->pull * estimate->pull, 0) +
            ESTIMATE_CORRELATION * rest * rest;
        const double covariance = own + ESTIMATE_CORRELATION * rest;
        const double variance = own * own + 2 * ESTIMATE_CORRELATION * own * rest + rest_variance;
        const double explained = variance > 0 ? fmin(covariance * covariance / variance, 1) : 0;
        const double kept = sqrt(1 - explained * (1 - left * left));
        const double ratio = (1 + estimate->bound[TAIL_LOWER]) / (1 + estimate->value);
        estimate->bound[TAIL_LOWER] = scaled(estimate->value, powf((float)ratio, (float)kept));
        estimate->bound[TAIL_UPPER] =
            estimate->bound[TAIL_UPPER] > most ? most : estimate->bound[TAIL_UPPER];
    }
}

static int compare_roundings(const void *a, const void *b) {
    const Estimate *const left = a;
    const Estimate *const right = b;
    if (left->pull != right->pull) {
        return left->pull > right->pull ? -1 : 1;
    }
    return left->series < right->series ? -1 : 1;
}

void estimates_round(Estimate *estimates, size_t count, double most) {
    for (Estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        estimate->pull = rint(estimate->value) - estimate->value;
        estimate->value = rint(estimate->value);
        estimate->bound[TAIL_LOWER] = floor(estimate->bound[TAIL_LOWER] + 1e-6);
        estimate->bound[TAIL_UPPER] = ceil(estimate->bound[TAIL_UPPER] - 1e-6);
    }
    double excess = estimates_sum(estimates, count) - most;
    if (excess > 0) {
        qsort(estimates, count, sizeof *estimates, compare_roundings);
    }
    for (size_t i = 0; i < count && excess > 0; i++) {
        if (estimates[i].value > 0) {
            estimates[i].value--;
            excess--;
        }
    }
}
