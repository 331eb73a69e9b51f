#include "methods/spatial/fit_table.h"

#include "frame/number.h"
#include "methods/spatial/estimates.h"

/* The i-th of the columns that say which fit a row belongs to; it may be NO_COLUMN. */
static size_t key_column(const PlacementRules *rules, size_t i) {
    return i == 0 ? rules->cells.replicate : i == 1 ? rules->cells.draw : rules->by.index[i - 2];
}

void fit_table_header(const Header *header, const PlacementRules *rules, Buffer *out) {
    for (size_t i = 0; i < rules->by.count + 2; i++) {
        if (key_column(rules, i) != NO_COLUMN) {
            buffer_printf(out, "%s\t", header->names[key_column(rules, i)]);
        }
    }
    buffer_add_string(out, "model\tterm\testimate\tstd_error\n");
}

static void add_term(Text key, const char *term, double estimate, double std_error, Buffer *out) {
    buffer_add(out, key);
    buffer_printf(out, "\t%s\t", term);
    buffer_add_number(out, isfinite(estimate) ? estimate : NAN);
    buffer_add_byte(out, '\t');
    buffer_add_number(out, std_error);
    buffer_add_byte(out, '\n');
}

static void add_terms(Text key, const SpatialFit *fit, const Estimates *estimates, Buffer *out) {
    const Sample *const sample = &fit->sample;
    const size_t columns = fit->likelihood.columns;
    for (size_t j = 0; j < columns; j++) {
        add_term(key, sample->names[j], estimates->beta[j], estimates->beta_error[j], out);
    }
    for (size_t j = 0; MODEL_TRAITS[fit->model].lags && j < sample->omitted; j++) {
        add_term(key, sample->names[columns + j], NAN, NAN, out);
    }
    if (model_has_rho(fit->model)) {
        add_term(key, fit->likelihood.lag ? "rho" : "lambda", estimates->rho, estimates->rho_error,
                 out);
    }
    add_term(key, "sigma2", estimates->sigma2, NAN, out);
    add_term(key, "loglik", fit->likelihood.exact ? NAN : fit->loglik, NAN, out);
    add_term(key, "aicc", fit->likelihood.exact ? NAN : fit->aicc, NAN, out);
    add_term(key, "moran_resid", estimates->moran, NAN, out);
    add_term(key, "n_observed", (double)sample->observed, NAN, out);
}

bool fit_table_add(SpatialFit *fit, const PlacementRules *rules, const Table *table, size_t row,
                   Buffer *out, Error *error) {
    Estimates estimates;
    if (!spatial_estimates(fit, &estimates, error)) {
        return false;
    }
    Buffer key = {0};
    for (size_t i = 0; i < rules->by.count + 2; i++) {
        if (key_column(rules, i) != NO_COLUMN) {
            buffer_add(&key, table_field(table, row, key_column(rules, i)));
            buffer_add_byte(&key, '\t');
        }
    }
    buffer_add_string(&key, MODEL_TRAITS[fit->model].name);
    add_terms(buffer_text(&key), fit, &estimates, out);
    const bool ok = !(key.failed || out->failed) || error_memory(error);
    buffer_free(&key);
    return ok;
}
