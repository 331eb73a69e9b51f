#include "methods/spatial/impute.h"

#include "io/stream/old_fill.h"
#include "methods/spatial/fit_table.h"
#include "methods/spatial/notes.h"
#include "panel/status.h"

#include <stdlib.h>

/* The rows of --fit of a part that finished before its turn. */
typedef struct Waiting {
    size_t part;
    Buffer rows;
    struct Waiting *next;
} Waiting;

typedef struct {
    const Run *run;
    const SpatialOptions *options;
    Formula formula;
    Transform transform;
    Map map;
    PlacementRules rules;
    Atlas atlas;
    Arena arena;
    /* These change in the critical section `spatial_impute`. */
    SpatialNotes notes;
    Writer *fit;
    size_t next_part; /* whose rows of --fit are due */
    Waiting *waiting;
} Imputation;

static bool parse_formula(Imputation *imputation, Error *error) {
    const SpatialOptions *const options = imputation->options;
    const char *const value = imputation->run->columns.value;
    if (!formula_parse(options->formula != NULL ? options->formula : "value ~ 1",
                       &imputation->arena, &imputation->formula, error)) {
        return false;
    }
    Variable *const outcome = &imputation->formula.variables[0];
    if (value != NULL && options->formula != NULL && strcmp(value, outcome->column) != 0) {
        return error_usage(error,
                           "--value names '%s', but the formula fills '%s'; leave --value out",
                           value, outcome->column);
    }
    outcome->column = value != NULL ? value : outcome->column;
    const bool logarithm = outcome->kind == VARIABLE_LOG || outcome->kind == VARIABLE_LOG1P;
    if (outcome->kind == VARIABLE_FACTOR || (logarithm && options->transform != TRANSFORM_NONE)) {
        return error_usage(error, "write '%s' before the ~, not '%s'", outcome->column,
                           outcome->label);
    }
    imputation->transform = logarithm ? TRANSFORM_LOG : (Transform)options->transform;
    return true;
}

static Table aside;

static bool begin(void *state, const Header *input, Buffer *out, Error *error) {
    Imputation *const imputation = state;
    const SpatialOptions *const options = imputation->options;
    PlacementRules *const rules = &imputation->rules;
    *rules = (PlacementRules){.map = &imputation->map, .absent = (AbsentRule)options->absent};
    Header renamed;
    const Header *const header = &renamed;
    /* TODO when ported, call status_set_aside on each part's table */
    if (!table_start(&aside, input, error) ||
        !status_set_aside(&aside, imputation->run->after, error)) {
        return false;
    }
    renamed = *aside.header;
    if (!header_require_list(header, options->unit, &imputation->arena, &rules->unit, error)) {
        error_append(error, "; name the column of the map's ids with --unit");
        return false;
    }
    const bool named = options->formula != NULL || imputation->run->columns.value != NULL;
    const bool drawn = header_find(header, "draw") != NO_COLUMN;
    if (drawn && options->draws > 1) {
        return error_usage(error, "%s: has draws already; give --draws 1 to draw once in each",
                           header->source);
    }
    const Additions additions = {spatial_has_intervals(options), options->draws > 0 && !drawn};
    if (!header_require_list(header, options->by, &imputation->arena, &rules->by, error) ||
        !cell_columns_find(header, named ? imputation->formula.variables[0].column : NULL,
                           imputation->run->columns.counts == COUNTS_YES, &rules->cells, error) ||
        !fill_write_header(header, rules->cells, additions, out, error)) {
        return false;
    }
    Buffer line = {0};
    fit_table_header(header, rules, &line);
    const bool ok = imputation->fit == NULL || writer_drain(imputation->fit, &line, error);
    buffer_free(&line);
    return ok;
}

/* Reports the first group's failure, whichever thread meets it and when. */
static bool impute_groups(const GroupJob *job, const Observer *observer, GroupResult *results,
                          Error *error) {
    const size_t groups = job->placement.by.levels;
    _Atomic size_t failed = groups;
    _Atomic size_t done = 0;
#pragma omp parallel for schedule(dynamic) if (groups > 1 && job->part->alone)
    for (size_t group = 0; group < groups; group++) {
        Error own;
        if (group < failed && !group_impute(job, group, &results[group], &own)) {
#pragma omp critical(spatial_impute)
            if (group < failed) {
                failed = group;
                *error = own;
            }
        }
        observer_progress(observer, "groups", ++done, groups);
    }
    return failed == groups;
}

/* Takes the rows over, and writes all that are due. */
static bool queue_fit(Imputation *imputation, size_t part, Buffer rows, Error *error) {
    Waiting *const added = malloc(sizeof *added);
    if (added == NULL) {
        buffer_free(&rows);
        return error_memory(error);
    }
    Waiting **place = &imputation->waiting;
    while (*place != NULL && (*place)->part < part) {
        place = &(*place)->next;
    }
    *added = (Waiting){part, rows, *place};
    *place = added;
    bool ok = true;
    while (ok && imputation->waiting != NULL &&
           imputation->waiting->part == imputation->next_part) {
        Waiting *const due = imputation->waiting;
        ok = writer_drain(imputation->fit, &due->rows, error);
        imputation->waiting = due->next;
        imputation->next_part++;
        buffer_free(&due->rows);
        free(due);
    }
    return ok;
}

static bool record(Imputation *imputation, const GroupJob *job, const GroupResult *results,
                   Error *error) {
    Buffer rows = {0};
    for (size_t group = 0; group < job->placement.by.levels; group++) {
        buffer_add(&rows, buffer_text(&results[group].fit));
    }
    bool ok = true;
#pragma omp critical(spatial_impute)
    {
        notes_add(&imputation->notes, job, results);
        ok = imputation->fit == NULL || queue_fit(imputation, job->part->index, rows, error);
    }
    return ok;
}

static bool write_rows(const GroupJob *job, const GroupResult *results, TextPart *part,
                       Error *error) {
    const size_t draws = job->options->draws;
    for (size_t draw = draws > 0 ? 1 : 0; draw <= draws; draw++) {
        for (size_t group = 0; draw > 0 && group < job->placement.by.levels; group++) {
            group_take_draw(job, group, &results[group], draw);
        }
        const size_t added = job->rules->cells.draw == NO_COLUMN ? draw : 0;
        if (!fill_write(&job->placement.cells, &job->fill, added, part, error)) {
            return false;
        }
    }
    return true;
}

/* Over all groups, since the percentages of one may all be below 1. */
static bool find_range(GroupJob *job, Error *error) {
    const Cells *const cells = &job->placement.cells;
    double largest = 0;
    for (size_t row = 0; row < cells->table->rows; row++) {
        const double value = cells->kind[row] == CELL_REPORTED ? cells->value[row] : 0;
        if (!transform_allows(job->transform, value)) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "%g is out of range: --transform %s", value,
                               job->transform == TRANSFORM_LOG
                                   ? "log takes no negative value"
                                   : "logit takes fractions or percentages");
        }
        job->negative |= value < 0;
        largest = value > largest ? value : largest;
    }
    job->top = scale_top(largest);
    return true;
}

static bool work(void *state, TextPart *part, Error *error) {
    Imputation *const imputation = state;
    Table *const table = &part->table;
    table->header = aside.header;
    GroupJob job = {.options = imputation->options,
                    .transform = imputation->transform,
                    .rules = &imputation->rules,
                    .atlas = &imputation->atlas,
                    .seed = imputation->run->seed,
                    .part = part};
    if (!placement_build(job.rules, table, &job.placement, error) ||
        !status_check(&job.placement.cells, error) || !find_range(&job, error) ||
        !frame_read(&imputation->formula, table, NULL, 0, &table->arena, &job.frame, error) ||
        !fill_create(table->rows, spatial_has_intervals(job.options), &table->arena, &job.fill,
                     error)) {
        return false;
    }
    const size_t groups = job.placement.by.levels;
    GroupResult *const results = ARENA_ARRAY(&table->arena, GroupResult, groups);
    job.slot = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (table->arena.failed) {
        return error_memory(error);
    }
    const Observer *const observer = part->alone && groups > 1 ? imputation->run->observer : NULL;
    const bool ok = impute_groups(&job, observer, results, error) &&
                    record(imputation, &job, results, error) &&
                    write_rows(&job, results, part, error);
    for (size_t group = 0; group < groups; group++) {
        group_result_free(&results[group]);
    }
    return ok;
}

/* A failure to finish --fit must still fail the output. */
static bool end(void *state, Buffer *out, Error *error) {
    (void)out;
    Imputation *const imputation = state;
    Writer *const fit = imputation->fit;
    imputation->fit = NULL;
    return fit == NULL || writer_close(fit, true, error);
}

static bool check_options(const SpatialOptions *options, Error *error) {
    return options->unit[0] != '\0' || error_usage(error, "--unit needs a column's name");
}

static bool open_fit(Imputation *imputation, Error *error) {
    const char *const path = imputation->options->fit;
    imputation->fit = path != NULL ? writer_open((Destination){path, true}, error) : NULL;
    return path == NULL || imputation->fit != NULL;
}

static void free_imputation(Imputation *imputation) {
    Error ignored;
    writer_close(imputation->fit, false, &ignored);
    while (imputation->waiting != NULL) {
        Waiting *const left = imputation->waiting;
        imputation->waiting = left->next;
        buffer_free(&left->rows);
        free(left);
    }
    buffer_free(&imputation->notes.omitted);
    atlas_free(&imputation->atlas);
    map_free(&imputation->map);
    arena_free(&imputation->arena);
}

bool spatial_impute(const Run *run, const SpatialOptions *options, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work, .end = end};
    Imputation imputation = {
        .run = run, .options = options, .atlas = {.weights = &imputation.map.weights}};
    const bool ok =
        check_options(options, error) && parse_formula(&imputation, error) &&
        map_read(options->weights, (LinkValues)options->link_values, &imputation.map, error) &&
        open_fit(&imputation, error) && stream_filter(run, &filter, &imputation, error);
    if (ok) {
        notes_report(&imputation.notes, options, run->observer);
    }
    free_imputation(&imputation);
    return ok;
}
