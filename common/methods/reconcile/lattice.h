/* Evenly spread samples, which do not depend on any seed, and their quantiles. */
#ifndef LACUNA_METHODS_RECONCILE_LATTICE_H
#define LACUNA_METHODS_RECONCILE_LATTICE_H

#include "methods/reconcile/year.h"

typedef enum { LOWER, MEDIAN, UPPER, QUANTILES } Quantile;

typedef struct {
    uint16_t low;
    uint16_t high;
} Comparison;

typedef struct {
    size_t samples;
    size_t rank[QUANTILES];
    float uniform[FOR_PARTS + MOST_PARTS][MOST_SAMPLES];
    Lanes *of_gaps; /* for each sample, twice over, so that each block may start at another */
    Comparison *network;
    size_t comparisons;
} Lattice;

/* Korobov's: in dimension d, sample n is in the stratum n generator^d, modulo their number. */
bool lattice_build(size_t samples, size_t generator, double level, Arena *arena, Lattice *lattice);

/* Three samples at the quantiles themselves, for gaps that do not depend on each other. */
bool lattice_build_exact(double level, Arena *arena, Lattice *lattice);

void lattice_fill(const Lattice *lattice, const Claims *claims, Year *year);

/* Moves each lane's quantiles to their ranks. */
void lattice_select(const Lattice *lattice, Lanes *samples);

#endif
