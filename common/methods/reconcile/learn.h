/* Two regressions, learned from the table's own reports: how large a stock is at some distance from
   a report, and why it may be missing there. */
#ifndef LACUNA_METHODS_RECONCILE_LEARN_H
#define LACUNA_METHODS_RECONCILE_LEARN_H

#include "methods/reconcile/features.h"

/* Where each linear predictor's coefficients begin. */
enum {
    AT_SCALE = CENTRE_FEATURES,
    SIZE_COEFFICIENTS = AT_SCALE + SCALE_FEATURES,
    AT_LISTED = NOBODY_FEATURES,
    AT_UNNAMED = AT_LISTED + LISTED_FEATURES,
    AT_UNCOUNTED = AT_UNNAMED + UNNAMED_FEATURES,
    GAP_COEFFICIENTS = AT_UNCOUNTED + UNCOUNTED_FEATURES,
    MOST_COEFFICIENTS = SIZE_COEFFICIENTS
};

/* Of one direction. */
typedef struct {
    double size[SIZE_COEFFICIENTS];
    double gap[GAP_COEFFICIENTS];
} Coefficients;

/* The change in ln(1 + count) from the report is Student's t with two degrees of freedom. */
typedef struct {
    double change;
    double scale;
} SizeForecast;

typedef struct {
    double nobody;    /* the chance that few or none are there */
    double listed;    /* that those few are reported */
    double uncounted; /* that people who are there are in no count */
    double room;      /* as in the features */
    double unnamed;   /* that people who are counted are in the residual */
} GapForecast;

SizeForecast forecast_size(const double *coefficients, const Features *features);
GapForecast forecast_gap(const double *coefficients, const Features *features);

typedef enum { FOUND_STOCK, FOUND_FEW, FOUND_GAP, FINDINGS } Finding;

/* A report, and what was found at some distance from it. */
typedef struct {
    Features features;
    Finding found;
    double change; /* of a stock */
} Lesson;

/* One lesson's log likelihood, its gradient, and vectors whose outer products sum to its Fisher
   information. */
typedef struct {
    double value;
    double gradient[MOST_COEFFICIENTS];
    double root[FINDINGS][MOST_COEFFICIENTS];
    size_t roots;
} LessonScore;

void score_size(const double *coefficients, const Lesson *lesson, LessonScore *score);
void score_gap(const double *coefficients, const Lesson *lesson, LessonScore *score);

/* False if memory runs out. */
bool learn(const Evidence *evidence, const Constants *constants, Direction direction,
           Coefficients *coefficients);

#endif
