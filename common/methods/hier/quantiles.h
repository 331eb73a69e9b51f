/* The distribution of a cell's level. Values, intervals and draws are all read from it. */
#ifndef LACUNA_METHODS_HIER_QUANTILES_H
#define LACUNA_METHODS_HIER_QUANTILES_H

#include <stdbool.h>

enum { HIER_KNOTS = 5, HIER_MEDIAN = HIER_KNOTS / 2, HIER_GAPS = HIER_KNOTS - 1 };

static const float HIER_KNOT_PROBABILITY[HIER_KNOTS] = {0.05F, 0.25F, 0.5F, 0.75F, 0.95F};

/* The rising levels at those probabilities. Between and beyond them, the level is linear in the
   logit of the probability, so the tails are exponential. */
typedef struct {
    float knot[HIER_KNOTS];
    float most;   /* where the upper tail stops */
    float nobody; /* the share of a stock's distribution, from below, that is 0 instead */
} HierQuantiles;

/* If a level is a logarithm over `log_unit`, the tail above the last knot goes on along its tangent
   in values, since an exponential tail in logarithms has no mean. Otherwise `log_unit` is 0. */
double hier_quantile(const HierQuantiles *quantiles, double log_unit, double logit);
/* The inverse, below `most`. */
double hier_logit(const HierQuantiles *quantiles, double log_unit, double level);

/* False if the stock is 0 at this logit. If that is likelier than not, the rest of the logits are
   stretched over more of the knots, since the highest alone would stand for all who may be there.
 */
bool hier_has_somebody(const HierQuantiles *quantiles, double *logit);

#endif
