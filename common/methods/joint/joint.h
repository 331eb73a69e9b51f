/* impute-joint: fills several columns of a panel from each other and from time. */
#ifndef LACUNA_METHODS_JOINT_JOINT_H
#define LACUNA_METHODS_JOINT_JOINT_H

#include "call/operation.h"
#include "variable/domain.h"

extern const Operation IMPUTE_JOINT;

enum { JOINT_MOST_CELLS = 40000000 };

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
    uint64_t part; /* keeps apart the models of one table */
} DrawKey;

/* Its model of one variable, for other imputers. Cells are by unit and period. */
typedef struct JointColumn JointColumn;

typedef struct {
    size_t units;
    size_t periods;
    size_t season;       /* 1 if there is none */
    const double *value; /* NAN unless reported */
    const Range *said;   /* what a censored cell says, or RANGE_ALL */
    const Domain *domain;
} JointCells;

/* The arrays must outlive the result, which is NULL on failure. */
const JointColumn *joint_column_fit(const JointCells *cells, Arena *arena, Error *error);
/* These set the cells that are not reported. */
void joint_column_summarize(const JointColumn *column, double level, double *value, double *lower,
                            double *upper);
bool joint_column_draw(const JointColumn *column, DrawKey key, double *value, Error *error);

#endif
