#include "methods/reconcile/sum.h"

#include "base/vector.h"
#include "methods/reconcile/choose.h"

#include <string.h>

/* The two moves whose parts are equal begin here. */
enum { MIDDLE = MOVES / 2 - 1 };

void grid_prepare(Grid *grid) {
    for (size_t node = 0; node < MOST_NODES; node++) {
        grid->edge[node] = node == 0 ? 0.5 : math_exp(((double)node - 0.5) * GRID_STEP);
        grid->log_edge[node] = math_log(1 + grid->edge[node]);
    }
    for (int apart = 0; apart < MOST_NODES; apart++) {
        const double sum = 1 + math_exp(-apart * GRID_STEP);
        const int rise = (int)(math_log(sum) / GRID_STEP);
        const double upper_share = (sum / math_exp(rise * GRID_STEP) - 1) / math_expm1(GRID_STEP);
        for (int upper = 0; upper < 2; upper++) {
            const int larger = rise + upper;
            const double weight = upper ? upper_share : 1 - upper_share;
            grid->moves[MIDDLE - 2 * apart + upper] = (Move){larger + apart, larger, weight};
            grid->moves[MIDDLE + 2 * apart + upper] = (Move){larger, larger + apart, weight};
        }
    }
}

/* The sum may exceed the residual, since its error may scale it down. */
size_t grid_nodes(double residual) {
    const double nodes = 2 + (math_log(residual) + 1.5) / GRID_STEP;
    return nodes < MOST_NODES ? (size_t)nodes : MOST_NODES;
}

ALWAYS_INLINE void spread_over_grid(const Grid *grid, const Prior *prior, size_t nodes,
                                    double *own) {
    const Size size = prior->size;
    const double counted = prior->counted;
    const double per_reach = counted / prior->reach;
    const double knee = size_knee(size);
    double below[MOST_NODES];
    below[0] = 0;
    for (size_t node = 0; node < nodes; node++) {
        below[node] = math_clamp(
            per_reach * size_cdf(size, knee, grid->edge[node], grid->log_edge[node]), 0, counted);
    }
    for (size_t node = 1; node < nodes; node++) {
        const double mass = below[node] - below[node - 1];
        own[node] = mass > 0 ? mass : 0;
    }
    own[0] = 1 - counted + below[0];
}

ALWAYS_INLINE void convolve(const Grid *grid, const double *restrict own,
                            const double *restrict rest, size_t nodes, double *restrict total) {
    for (size_t node = 1; node < nodes; node++) {
        total[node] = own[0] * rest[node] + own[node] * rest[0];
    }
    total[0] = own[0] * rest[0];
    size_t filled = nodes; /* a small gap has no chance at the higher nodes */
    while (filled > 1 && own[filled - 1] == 0) {
        filled--;
    }
    for (size_t i = 0; i + 2 < 2 * nodes; i++) {
        const Move move = grid->moves[MIDDLE + i];
        const double weight = i < 2 ? move.weight / 2 : move.weight;
        const size_t larger = (size_t)move.own;
        const size_t smaller = (size_t)move.rest;
        const size_t end = smaller + filled < nodes ? smaller + filled : nodes;
        for (size_t node = smaller + 1; node < end; node++) {
            total[node] += weight * (own[node - larger] * rest[node - smaller] +
                                     own[node - smaller] * rest[node - larger]);
        }
    }
}

VECTOR_CLONES static void convolve_all(const Grid *grid, const Sum *sum) {
    const size_t nodes = sum->nodes;
    double *const none = sum->rest + sum->count * nodes;
    memset(none, 0, nodes * sizeof *none);
    none[0] = 1;
    for (size_t gap = sum->count; gap-- > 0;) {
        double *const own = sum->own + gap * nodes;
        spread_over_grid(grid, sum->priors[gap], nodes, own);
        convolve(grid, own, sum->rest + (gap + 1) * nodes, nodes, sum->rest + gap * nodes);
    }
}

void sum_convolve(const Grid *grid, Sum *sum) {
    convolve_all(grid, sum);
}

/* The ways to a node are: the gap has nobody, each move that can reach it, and the gap has all.
   Lists their running totals as far as the target, and gives the length of the list. */
static size_t list_ways(const Grid *grid, const double *own, const double *rest, int node,
                        double target, size_t length, double *running) {
    const Move *const moves = grid->moves + MIDDLE - 2 * (node - 1);
    const size_t last = 4 * (size_t)node - 1;
    if (length == 0) {
        running[length++] = own[0] * rest[node];
    }
    double total = running[length - 1];
    for (; total < target && length < last; length++) {
        const Move move = moves[length - 1];
        if (move.own < node && move.rest < node) {
            total += move.weight * own[node - move.own] * rest[node - move.rest];
        }
        running[length] = total;
    }
    if (total < target && length == last) {
        running[length++] = total + own[node] * rest[0];
    }
    return length;
}

/* The node of the gap's own part, given that of the sum, which becomes that of the rest. */
static int take_node(const Grid *grid, const double *own, const double *rest, double target,
                     Ways *ways, uint8_t *node, double *uniform) {
    const int at = *node;
    double *const running = ways->running[at];
    const size_t length = list_ways(grid, own, rest, at, target, ways->length[at], running);
    ways->length[at] = length;
    *uniform = math_clamp(target / running[length - 1], 0, 1);
    const size_t way = choose(running, length, uniform);
    if (way == 0) {
        return 0;
    }
    const bool all = way == 4 * (size_t)at - 1;
    const Move move = all ? (Move){0, at, 1} : grid->moves[MIDDLE - 2 * (at - 1) + (int)way - 1];
    *node = (uint8_t)(at - move.rest);
    return at - move.own;
}

/* Turns probabilities into people. */
VECTOR_CLONES static void take_quantiles(Size size, size_t count, double *part) {
    for (size_t i = 0; i < count; i++) {
        part[i] = size_quantile(size, math_clamp(part[i], 1e-15, 1 - 1e-15));
    }
}

/* Within its bin a part follows the gap's own distribution, so the grid does not blur a narrow one.
 */
void sum_take(const Grid *grid, const Sum *sum, size_t gap, Ways *ways, size_t samples,
              uint8_t *node, double *uniform, double *part) {
    const Prior *const prior = sum->priors[gap];
    const double *const own = sum->own + gap * sum->nodes;
    const double *const total = sum->rest + gap * sum->nodes;
    const double *const rest = total + sum->nodes;
    const double per_counted = prior->reach / (double)prior->counted;
    double below[MOST_NODES]; /* the chance of being counted and below each node */
    below[1] = own[0] - (1.0 - prior->counted);
    for (size_t at = 2; at < sum->nodes; at++) {
        below[at] = below[at - 1] + own[at - 1];
    }
    memset(ways->length, 0, sum->nodes * sizeof *ways->length);
    /* A branch on whether the gap has anybody would be a coin toss, so those samples are listed. */
    size_t takers[MOST_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < samples; i++) {
        const double nobody = own[0] * rest[node[i]];
        const double target = uniform[i] * total[node[i]];
        const bool takes = (node[i] > 0) & (target > nobody);
        const double divisors[2] = {nobody + 1e-300, 1};
        uniform[i] = target / divisors[takes];
        part[i] = 0;
        takers[count] = i;
        count += takes;
    }
    double people[MOST_SAMPLES] = {0};
    for (size_t k = 0; k < count; k++) {
        const size_t i = takers[k];
        const int taken = take_node(grid, own, rest, uniform[i], ways, &node[i], &uniform[i]);
        people[k] = taken > 0 ? (below[taken] + uniform[i] * own[taken]) * per_counted : 0;
    }
    take_quantiles(prior->size, count, people);
    for (size_t k = 0; k < count; k++) {
        part[takers[k]] = people[k];
    }
}
