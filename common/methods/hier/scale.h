/* The scale on which each series is modelled. A value on that scale is called a level. */
#ifndef LACUNA_METHODS_HIER_SCALE_H
#define LACUNA_METHODS_HIER_SCALE_H

#include "methods/hier/series.h"
#include "variable/transformation.h"

typedef struct {
    double trials;
    double events;
} HierTally;

/* Series that measure one thing. */
typedef struct {
    const char *name;
    Domain domain;
    Transformation transformation;
    Range support;    /* see domain_support; RANGE_ALL if the scale itself keeps within it */
    double ceiling;   /* see transformation_ceiling */
    double step;      /* the mean change of a transformed value in one period, where it changes */
    float experience; /* from 0 to 1, by the number of such changes */
    /* Of a dichotomy, how often a cell differs from one neighbour [0] or two alike [1], by their
       value. */
    HierTally changes[2][2];
} HierVariable;

/* level = (transformed value - season - centre) / unit */
typedef struct {
    const HierVariable *variable;
    double centre;
    double unit;
    const double *season; /* of each cell; or NULL */
    double doubt;         /* widens intervals for the error of a season that was estimated */
    float log_volatility; /* ln(unit / the variable's step) */
} HierScale;

typedef struct {
    bool counts;
    bool stocks;
    Bounds bounds;
    size_t season; /* periods in a cycle; 0 or 1 for none */
    const char *column;
    double period; /* the time between two cells */
} HierScaling;

typedef struct {
    HierScale *scales; /* of each series */
    HierGroups groups; /* by variable */
    HierVariable *variables;
} HierScales;

/* False if memory ran out. */
bool hier_scales_fit(HierSample sample, const HierScaling *scaling, Arena *arena,
                     HierScales *scales);

/* An end of the variable's domain may have an infinite level. */
double hier_level(const HierScale *scale, size_t cell, double value);
/* The result still needs domain_keep. */
double hier_value(const HierScale *scale, size_t cell, double level);
/* The same for a quantile; see transformation_rein. */
double hier_quantile_value(const HierScale *scale, size_t cell, double median, double level);

#endif
