/* The sum of the people that a host's major gaps and its pool put into its residual in one year,
   and their split given that sum. Both are exact on a geometric grid: the sum's distribution is
   convolved from the last part to the first, and a split is then drawn from the first to the last.
 */
#ifndef LACUNA_METHODS_RECONCILE_SUM_H
#define LACUNA_METHODS_RECONCILE_SUM_H

#include "methods/reconcile/claims.h"

/* Node 0 is nobody, and node j is exp((j - 1) GRID_STEP) people. */
#define GRID_STEP 0.25
enum {
    MOST_NODES = 128,
    MOVES = 4 * MOST_NODES - 2,
    MOST_PARTS = MOST_MAJORS + 1,
    MOST_SAMPLES = 499
};

/* A way for a part and the parts after it to add up to a node, by how far each lies below it. A sum
   that falls between two nodes is shared between them, so that its mean is kept. */
typedef struct {
    int own;
    int rest;
    float weight;
} Move;

typedef struct {
    float log_edge[MOST_NODES]; /* ln(1 + the top of each node's bin) */
    Move moves[MOVES];          /* by the part's rising share */
} Grid;

void grid_prepare(Grid *grid);
/* How many nodes a year needs. */
size_t grid_nodes(double residual);

/* Node j is at[PADDING + j]. Up to node 0 they are 0, since a move may look below the first. */
enum { PADDING = MOST_NODES + LANES };
typedef struct {
    float nobody;
    float at[PADDING + MOST_NODES];
} Masses;

/* One thread's. It must be all 0 at first. */
typedef struct {
    Masses own[MOST_PARTS];
    Masses total[MOST_PARTS];            /* of this part and those after it */
    float below[MOST_PARTS][MOST_NODES]; /* the chance of being counted and below a node's edge */
    /* Running totals of the ways to each node: the part has nobody, each move, and it has all. */
    float *ways;
    Prior prior[MOST_PARTS];
    size_t parts;
    size_t nodes;
} Sum;

/* The room that `ways` needs for each part but the last. */
size_t sum_ways(size_t nodes);

/* Given the last three fields. */
void sum_convolve(const Grid *grid, Sum *sum);

/* For each sample, takes this part of the sum at `node`, which is left as that of the rest. A
   uniform chooses the node that is `taken`, and becomes the part's rank: up to 1/2 among people
   outside the residual, and from there on among the counted. */
void sum_take(const Grid *grid, const Sum *sum, size_t part, size_t samples, int *node,
              float *uniform, int *taken);

#endif
