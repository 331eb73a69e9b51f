/* Gaps are visited in a scattered order. Each one's error is its kriging weights times the errors
   of the gaps before it, plus its own; to all is added the error of the trend. A patch of gaps so
   shares its error. Censored cells are gaps here: their ranges enter through their margins. */
#include "methods/spatial/field/process.h"

#include "stats/dense.h"

/* The reported units, and then the gaps. Gives the number of the first. */
static size_t order_units(const Outcome *outcome, uint32_t *order) {
    size_t reported = 0;
    size_t gap = outcome->units;
    for (uint32_t i = 0; i < outcome->units; i++) {
        order[isnan(outcome->value[i]) ? --gap : reported++] = i;
    }
    units_scatter(order + reported, outcome->units - reported);
    return reported;
}

static bool krige(const Sampler *sampler, UnitList sources, UnitList gaps, SourceRule rule,
                  Arena *arena, Kriging *kriging, Error *error) {
    const Process *const process = sampler->process;
    const size_t units = process->outcome->units;
    double *const noise = ARENA_ARRAY(arena, double, units);
    Stencils stencils;
    if (!stencils_find(process->ground.places, sources, gaps, rule, PROCESS_NEIGHBORS, arena,
                       &stencils, error) ||
        !kriging_create(stencils, arena, kriging, error)) {
        return false;
    }
    for (size_t i = 0; i < units; i++) {
        const double own = isnan(process->outcome->value[i]) ? 0 : process->sites.noise[i];
        noise[i] = own + (process->doubt != NULL ? process->doubt[i] : 0);
    }
    Ground ground = process->ground;
    ground.noise = noise;
    kriging_solve(&ground, &process->covariance, kriging);
    return true;
}

bool sampler_create(const Process *process, Arena *arena, Sampler *sampler, Error *error) {
    const Trend *const trend = process->trend;
    const size_t units = process->outcome->units;
    uint32_t *const order = ARENA_ARRAY(arena, uint32_t, units);
    if (order == NULL) {
        return error_memory(error);
    }
    const UnitList reported = {order, order_units(process->outcome, order)};
    const UnitList gaps = {order + reported.count, units - reported.count};
    *sampler = (Sampler){.process = process,
                         .filtered = ARENA_ARRAY(arena, double, (gaps.count * trend->stride)),
                         .sd = ARENA_ARRAY(arena, double, gaps.count),
                         .errors = ARENA_ARRAY(arena, double, units),
                         .shift = ARENA_ARRAY(arena, double, trend->columns)};
    Kriging alone;
    if (!krige(sampler, reported, gaps, SOURCES_OTHERS, arena, &alone, error) ||
        !krige(sampler, (UnitList){order, units}, gaps, SOURCES_EARLIER, arena, &sampler->sequence,
               error)) {
        return false;
    }
    kriging_filter(&alone, trend->rows, trend->stride, sampler->filtered);
    for (size_t k = 0; k < gaps.count; k++) {
        const double of_trend = coefficients_loadings(
            process->fit, sampler->filtered + k * trend->stride, sampler->shift);
        sampler->sd[k] = sqrt(alone.variance[k] + of_trend);
    }
    return true;
}

void sampler_draw(const Sampler *sampler, Random *random, double *z) {
    const Coefficients *const fit = sampler->process->fit;
    for (size_t j = 0; j < fit->columns; j++) {
        sampler->shift[j] = 0;
        dense_add_scaled(fit->root + j * fit->columns, j + 1, random_normal(random),
                         sampler->shift);
    }
    const Kriging *const sequence = &sampler->sequence;
    for (size_t k = 0; k < sequence->stencils.count; k++) {
        const uint32_t unit = sequence->stencils.target[k];
        const double *const row = sampler->filtered + k * sampler->process->trend->stride;
        sampler->errors[unit] = kriging_predict(sequence, k, sampler->errors) +
                                sqrt(sequence->variance[k]) * random_normal(random);
        z[unit] =
            (sampler->errors[unit] + dense_dot(row, sampler->shift, fit->columns)) / sampler->sd[k];
    }
}
