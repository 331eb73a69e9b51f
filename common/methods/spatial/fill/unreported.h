/* A pair of host and origin that never has a count most likely has nobody, so its median is 0. But
   its series may have been lost, so its upper limit is what it would then have: the limit that
   holds nine in ten of the counts of other pairs, each judged without its own series. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_UNREPORTED_H
#define LACUNA_METHODS_SPATIAL_FILL_UNREPORTED_H

#include "methods/spatial/fill/job.h"

/* Sets the job's `unreported`, where the series are such pairs: by row, that limit, or 0 in a pair
   that has a count. */
bool unreported_read(Job *job, Error *error);
/* Fills the group's gaps in such pairs, or their draws. */
void unreported_fill(const Job *job, size_t group, GroupResult *result);

#endif
