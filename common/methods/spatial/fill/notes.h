/* What impute-spatial has to tell its user, summed over groups and replicates. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_NOTES_H
#define LACUNA_METHODS_SPATIAL_FILL_NOTES_H

#include "methods/spatial/fill/job.h"

typedef struct {
    size_t fits;
    size_t chosen[MODEL_COUNT];
    bool mainland;
    size_t at_limit;
    size_t plain_islands;   /* gaps that were filled by OLS instead */
    size_t unnamed_islands; /* the most ids in a part that were taken for them */
    size_t unused;          /* values that are no observations, since they were filled before */
    size_t out_of_range;    /* values from a named model */
    double runaway;         /* the largest such value that is far above all observed ones, or 0 */
    size_t added;           /* rows in the first part */
    Buffer omitted;         /* these two are of the first fit, and to be freed */
    Buffer told;
} SpatialNotes;

void notes_tell_scale(const Outcome *outcome, Buffer *told);
void notes_tell_blend(const Blend *blend, Buffer *told);

void notes_add(SpatialNotes *notes, const Job *job, const GroupResult *results);
void notes_report(const SpatialNotes *notes, const Plan *plan);

#endif
