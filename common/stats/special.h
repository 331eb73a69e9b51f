/* The gamma function and the distributions built on it, with the same bits on every machine. Their
   probabilities are right to about 12 digits. Shapes and degrees of freedom are positive. */
#ifndef LACUNA_STATS_SPECIAL_H
#define LACUNA_STATS_SPECIAL_H

/* For x > 0. */
double math_lgamma(double x);
double math_digamma(double x);
double math_trigamma(double x);
double math_log_beta(double a, double b);

/* P(X <= x) and P(X > x), with scale 1. */
double gamma_cdf(double x, double shape);
double gamma_tail(double x, double shape);
double beta_cdf(double x, double a, double b);
double chi_square_tail(double x, double df);

/* Here `df` may be INFINITY. */
double f_tail(double x, double numerator_df, double df);
double student_log_density(double t, double df);
double student_cdf(double t, double df);
double student_quantile(double p, double df);

#endif
