#include "methods/spatial/outcome/outcome.h"

double safe_scale_apply(const SafeScale *scale, double value) {
    if (value > scale->knee) {
        return scale->latent_knee + (value - scale->knee) * scale->slope;
    }
    return transformation_apply(&scale->form, value);
}

double safe_scale_undo(const SafeScale *scale, double latent) {
    if (latent > scale->latent_knee) {
        return scale->knee + (latent - scale->latent_knee) / scale->slope;
    }
    return transformation_undo(&scale->form, latent);
}

void outcome_set_form(Outcome *outcome, ScaleForm form) {
    const Range domain = outcome->domain.range;
    double largest = -INFINITY;
    outcome->reached = RANGE_ALL;
    for (size_t i = 0; i < outcome->units; i++) {
        const double value = outcome->value[i];
        const double known = isnan(value) ? outcome_cell(outcome, i).least : value;
        largest = known > largest ? known : largest;
        if (value == domain.least) {
            outcome->reached.least = value;
        } else if (value == domain.most) {
            outcome->reached.most = value;
        }
    }
    SafeScale *const scale = &outcome->scale;
    *scale = (SafeScale){transformation_of(form, &outcome->domain, outcome->value, outcome->units),
                         INFINITY, INFINITY};
    if ((form == FORM_LOG || form == FORM_ROOT) && largest > scale->form.low) {
        scale->knee = scale->form.low + SCALE_KNEE * (largest - scale->form.low);
        scale->latent_knee = transformation_apply(&scale->form, scale->knee);
        scale->slope = transformation_slope(&scale->form, scale->knee);
    }
}

Range outcome_range(const Outcome *outcome, size_t unit) {
    Domain domain = outcome->domain;
    if (outcome->trials != NULL) {
        domain.range.most = fmin(domain.range.most, outcome->trials[unit]);
    }
    return domain_cell_range(&domain, outcome_cell(outcome, unit));
}

/* Where values lie on an end of the domain, all latent values past it stand for that end. */
Range outcome_latent_range(const Outcome *outcome, size_t unit) {
    const Range cell = outcome_range(outcome, unit);
    const Range wider = domain_latent_range(&outcome->domain, outcome_cell(outcome, unit));
    Range latent = RANGE_ALL;
    if (cell.least != outcome->reached.least) {
        latent.least = safe_scale_apply(&outcome->scale, wider.least);
    }
    if (cell.most != outcome->reached.most) {
        latent.most = safe_scale_apply(&outcome->scale, wider.most);
    }
    return latent;
}

void outcome_imprecision(const Outcome *outcome, double *imprecision) {
    for (size_t i = 0; i < outcome->units; i++) {
        imprecision[i] = outcome->precision != NULL ? 1 / outcome->precision[i] : NAN;
    }
    const double mean = normal_of(imprecision, outcome->units).mean;
    for (size_t i = 0; i < outcome->units; i++) {
        imprecision[i] = isnan(imprecision[i]) ? 1 : imprecision[i] / mean;
    }
}

Normal normal_of(const double *values, size_t count) {
    double known = 0;
    Normal moments = {0, 0};
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            const double step = values[i] - moments.mean;
            moments.mean += step / ++known;
            moments.variance += step * (values[i] - moments.mean);
        }
    }
    return (Normal){moments.mean, known > 0 ? moments.variance / known : 0};
}
