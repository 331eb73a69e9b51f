#include "panel/impute.h"

#include "io/text/reader.h"
#include "panel/excess.h"
#include "panel/overlap.h"
#include "panel/status.h"

typedef struct {
    const Run *run;
    const Imputer *imputer;
    Arena arena;
    PanelColumns columns;
    Table context_table;
    Panel context;
    size_t unobserved; /* the most series in any part that stay missing for want of a value */
    size_t absent;     /* periods without a row, if the first part has no gap to fill */
    Excess excess;     /* of the first part */
} Imputation;

static bool read_context(Imputation *imputation, Error *error) {
    Table *const table = &imputation->context_table;
    ColumnNames names = imputation->run->columns;
    /* Series in time have no use for a context without it. */
    if (names.time == NULL && imputation->columns.time != NO_COLUMN) {
        names.time = "year";
    }
    Header header;
    PanelColumns columns;
    return table_read(imputation->imputer->context_path, table, error) &&
           status_set_aside(table->header, imputation->run->after, &table->arena, &header, error) &&
           panel_columns_find(&header, &names, &table->arena, &columns, error) &&
           panel_build(table, &columns, &table->arena, &imputation->context, error) &&
           status_check(&imputation->context.cells, error);
}

static bool begin(void *state, const Header *input, Buffer *out, Error *error) {
    Imputation *const imputation = state;
    const Imputer *const imputer = imputation->imputer;
    const bool has_context = imputer->context_path != NULL;
    const Additions additions = {.intervals = imputer->intervals, .draws = imputer->draws > 0};
    Header header;
    return status_set_aside(input, imputation->run->after, &imputation->arena, &header, error) &&
           panel_columns_find(&header, &imputation->run->columns, &imputation->arena,
                              &imputation->columns, error) &&
           fill_write_header(&header, imputation->columns.cells, additions, out, error) &&
           (!has_context || read_context(imputation, error)) &&
           (imputer->prepare == NULL ||
            imputer->prepare(imputer->state, has_context ? &imputation->context : NULL,
                             &imputation->arena, error));
}

static bool join_context(const Panel *context, ImputeJob *job, Error *error) {
    bool *const shadowed = ARENA_ARRAY(job->arena, bool, context->series_count);
    job->context = context;
    job->shadowed = shadowed;
    return overlap_mark(&job->panel->unit, &context->unit, job->arena, shadowed, error);
}

/* Gives 0 to counts that were never observed, and counts the other series that were not. */
static size_t settle_unobserved(const char *method, ImputeJob *job) {
    const Panel *const panel = job->panel;
    size_t left = 0;
    for (size_t series = 0; series < panel->series_count; series++) {
        if (panel->has_value[series]) {
            continue;
        }
        bool open = false;
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            const size_t row = panel->row[cell];
            if (job->fill.status[row] != NULL || !panel_is_gap(panel, cell)) {
                continue;
            }
            open = !panel->cells.columns.counts;
            impute_cell(job, cell, open ? NAN : 0, method);
            if (!open && job->fill.lower != NULL) {
                job->fill.lower[row] = 0;
                job->fill.upper[row] = panel->cells.redacted[row] ? REDACTED_MOST : 0;
            }
        }
        left += open;
    }
    return left;
}

/* Periods that a series skips. Many downloads leave out the row of a missing value. */
static size_t count_absent(const Panel *panel) {
    size_t absent = 0;
    for (size_t series = 0; series < panel->series_count; series++) {
        for (size_t cell = panel->first[series] + 1; cell < panel->first[series + 1]; cell++) {
            absent += panel->period[cell] - panel->period[cell - 1] - 1;
        }
    }
    return absent;
}

static bool write_result(const Imputer *imputer, ImputeJob *job, TextPart *part, Error *error) {
    if (imputer->draws == 0) {
        return fill_write(&job->panel->cells, &job->fill, 0, part, error);
    }
    for (uint64_t draw = 1; draw <= imputer->draws; draw++) {
        if (!imputer->draw(imputer->state, job, draw, error) ||
            !fill_write(&job->panel->cells, &job->fill, draw, part, error)) {
            return false;
        }
        observer_progress(job->observer, "draws", draw, imputer->draws);
    }
    return true;
}

static bool work(void *state, TextPart *part, Error *error) {
    Imputation *const imputation = state;
    const Imputer *const imputer = imputation->imputer;
    Panel panel;
    ImputeJob job = {.panel = &panel,
                     .seed = imputation->run->seed,
                     .replicate = part->replicate,
                     .draw = part->draw,
                     .arena = &part->table.arena,
                     .observer = part->alone ? imputation->run->observer : NULL};
    if (!panel_build(&part->table, &imputation->columns, job.arena, &panel, error) ||
        !status_check(&panel.cells, error) ||
        !fill_create(part->table.rows, imputer->intervals, job.arena, &job.fill, error) ||
        (imputer->context_path != NULL && !join_context(&imputation->context, &job, error)) ||
        !imputer->fill(imputer->state, &job, error)) {
        return false;
    }
    const size_t unobserved = settle_unobserved(
        imputer->unobserved_status != NULL ? imputer->unobserved_status : imputer->name, &job);
#pragma omp critical(impute_unobserved)
    imputation->unobserved =
        unobserved > imputation->unobserved ? unobserved : imputation->unobserved;
    if (part->index == 0 && memchr(panel.cells.kind, CELL_MISSING, part->table.rows) == NULL) {
        imputation->absent = count_absent(&panel);
    }
    const bool check =
        imputer->check_totals && part->index == 0 && imputation->run->observer != NULL;
    return (!check || excess_measure(&panel, &job.fill, job.arena, &imputation->excess, error)) &&
           write_result(imputer, &job, part, error);
}

static void report(const Imputation *imputation) {
    const Observer *const observer = imputation->run->observer;
    if (imputation->unobserved > 0) {
        observer_note(observer, "%zu series with no observed value stay%s missing",
                      imputation->unobserved, imputation->unobserved == 1 ? "s" : "");
    }
    if (imputation->absent > 0) {
        observer_note(observer,
                      "no row has a gap, but series skip %zu period%s; convert-table --complete "
                      "adds them as rows to fill",
                      imputation->absent, plural_ending(imputation->absent));
    }
    if (imputation->excess.beyond >= 1) {
        observer_note(observer,
                      "added %.0f person-years, %.0f of them beyond what their hosts reported in "
                      "total; pipe through reconcile to bound them",
                      imputation->excess.added, imputation->excess.beyond);
    }
}

bool impute_stream(const Run *run, const Imputer *imputer, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work};
    if (imputer->context_path != NULL && strcmp(imputer->context_path, "-") == 0 &&
        strcmp(run->inputs[0], "-") == 0) {
        return error_usage(error, "the input and --context cannot both be standard input");
    }
    Imputation imputation = {.run = run, .imputer = imputer};
    const bool ok = stream_filter(run, &filter, &imputation, error);
    if (ok) {
        report(&imputation);
    }
    table_free(&imputation.context_table);
    arena_free(&imputation.arena);
    return ok;
}
