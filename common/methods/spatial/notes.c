#include "methods/spatial/notes.h"

/* Writing keeps counts from going below 0. */
static bool is_out_of_range(const GroupJob *job, double value) {
    return job->transform == TRANSFORM_NONE && !job->rules->cells.counts && !job->negative &&
           (value < 0 || value > job->top);
}

static void add_group(SpatialNotes *notes, const GroupJob *job, const GroupResult *result) {
    notes->chosen[result->model]++;
    notes->mainland |= result->mainland;
    notes->at_limit += result->at_limit;
    notes->plain_islands += result->islands;
    if (notes->omitted.length == 0) {
        buffer_add(&notes->omitted, buffer_text(&result->omitted));
    }
    for (size_t i = 0; i < result->gaps * job->options->draws; i++) {
        notes->out_of_range += is_out_of_range(job, result->draws[i]);
    }
}

void notes_add(SpatialNotes *notes, const GroupJob *job, const GroupResult *results) {
    const Placement *const placement = &job->placement;
    for (size_t group = 0; group < placement->by.levels; group++) {
        add_group(notes, job, &results[group]);
    }
    for (size_t row = 0; row < job->part->table.rows; row++) {
        notes->unused += placement->cells.kind[row] == CELL_FILLED;
        notes->out_of_range +=
            job->fill.status[row] != NULL && is_out_of_range(job, job->fill.value[row]);
    }
    if (placement->islands > notes->unnamed_islands) {
        notes->unnamed_islands = placement->islands;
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

void notes_report(const SpatialNotes *notes, const SpatialOptions *options,
                  const Observer *observer) {
    size_t fits = 0;
    for (size_t model = MODEL_OLS; model < MODEL_COUNT; model++) {
        fits += notes->chosen[model];
    }
    if (fits == 0) {
        observer_note(observer, "no value is missing, so nothing was fitted");
    } else if (options->model == MODEL_AUTO) {
        report_choice(notes, fits, observer);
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
    if (notes->out_of_range > 0) {
        observer_note(observer,
                      "filled values below 0, or above 1 or 100, where no observed one is: %zu; "
                      "--transform log or logit keeps them in range",
                      notes->out_of_range);
    }
    if (notes->unnamed_islands > 0) {
        observer_note(observer, "%s counts units that it gives no link; %zu id%s taken for them",
                      options->weights, notes->unnamed_islands,
                      notes->unnamed_islands == 1 ? " was" : "s were");
    }
}
