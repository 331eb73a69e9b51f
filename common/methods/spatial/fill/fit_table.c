#include "methods/spatial/fill/fit_table.h"

#include "methods/spatial/lag/estimates.h"
#include "stats/dense.h"

static void add_term(Table *terms, const char *model, const char *term, double estimate,
                     double std_error) {
    table_put(terms, text_of(model));
    table_put(terms, text_of(term));
    table_put_number(terms, isfinite(estimate) ? estimate : NAN);
    table_put_number(terms, std_error);
}

bool fit_table_add_lag(SpatialFit *fit, Table *terms, Error *error) {
    Estimates estimates;
    if (!spatial_estimates(fit, &estimates, error)) {
        return false;
    }
    const char *const model = MODEL_TRAITS[fit->model].name;
    const Sample *const sample = &fit->sample;
    const size_t columns = fit->likelihood.columns;
    for (size_t j = 0; j < columns; j++) {
        add_term(terms, model, sample->names[j], estimates.beta[j], estimates.beta_error[j]);
    }
    for (size_t j = 0; MODEL_TRAITS[fit->model].lags && j < sample->omitted; j++) {
        add_term(terms, model, sample->names[columns + j], NAN, NAN);
    }
    if (model_has_rho(fit->model)) {
        add_term(terms, model, fit->likelihood.lag ? "rho" : "lambda", estimates.rho,
                 estimates.rho_error);
    }
    add_term(terms, model, "sigma2", estimates.sigma2, NAN);
    add_term(terms, model, "loglik", fit->likelihood.exact ? NAN : fit->loglik, NAN);
    add_term(terms, model, "aicc", fit->likelihood.exact ? NAN : fit->aicc, NAN);
    add_term(terms, model, "moran_resid", estimates.moran, NAN);
    add_term(terms, model, "n_observed", (double)sample->observed, NAN);
    return true;
}

/* Each coefficient is a combination of the standardised ones. `row` has room for two. */
static void add_coefficients(const Blend *blend, double *row, Table *terms) {
    const Trend *const trend = &blend->trend;
    const Covariates *const covariates = &blend->input.covariates;
    const Coefficients *const fit = &blend->process.straight;
    for (size_t j = 0; j < trend->plain; j++) {
        for (size_t k = 0; k < trend->plain; k++) {
            const double shift = j == covariates->constant ? trend->centre[k] : 0;
            row[k] = ((j == k) - shift) / trend->spread[k];
        }
        add_term(terms, "gp", covariates->names[j], dense_dot(row, fit->beta, trend->plain),
                 sqrt(coefficients_loadings(fit, row, row + trend->plain)));
    }
}

static void add_covariance(const Covariance *covariance, Table *terms) {
    add_term(terms, "gp", "sill", covariance->sill, NAN);
    add_term(terms, "gp", "nugget", covariance->nugget, NAN);
    add_term(terms, "gp", "range", covariance->range, NAN);
    add_term(terms, "gp", "smoothness", covariance->smoothness, NAN);
    add_term(terms, "gp", "stretch", covariance->stretch, NAN);
    add_term(terms, "gp", "shear", covariance->shear, NAN);
    if (covariance->sampling > 0) {
        add_term(terms, "gp", "sampling", covariance->sampling, NAN);
    }
}

static void add_scale(const Outcome *outcome, const char *model, Table *terms) {
    static const char *const NAMES[] = {[FORM_LINEAR] = "scale.linear",
                                        [FORM_ROOT] = "scale.sqrt",
                                        [FORM_LOG] = "scale.log",
                                        [FORM_LOGIT] = "scale.logit"};
    const Transformation *const form = &outcome->scale.form;
    if (outcome->family == FAMILY_GAUSSIAN) {
        add_term(terms, model, NAMES[form->form], form->form == FORM_LINEAR ? 0 : 0 - form->low,
                 NAN);
    }
}

bool fit_table_add_blend(Blend *blend, Table *terms, Error *error) {
    double *const row = ARENA_ARRAY(&blend->arena, double, 2 * blend->trend.plain);
    if (row == NULL) {
        return error_memory(error);
    }
    if (blend->has_lag && !fit_table_add_lag(&blend->lag, terms, error)) {
        return false;
    }
    if (blend->has_process) {
        add_coefficients(blend, row, terms);
        add_covariance(&blend->process.covariance, terms);
    }
    if (!blend->input.process_only) {
        add_scale(&blend->input.outcome, "auto", terms);
        for (size_t member = 0; member < MEMBER_COUNT; member++) {
            add_term(terms, "auto", MEMBER_NAMES[member].term, blend->weight[member], NAN);
        }
    }
    return true;
}

void fit_table_add_series(const Series *series, Table *terms) {
    static const char *const NAMES[SIGNALS] = {"neighbors", "map"};
    const Covariates *const covariates = &series->input.covariates;
    for (size_t j = 0; j < series->columns; j++) {
        const char *const name = j < SIGNALS ? NAMES[j] : covariates->names[j - SIGNALS];
        if (!isnan(series->beta_error[j])) {
            add_term(terms, "time", name, series->beta[j], series->beta_error[j]);
        }
    }
    const double size = dense_sum(series->size, series->line.units) / (double)series->line.units;
    add_term(terms, "time", "step", series->step * size, NAN);
    add_term(terms, "time", "nugget", series->nugget * size, NAN);
    add_scale(&series->input.outcome, "time", terms);
}

bool fit_table_write(const Job *job, const GroupResult *results, Output *output, Error *error) {
    Table *const table = &job->part->table;
    size_t room[2];
    const ColumnList key =
        columns_join(part_columns(table->header, room), job->rules.by, &table->arena);
    Table out;
    bool ok = table_start_named(&out, FIT_COLUMNS, error);
    for (size_t i = 0; ok && i < key.count; i++) {
        table_insert_column(&out, i, table->header->names[key.index[i]]);
    }
    ok = ok && (!table->arena.failed || error_memory(error)) && table_check(&out, error);
    for (size_t group = 0; ok && group < job->placement.by.levels; group++) {
        const Table *const terms = &results[group].fit;
        ok = !results[group].fitted || table_check(terms, error);
        for (size_t row = 0; ok && row < terms->rows; row++) {
            for (size_t i = 0; i < key.count; i++) {
                table_put_field(&out, table, job->placement.by.first_row[group], key.index[i]);
            }
            for (size_t column = 0; column < terms->columns; column++) {
                table_put_field(&out, terms, row, column);
            }
        }
    }
    ok = ok && output_write(output, &out, error);
    table_free(&out);
    return ok;
}
