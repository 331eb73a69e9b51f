#include "methods/spatial/outcome/forecasts.h"

#include <stdlib.h>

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
            errors[count++] = (latent[i] - cavity[i].mean) / sqrt(cavity[i].variance);
        }
    }
    if (count >= LEAST_TO_JUDGE) {
        const Calibration calibration = calibration_fit(errors, count);
        const double optimism = (double)count / ((double)count - fitted);
        forecasts->tails = calibration.tails;
        for (size_t i = 0; i < units; i++) {
            cavity[i].variance *= calibration.scale * calibration.scale * optimism;
        }
    }
    free(errors);
    return true;
}
