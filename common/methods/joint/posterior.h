/* What the data say of the time effects and of each hole, once the processes are fitted. */
#ifndef LACUNA_METHODS_JOINT_POSTERIOR_H
#define LACUNA_METHODS_JOINT_POSTERIOR_H

#include "methods/joint/evidence.h"
#include "methods/joint/fit.h"

/* A group's time effects have the error P e, for a standard normal e. P is a root of their
   covariance; if that has too many columns, distant ones are added up with random signs. */
typedef struct {
    Effects effects;
    size_t columns;
    double *root[MOST_LAYERS]; /* P: by group, cell and column */
} TimeEffects;

bool time_effects_find(const Grid *grid, const Timing *timing, const Fit *fit, Arena *arena,
                       TimeEffects *found);
/* The effects' variances were fitted to one path for each group, however many units share it. This
   widens their error for that. */
void time_effects_add_doubt(const TimeEffects *found, const Grid *grid, const Timing *timing,
                            const Fit *fit);
/* `drawn` has the shape of found->effects, and `work` a number for each column. */
void time_effects_draw(const TimeEffects *found, const Grid *grid, Random *random,
                       const Effects *drawn, double *work);

/* In the grid's standard units, by cell. A censored cell's own certainty is left out. An empty
   series has the mean 0 over its unit's span, apart from its time effects. */
typedef struct {
    double *mean;
    double *own_variance;    /* given the time effects */
    double *shared_variance; /* from their error */
    double *with_next;       /* of a dichotomy: the own covariance with its series' next hole */
    double *offset;          /* by series: the mean over the unit's span, less the time effects */
} Conditional;

bool conditional_find(const Grid *grid, const Timing *timing, const Fit *fit,
                      const TimeEffects *found, Arena *arena, Conditional *conditional);

/* Takes out what a censored cell says of itself, which leaves the cavity distribution. */
void remove_own_word(double said, double certainty, double *mean, double *variance);
/* The mean of one variable over a stretch of x, which has `step` numbers for each period. */
double stretch_mean(const double *x, size_t step, Stretch stretch);

#endif
