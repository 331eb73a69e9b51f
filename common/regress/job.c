#include "regress/job.h"

#include "regress/estimate.h"
#include "regress/margins.h"
#include "regress/parts.h"
#include "regress/report.h"

#include <inttypes.h>

typedef struct {
    const Run *run;
    const RegressOptions *options;
    ErrorKind errors;
    const char *groups; /* the columns of clustered or dyadic errors */
    Formula formula;
    Estimator estimator; /* its observer falls silent after the first fit */
    ReportStyle style;
    Parts parts;
    Stocks stocks;
    Results pooled;
    uint64_t replicate;
    size_t fits;
    Arena arena;
} Job;

static void mark_column(size_t column, bool *marks) {
    if (column != NO_COLUMN) {
        marks[column] = true;
    }
}

/* A column that the model itself uses is data, whatever its name. Most of a replication file's
   other columns need not be read. */
static bool settle_columns(Job *job, Error *error) {
    Parts *const parts = &job->parts;
    bool *const used = ARENA_ARRAY(&job->arena, bool, parts->header->columns);
    if (used == NULL) {
        return error_memory(error);
    }
    Text rest = text_of(job->groups != NULL ? job->groups : "");
    for (Text name; text_split(&rest, ',', &name);) {
        for (size_t column = 0; column < parts->header->columns; column++) {
            used[column] |=
                text_equal_folded(text_trim(name), text_of(parts->header->names[column]));
        }
    }
    for (size_t i = 0; i < job->formula.variable_count; i++) {
        mark_column(header_find(parts->header, job->formula.variables[i].column), used);
    }
    size_t *const labels[] = {&parts->replicate_column, &parts->draw_column};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        *labels[i] = *labels[i] != NO_COLUMN && used[*labels[i]] ? NO_COLUMN : *labels[i];
        mark_column(*labels[i], used);
    }
    mark_column(header_find(parts->header, "replicate"), used);
    mark_column(header_find(parts->header, "draw"), used);
    if (job->options->where.expression == NULL && job->options->stocks.input == NULL) {
        job->run->in->wanted = used;
    }
    return true;
}

static bool choose_errors(Job *job, Error *error) {
    const RegressOptions *const options = job->options;
    if (options->robust + (options->cluster != NULL) + (options->dyadic != NULL) > 1) {
        return error_usage(error, "give only one of --robust, --cluster and --dyadic");
    }
    job->errors = options->robust ? ERRORS_ROBUST : ERRORS_CLASSICAL;
    if (options->cluster != NULL || options->dyadic != NULL) {
        job->errors = options->dyadic != NULL ? ERRORS_DYADIC : ERRORS_CLUSTER;
        job->groups = options->dyadic != NULL ? options->dyadic : options->cluster;
    }
    return true;
}

static bool read_model(Job *job, Error *error) {
    const RegressOptions *const options = job->options;
    if (!formula_parse(options->formula, &job->arena, &job->formula, error)) {
        return false;
    }
    bool *const margins = ARENA_ARRAY(&job->arena, bool, job->formula.variable_count);
    job->estimator = (Estimator){&LINKS[options->link], options->covariances != NULL, margins,
                                 job->run->observer};
    return (margins != NULL || error_memory(error)) &&
           (options->margins == NULL ||
            margins_choose(&job->formula, options->margins, margins, error));
}

static bool begin(Job *job, Error *error) {
    const RegressOptions *const options = job->options;
    Parts *const parts = &job->parts;
    parts_open(job->run->in, parts);
    if (options->stocks.input == NULL && (options->save != NULL || options->stocks.lag > 0)) {
        return error_usage(error, "--save and --lag need --stocks");
    }
    if (!choose_errors(job, error) || !read_model(job, error) ||
        (options->imputation != NULL && !parts_name_draws(parts, options->imputation, error)) ||
        !settle_columns(job, error)) {
        return false;
    }
    job->style = (ReportStyle){.level = options->level,
                               .exact = options->exact,
                               .replicates = parts->replicate_column != NO_COLUMN,
                               .pooled = parts_have_draws(parts)};
    job->stocks.paired = job->style.replicates;
    return true;
}

static bool choose_sample(Job *job, Part *part, const Selection *selection,
                          EstimationSample *sample, Error *error) {
    Table *const table = &part->table;
    const Observer *const observer = job->estimator.observer;
    const Swap *const swap = &job->stocks.swap;
    const bool stocked = job->options->stocks.input != NULL;
    return (!stocked || stocks_join(&job->stocks, part, observer, error)) &&
           (job->options->save == NULL ||
            swap_write(swap, table, selection, job->options->save, error)) &&
           frame_read(&job->formula, table, swap->columns, swap->count, &table->arena,
                      &sample->frame, error) &&
           sample_drop_missing(sample, job->groups, observer, &table->arena, error) &&
           (!stocked ||
            stocks_require(&job->stocks, &sample->frame, observer, sample->keep, error));
}

/* Outside the tools there is no Lua, and so no condition. */
static bool where_apply(Where where, const Table *table, Arena *arena, Selection *selection,
                        Error *error) {
    if (where.expression != NULL) {
        return where.select(where.expression, table, arena, selection, error);
    }
    *selection = (Selection){ARENA_ARRAY(arena, bool, table->rows),
                             ARENA_ARRAY(arena, uint32_t, table->rows), table->rows};
    for (uint32_t row = 0; !arena->failed && row < table->rows; row++) {
        selection->keep[row] = true;
        selection->rows[row] = row;
    }
    return !arena->failed || error_memory(error);
}

static bool fit_part(Job *job, Part *part, Error *error) {
    Table *const table = &part->table;
    const Where where = job->options->where;
    Selection selection;
    if (!where_apply(where, table, &table->arena, &selection, error)) {
        return false;
    }
    selection_note_missing(job->estimator.observer, selection.missing);
    if (selection.count == 0) {
        return true;
    }
    EstimationSample sample = {
        .swap = &job->stocks.swap, .errors = job->errors, .keep = selection.keep};

    Results results = {0};
    Roc roc;
    const bool ok =
        choose_sample(job, part, &selection, &sample, error) &&
        estimate_model(&job->estimator, &sample, &table->arena, &results, &roc, error) &&
        results_pool(&job->pooled, &results, error) &&
        (job->options->roc == NULL ||
         report_roc(&job->style, part, &roc, job->options->roc, error));
    results_free(&results);
    job->estimator.observer = NULL;
    job->fits++;
    if (!ok && job->style.pooled) {
        error_prefix(error, "draw %" PRIu64, part->draw);
    }
    if (!ok && job->style.replicates) {
        error_prefix(error, "replicate %" PRIu64, part->replicate);
    }
    return ok;
}

static bool finish_replicate(Job *job, Error *error) {
    if (job->pooled.draws == 0) {
        return true;
    }
    results_finish(&job->pooled, job->fits == job->pooled.draws ? job->run->observer : NULL);
    Output *const covariances = job->options->covariances;
    const bool ok =
        results_check(&job->pooled, error) &&
        report_results(&job->style, job->replicate, &job->pooled, job->run->out, error) &&
        (covariances == NULL ||
         report_covariances(&job->style, job->replicate, &job->pooled, covariances, error));
    results_free(&job->pooled);
    return ok;
}

static bool fit_parts(Job *job, Error *error) {
    bool ok = true;
    do {
        Part part;
        ok = parts_next(&job->parts, &part, error) &&
             (part.replicate == job->replicate || finish_replicate(job, error));
        job->replicate = part.replicate;
        ok = ok && (parts_is_original(&job->parts, &part) || fit_part(job, &part, error));
        table_free(&part.table);
        ok = ok && (observer_progress(job->run->observer, "fits", job->fits, 0) ||
                    error_cancelled(error));
    } while (ok && !parts_done(&job->parts));
    return ok && finish_replicate(job, error) &&
           (job->fits > 0 || error_set(error, "%s: no row is left to fit; check --where",
                                       job->parts.header->source));
}

bool regress_run(const Run *run, const void *options, Error *error) {
    StockOptions stocks = ((const RegressOptions *)options)->stocks;
    stocks.panel = run->columns;
    Job job = {.run = run, .options = options, .stocks.options = &stocks};
    const bool ok = begin(&job, error) && fit_parts(&job, error);
    results_free(&job.pooled);
    stocks_free(&job.stocks);
    parts_close(&job.parts);
    run->in->wanted = NULL;
    arena_free(&job.arena);
    return ok;
}
