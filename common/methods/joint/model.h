/* The joint model on plain arrays: fit it, then ask for intervals or draws. */
#ifndef LACUNA_METHODS_JOINT_MODEL_H
#define LACUNA_METHODS_JOINT_MODEL_H

#include "methods/joint/joint.h"
#include "methods/joint/levels.h"
#include "methods/joint/posterior.h"
#include "methods/joint/spread.h"
#include "variable/transformation.h"
#include "variable/truncated.h"

/* Something that units have in common, such as a key column's value. */
typedef struct {
    const uint32_t *group; /* of each unit */
    size_t count;
} Partition;

typedef struct {
    Transformation transformation;
    double ceiling; /* above it, a log scale is undone along its tangent */
    Range support;  /* on that scale: the distribution is cut here, not piled up at the ends */
    double span;    /* from the least to the largest number that its cells name */
    size_t reported;
    double censored; /* as a share of the cells that say something */
    double growth;   /* of errors beyond the ends of series; see horizon.c */
    bool curved;     /* it is a curve, or follows one; see curves.h */
} Scaling;

/* Cells are in a Grid's order. Within a period the last variable is drawn first, so variables of 0
   and 1 should come last: the others then follow what was drawn for them. */
typedef struct {
    size_t units;
    size_t periods;
    size_t variables;
    size_t season;
    const double *value;   /* NAN unless reported */
    const Range *said;     /* by cell: what a censored one says, or RANGE_ALL; NULL if none is */
    const Domain *domains; /* by variable */
    const Partition *partitions;
    size_t partition_count;
    const double *traits; /* numbers that describe the units, by trait and unit; NAN if unknown */
    size_t trait_count;
    Scaling *scalings; /* by variable; NULL leaves them to joint_fit */
} Problem;

static inline Range problem_said(const Problem *problem, size_t cell) {
    return problem->said != NULL ? problem->said[cell] : RANGE_ALL;
}

static inline bool problem_is_censored(const Problem *problem, size_t cell) {
    return isnan(problem->value[cell]) && range_is_limited(problem_said(problem, cell));
}

static inline Range transform_range(const Transformation *transformation, Range range) {
    return (Range){transformation_apply(transformation, range.least),
                   transformation_apply(transformation, range.most)};
}

#define MANY_CENSORED 0.25 /* as a share of the cells that say something */

/* A censored value enters the model as a value with an error. */
typedef struct {
    double value;
    double certainty;
} StandIn;

typedef struct {
    Problem problem;
    Scaling *scalings; /* by variable */
    Grid grid;
    Timing timing; /* this and the next five only with several periods */
    Fit fit;
    TimeEffects time_effects;
    Conditional conditional;
    Spread *spreads;
    double *overshoot; /* by cell: what is taken off its mean, on its variable's scale */
    Levels levels;
    /* By series. In a cross-section, a series is one cell. */
    Student *level; /* predicted, unless it is known; in a panel, within its range */
    Range
        *level_range; /* what the cells say, if all say the same, as <10; such a series is empty */
    StandIn *level_said;
    StandIn *stand_ins; /* by cell, for the other censored series; NULL if no cell is censored */
    double *flat;       /* likewise: the part of its distribution that is flat over its range */
    double *chance;     /* by cell: that a gap of a dichotomy is drawn as its larger value */
} Model;

/* By variable; NULL if memory ran out. */
Scaling *joint_choose_scalings(const Problem *problem, Arena *arena);
bool joint_fit(const Problem *problem, const Observer *observer, Arena *arena, Model *model,
               Error *error);

/* Sets `level_range`, `level_said` and `stand_ins`. False if memory ran out. */
bool censoring_start(Model *model, Arena *arena);
/* These improve them, given the posterior or the levels. The last says how far they moved. */
void censoring_update_cells(const Model *model);
void censoring_narrow_levels(const Model *model);
double censoring_update_levels(const Model *model);

/* Sets each `growth`, given the spreads. False if memory ran out. */
bool horizons_fit(const Model *model);
double horizon_widening(const Model *model, size_t cell);
/* Sets `levels` and `level`. */
bool joint_fit_levels(Model *model, Arena *arena, Error *error);

/* The level of an empty series, within what its cells say. The model has seen no value in that
   range, so half its width is added to the doubt. */
Truncated joint_level_within(const Model *model, size_t series, Student level);
/* The distribution of a cell's latent value, apart from its own range. */
Student joint_predict(const Model *model, size_t cell);
/* Widens a cross-section's prediction for a cell that is open above. */
Student joint_doubt_top(const Model *model, size_t cell, Student level);
/* Where a cell's latent value may lie. */
Range joint_latent_range(const Model *model, size_t cell);
/* Whether both ends of such a cell of variable p are in reach. That of `>5` among percentages from
   1 to 5 is not: it is as good as open. */
bool joint_is_enclosed(const Model *model, size_t p, Range said);
/* Those two together, with a normal for Student's distribution. */
Truncated joint_truncated(const Model *model, size_t cell);
/* From the latent value to one that the cell can take. */
double joint_value(const Model *model, size_t cell, double latent);

/* Sets `flat`, once all else is fitted. False if memory ran out. */
bool flat_find_weights(Model *model, Arena *arena);
static inline double flat_weight(const Model *model, size_t cell) {
    return model->flat != NULL ? model->flat[cell] : 0;
}
/* A latent quantile of `normal` mixed with the cell's flat part. */
double flat_mixed_quantile(const Model *model, size_t cell, Truncated normal, double probability);
/* Turns the model's draw of a cell into the mixture's. */
void flat_redraw(const Model *model, DrawKey key, size_t cell, double latent, double *value);

/* Sets `chance`, once all else is fitted. False if memory ran out. */
bool dichotomies_fit(Model *model, Arena *arena);

/* How much wider than the model's a cell's own error is. */
double joint_spread(const Model *model, size_t cell);

/* The least chance that a whole number of variable p lies a step above its median, or below. */
double joint_least_tail(const Model *model, size_t p);

/* The median and the interval of every cell that is not reported, by cell. */
void joint_summarize(const Model *model, double level, double *value, double *lower, double *upper);

/* One draw of all those cells together. */
bool joint_draw(const Model *model, DrawKey key, double *value, Error *error);

#endif
