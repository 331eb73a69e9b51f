/* Gives R our functions, in the order in which special.R names them. */
#include "stats/normal.h"
#include "stats/special.h"

#include <string.h>

void probe(const double *x, const double *p, const double *a, const double *b, double *results);

void probe(const double *x, const double *p, const double *a, const double *b, double *results) {
    const double size = fabs(*x) * *a;
    const double values[] = {
        normal_cdf(*x),           normal_quantile(*p),         math_lgamma(*a),
        math_digamma(*a),         math_trigamma(*a),           math_log_beta(*a, *b),
        gamma_cdf(size, *a),      chi_square_tail(size, *a),   beta_cdf(*p, *a, *b),
        f_tail(fabs(*x), *b, *a), student_log_density(*x, *a), student_cdf(*x, *a),
        student_quantile(*p, *a)};
    memcpy(results, values, sizeof values);
}
