#include "methods/spatial/outcome/forecasts.h"

#include "stats/elementary.h"
#include "stats/normal.h"
#include "stats/order.h"
#include "stats/special.h"

#include <stdlib.h>

/* An upper limit is at most this many times the largest rate. */
static const double FURTHEST_RATE = 10;
/* With a wider latent error, the mean of a count would rest on its farthest tail alone. */
static const double WIDEST_SD = 1.5;
static const double NOUGHT = 1e-12; /* a fitted value that is 0 but for rounding */

double matched_limit(double tails) {
    return tails_fatten(normal_quantile((1 + MATCHED_LEVEL) / 2), tails);
}

double student_widening(double freedom) {
    return student_quantile((1 + MATCHED_LEVEL) / 2, freedom) / matched_limit(0);
}

bool forecasts_calibrate(Forecasts *forecasts, const double *latent, double fitted, Error *error) {
    const size_t units = forecasts->outcome->units;
    Normal *const cavity = forecasts->cavity;
    double *const errors = malloc((units + 1) * sizeof *errors);
    if (errors == NULL) {
        return error_memory(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < units; i++) {
        if (!isnan(latent[i]) && cavity[i].variance > 0 && isfinite(cavity[i].variance)) {
            errors[count++] = fabs(latent[i] - cavity[i].mean) / sqrt(cavity[i].variance);
        }
    }
    if (count >= LEAST_TO_JUDGE) {
        const Calibration calibration = calibration_fit(errors, count);
        /* The moments are the steadier guide, and the quantile the more direct. */
        const double by_quantile =
            order_quantile(errors, count, MATCHED_LEVEL) / matched_limit(calibration.tails);
        const double scale = (calibration.scale + by_quantile) / 2;
        const double optimism = (double)count / ((double)count - fitted);
        forecasts->shrinkage = scale > 0 ? fmax(1 - scale * scale * optimism, 0) : 0;
        forecasts->tails = calibration.tails;
        for (size_t i = 0; i < units; i++) {
            cavity[i].variance *= scale * scale * optimism;
        }
    }
    free(errors);
    return true;
}

void forecasts_unsettle(const Forecasts *forecasts) {
    const Outcome *const outcome = forecasts->outcome;
    const double share = 0.1;
    if (outcome->domain.whole && !domain_is_dichotomy(&outcome->domain)) {
        return;
    }
    double count = 0;
    for (size_t i = 0; i < outcome->units; i++) {
        count += !isnan(outcome->value[i]);
    }
    for (size_t i = 0; outcome->family == FAMILY_GAUSSIAN && i < outcome->units; i++) {
        Normal *const cavity = &forecasts->cavity[i];
        const double value = safe_scale_undo(&outcome->scale, cavity->mean);
        const double size = fabs(value) > NOUGHT ? fabs(value) : 1;
        const double sd = share * size * transformation_slope(&outcome->scale.form, value);
        if (isnan(outcome->value[i]) && isfinite(sd / count)) {
            cavity->variance = fmax(cavity->variance, sd * sd / count);
        }
    }
}

/* Of the latent values of the units that have a site, given all units. */
static Range span_of_sites(const Forecasts *forecasts, const Sites *sites) {
    Range span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < forecasts->outcome->units; i++) {
        const Normal cavity = forecasts->cavity[i];
        if (!isnan(sites->value[i])) {
            const double kept = sites->noise[i] / (sites->noise[i] + cavity.variance);
            const double latent = sites->value[i] + kept * (cavity.mean - sites->value[i]);
            range_extend(&span, latent);
        }
    }
    return span;
}

void forecasts_restrain(const Forecasts *forecasts, const Sites *sites) {
    if (forecasts->outcome->family != FAMILY_POISSON) {
        return;
    }
    const Range span = span_of_sites(forecasts, sites);
    const double limit = matched_limit(0);
    const double knee = span.most + math_log(SCALE_KNEE);
    const double widest = fmax(WIDEST_SD, (span.most - span.least) / (2 * limit));
    for (size_t i = 0; isfinite(knee) && i < forecasts->outcome->units; i++) {
        Normal *const cavity = &forecasts->cavity[i];
        const double sd = sqrt(cavity->variance);
        double upper = cavity->mean + limit * sd;
        if (!isnan(sites->value[i]) || !(upper > knee || sd > widest)) {
            continue;
        }
        if (upper > knee) {
            upper = fmin(knee + math_log1p(upper - knee), span.most + math_log(FURTHEST_RATE));
        }
        const double kept = fmin(sd, widest);
        const double mean = fmax(cavity->mean, span.least);
        *cavity = (Normal){fmin(mean, upper - limit * kept), kept * kept};
    }
}
