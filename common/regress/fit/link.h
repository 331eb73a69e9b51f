/* How a linear predictor t becomes a prediction F(t). A new link is one more row of LINKS. */
#ifndef LACUNA_REGRESS_FIT_LINK_H
#define LACUNA_REGRESS_FIT_LINK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    /* F, F' and F'' at each t. */
    void (*predict)(const double *t, size_t count, double *value, double *slope, double *bend);
    /* For an outcome of 0 or 1, where F(-t) = 1 - F(t): ln F, its slope and minus its curvature,
       which stay accurate where F underflows. NULL for least squares. */
    void (*log_chance)(const double *t, size_t count, double *value, double *slope,
                       double *curvature);
} Link;

#define LINK_CHOICES "probit|linear|logit"
typedef enum { LINK_PROBIT, LINK_LINEAR, LINK_LOGIT } LinkChoice;
extern const Link LINKS[];

static inline bool link_is_binary(const Link *link) {
    return link->log_chance != NULL;
}

#endif
