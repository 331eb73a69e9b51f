#include "regress/regress.h"

#include "frame/number.h"
#include "regress/estimate.h"
#include "regress/margins.h"
#include "regress/parts.h"
#include "regress/print.h"

#include <inttypes.h>

typedef struct {
    Writer *writer; /* NULL if it was not asked for */
    Buffer out;
} Written;

typedef struct {
    const Run *run;
    const RegressOptions *options;
    Formula formula;
    Estimator estimator; /* its observer falls silent after the first fit */
    ReportStyle style;
    Parts parts;
    Stocks stocks;
    Results pooled;
    uint64_t replicate;
    size_t fits;
    bool saved;
    Written table;
    Written roc;
    Written data;
    Arena arena;
} Job;

/* A column that the model itself uses is data, whatever its name. */
static void keep_if_modelled(const Job *job, size_t *column) {
    const Header *const header = job->parts.header;
    if (*column == NO_COLUMN) {
        return;
    }
    bool used =
        job->options->groups != NULL && header_find(header, job->options->groups) == *column;
    for (size_t i = 0; i < job->formula.variable_count; i++) {
        used |= header_find(header, job->formula.variables[i].column) == *column;
    }
    *column = used ? NO_COLUMN : *column;
}

static bool open_output(Written *output, const char *path, Error *error) {
    output->writer = path != NULL ? writer_open((Destination){path, true}, error) : NULL;
    return path == NULL || output->writer != NULL;
}

static bool read_model(Job *job, Error *error) {
    const RegressOptions *const options = job->options;
    if (!formula_parse(options->formula, &job->arena, &job->formula, error)) {
        return false;
    }
    bool *const margins = ARENA_ARRAY(&job->arena, bool, job->formula.variable_count);
    job->estimator = (Estimator){(Link)options->link, margins, job->run->observer};
    return (margins != NULL || error_memory(error)) &&
           (options->margins == NULL ||
            margins_choose(&job->formula, options->margins, margins, error));
}

static bool begin(Job *job, Error *error) {
    const RegressOptions *const options = job->options;
    if (!read_model(job, error) || !parts_open(job->run->inputs[0], &job->parts, error) ||
        (job->table.writer = writer_open(job->run->output, error)) == NULL ||
        !open_output(&job->roc, options->roc, error) ||
        !open_output(&job->data, options->save, error)) {
        return false;
    }
    if (options->imputation != NULL && !parts_name_draws(&job->parts, options->imputation, error)) {
        return false;
    }
    keep_if_modelled(job, &job->parts.splitter.replicate_column);
    keep_if_modelled(job, &job->parts.splitter.draw_column);
    job->style =
        (ReportStyle){.level = options->level,
                      .exact = options->exact,
                      .aligned = writer_is_terminal(job->table.writer) && !job->run->output.plain,
                      .replicates = job->parts.splitter.replicate_column != NO_COLUMN,
                      .pooled = parts_have_draws(&job->parts)};
    job->stocks.paired = job->style.replicates;
    print_header(&job->style, &job->table.out);
    buffer_printf(&job->roc.out, "%s%sthreshold\tfalse_positive_rate\ttrue_positive_rate\n",
                  job->style.replicates ? "replicate\t" : "", job->style.pooled ? "draw\t" : "");
    return true;
}

static bool write_roc(Job *job, const TextPart *part, const Roc *roc, Error *error) {
    Buffer *const out = &job->roc.out;
    for (size_t i = 0; i < roc->count; i++) {
        if (job->style.replicates) {
            buffer_printf(out, "%" PRIu64 "\t", part->replicate);
        }
        if (job->style.pooled) {
            buffer_printf(out, "%" PRIu64 "\t", part->draw);
        }
        const RocPoint point = roc->points[i];
        const double numbers[] = {point.threshold, point.false_positive, point.true_positive};
        for (size_t k = 0; k < COUNT_OF(numbers); k++) {
            buffer_add_number(out, numbers[k]);
            buffer_add_byte(out, k + 1 < COUNT_OF(numbers) ? '\t' : '\n');
        }
    }
    return (roc->count > 0 || error_set(error, "--roc needs an outcome of 0 or 1")) &&
           writer_drain(job->roc.writer, out, error);
}

static bool write_data(Job *job, const Table *table, const bool *keep, Error *error) {
    if (!job->saved) {
        swap_write_header(&job->stocks.swap, table->header, &job->data.out);
        job->saved = true;
    }
    bool ok = true;
    for (size_t row = 0; ok && row < table->rows; row++) {
        if (keep[row]) {
            swap_write_row(&job->stocks.swap, table, row, &job->data.out);
            ok = writer_spill(job->data.writer, &job->data.out, error);
        }
    }
    return ok && writer_drain(job->data.writer, &job->data.out, error);
}

static bool choose_sample(Job *job, TextPart *part, EstimationSample *sample, Error *error) {
    Table *const table = &part->table;
    const Observer *const observer = job->estimator.observer;
    const Swap *const swap = &job->stocks.swap;
    const bool stocked = job->options->stocks.path != NULL;
    return (!stocked || stocks_join(&job->stocks, part, observer, error)) &&
           (job->data.writer == NULL || write_data(job, table, sample->keep, error)) &&
           frame_read(&job->formula, table, swap->columns, swap->count, &table->arena,
                      &sample->frame, error) &&
           sample_drop_missing(sample, job->options->groups, observer, &table->arena, error) &&
           (!stocked ||
            stocks_require(&job->stocks, &sample->frame, observer, sample->keep, error));
}

static bool fit_part(Job *job, TextPart *part, Error *error) {
    Table *const table = &part->table;
    const Where where = job->options->where;
    Selection selection;
    if (!where.select(where.expression, table, &table->arena, &selection, error)) {
        return false;
    }
    selection_note_missing(job->estimator.observer, selection.missing);
    if (selection.count == 0) {
        return true;
    }
    EstimationSample sample = {
        .swap = &job->stocks.swap, .errors = job->options->errors, .keep = selection.keep};

    Results results = {0};
    Roc roc;
    const bool ok =
        choose_sample(job, part, &sample, error) &&
        estimate_model(&job->estimator, &sample, &table->arena, &results, &roc, error) &&
        results_pool(&job->pooled, &results, error) &&
        (job->roc.writer == NULL || write_roc(job, part, &roc, error));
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
    const bool ok = results_check(&job->pooled, error);
    if (ok) {
        print_results(&job->style, job->replicate, &job->pooled, &job->table.out);
    }
    results_free(&job->pooled);
    return ok && writer_spill(job->table.writer, &job->table.out, error);
}

static bool fit_parts(Job *job, Error *error) {
    bool ok = true;
    do {
        TextPart part;
        ok = parts_next(&job->parts, &part, error) &&
             (part.replicate == job->replicate || finish_replicate(job, error));
        job->replicate = part.replicate;
        ok = ok && (parts_is_original(&job->parts, &part) || fit_part(job, &part, error));
        table_free(&part.table);
        observer_progress(job->run->observer, "fits", job->fits, 0);
    } while (ok && !parts_done(&job->parts));
    return ok && finish_replicate(job, error) &&
           (job->fits > 0 || error_set(error, "%s: no row is left to fit; check --where",
                                       job->parts.header->source));
}

static bool close_output(Written *output, bool ok, Error *error) {
    buffer_free(&output->out);
    return output->writer != NULL ? writer_close(output->writer, ok, error) : ok;
}

bool regress_run(const Run *run, const RegressOptions *options, Error *error) {
    Job job = {.run = run, .options = options, .stocks.options = &options->stocks};
    bool ok = begin(&job, error) && fit_parts(&job, error) &&
              writer_drain(job.table.writer, &job.table.out, error);
    ok = close_output(&job.data, ok, error);
    ok = close_output(&job.roc, ok, error);
    ok = close_output(&job.table, ok, error);
    results_free(&job.pooled);
    stocks_free(&job.stocks);
    parts_close(&job.parts);
    arena_free(&job.arena);
    return ok;
}
