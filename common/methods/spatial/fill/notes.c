#include "methods/spatial/fill/notes.h"

/* A value this many times the largest observed one has been blown up by its scale. */
static const double RUNAWAY = 2;
/* A smaller weight is not worth telling. */
static const double LEAST_WEIGHT = 0.005;

void notes_tell_scale(const Outcome *outcome, Buffer *told) {
    if (outcome->family == FAMILY_GAUSSIAN) {
        buffer_printf(told, "on the %s scale", transformation_name(&outcome->scale.form));
    } else {
        buffer_printf(told, "as %s counts",
                      outcome->family == FAMILY_POISSON ? "Poisson" : "binomial");
    }
}

void notes_tell_blend(const Blend *blend, Buffer *told) {
    notes_tell_scale(&blend->input.outcome, told);
    const char *lead = ", with ";
    for (size_t member = 0; !blend->input.process_only && member < MEMBER_COUNT; member++) {
        const double weight = blend->weight[member];
        if (weight < LEAST_WEIGHT) {
            continue;
        }
        buffer_printf(told, "%s%s", lead, MEMBER_NAMES[member].words);
        if (member == MEMBER_LAG) {
            buffer_printf(told, " %s", MODEL_TRAITS[blend->lag.model].name);
        }
        if (weight < 1 - LEAST_WEIGHT) {
            buffer_printf(told, " (%.0f%%)", 100 * weight);
        }
        lead = ", ";
    }
    const char *const states = blend->input.geography.states.column;
    if (states != NULL && !blend->input.process_only) {
        buffer_printf(told, "; a whole group of '%s' is missing, and may have a level of its own",
                      states);
    }
}

/* Writing keeps counts from going below 0. */
static void check_value(SpatialNotes *notes, const Job *job, double value) {
    if (job->plan->transform == TRANSFORM_LOG && value > RUNAWAY * job->reported.most) {
        notes->runaway = fmax(notes->runaway, value);
    }
    notes->out_of_range += job->plan->transform == TRANSFORM_NONE && !job->rules.cells.counts &&
                           job->reported.least >= 0 && (value < 0 || value > job->top);
}

static void add_group(SpatialNotes *notes, const Job *job, const GroupResult *result) {
    notes->fits++;
    notes->chosen[result->model]++;
    notes->mainland |= result->mainland;
    notes->at_limit += result->at_limit;
    notes->plain_islands += result->islands;
    if (job->part->index == 0 && notes->omitted.length == 0) {
        buffer_add(&notes->omitted, buffer_text(&result->omitted));
    }
    if (job->part->index == 0 && notes->told.length == 0) {
        buffer_add(&notes->told, buffer_text(&result->told));
    }
    for (size_t i = 0; job->plan->named && i < result->gaps * job->draws; i++) {
        check_value(notes, job, result->draws[i]);
    }
}

static void tell_covariates(const Job *job) {
    const Formula *const formula = job->frame.formula;
    for (size_t v = 1; v < formula->variable_count; v++) {
        const FrameVariable *const variable = &job->frame.variables[v];
        const Fill *fill = NULL;
        for (size_t k = 0; k < job->covariate_count; k++) {
            const FilledCovariate *const covariate = &job->covariates[k];
            fill = covariate->cells.columns.value == variable->column ? &covariate->fill : fill;
        }
        size_t holes = 0;
        size_t filled = 0;
        for (size_t row = 0; row < job->part->table.rows; row++) {
            holes += frame_is_missing(variable, row) ? 1 : 0;
            filled += fill != NULL && fill->status[row] != NULL;
        }
        if (holes > 0) {
            observer_note(job->plan->run->observer,
                          "%s has %zu hole%s, which the fit allowed for; %s",
                          formula->variables[v].label, holes, plural_ending(holes),
                          filled > 0 ? "it is filled too, with a status of its own"
                                     : "it is written as it came");
        }
    }
}

void notes_add(SpatialNotes *notes, const Job *job, const GroupResult *results) {
    const Placement *const placement = &job->placement;
    for (size_t group = 0; group < placement->by.levels; group++) {
        if (results[group].fitted) {
            add_group(notes, job, &results[group]);
        }
    }
    for (size_t row = 0; row < job->part->table.rows; row++) {
        notes->unused += placement->cells.kind[row] == CELL_FILLED;
        if (job->plan->named && job->draws == 0 && job->fill.status[row] != NULL) {
            check_value(notes, job, job->fill.value[row]);
        }
    }
    if (placement->islands > notes->unnamed_islands) {
        notes->unnamed_islands = placement->islands;
    }
    if (job->part->index == 0) {
        notes->added = placement->added;
        if (notes->told.length > 0) {
            tell_covariates(job);
        }
        const char *const column = job->part->table.header->names[job->rules.cells.value];
        if (!job->plan->named && notes->told.length > 0 && job->plan->transform == TRANSFORM_NONE) {
            domain_note(&job->outcome.domain, column, "--bounds ", false, job->plan->run->observer);
        }
    }
}

static void report_choice(const SpatialNotes *notes, size_t fits, const Observer *observer) {
    Buffer line = {0};
    for (size_t model = MODEL_OLS; model < MODEL_COUNT; model++) {
        if (notes->chosen[model] > 0) {
            buffer_printf(&line, "%s%s", line.length > 0 ? ", " : "", MODEL_TRAITS[model].name);
        }
        if (notes->chosen[model] > 0 && fits > 1) {
            buffer_printf(&line, " in %zu", notes->chosen[model]);
        }
    }
    if (fits > 1) {
        buffer_printf(&line, " of %zu fits", fits);
    }
    buffer_add_string(&line, notes->mainland ? ", on the map without its islands" : "");
    if (notes->plain_islands > 0) {
        buffer_printf(&line, "; ols filled %zu gap%s on islands", notes->plain_islands,
                      plural_ending(notes->plain_islands));
    }
    observer_note(observer, "by AICc, chose the model %.*s", (int)line.length,
                  buffer_text(&line).start);
    buffer_free(&line);
}

static void report_values(const SpatialNotes *notes, const Observer *observer) {
    if (notes->out_of_range > 0) {
        observer_note(observer,
                      "filled values below 0, or above 1 or 100, where no observed one is: %zu; "
                      "leave out --model, or give --transform log or logit, to keep them in range",
                      notes->out_of_range);
    }
    if (notes->runaway > 0) {
        observer_note(observer,
                      "filled values reach %.6g, over twice the largest observed one; on the log "
                      "scale, write a covariate of size as log(x), or leave out --model",
                      notes->runaway);
    }
}

void notes_report(const SpatialNotes *notes, const Plan *plan) {
    const Observer *const observer = plan->run->observer;
    const size_t fits = notes->fits;
    if (fits == 0) {
        observer_note(observer, "no value is missing, so nothing was fitted");
    } else if (notes->told.length > 0) {
        observer_note(observer, "fitted %s%.*s", fits > 1 ? "the first map " : "",
                      (int)notes->told.length, notes->told.bytes);
    } else if (plan->named && plan->model == MODEL_AICC) {
        report_choice(notes, fits, observer);
    }
    if (notes->added > 0) {
        observer_note(observer, "added %zu row%s for periods that a series skips", notes->added,
                      plural_ending(notes->added));
    }
    if (notes->at_limit > 0) {
        observer_note(
            observer,
            "in %zu fit%s, rho or lambda stopped at an end of its range, and has no standard error",
            notes->at_limit, plural_ending(notes->at_limit));
    }
    if (notes->omitted.length > 0) {
        observer_note(observer, "left out as collinear: %.*s", (int)notes->omitted.length,
                      notes->omitted.bytes);
    }
    if (fits > 0 && notes->unused > 0) {
        observer_note(observer,
                      "values not used, since their status is not 'reported': %zu; if the status "
                      "is about another column, name that with --after",
                      notes->unused);
    }
    report_values(notes, observer);
    if (notes->unnamed_islands > 0) {
        observer_note(observer, "%s counts units that it gives no link; %zu id%s taken for them",
                      plan->map.header.source, notes->unnamed_islands,
                      notes->unnamed_islands == 1 ? " was" : "s were");
    }
}
