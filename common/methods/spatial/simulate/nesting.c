#include "methods/spatial/simulate/nesting.h"

#include "stats/dense.h"
#include "stats/random.h"

static Autoregression *factor_for(const Simulator *simulator, double value) {
    for (size_t i = 0; i < simulator->count; i++) {
        if (simulator->value[i] == value) {
            return simulator->factor[i];
        }
    }
    return NULL;
}

static bool add_factor(Simulator *simulator, double value, Error *error) {
    if (value == 0 || factor_for(simulator, value) != NULL) {
        return true;
    }
    Autoregression *const factor = autoregression_create(simulator->weights, error);
    simulator->value[simulator->count] = value;
    simulator->factor[simulator->count++] = factor;
    return factor != NULL && autoregression_set(factor, value, error);
}

bool simulator_create(const NestingModel *model, const Weights *weights, Simulator *simulator,
                      Error *error) {
    *simulator = (Simulator){model, weights};
    bool ok =
        add_factor(simulator, model->rho, error) && add_factor(simulator, model->lambda, error);
    for (size_t k = 0; ok && k < model->covariates; k++) {
        ok = add_factor(simulator, model->delta[k], error);
    }
    return ok;
}

void simulator_free(Simulator *simulator) {
    for (size_t i = 0; i < simulator->count; i++) {
        autoregression_free(simulator->factor[i]);
    }
    simulator->count = 0;
}

/* x becomes (I - value W)^-1 x */
static bool spread(const Simulator *simulator, double value, double *x, size_t columns,
                   Error *error) {
    return value == 0 || autoregression_solve(factor_for(simulator, value), x, columns, error);
}

/* y comes in as e and x as v. `scratch` is two columns of zeros. */
static bool transform(const Simulator *simulator, double *y, double *x, double *scratch,
                      Error *error) {
    const NestingModel *const model = simulator->model;
    const size_t units = simulator->weights->units;
    /* Covariates with one delta share a pass over its factor. */
    for (size_t k = 0, end = 0; k < model->covariates; k = end) {
        while (end < model->covariates && model->delta[end] == model->delta[k]) {
            end++;
        }
        if (!spread(simulator, model->delta[k], x + k * units, end - k, error)) {
            return false;
        }
    }

    dense_add_product(x, units, model->covariates, model->gamma, 1, y);
    if (!spread(simulator, model->lambda, y, 1, error)) {
        return false;
    }
    double *const spillover = scratch + units;
    dense_add_product(x, units, model->covariates, model->beta, 1, y);
    dense_add_product(x, units, model->covariates, model->theta, 1, scratch);
    weights_lag(simulator->weights, scratch, spillover);
    for (size_t i = 0; i < units; i++) {
        y[i] += spillover[i];
    }
    return spread(simulator, model->rho, y, 1, error);
}

double *simulator_draw(const Simulator *simulator, uint64_t seed, uint64_t replicate,
                       const uint64_t *keys, Arena *arena, Error *error) {
    const NestingModel *const model = simulator->model;
    const size_t units = simulator->weights->units;
    double *const y = ARENA_ARRAY(arena, double, (1 + model->covariates) * units);
    double *const scratch = ARENA_ARRAY(arena, double, 2 * units);
    if (arena->failed) {
        (void)error_memory(error);
        return NULL;
    }
    double *const x = y + units;
    for (size_t i = 0; i < units; i++) {
        Random random = random_start(seed, "simulate", replicate, 0, keys[i]);
        y[i] = model->sd_e * random_normal(&random);
        for (size_t k = 0; k < model->covariates; k++) {
            x[k * units + i] = model->sd_v * random_normal(&random);
        }
    }
    return transform(simulator, y, x, scratch, error) ? y : NULL;
}
