/* What impute-spatial has to tell its user, summed over groups and replicates. */
#ifndef LACUNA_METHODS_SPATIAL_NOTES_H
#define LACUNA_METHODS_SPATIAL_NOTES_H

#include "methods/spatial/group.h"

typedef struct {
    size_t chosen[MODEL_COUNT];
    bool mainland;
    size_t at_limit;
    size_t plain_islands;   /* gaps that were filled by OLS instead */
    size_t unnamed_islands; /* the most ids in a part that were taken for them */
    size_t unused;          /* values that are no observations, since they were filled before */
    size_t out_of_range;    /* filled values */
    Buffer omitted;         /* of one fit; to be freed */
} SpatialNotes;

void notes_add(SpatialNotes *notes, const GroupJob *job, const GroupResult *results);
void notes_report(const SpatialNotes *notes, const SpatialOptions *options,
                  const Observer *observer);

#endif
