#include "methods/spatial/outcome/forecasts.h"

#include "stats/normal.h"
#include "stats/order.h"
#include "stats/special.h"

#include <stdlib.h>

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
        forecasts->tails = calibration.tails;
        for (size_t i = 0; i < units; i++) {
            cavity[i].variance *= scale * scale * optimism;
        }
    }
    free(errors);
    return true;
}
