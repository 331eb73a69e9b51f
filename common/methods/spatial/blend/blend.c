#include "methods/spatial/blend/blend.h"

#include "methods/spatial/blend/doubt.h"
#include "methods/spatial/blend/members.h"
#include "methods/spatial/blend/remote.h"
#include "methods/spatial/blend/stack.h"
#include "methods/spatial/lag/predict.h"
#include "stats/dense.h"

#include <string.h>

/* About how many parameters the leave-out errors have been fitted to. */
static const double FITTED_PARAMETERS = 4;

const MemberName MEMBER_NAMES[MEMBER_COUNT] = {
    [MEMBER_PROCESS] = {"weight.gp", "a Gaussian process"},
    [MEMBER_FOREST] = {"weight.forest", "a forest"},
    [MEMBER_KRIGED] = {"weight.kriged_forest", "a kriged forest"},
    [MEMBER_LAG] = {"weight.lag", "the lag model"}};

static bool draw_from_process(void *model, Random *random, double *z, Error *error) {
    Blend *const blend = model;
    if (blend->sampler.process == NULL &&
        !sampler_create(&blend->process, &blend->arena, &blend->sampler, error)) {
        return false;
    }
    sampler_draw(&blend->sampler, random, z);
    remote_draw(blend, random, z);
    return true;
}

static bool draw_from_lag(void *model, Random *random, double *z, Error *error) {
    Blend *const blend = model;
    if (!spatial_draw(&blend->lag, PREDICT_CONDITIONAL, random, blend->lag_draw, error)) {
        return false;
    }
    for (size_t h = 0; h < blend->lag.sample.holes; h++) {
        const double sd = blend->lag_sd[h];
        z[blend->lag.sample.hole[h]] = sd > 0 ? (blend->lag_draw[h] - blend->lag_mean[h]) / sd : 0;
    }
    remote_draw(blend, random, z);
    return true;
}

static size_t count_observed(const double *y, size_t units) {
    size_t count = 0;
    for (size_t i = 0; i < units; i++) {
        count += isnan(y[i]) ? 0 : 1;
    }
    return count;
}

/* An estimated variance makes an error Student's; this widens a normal to its 90% interval. A site
   tells of the variance only as far as its own noise does not drown it, and so far the priors stand
   in. Unless leave-out errors have measured it, it is also too small by the share of the sites that
   the trend and the choice of a scale have used up. */
static void allow_for_variance(Blend *blend, bool calibrated) {
    const Process *const process = &blend->process;
    double information = 0;
    double sites = 0;
    for (size_t i = 0; i < blend->input.outcome.units; i++) {
        const double share = 1 - process->sites.noise[i] / process->near.variance[i];
        information += isnan(process->sites.value[i]) ? 0 : share * share;
        sites += !isnan(process->sites.value[i]);
    }
    const double least = LEAST_FREEDOM - (LEAST_FREEDOM - 1) * information / sites;
    const double freedom = fmax(information - (double)blend->trend.plain, least);
    const double ratio = student_widening(freedom);
    const bool rescaled =
        blend->input.choose_form && blend->input.outcome.scale.form.form != FORM_LINEAR;
    const double fitted = (double)blend->trend.plain + (rescaled ? 1 : 0);
    const double bias = calibrated ? 1 : 1 + fitted / fmax(freedom, 2);
    for (size_t i = 0; i < blend->input.outcome.units; i++) {
        blend->forecasts.cavity[i].variance *= ratio * ratio * bias;
    }
    /* So wide an error gives a skewed gap a mean that rests on its far tail alone. */
    blend->forecasts.median = sites - (double)blend->trend.plain < LEAST_FREEDOM;
}

/* Unless a covariate bends, which the lag models cannot follow. */
static bool fit_lag_alone(Blend *blend, bool *bends, Error *error) {
    Sites sites;
    if (!sites_create(&blend->input.outcome, &blend->arena, &sites, error) ||
        !member_lag(blend, sites.value, true, blend->forecasts.cavity, error) ||
        !errors_bend(blend, sites.value, blend->forecasts.cavity, bends, error)) {
        return false;
    }
    if (*bends) {
        spatial_fit_free(&blend->lag);
        blend->has_lag = false;
        return true;
    }
    blend->weight[MEMBER_LAG] = 1;
    blend->forecasts.draw = draw_from_lag;
    return forecasts_calibrate(&blend->forecasts, sites.value, 0, error) &&
           remote_widen(blend, sites.value, error);
}

/* `means` is by member and unit. An island has the process in place of the lag model. */
static bool predict_members(Blend *blend, double *means, size_t *members, Error *error) {
    const Process *const process = &blend->process;
    const size_t units = blend->input.outcome.units;
    Normal *const lagged = ARENA_ARRAY(&blend->arena, Normal, units);
    if (lagged == NULL) {
        return error_memory(error);
    }
    memcpy(lagged, process->cavity, units * sizeof *lagged);
    /* What the mainland alone cannot be fitted for, the others can. */
    Error ignored;
    const bool has_lag = blend->input.geography.mainland != NULL &&
                         member_lag(blend, process->sites.value, false, lagged, &ignored);
    *members = has_lag ? MEMBER_COUNT : MEMBER_LAG;
    for (size_t i = 0; i < units; i++) {
        means[MEMBER_PROCESS * units + i] = process->cavity[i].mean;
        means[MEMBER_LAG * units + i] = lagged[i].mean;
    }
    return member_forest(blend, means + MEMBER_FOREST * units, means + MEMBER_KRIGED * units,
                         error);
}

static bool combine(Blend *blend, Error *error) {
    const size_t units = blend->input.outcome.units;
    const double *const y = blend->process.sites.value;
    Normal *const cavity = blend->forecasts.cavity;
    double *const means = ARENA_ARRAY(&blend->arena, double, (MEMBER_COUNT * units));
    double *const errors = ARENA_ARRAY(&blend->arena, double, (MEMBER_COUNT * units));
    size_t members = 0;
    if (blend->arena.failed) {
        return error_memory(error);
    }
    if (!predict_members(blend, means, &members, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t member = 0; member < members; member++) {
        for (size_t i = 0; i < units; i++) {
            if (!isnan(y[i])) {
                errors[count++] = (y[i] - means[member * units + i]) / sqrt(cavity[i].variance);
            }
        }
    }
    stack_weigh(errors, count_observed(y, units), members, !blend->input.is_regressor,
                blend->weight);
    for (size_t i = 0; i < units; i++) {
        cavity[i].mean = 0;
        for (size_t member = 0; member < members; member++) {
            cavity[i].mean += blend->weight[member] * means[member * units + i];
        }
        /* Where the members disagree, the blend is the less sure. */
        for (size_t member = 0; member < members; member++) {
            const double apart = means[member * units + i] - cavity[i].mean;
            cavity[i].variance += blend->weight[member] * apart * apart;
        }
    }
    return forecasts_calibrate(&blend->forecasts, y, FITTED_PARAMETERS, error);
}

static bool fit_process(Blend *blend, const Doubts *doubts, Error *error) {
    const BlendInput *const input = &blend->input;
    const size_t units = input->outcome.units;
    Process *const process = &blend->process;
    *process = (Process){&input->outcome, &blend->trend, .ground.places = input->geography.places};
    if (process->ground.places == NULL) {
        Place *const places = ARENA_ARRAY(&blend->arena, Place, units);
        process->ground.places = places;
        if (!(places != NULL || error_memory(error)) ||
            !places_from_links(&input->geography.map->weights, places, error)) {
            return false;
        }
    }
    if (!process_fit(process, input->observer, &blend->arena, error)) {
        return false;
    }
    if (doubts->count == 0) {
        return true;
    }
    double *const doubt = ARENA_ARRAY(&blend->arena, double, units);
    if (doubt == NULL) {
        return error_memory(error);
    }
    doubts_variance(doubts, &input->covariates, process, doubt);
    process->doubt = doubt;
    return process_fit(process, input->observer, &blend->arena, error);
}

static bool fit_with_process(Blend *blend, const Doubts *doubts, Error *error) {
    const size_t units = blend->input.outcome.units;
    const Process *const process = &blend->process;
    if (!fit_process(blend, doubts, error)) {
        return false;
    }
    blend->has_process = true;
    blend->weight[MEMBER_PROCESS] = 1;
    blend->forecasts.draw = draw_from_process;
    memcpy(blend->forecasts.cavity, process->cavity, units * sizeof(Normal));
    const size_t observed = count_observed(process->sites.value, units);
    if (blend->input.process_only) {
        forecasts_restrain(&blend->forecasts, &process->sites);
        return true;
    }
    const bool blends =
        !process->sites.approximate && observed >= LEAST_TO_JUDGE + blend->trend.plain;
    if (blends && !combine(blend, error)) {
        return false;
    }
    allow_for_variance(blend, blends);
    if (!remote_widen(blend, process->sites.value, error)) {
        return false;
    }
    forecasts_restrain(&blend->forecasts, &process->sites);
    return true;
}

/* The lag models know only exact values of one precision, and nothing of an island. */
static bool lag_suffices(const BlendInput *input, const Doubts *doubts) {
    const Outcome *const outcome = &input->outcome;
    bool censored = false;
    for (size_t i = 0; i < outcome->units; i++) {
        censored = censored || outcome_is_censored(outcome, i);
    }
    return input->geography.places == NULL && input->geography.mainland == input->geography.map &&
           !input->process_only && outcome->family == FAMILY_GAUSSIAN && !censored &&
           outcome->precision == NULL && doubts->count == 0;
}

bool blend_fit(const BlendInput *input, Blend *blend, Error *error) {
    *blend = (Blend){.input = *input};
    Outcome *const outcome = &blend->input.outcome;
    blend->forecasts = (Forecasts){.outcome = outcome,
                                   .cavity = ARENA_ARRAY(&blend->arena, Normal, outcome->units),
                                   .model = blend};
    outcome_set_form(outcome, outcome->scale.form.form);
    const Freedom freedom = {.form = input->choose_form && !input->process_only,
                             .powers = !input->process_only,
                             .alone = input->geography.places == NULL};
    Doubts doubts;
    if (!doubts_fill(&blend->input, &blend->arena, &doubts, error) ||
        !scales_choose(outcome, &blend->input.covariates, freedom, &blend->arena, error) ||
        !trend_create(&blend->input.covariates, !input->process_only, &blend->arena, &blend->trend,
                      error)) {
        return false;
    }
    const bool is_constant = normal_of(outcome->value, outcome->units).variance == 0;
    bool needs_process = is_constant || !lag_suffices(input, &doubts);
    const bool ok = (needs_process || fit_lag_alone(blend, &needs_process, error)) &&
                    (!needs_process || fit_with_process(blend, &doubts, error));
    if (ok && is_constant) {
        forecasts_unsettle(&blend->forecasts);
    }
    return ok;
}

void blend_free(Blend *blend) {
    spatial_fit_free(&blend->lag);
    arena_free(&blend->arena);
}
