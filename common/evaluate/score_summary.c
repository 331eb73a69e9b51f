#include "evaluate/score_summary.h"

#include "frame/column.h"
#include "frame/factor.h"

/* Welford's sums, over the replicates in which the score is defined. */
typedef struct {
    size_t scored;
    size_t defined;
    double mean;
    double squares;
    size_t batch; /* the call of summary_add, and the row in it, that was added last */
    size_t row;
} Moments;

static void moments_add(Moments *moments, double value) {
    moments->scored++;
    if (!isnan(value)) {
        const double step = value - moments->mean;
        moments->mean += step / (double)++moments->defined;
        moments->squares += step * (value - moments->mean);
    }
}

static Moments *group_moments(const Summary *summary, size_t group) {
    return (Moments *)(void *)summary->moments.bytes + group * SCORE_COUNT;
}

/* Finds the summary's group for each level, and adds those that are new. */
static bool find_groups(Summary *summary, const Factor *levels, uint32_t *group, Error *error) {
    static const Moments FRESH[SCORE_COUNT];
    Buffer key = {0};
    summary->index.distinct = true;
    for (size_t level = 0; level < levels->levels; level++) {
        key.length = 0;
        factor_write(levels, level, &key);
        const size_t known = summary->index.entries;
        group[level] = column_enter(&summary->index, buffer_text(&key));
        if (group[level] == known) {
            factor_put(levels, level, &summary->keys);
            summary->keys.rows = known + 1; /* also where there are no keys */
            buffer_add(&summary->moments, (Text){(const char *)FRESH, sizeof FRESH});
        }
    }
    const bool failed = key.failed || summary->moments.failed || column_failed(&summary->index);
    buffer_free(&key);
    return failed ? error_memory(error) : table_check(&summary->keys, error);
}

static bool start_keys(Summary *summary, const Header *scores, Error *error) {
    if (!table_start_named(&summary->keys, "", error)) {
        return false;
    }
    for (size_t column = 0; column < scores->columns - REPLICATE_FROM_END; column++) {
        table_insert_column(&summary->keys, column, scores->names[column]);
    }
    return true;
}

static bool read_score(const Table *table, size_t row, size_t *score, Error *error) {
    const size_t column = table->columns - METRIC_FROM_END;
    const Text name = table_field(table, row, column);
    for (*score = 0; *score < SCORE_COUNT; ++*score) {
        if (text_is(name, score_name(*score))) {
            return true;
        }
    }
    return table_error(table, row, column, error, "'%.*s' is not one of score's metrics",
                       TEXT_ARGS(name));
}

static bool refuse_doubled(const Table *table, size_t row, size_t earlier_row, Error *error) {
    const size_t column = table->columns - REPLICATE_FROM_END;
    const Text replicate = table_field(table, row, column);
    if (!text_equal(replicate, table_field(table, earlier_row, column))) {
        return true;
    }
    const LineMark earlier = table_locate(table, earlier_row);
    return table_error(
        table, row, column, error,
        "replicate %.*s is doubled: it is also in %s, line %zu; give each shard once",
        TEXT_ARGS(replicate), earlier.source, earlier.line);
}

bool summary_add(Summary *summary, Table *scores, const uint32_t *order, Error *error) {
    Arena *const arena = &scores->arena;
    const ColumnList keys = columns_from(0, scores->columns - REPLICATE_FROM_END, arena);
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, scores->rows);
    const double *const values =
        table_number_array(scores, scores->columns - VALUE_FROM_END, NULL, arena, error);
    Factor levels;
    if (values == NULL || !factor_build(scores, keys, arena, &levels, error) ||
        (summary->keys.header == NULL && !start_keys(summary, scores->header, error)) ||
        !find_groups(summary, &levels, group, error)) {
        return false;
    }
    summary->batches++;
    for (size_t i = 0; i < scores->rows; i++) {
        const size_t row = order != NULL ? order[i] : i;
        size_t score = 0;
        if (!read_score(scores, row, &score, error)) {
            return false;
        }
        Moments *const moments = group_moments(summary, group[levels.level[row]]) + score;
        if (moments->batch == summary->batches &&
            !refuse_doubled(scores, row, moments->row, error)) {
            return false;
        }
        moments_add(moments, values[row]);
        moments->batch = summary->batches;
        moments->row = row;
    }
    return true;
}

static void put_group(const Summary *summary, const Factor *groups, size_t level, const char *label,
                      Table *out) {
    for (size_t score = 0; score < SCORE_COUNT; score++) {
        const Moments moments = group_moments(summary, groups->first_row[level])[score];
        if (moments.scored == 0) {
            continue;
        }
        if (label != NULL) {
            table_put(out, text_of(label));
        }
        factor_put(groups, level, out);
        table_put(out, text_of(score_name(score)));
        table_put_number(out, moments.defined > 0 ? moments.mean : NAN);
        table_put_number(
            out, moments.defined > 1 ? sqrt(moments.squares / (double)(moments.defined - 1)) : NAN);
        table_put_number(out, (double)moments.defined);
    }
}

bool summary_write(Summary *summary, const char *label, Output *output, Error *error) {
    Table *const keys = &summary->keys;
    Table out;
    Factor groups;
    bool ok = table_start_named(&out, "metric,mean,sd,replicates", error) &&
              factor_build(keys, columns_from(0, keys->columns, &keys->arena), &keys->arena,
                           &groups, error);
    for (size_t column = 0; ok && column < keys->columns; column++) {
        table_insert_column(&out, column, keys->header->names[column]);
    }
    if (ok && label != NULL) {
        table_insert_column(&out, 0, "method");
    }
    for (size_t level = 0; ok && level < groups.levels; level++) {
        put_group(summary, &groups, level, label, &out);
    }
    ok = ok && output_write(output, &out, error);
    table_free(&out);
    return ok;
}

void summary_free(Summary *summary) {
    column_free(&summary->index);
    table_free(&summary->keys);
    buffer_free(&summary->moments);
}
