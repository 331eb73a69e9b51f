/* The scale on which a variable is modelled, and the way back. */
#ifndef LACUNA_VARIABLE_TRANSFORMATION_H
#define LACUNA_VARIABLE_TRANSFORMATION_H

#include "variable/domain.h"

typedef enum { FORM_LINEAR, FORM_ROOT, FORM_LOG, FORM_LOGIT } ScaleForm;

/* x, sqrt(x - low), ln(x - low), or ln((x - low) / (high - x)). `low` and `high` lie a margin
   outside the domain where the data touch its ends. */
typedef struct {
    ScaleForm form;
    double low;
    double high;
} Transformation;

bool transformation_suits(ScaleForm form, const Domain *domain);
/* A form that suits the domain, with its margins. NAN is skipped. */
Transformation transformation_of(ScaleForm form, const Domain *domain, const double *values,
                                 size_t count);
/* The log-likelihood of the pairs' differences on that scale; with no pairs, of the values'
   distances from their mean. Pairs with a NAN are skipped. */
double transformation_fit(ScaleForm form, const Domain *domain, const double *values, size_t count,
                          const ValuePair *pairs, size_t pair_count);
/* The likeliest form, as Box and Cox choose a power. */
Transformation transformation_choose(const Domain *domain, const double *values, size_t count,
                                     const ValuePair *pairs, size_t pair_count);

/* Rising. At `low` and `high`, and past them, it is infinite, so it also maps a cell's range. */
double transformation_apply(const Transformation *scale, double value);
/* The result still needs domain_keep. */
double transformation_undo(const Transformation *scale, double latent);
/* The derivative of transformation_apply, for a Jacobian. */
double transformation_slope(const Transformation *scale, double value);
/* "linear", "square root", "log" or "logit". */
const char *transformation_name(const Transformation *scale);

/* Beyond e times the largest value, a logarithm is undone along its tangent, so that limits and
   draws cannot explode. The ceiling is that point on the scale, or INFINITY on any other form. */
double transformation_ceiling(const Transformation *scale, const double *values, size_t count);
double transformation_undo_tamely(const Transformation *scale, double ceiling, double latent);
/* A quantile on the scale, kept below e times the larger of its median and the largest value. */
double transformation_rein(double ceiling, double median, double latent);
/* Whether that can change it. */
bool transformation_is_high(double ceiling, double latent);

#endif
