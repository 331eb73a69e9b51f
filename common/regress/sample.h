/* The rows that a regression uses, and which of them may be correlated. */
#ifndef LACUNA_REGRESS_SAMPLE_H
#define LACUNA_REGRESS_SAMPLE_H

#include "model/design.h"
#include "regress/fit/covariance.h"
#include "regress/stocks/swap.h"

typedef struct {
    Frame frame;
    const Swap *swap;
    ErrorKind errors;
    ColumnList group_columns; /* of the clusters, or of the two members */
    Category groups[2];
    bool *keep; /* of each row of the table */
} EstimationSample;

/* Narrows `keep` to the rows that have every variable, swapped ones aside, and says what that
   dropped. `groups` names the columns that the kind of errors needs. */
bool sample_drop_missing(EstimationSample *sample, const char *groups, const Observer *observer,
                         Arena *arena, Error *error);

/* The kept rows, in an order that looks random but depends on their contents alone, so that sums
   round the same way for any order of the input. Rows in doubt come last. */
bool sample_rows(const EstimationSample *sample, Arena *arena, Rows *rows, Error *error);

/* Says so if the two sides of the pairs have no code in common. */
void sample_note_sides(const EstimationSample *sample, const Observer *observer);
bool sample_dependence(const EstimationSample *sample, Rows rows, Arena *arena,
                       Dependence *dependence, Error *error);

#endif
