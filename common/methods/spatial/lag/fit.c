#include "methods/spatial/lag/fit.h"

#include "methods/spatial/lag/peak.h"

#include "methods/spatial/trend/covariates.h"
#include "stats/elementary.h"

const ModelTraits MODEL_TRAITS[MODEL_COUNT] = {
    [MODEL_AICC] = {"aicc", .lags = true},
    [MODEL_OLS] = {"ols"},
    [MODEL_SLX] = {"slx", .lags = true},
    [MODEL_SLM] = {"slm", .rho_place = RHO_IN_LAG},
    [MODEL_SEM] = {"sem", .rho_place = RHO_IN_ERROR},
    [MODEL_SDM] = {"sdm", .lags = true, .rho_place = RHO_IN_LAG},
    [MODEL_SDEM] = {"sdem", .lags = true, .rho_place = RHO_IN_ERROR},
};

/* From this size on, factoring the map is most of the work. */
enum { LARGE_MAP = 2000 };

/* One model in the running. */
typedef struct {
    SpatialModel model;
    Likelihood likelihood;
    Peak peak;
    Fineness fineness;
    bool failed;
    Error *error;
} Candidate;

static size_t count_columns(const Sample *sample, SpatialModel model) {
    return MODEL_TRAITS[model].lags ? sample->lagged : sample->plain;
}

static size_t count_coefficients(const Sample *sample, SpatialModel model) {
    return count_columns(sample, model) + model_has_rho(model);
}

static double height(double t, void *state) {
    Candidate *const candidate = state;
    PreparedMap *const map = candidate->likelihood.sample->map;
    double determinant = 0;
    candidate->failed =
        candidate->failed ||
        !likelihood_move(&candidate->likelihood, prepared_rho(map, t), candidate->error) ||
        !prepared_log_determinant(map, t, candidate->fineness, &determinant, candidate->error);
    return candidate->failed ? 0 : likelihood_height(&candidate->likelihood) + determinant;
}

static Curve curve_of(Candidate *candidate) {
    return (Curve){height, candidate, T_LIMIT, candidate->likelihood.sample->units};
}

static bool has_rho(const Candidate *candidate) {
    return model_has_rho(candidate->model) && !candidate->likelihood.exact;
}

/* Finds the peak well enough to tell a model that cannot win. */
static bool locate(Sample *sample, SpatialModel model, Candidate *candidate, Error *error) {
    *candidate =
        (Candidate){.model = model,
                    .fineness = sample->units >= LARGE_MAP ? DETERMINANT_ROUGH : DETERMINANT_FINE,
                    .error = error};
    if (!likelihood_create(sample, count_columns(sample, model), MODEL_TRAITS[model].rho_place,
                           &candidate->likelihood, error)) {
        return false;
    }
    if (!has_rho(candidate)) {
        candidate->peak.height = height(0, candidate);
        return !candidate->failed;
    }
    const Curve curve = curve_of(candidate);
    peak_search(&curve, &candidate->peak);
    return !candidate->failed;
}

static bool refine(Candidate *candidate) {
    if (!has_rho(candidate)) {
        return true;
    }
    const Curve curve = curve_of(candidate);
    Peak *const peak = &candidate->peak;
    if (candidate->fineness == DETERMINANT_ROUGH) {
        candidate->fineness = DETERMINANT_FINE;
        peak_climb(&curve, fmin(0.01, 1 / sqrt(peak->curvature + 1)), peak);
    }
    peak_polish(&curve, peak);
    return !candidate->failed;
}

/* Akaike's criterion with Hurvich and Tsai's correction for small samples. */
static double aicc(const Candidate *candidate) {
    const Sample *const sample = candidate->likelihood.sample;
    const double parameters = (double)count_coefficients(sample, candidate->model) + 1;
    const double spare = (double)sample->observed - parameters - 1;
    return spare > 0
               ? -2 * candidate->peak.height + 2 * parameters * (double)sample->observed / spare
               : INFINITY;
}

/* The most that `refine` could take off the AICc. The rough determinant is off by less than 0.01
   per unit, and the search stops within a fraction of a standard error. */
static double doubt(const Candidate *candidate) {
    const double units = (double)candidate->likelihood.sample->units;
    return 2 + (candidate->fineness == DETERMINANT_ROUGH ? 0.02 * units : 0);
}

static bool is_eligible(const Sample *sample, SpatialModel model) {
    const bool repeats = MODEL_TRAITS[model].lags && sample->lagged == sample->plain;
    return !repeats && count_columns(sample, model) <= sample->usable &&
           sample->observed > count_coefficients(sample, model) + 2 &&
           sample->map->weights.first[sample->units] > 0;
}

static Candidate *most_promising(Candidate *candidates, size_t count) {
    Candidate *best = candidates;
    for (size_t i = 1; i < count; i++) {
        best = aicc(&candidates[i]) < aicc(best) ? &candidates[i] : best;
    }
    return best;
}

/* A tie goes to the model that comes first: with y ~ 1 and no island, SLM and SEM are one. */
static bool choose(Sample *sample, Candidate *choice, Error *error) {
    Candidate candidates[MODEL_COUNT];
    size_t count = 0;
    for (SpatialModel model = MODEL_OLS; model < MODEL_COUNT; model++) {
        const bool settled = count > 0 && candidates[0].likelihood.exact;
        if ((model == MODEL_OLS || (!settled && is_eligible(sample, model))) &&
            !locate(sample, model, &candidates[count++], error)) {
            return false;
        }
    }
    Candidate *const favorite = most_promising(candidates, count);
    if (!refine(favorite)) {
        return false;
    }
    const double to_beat = aicc(favorite);
    const Candidate *best = candidates;
    for (Candidate *next = candidates + 1; next < candidates + count; next++) {
        if (aicc(next) - doubt(next) <= to_beat) {
            if (next != favorite && !refine(next)) {
                return false;
            }
            best = aicc(next) < aicc(best) - 1e-7 * (double)sample->units ? next : best;
        }
    }
    *choice = *best;
    return true;
}

/* In standard errors of rho, from the lower end of its range. */
static double clearance(Peak peak) {
    return (1 + math_tanh(peak.at)) * math_cosh(peak.at) * math_cosh(peak.at) *
           sqrt(peak.curvature);
}

/* Where the likelihood still rises at rho = -1, the search goes on in the whole range. At its end A
   is singular and the holes' values explode, so with holes a peak must be well clear of it. */
static bool pass_minus_one(Sample *sample, Candidate *choice, Error *error) {
    if (choice->peak.at > 1 - T_LIMIT) {
        return true;
    }
    PreparedMap *const usual = sample->map;
    PreparedMap *const wider = prepared_widen(usual, error);
    if (wider == NULL || wider->radius == 1) {
        return wider != NULL;
    }
    sample->map = wider;
    Candidate beyond;
    if (!locate(sample, choice->model, &beyond, error) || !refine(&beyond)) {
        return false;
    }
    if (beyond.peak.height > choice->peak.height &&
        (sample->holes == 0 || clearance(beyond.peak) > 3)) {
        *choice = beyond;
    } else {
        sample->map = usual;
    }
    return true;
}

static bool check(const Sample *sample, SpatialModel model, Error *error) {
    const size_t needed = count_coefficients(sample, model) + 1;
    if (sample->observed < needed) {
        return error_set(error,
                         "too few observed rows: %zu, where model %s needs %zu with this formula",
                         sample->observed, MODEL_TRAITS[model].name, needed);
    }
    return sample->usable >= count_columns(sample, model) ||
           error_set(error, COLLINEAR_MESSAGE, sample->names[sample->usable]);
}

bool spatial_fit(PreparedMap *map, const Regressors *observations, SpatialModel model,
                 SpatialFit *fit, Error *error) {
    *fit = (SpatialFit){0};
    Sample *const sample = &fit->sample;
    Candidate choice;
    if (!sample_create(map, observations, MODEL_TRAITS[model].lags, sample, error) ||
        !check(sample, model == MODEL_AICC ? MODEL_OLS : model, error) ||
        !(model == MODEL_AICC ? choose(sample, &choice, error)
                              : locate(sample, model, &choice, error) && refine(&choice)) ||
        !pass_minus_one(sample, &choice, error)) {
        return false;
    }
    fit->model = choice.model;
    fit->likelihood = choice.likelihood;
    fit->t = choice.peak.at;
    fit->curvature = choice.peak.curvature;
    fit->loglik = choice.peak.height;
    fit->aicc = aicc(&choice);
    const bool ok = spatial_fit_move(fit, fit->t, error);
    fit->sse = fit->likelihood.exact ? 0 : fit->likelihood.sse;
    return ok;
}

void spatial_fit_free(SpatialFit *fit) {
    sample_free(&fit->sample);
}

bool spatial_fit_move(SpatialFit *fit, double t, Error *error) {
    return likelihood_move(&fit->likelihood, prepared_rho(fit->sample.map, t), error);
}

double spatial_fit_freedom(const SpatialFit *fit) {
    return (double)(fit->sample.observed - count_coefficients(&fit->sample, fit->model));
}
