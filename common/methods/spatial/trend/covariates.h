/* The covariates of a map, and the scales on which they and the outcome are most nearly linear. */
#ifndef LACUNA_METHODS_SPATIAL_TREND_COVARIATES_H
#define LACUNA_METHODS_SPATIAL_TREND_COVARIATES_H

#include "methods/spatial/outcome/outcome.h"

#define NO_CONSTANT SIZE_MAX

#define COLLINEAR_MESSAGE                                                                          \
    "'%s' is collinear with the terms before it in the observed rows, as when it does not vary "   \
    "there or a category has no observed value; drop it from the formula"

typedef struct {
    size_t units;
    size_t columns;
    double *x;       /* by column, and then by unit */
    size_t constant; /* its column */
    const char **names;
    double *sd; /* beside x, of the values that were filled in; NULL if none was */
} Covariates;

typedef struct {
    bool form;   /* choose the outcome's, too */
    bool powers; /* a positive covariate may give way to its root or its logarithm */
    bool alone;  /* the model may stand alone, with no blend to make up for poor means */
} Freedom;

/* Chooses by the likelihood of a plain regression, as Box and Cox (1964) and Box and Tidwell (1962)
   do, and changes the outcome and the covariates in place. New names live in the arena. Too few
   rows, or a collinear column, is an error. */
bool scales_choose(Outcome *outcome, Covariates *covariates, Freedom freedom, Arena *arena,
                   Error *error);

#endif
