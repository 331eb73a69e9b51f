#include "methods/joint/peers.h"

#include "methods/joint/product.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum {
    LEAST_PEERS = 3,
    MOST_PEERS = 256, /* more units are taken in circles of this size, in their keys' order */
};
static const double USUAL_SHOCKS = 8;  /* imagined ones of size 1, in each series */
static const double LARGEST_SHOCK = 3; /* so that one shared crisis does not make two units peers */
static const double POOLING = 0.3;     /* the say of each other variable in who is a peer */
static const double LEAST_PENALTY = 0.2;

/* Arrays of the units in one circle: by variable, period and unit. */
typedef struct {
    const Grid *grid;
    size_t first;
    size_t count;
    double *shocks; /* z's innovations, each series' scaled to a mean square near 1 */
    double *sd;     /* that scale, by variable and unit */
    double *noise;  /* by variable: what chance adds to the squared products of two units' shocks */
    double *predicted;
    Band pooled;
    Band products;
    Band inverse;
} Circle;

static size_t place(const Circle *circle, size_t p, size_t t, size_t member) {
    return (p * circle->grid->periods + t) * circle->count + member;
}

static void read_units(const Circle *circle, const Effects *effects, Band precision, Band root,
                       Residual *residual) {
    const Grid *const grid = circle->grid;
    for (size_t member = 0; member < circle->count; member++) {
        residual_complete(residual, grid, effects, circle->first + member,
                          (Stretch){0, grid->periods}, true, precision);
        for (size_t cell = 0; cell < root.size; cell++) {
            const size_t at = place(circle, cell % grid->variables, cell / grid->variables, member);
            circle->shocks[at] = dense_dot(band_row(root, cell) + cell, residual->value + cell,
                                           band_end(root, cell) - cell);
        }
    }
}

static void scale_shocks(const Circle *circle, size_t p) {
    const Grid *const grid = circle->grid;
    for (size_t member = 0; member < circle->count; member++) {
        const double *const certainty =
            grid->certainty + (circle->first + member) * grid_unit_cells(grid);
        double squares = USUAL_SHOCKS;
        double count = USUAL_SHOCKS;
        for (size_t t = 0; t < grid->periods; t++) {
            const double shock = circle->shocks[place(circle, p, t, member)];
            squares += shock * shock;
            count += certainty[t * grid->variables + p] > 0;
        }
        const double sd = circle->sd[p * circle->count + member] = sqrt(squares / count);
        for (size_t t = 0; t < grid->periods; t++) {
            double *const shock = &circle->shocks[place(circle, p, t, member)];
            *shock = math_clamp(*shock / sd, -LARGEST_SHOCK, LARGEST_SHOCK);
        }
    }
    circle->noise[p] = 0;
    for (size_t t = 0; t < grid->periods; t++) {
        double squares = 0;
        for (size_t member = 0; member < circle->count; member++) {
            const double shock = circle->shocks[place(circle, p, t, member)];
            circle->noise[p] += 2 * squares * shock * shock;
            squares += shock * shock;
        }
    }
}

/* The products of the units' shocks, in this variable and less so in the others, shrunk as by
   Ledoit and Wolf. False if chance explains them all. */
static bool shrink_products(const Circle *circle, size_t p) {
    const Grid *const grid = circle->grid;
    const Band products = circle->products;
    band_clear(products);
    band_add(products, 0, circle->pooled, POOLING);
    band_add_gram(products, circle->shocks + place(circle, p, 0, 0), grid->periods, 1 - POOLING);
    const double noise = POOLING * POOLING * dense_sum(circle->noise, grid->variables) +
                         (1 - POOLING * POOLING) * circle->noise[p];
    double seen = 0;
    double diagonal = 0;
    for (size_t i = 0; i < circle->count; i++) {
        seen += 2 * dense_dot(band_row(products, i), band_row(products, i), i);
        diagonal += band_row(products, i)[i] / (double)circle->count;
    }
    if (seen <= noise) {
        return false;
    }
    const double penalty = diagonal * (LEAST_PENALTY + noise / (seen - noise));
    for (size_t i = 0; i < circle->count; i++) {
        band_row(products, i)[i] += penalty;
    }
    return true;
}

static void predict_variable(const Circle *circle, size_t p, double *peers) {
    const Grid *const grid = circle->grid;
    const size_t count = circle->count;
    const double *const sd = circle->sd + p * count;
    const Band slopes = circle->inverse;
    band_factor(circle->products);
    band_invert(circle->products, slopes);
    for (size_t i = 0; i < count; i++) {
        const double own = band_row(slopes, i)[i];
        for (size_t j = 0; j < count; j++) {
            band_row(slopes, j)[i] *= i == j ? 0 : -sd[i] / own;
        }
    }
    memset(circle->predicted, 0, grid->periods * count * sizeof(double));
    product_add((Product){grid->periods, count, count, 1, circle->shocks + place(circle, p, 0, 0),
                          count, 1, slopes.at, count, circle->predicted, count});
    for (size_t i = 0; i < count; i++) {
        for (size_t t = 0; t < grid->periods; t++) {
            peers[((circle->first + i) * grid->periods + t) * grid->variables + p] =
                circle->predicted[t * count + i];
        }
    }
}

/* Turns a unit's predicted shocks into a path, which leaves the levels of its series alone. */
static void integrate(const Grid *grid, size_t unit, Band root, double *path) {
    band_backward(root, path, 1);
    for (size_t p = 0; p < grid->variables; p++) {
        const double level = stretch_mean(path + p, grid->variables, grid->span[unit]);
        for (size_t cell = p; cell < root.size; cell += grid->variables) {
            path[cell] = grid->volatility[unit * grid->variables + p] * (path[cell] - level);
        }
    }
}

static void predict_circle(Circle *circle, double *peers) {
    const Grid *const grid = circle->grid;
    Band *const bands[] = {&circle->pooled, &circle->products, &circle->inverse};
    for (size_t i = 0; i < COUNT_OF(bands); i++) {
        *bands[i] = band_over(bands[i]->at, circle->count);
    }
    for (size_t p = 0; p < grid->variables; p++) {
        scale_shocks(circle, p);
    }
    band_clear(circle->pooled);
    band_add_gram(circle->pooled, circle->shocks, grid_unit_cells(grid), 1);
    for (size_t p = 0; p < grid->variables; p++) {
        if (shrink_products(circle, p)) {
            predict_variable(circle, p, peers);
        }
    }
}

bool peers_find(const Grid *grid, const Timing *timing, const Fit *fit, Effects *effects,
                Arena *arena) {
    if (grid->units < LEAST_PEERS) {
        return true;
    }
    const size_t cells = grid_unit_cells(grid);
    const size_t circles = (grid->units + MOST_PEERS - 1) / MOST_PEERS;
    const size_t most = (grid->units + circles - 1) / circles;
    double *const peers = ARENA_ARRAY(arena, double, (grid->units * cells));
    Arena scratch = {0};
    Circle circle = {grid,
                     .shocks = ARENA_ARRAY(&scratch, double, (most * cells)),
                     .sd = ARENA_ARRAY(&scratch, double, most * grid->variables),
                     .noise = ARENA_ARRAY(&scratch, double, grid->variables),
                     .predicted = ARENA_ARRAY(&scratch, double, most * grid->periods),
                     .pooled = band_create(most, most, &scratch),
                     .products = band_create(most, most, &scratch),
                     .inverse = band_create(most, most, &scratch)};
    Residual residual = residual_create(cells, &scratch);
    const Band precision = timing_band(timing, &scratch);
    const Band root = timing_band(timing, &scratch);
    bool ok =
        !scratch.failed && peers != NULL && process_add_precision(&fit->units, timing, precision);
    if (ok) {
        band_add(root, 0, precision, 1);
        band_factor(root);
    }
    for (size_t i = 0; ok && i < circles; i++) {
        circle.first = i * grid->units / circles;
        circle.count = (i + 1) * grid->units / circles - circle.first;
        read_units(&circle, effects, precision, root, &residual);
        predict_circle(&circle, peers);
    }
    for (size_t unit = 0; ok && unit < grid->units; unit++) {
        integrate(grid, unit, root, peers + unit * cells);
    }
    ok = residual_free(&residual) && ok;
    effects->peers = peers;
    arena_free(&scratch);
    return ok;
}
