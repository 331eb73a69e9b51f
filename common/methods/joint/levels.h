/* Fills a table with one row for each unit: the series' means, or a cross-section's values. An
   unknown value is a Bayesian ridge regression on what is known in its row. Each target has its own
   penalty, and learns from the rows that have it, whose other gaps EM completes. */
#ifndef LACUNA_METHODS_JOINT_LEVELS_H
#define LACUNA_METHODS_JOINT_LEVELS_H

#include "methods/joint/band.h"
#include "stats/random.h"

/* The moments of some rows, in the columns' standard units. */
typedef struct {
    double *mean;
    Band covariance;
    double count;
    double penalty; /* of a target's regression, per row */
} Moments;

/* The top of a target's known values. */
typedef struct {
    double peak;
    double excess; /* the mean of the few largest, past the next one */
} Tail;

typedef struct {
    size_t rows;
    size_t columns;
    size_t targets;     /* the first columns; the others only describe the units */
    double *value;      /* by rows; NAN if unknown */
    double *certainty;  /* as in a Grid */
    const bool *logged; /* by target: it is a logarithm, and no cell hides its top */

    double *mean; /* by column */
    double *sd;
    Moments *moments; /* by target */
    Tail *tails;      /* likewise */
} Levels;

/* Given the first six fields. False if memory ran out. */
bool levels_fit(Levels *levels, Arena *arena);

/* Student's distribution. */
typedef struct {
    double location;
    double scale;
    double df;
} Student;

/* The error in one target's regression, which all units share in a draw. */
typedef struct {
    double spread;
    double intercept;
    double *slopes; /* standard normal, by column */
} LevelError;

void levels_draw_error(const Levels *levels, size_t target, Random *random, LevelError *drawn);
/* Of the rows that have the target. */
Student levels_marginal(const Levels *levels, size_t target);
size_t levels_room(const Levels *levels);
/* From the other known values of `row`. Given a drawn error the result is normal; with NULL it
   allows for that error. */
Student levels_predict(const Levels *levels, const double *row, size_t target,
                       const LevelError *drawn, double *work);

#endif
