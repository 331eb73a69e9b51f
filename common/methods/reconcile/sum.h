/* The sum of the people that a host's gaps put into its residual in one year, and their split given
   that sum. Both are exact on a geometric grid: the sum's distribution is convolved from the last
   gap to the first, and a split is then drawn from the first to the last. */
#ifndef LACUNA_METHODS_RECONCILE_SUM_H
#define LACUNA_METHODS_RECONCILE_SUM_H

#include "methods/reconcile/prior.h"

/* Node 0 is nobody, and node j is exp((j - 1) GRID_STEP) people. */
#define GRID_STEP 0.25
enum { MOST_NODES = 128, MOVES = 4 * MOST_NODES - 2 };

/* A way for a gap and the gaps after it to add up to a node, by how far each lies below it. A sum
   that falls between two nodes is shared between them, so that its mean is kept. */
typedef struct {
    int own;
    int rest;
    double weight;
} Move;

typedef struct {
    double edge[MOST_NODES];     /* the top of each node's bin */
    double log_edge[MOST_NODES]; /* ln(1 + edge) */
    Move moves[MOVES];           /* by the gap's rising share */
} Grid;

void grid_prepare(Grid *grid);
/* How many nodes a year needs. */
size_t grid_nodes(double residual);

typedef struct {
    size_t count; /* of gaps */
    size_t nodes;
    const Prior **priors;
    double *own;  /* count by nodes: the chance of each gap's putting that many into the residual */
    double *rest; /* count + 1 by nodes: the same for the sum of the gaps from this one on */
} Sum;

void sum_convolve(const Grid *grid, Sum *sum);

/* The running totals of the ways to each node, made when first needed. One thread's. */
typedef struct {
    double running[MOST_NODES][MOVES + 2];
    size_t length[MOST_NODES];
} Ways;

/* For each of at most MOST_SAMPLES samples, takes this gap's part of the sum at `node`, which is
   left as that of the rest. A uniform chooses it. The part is its people before scaling; where that
   is 0, the uniform is replaced by a fresh one. */
void sum_take(const Grid *grid, const Sum *sum, size_t gap, Ways *ways, size_t samples,
              uint8_t *node, double *uniform, double *part);

#endif
