#include "methods/spatial/blend/stack.h"

#include "stats/dense.h"
#include "stats/elementary.h"

enum { SWEEPS = 50 };
/* The precision of each weight's normal prior. */
static const double PRIOR_PRECISION = 100;

/* Minimises w'Gw by moving weight between each two members in turn. */
void stack_weigh(const double *errors, size_t count, size_t members, bool evened, double *weights) {
    double gram[MOST_MEMBERS][MOST_MEMBERS];
    double least = INFINITY;
    for (size_t j = 0; j < members; j++) {
        for (size_t i = 0; i <= j; i++) {
            gram[i][j] = gram[j][i] = dense_dot(errors + i * count, errors + j * count, count);
        }
        least = fmin(least, gram[j][j]);
        weights[j] = 1 / (double)members;
    }
    for (size_t j = 0; evened && j < members; j++) {
        gram[j][j] += PRIOR_PRECISION * least / (double)count;
    }
    for (size_t turn = 0; turn < SWEEPS * members * members; turn++) {
        const size_t to = turn % members;
        const size_t from = turn / members % members;
        const double bend = gram[to][to] + gram[from][from] - 2 * gram[to][from];
        if (to < from && bend > 0) {
            const double slope =
                dense_dot(gram[from], weights, members) - dense_dot(gram[to], weights, members);
            const double moved = math_clamp(slope / bend, -weights[to], weights[from]);
            weights[to] += moved;
            weights[from] -= moved;
        }
    }
}
