/* Learns the matrices B_k by minorise-maximise steps (Zhou, Hu, Zhou and Lange 2019). */
#ifndef LACUNA_METHODS_JOINT_FIT_H
#define LACUNA_METHODS_JOINT_FIT_H

#include "base/error.h"
#include "methods/joint/process.h"
#include "stats/random.h"

typedef struct {
    Process units;
    Process layers[MOST_LAYERS];
    Process information; /* M_k of the units' process: tr(B_k M_k) counts what B_k rests on */
} Fit;

bool fit_processes(const Grid *grid, const Timing *timing, const Observer *observer, Arena *arena,
                   Fit *fit, Error *error);
/* Another process of the units that the data support, for a draw that carries the error in B_k. */
bool fit_perturb(const Fit *fit, const Timing *timing, Random *random, Process *drawn);

#endif
