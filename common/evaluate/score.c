#include "evaluate/score.h"

#include "evaluate/score_summary.h"
#include "frame/column.h"
#include "frame/factor.h"
#include "frame/number.h"
#include "io/stream/driver.h"
#include "panel/cells.h"
#include "stats/metrics.h"

typedef struct {
    const Run *run;
    const ScoreOptions *options;
    Arena arena;
    const Header *header;
    CellColumns columns;
    size_t truth;
    ColumnList by;
    Header scores_header;
    Summary summary;
    Buffer scores;   /* of the replicates that are not in it yet */
    size_t unmasked; /* the first part without a masked cell, or SIZE_MAX */
    Error unmasked_error;
} Scoring;

static bool name_columns(Scoring *scoring, Error *error) {
    static const char *const ENDING[] = {"replicate", "metric", "value"};
    const char **const names =
        ARENA_ARRAY(&scoring->arena, const char *, 1 + scoring->by.count + COUNT_OF(ENDING));
    if (names == NULL) {
        return error_memory(error);
    }
    size_t count = 0;
    if (scoring->options->label != NULL) {
        names[count++] = "method";
    }
    for (size_t i = 0; i < scoring->by.count; i++) {
        const size_t column = scoring->by.index[i];
        if (column == scoring->columns.replicate || column == scoring->columns.draw ||
            column == scoring->columns.value) {
            return error_usage(
                error, "cannot score --by %s; for each replicate's scores give --per-replicate",
                scoring->header->names[column]);
        }
        names[count++] = scoring->header->names[column];
    }
    memcpy(names + count, ENDING, sizeof ENDING);
    scoring->scores_header = (Header){.source = "the scores",
                                      .names = names,
                                      .columns = count + COUNT_OF(ENDING),
                                      .separator = '\t',
                                      .stream = true};
    return true;
}

static bool begin(void *state, const Header *header, Buffer *out, Error *error) {
    Scoring *const scoring = state;
    scoring->header = header;
    if (!header_require(header, "truth", &scoring->truth, error)) {
        error_append(error, "; score the output of mask and an imputer");
        return false;
    }
    if (!cell_columns_find(header, scoring->run->columns.value, false, &scoring->columns, error) ||
        !header_require_list(header, scoring->options->by, &scoring->arena, &scoring->by, error) ||
        !name_columns(scoring, error)) {
        return false;
    }
    if (scoring->options->per_replicate) {
        header_write(&scoring->scores_header, out);
        buffer_add_byte(out, '\n');
    }
    return true;
}

/* The masked cells of a table. */
typedef struct {
    ScoredCell *estimates;
    uint32_t *rows;
    size_t count;
} Masked;

static bool has_intervals(const Scoring *scoring) {
    return scoring->columns.lower != NO_COLUMN && scoring->columns.upper != NO_COLUMN;
}

static bool read_masked(const Scoring *scoring, Table *table, Masked *masked, Error *error) {
    const size_t columns[] = {scoring->truth, scoring->columns.value, scoring->columns.lower,
                              scoring->columns.upper};
    const double *numbers[COUNT_OF(columns)] = {0};
    const bool intervals = has_intervals(scoring);
    for (size_t i = 0; i < (intervals ? 4U : 2U); i++) {
        numbers[i] = table_number_array(table, columns[i], NULL, &table->arena, error);
        if (numbers[i] == NULL) {
            return false;
        }
    }
    *masked = (Masked){.rows = ARENA_ARRAY(&table->arena, uint32_t, table->rows + 1)};
    for (size_t row = 0; masked->rows != NULL && row < table->rows; row++) {
        masked->rows[masked->count] = (uint32_t)row;
        masked->count += isnan(numbers[0][row]) ? 0 : 1;
    }
    masked->estimates = ARENA_ARRAY(&table->arena, ScoredCell, masked->count);
    if (masked->rows == NULL || masked->estimates == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < masked->count; i++) {
        const size_t row = masked->rows[i];
        if (isnan(numbers[1][row])) {
            return table_error(
                table, row, scoring->columns.value, error,
                "a masked cell is unfilled, and leaving it out would flatter the method; "
                "fill every gap before scoring");
        }
        masked->estimates[i] =
            (ScoredCell){numbers[0][row], numbers[1][row], intervals ? numbers[2][row] : NAN,
                         intervals ? numbers[3][row] : NAN};
    }
    return true;
}

/* The error waits for the end, since rows that are not grouped by replicate are the likelier cause,
   and the driver may yet find that. */
static void record_unmasked(Scoring *scoring, const TextPart *part) {
#pragma omp critical(score_unmasked)
    if (part->index < scoring->unmasked) {
        scoring->unmasked = part->index;
        (void)table_error(&part->table, 0, scoring->truth, &scoring->unmasked_error,
                          "no cell of this replicate is masked; keep the truth that mask wrote");
    }
}

static void add_scores(const Scoring *scoring, const Factor *groups, size_t group,
                       const double *metrics, Buffer *out) {
    for (size_t metric = 0; metric < (has_intervals(scoring) ? METRIC_COUNT : METRIC_COVERAGE);
         metric++) {
        if (scoring->options->label != NULL) {
            buffer_printf(out, "%s\t", scoring->options->label);
        }
        factor_write(groups, group, out);
        buffer_add(out, scoring->columns.replicate != NO_COLUMN
                            ? table_field(groups->table, 0, scoring->columns.replicate)
                            : text_of("1"));
        buffer_printf(out, "\t%s\t", METRIC_NAMES[metric]);
        buffer_add_exact(out, metrics[metric]);
        buffer_add_byte(out, '\n');
    }
}

static bool score_groups(const Scoring *scoring, Table *table, const Masked *masked, Buffer *out,
                         Error *error) {
    Arena *const arena = &table->arena;
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, masked->count);
    ScoredCell *const members = ARENA_ARRAY(arena, ScoredCell, masked->count);
    double *const work = ARENA_ARRAY(arena, double, masked->count);
    Factor groups;
    Grouping cells;
    if (!factor_build(table, scoring->by, arena, &groups, error)) {
        return false;
    }
    for (size_t i = 0; i < masked->count; i++) {
        group[i] = groups.level[masked->rows[i]];
    }
    if (!grouping_build(group, masked->count, groups.levels, arena, &cells, error)) {
        return false;
    }
    for (size_t g = 0; g < groups.levels; g++) {
        const size_t count = cells.first[g + 1] - cells.first[g];
        for (size_t i = 0; i < count; i++) {
            members[i] = masked->estimates[cells.member[cells.first[g] + i]];
        }
        if (count > 0) {
            double metrics[METRIC_COUNT];
            metrics_compute(members, count, scoring->options->level, metrics, work);
            add_scores(scoring, &groups, g, metrics, out);
        }
    }
    return true;
}

static bool work(void *state, TextPart *part, Error *error) {
    Scoring *const scoring = state;
    Masked masked;
    if (!read_masked(scoring, &part->table, &masked, error)) {
        return false;
    }
    if (masked.count == 0) {
        record_unmasked(scoring, part);
        return true;
    }
    if (scoring->columns.draw == NO_COLUMN) {
        return score_groups(scoring, &part->table, &masked, &part->out, error);
    }
    for (size_t i = 0; i < masked.count; i++) {
        table_write_rows(&part->table, masked.rows[i], masked.rows[i] + 1, &part->out);
        part->out.length--;
        buffer_add_byte(&part->out, '\n');
    }
    return true;
}

/* Replaces the cells by their means over the draws, if the rows that agree in the columns fall
   evenly among the draws. Rows that agree within a draw are matched in their order. */
static bool average_draws(Table *table, ColumnList columns, const Factor *draws, Masked *masked,
                          bool *matched, Error *error) {
    Factor identity;
    Grouping rows;
    ScoredCell *const means = ARENA_ARRAY(&table->arena, ScoredCell, table->rows);
    uint32_t *const firsts = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (!factor_build(table, columns, &table->arena, &identity, error) ||
        !grouping_build(identity.level, table->rows, identity.levels, &table->arena, &rows,
                        error)) {
        return false;
    }
    size_t count = 0;
    const double share = 1 / (double)draws->levels;
    for (size_t level = 0; level < identity.levels; level++) {
        const uint32_t *const member = rows.member + rows.first[level];
        const size_t size = rows.first[level + 1] - rows.first[level];
        const size_t per_draw = size / draws->levels;
        for (size_t i = 0; i < size; i++) {
            if (size % draws->levels != 0 ||
                (i > 0 &&
                 (draws->level[member[i]] != draws->level[member[i - 1]]) != (i % per_draw == 0))) {
                return true;
            }
            const ScoredCell cell = masked->estimates[member[i]];
            ScoredCell *const mean = &means[count + i % per_draw];
            firsts[count + i % per_draw] = member[i];
            /* Deviations from the first draw, so that equal draws give back exactly their value. */
            const ScoredCell first = masked->estimates[member[i % per_draw]];
            *mean = i < per_draw
                        ? cell
                        : (ScoredCell){cell.truth, mean->value + share * (cell.value - first.value),
                                       mean->lower + share * (cell.lower - first.lower),
                                       mean->upper + share * (cell.upper - first.upper)};
        }
        count += per_draw;
    }
    *masked = (Masked){means, firsts, count};
    *matched = true;
    return true;
}

/* A cell is known across draws by all its columns that an imputer does not set or, if one of those
   changes with the draw, by its truth and its place. */
static bool combine(void *state, Buffer *rows, size_t count, Buffer *out, Error *error) {
    (void)count;
    if (rows->length == 0) {
        return true;
    }
    const Scoring *const scoring = state;
    const CellColumns *const cells = &scoring->columns;
    Table table;
    Masked masked;
    Factor draws;
    bool ok = table_from_rows(rows, scoring->header, &table, error);
    ColumnList steady = {ARENA_ARRAY(&table.arena, size_t, table.columns), 0};
    for (size_t column = 0; steady.index != NULL && column < table.columns; column++) {
        if (column != cells->value && column != cells->status && column != cells->lower &&
            column != cells->upper && column != cells->draw) {
            steady.index[steady.count++] = column;
        }
    }
    size_t truth = scoring->truth;
    bool matched = false;
    ok = ok && read_masked(scoring, &table, &masked, error) &&
         factor_build_column(&table, cells->draw, &table.arena, &draws, error) &&
         average_draws(&table, steady, &draws, &masked, &matched, error) &&
         (matched ||
          average_draws(&table, (ColumnList){&truth, 1}, &draws, &masked, &matched, error)) &&
         (matched ||
          error_set(error, "%s: the draws of a replicate do not hold the same masked cells",
                    scoring->header->source)) &&
         score_groups(scoring, &table, &masked, out, error);
    table_free(&table);
    return ok;
}

static bool sum_up_scores(Scoring *scoring, Error *error) {
    if (scoring->scores.length == 0 || scoring->scores.failed) {
        return !scoring->scores.failed || error_memory(error);
    }
    Table table;
    const bool ok = table_from_rows(&scoring->scores, &scoring->scores_header, &table, error) &&
                    summary_add(&scoring->summary, &table, error);
    table_free(&table);
    return ok;
}

static bool collect(void *state, Buffer *result, Error *error) {
    enum { BATCH_BYTES = 1 << 20 };
    Scoring *const scoring = state;
    buffer_add(&scoring->scores, buffer_text(result));
    return scoring->scores.length < BATCH_BYTES || sum_up_scores(scoring, error);
}

static bool end(void *state, Buffer *out, Error *error) {
    Scoring *const scoring = state;
    if (scoring->unmasked != SIZE_MAX) {
        *error = scoring->unmasked_error;
        return false;
    }
    if (scoring->options->per_replicate) {
        return true;
    }
    const bool ok = sum_up_scores(scoring, error);
    summary_write(&scoring->summary, &scoring->scores_header, NULL, out);
    return ok;
}

bool score_stream(const Run *run, const ScoreOptions *options, Error *error) {
    const TextFilter filter = {.begin = begin,
                               .work = work,
                               .combine = combine,
                               .collect = options->per_replicate ? NULL : collect,
                               .end = end};
    Scoring scoring = {.run = run, .options = options, .unmasked = SIZE_MAX};
    const bool ok = stream_filter(run, &filter, &scoring, error);
    buffer_free(&scoring.scores);
    summary_free(&scoring.summary);
    arena_free(&scoring.arena);
    return ok;
}
