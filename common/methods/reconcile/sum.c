#include "methods/reconcile/sum.h"

#include <string.h>

static const Lanes ONES = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

/* The two moves whose parts are equal begin here. */
enum { MIDDLE = MOVES / 2 - 1 };

void grid_prepare(Grid *grid) {
    for (size_t node = 0; node < MOST_NODES; node++) {
        const double edge = node == 0 ? 0.5 : math_exp(((double)node - 0.5) * GRID_STEP);
        grid->log_edge[node] = (float)math_log(1 + edge);
    }
    for (int apart = 0; apart < MOST_NODES; apart++) {
        const double sum = 1 + math_exp(-apart * GRID_STEP);
        const int rise = (int)(math_log(sum) / GRID_STEP);
        const double upper_share = (sum / math_exp(rise * GRID_STEP) - 1) / math_expm1(GRID_STEP);
        for (int upper = 0; upper < 2; upper++) {
            const int greater = rise + upper;
            const float weight = (float)(upper ? upper_share : 1 - upper_share);
            grid->moves[MIDDLE - 2 * apart + upper] = (Move){greater + apart, greater, weight};
            grid->moves[MIDDLE + 2 * apart + upper] = (Move){greater, greater + apart, weight};
        }
    }
}

/* The sum is blurred over the nodes beside it, so it may exceed the residual. */
size_t grid_nodes(double residual) {
    const double nodes = 3 + math_log(residual) / GRID_STEP;
    return nodes < MOST_NODES ? (size_t)nodes : MOST_NODES;
}

/* The shape of each part's table of ways. */
typedef struct {
    size_t rows;
    size_t width;
    const Move *moves; /* of the rows but the first and the last */
} Shape;

static inline Shape shape_of(const Grid *grid, size_t nodes) {
    return (Shape){4 * nodes - 4, LANES * blocks_for(nodes),
                   grid->moves + MIDDLE - 2 * (nodes - 2)};
}

size_t sum_ways(size_t nodes) {
    return 4 * nodes * LANES * blocks_for(nodes);
}

ALWAYS_INLINE void spread_over_grid(const Grid *restrict grid, const Prior *prior, size_t width,
                                    float *restrict below, Masses *restrict own) {
    const Size size = prior->size;
    const float counted = prior->counted;
    const float per_reach = counted / size_cdf(size, prior->top);
    for (size_t node = 0; node < width; node++) {
        below[node] = smaller(per_reach * size_cdf(size, grid->log_edge[node]), counted);
    }
    for (size_t node = 1; node < width; node++) {
        own->at[PADDING + node] = larger(below[node] - below[node - 1], 0);
    }
    own->nobody = 1 - counted + below[0];
}

ALWAYS_INLINE void add_way(float weight, const float *restrict own, const float *restrict rest,
                           float *restrict running, float *restrict row) {
    FOR_LANES(i) {
        running[i] += weight * own[i] * rest[i];
        row[i] = running[i];
    }
}

ALWAYS_INLINE void convolve(Shape shape, const Masses *own, const Masses *rest, float *ways,
                            Masses *total) {
    for (size_t first = 0; first < shape.width; first += LANES) {
        const float *const own_at = own->at + PADDING + first;
        const float *const rest_at = rest->at + PADDING + first;
        float *row = ways + first;
        Lanes running = {0};
        add_way(own->nobody, ONES, rest_at, running, row);
        for (const Move *move = shape.moves; move < shape.moves + shape.rows - 2; move++) {
            row += shape.width;
            add_way(move->weight, own_at - move->own, rest_at - move->rest, running, row);
        }
        add_way(rest->nobody, own_at, ONES, running, row + shape.width);
        memcpy(total->at + PADDING + first, running, sizeof running);
    }
    total->nobody = own->nobody * rest->nobody;
}

VECTOR_CLONES static void convolve_all(const Grid *grid, Sum *sum) {
    const Shape shape = shape_of(grid, sum->nodes);
    for (size_t part = sum->parts; part-- > 0;) {
        spread_over_grid(grid, &sum->prior[part], shape.width, sum->below[part], &sum->own[part]);
        if (part + 1 == sum->parts) {
            sum->total[part] = sum->own[part];
        } else {
            convolve(shape, &sum->own[part], &sum->total[part + 1],
                     sum->ways + part * shape.rows * shape.width, &sum->total[part]);
        }
    }
}

void sum_convolve(const Grid *grid, Sum *sum) {
    convolve_all(grid, sum);
}

/* Gives each sample the node of the part itself, and replaces the uniform by its place within the
   chosen way. The samples take each step of the search together, so that none waits for memory. */
static void choose_ways(Shape shape, const float *ways, size_t samples, int *node, float *uniform,
                        int *taken) {
    const int width = (int)shape.width;
    const int last = (int)shape.rows - 1;
    float target[MOST_SAMPLES];
    int at[MOST_SAMPLES];
    for (size_t i = 0; i < samples; i++) {
        target[i] = uniform[i] * ways[last * width + node[i]];
        at[i] = node[i];
    }
    for (int left = last + 1; left > 1; left -= left / 2) {
        const int stride = left / 2 * width;
        for (size_t i = 0; i < samples; i++) {
            at[i] += stride & -(ways[at[i] + stride - width] < target[i]);
        }
    }
    for (size_t i = 0; i < samples; i++) {
        const int way = at[i] / width;
        const float before = way > 0 ? ways[at[i] - width] : 0;
        const float chance = ways[at[i]] - before;
        const Move move = way == 0      ? (Move){node[i], 0}
                          : way == last ? (Move){0, node[i]}
                                        : shape.moves[way - 1];
        uniform[i] = chance > 0 ? (target[i] - before) / chance : uniform[i];
        taken[i] = node[i] - move.own;
        node[i] -= move.rest;
    }
}

/* Within its bin a part follows its own distribution, so the grid does not blur a narrow one. */
void sum_take(const Grid *grid, const Sum *sum, size_t part, size_t samples, int *node,
              float *uniform, int *taken) {
    const Shape shape = shape_of(grid, sum->nodes);
    if (part + 1 < sum->parts) {
        choose_ways(shape, sum->ways + part * shape.rows * shape.width, samples, node, uniform,
                    taken);
    } else {
        memcpy(taken, node, samples * sizeof *taken);
    }
    const Masses *const own = &sum->own[part];
    const float counted = sum->prior[part].counted;
    const float per_side[2] = {0.5F / (1 - counted), 0.5F / (counted + 1e-30F)};
    for (size_t i = 0; i < samples; i++) {
        const float mass = own->at[PADDING + taken[i]] + (float)(taken[i] == 0) * own->nobody;
        const float below = sum->below[part][taken[i]] - (1 - uniform[i]) * mass;
        uniform[i] = 0.5F + below * per_side[below > 0];
    }
}
