/* The maximum of a log-likelihood in one parameter, to nearly full precision. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_PEAK_H
#define LACUNA_METHODS_SPATIAL_LAG_PEAK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double (*height)(double t, void *state); /* always finite */
    void *state;
    double limit; /* of |t| */
    size_t terms; /* in the sum that it is: its rounding error grows with them */
} Curve;

typedef struct {
    double at;
    double height;
    double curvature; /* minus the second derivative; 0 on a plateau or at the limit */
} Peak;

/* These two come within a fraction of a standard error.
   With few observations there may be several peaks, so the first tries a grid from -1 to 1.5 and
   climbs each hill that it sees. The second climbs from `peak`, in steps that double. */
void peak_search(const Curve *curve, Peak *peak);
void peak_climb(const Curve *curve, double step, Peak *peak);
/* Newton's method from there: comparing heights alone would give only half of the digits. */
void peak_polish(const Curve *curve, Peak *peak);

#endif
