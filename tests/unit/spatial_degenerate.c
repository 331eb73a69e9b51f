/* Tiny maps with ties, chains, islands and hardly any data: a fit is either refused with a
   message, or gives finite values at the highest likelihood near by. */
#include "methods/spatial/lag/estimates.h"
#include "methods/spatial/lag/predict.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { MOST = 14, CASES = 3000 };

static Error error;

static Weights random_map(size_t units, Random *random, Arena *arena) {
    WeightLink links[2 * MOST * MOST];
    size_t count = 0;
    const double density = pow(random_uniform(random), 2);
    const bool symmetric = random_below(random, 2) == 0;
    for (uint32_t i = 0; i < units; i++) {
        for (uint32_t j = 0; j < units; j++) {
            if (i != j && random_uniform(random) < density) {
                links[count++] = (WeightLink){i, j, 1};
                links[count++] = symmetric ? (WeightLink){j, i, 1} : (WeightLink){i, j, 1};
            }
        }
    }
    Weights weights;
    assert_true(weights_build(units, links, count, arena, &weights, &error));
    return weights;
}

static void check_fit(SpatialFit *fit, Random *random) {
    double mean[MOST];
    double half_width[MOST];
    double draw[MOST];
    Estimates estimates;
    assert_true(isfinite(fit->loglik) && fabs(fit->t) <= T_LIMIT);
    assert_true(spatial_estimates(fit, &estimates, &error));
    assert_true(isfinite(estimates.beta[0]) && isfinite(estimates.beta_error[0]));
    for (Prediction kind = PREDICT_CONDITIONAL; kind <= PREDICT_TREND; kind++) {
        assert_true(spatial_draw(fit, kind, random, draw, &error));
        assert_true(spatial_predict(fit, kind, 0.9, (Forecast){mean, NULL, half_width}, &error));
        for (size_t h = 0; h < fit->sample.holes; h++) {
            assert_true(isfinite(mean[h]) && isfinite(draw[h]));
            assert_true(isfinite(half_width[h]) && half_width[h] >= 0);
        }
    }
    const bool searched = model_has_rho(fit->model) && !fit->likelihood.exact;
    for (int side = -1; searched && side <= 1; side += 2) {
        const double t = fmax(-T_LIMIT, fmin(T_LIMIT, fit->t + side * 0.05));
        double determinant = 0;
        assert_true(spatial_fit_move(fit, t, &error));
        assert_true(
            prepared_log_determinant(fit->sample.map, t, DETERMINANT_FINE, &determinant, &error));
        assert_true(likelihood_height(&fit->likelihood) + determinant <= fit->loglik + 0.02);
    }
}

static void fits_are_sound_or_refused(void **state) {
    (void)state;
    static const char *const names[] = {"_cons", "x"};
    size_t fitted = 0;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        Random random = random_start(seed, "test", 0, 0, 0);
        Arena arena = {0};
        const size_t units = 2 + random_below(&random, MOST - 1);
        const Weights weights = random_map(units, &random, &arena);
        const double scale = pow(10, 20 * random_uniform(&random) - 10);
        double x[2 * MOST];
        double y[MOST];
        for (size_t i = 0; i < units; i++) {
            x[i] = 1;
            x[units + i] = (double)random_below(&random, 4);
            y[i] = random_below(&random, 3) == 0 ? NAN : scale * (double)random_below(&random, 3);
        }
        PreparedMap *const map = prepared_create(&weights, NULL, 0, &error);
        const Regressors observations = {y, x, 1 + seed % 2, 0, names};
        SpatialFit fit;
        if (spatial_fit(map, &observations, (SpatialModel)(seed % MODEL_COUNT), &fit, &error)) {
            check_fit(&fit, &random);
            fitted++;
        } else {
            assert_true(strstr(error.message, "too few") || strstr(error.message, "collinear"));
        }
        spatial_fit_free(&fit);
        prepared_free(map);
        arena_free(&arena);
    }
    assert_true(fitted > CASES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fits_are_sound_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
