/* The median and the limits of each gap. */
#include "methods/joint/model.h"

#include "stats/normal.h"
#include "stats/special.h"

/* With fewer degrees of freedom, a normal that is as wide would move too far when it is cut. */
static const double LEAST_NORMAL_DF = 3;

static double student_quantile_within(Student student, Range range, double probability) {
    const double below = student_cdf((range.least - student.location) / student.scale, student.df);
    const double up_to = student_cdf((range.most - student.location) / student.scale, student.df);
    const double t = student_quantile(below + probability * (up_to - below), student.df);
    return range_clamp(range, student.location + student.scale * t);
}

/* `widening` gives a normal the interval of the Student. */
static double latent_quantile(const Model *model, size_t cell, Student prediction, double widening,
                              double probability) {
    const Domain *const domain = &model->problem.domains[cell % model->problem.variables];
    if (domain_is_dichotomy(domain)) {
        return probability > 1 - model->chance[cell] ? domain->range.most : domain->range.least;
    }
    const Range range = joint_latent_range(model, cell);
    if (prediction.df < LEAST_NORMAL_DF && !problem_is_censored(&model->problem, cell)) {
        return student_quantile_within(prediction, range, probability);
    }
    const Truncated normal = {prediction.location, widening * prediction.scale, range};
    return flat_mixed_quantile(model, cell, normal, probability);
}

static void summarize_series(const Model *model, size_t series, double level, double *const *out) {
    const Problem *const problem = &model->problem;
    const size_t p = series % problem->variables;
    const double probabilities[] = {0.5, (1 - level) / 2, (1 + level) / 2};
    double widening = 0;
    for (size_t t = 0; t < problem->periods; t++) {
        const size_t cell = (series - p) * problem->periods + t * problem->variables + p;
        if (!isnan(problem->value[cell])) {
            continue;
        }
        const Student prediction = joint_predict(model, cell);
        if (widening == 0) {
            widening = student_quantile(probabilities[2], prediction.df) /
                       normal_quantile(probabilities[2]);
        }
        for (size_t i = 0; i < COUNT_OF(probabilities); i++) {
            out[i][cell] = joint_value(
                model, cell, latent_quantile(model, cell, prediction, widening, probabilities[i]));
        }
        const Range limits = domain_open(&problem->domains[p], problem_said(problem, cell),
                                         (Range){out[1][cell], out[2][cell]});
        out[1][cell] = limits.least;
        out[2][cell] = limits.most;
    }
}

void joint_summarize(const Model *model, double level, double *value, double *lower,
                     double *upper) {
    double *const out[] = {value, lower, upper};
#pragma omp parallel for schedule(dynamic, 64)
    for (size_t series = 0; series < model->problem.units * model->problem.variables; series++) {
        summarize_series(model, series, level, out);
    }
}
