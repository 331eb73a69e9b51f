/* A pair of host and origin that never has a count most likely has nobody, so the map does not fill
   it. How many it may have is judged by the first counts of its host's and its origin's pairs. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_UNREPORTED_H
#define LACUNA_METHODS_SPATIAL_FILL_UNREPORTED_H

#include "methods/spatial/fill/job.h"

/* Sets the job's `unreported`, where the series are such pairs: the 95% quantile of each. */
bool unreported_read(Job *job, Error *error);
/* Fills the group's gaps in such pairs, or their draws. */
void unreported_fill(const Job *job, size_t group, GroupResult *result);

#endif
