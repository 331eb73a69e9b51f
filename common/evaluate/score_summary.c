#include "evaluate/score_summary.h"

#include "frame/column.h"
#include "frame/factor.h"
#include "frame/number.h"
#include "stats/metrics.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

typedef struct {
    size_t metric;
    uint32_t replicate; /* its rank */
    uint32_t row;
    double value;
} Score;

static int compare_scores(const void *first, const void *second) {
    const Score *const a = first;
    const Score *const b = second;
    if (a->metric != b->metric) {
        return a->metric < b->metric ? -1 : 1;
    }
    if (a->replicate != b->replicate) {
        return a->replicate < b->replicate ? -1 : 1;
    }
    return (a->row > b->row) - (a->row < b->row);
}

/* Welford's sums, over the replicates in which the metric is defined. */
typedef struct {
    bool scored;
    size_t defined;
    double mean;
    double squares;
} Moments;

typedef struct {
    Text key; /* each part is followed by a tab; the bytes lie behind the struct */
    Moments of[METRIC_COUNT];
} GroupMoments;

static void moments_add(Moments *moments, double value) {
    moments->scored = true;
    if (!isnan(value)) {
        const double step = value - moments->mean;
        moments->mean += step / (double)++moments->defined;
        moments->squares += step * (value - moments->mean);
    }
}

static int compare_groups(const void *first, const void *second) {
    Text a = ((const GroupMoments *)first)->key;
    Text b = ((const GroupMoments *)second)->key;
    int order = 0;
    for (Text left, right;
         order == 0 && text_split(&a, '\t', &left) && text_split(&b, '\t', &right);) {
        order = text_compare(left, right);
    }
    return order;
}

/* NULL if memory is short. */
static GroupMoments *find_group(Summary *summary, const Factor *groups, size_t group) {
    Buffer key = {0};
    factor_write(groups, group, &key);
    GroupMoments *const added = key.failed ? NULL : calloc(1, sizeof *added + key.length);
    GroupMoments **found = NULL;
    if (added != NULL) {
        added->key = (Text){memcpy(added + 1, buffer_text(&key).start, key.length), key.length};
        found = tsearch(added, &summary->groups, compare_groups);
    }
    buffer_free(&key);
    if (found == NULL || *found != added) {
        free(added);
    }
    return found != NULL ? *found : NULL;
}

static bool add_group(const Table *table, Score *scores, size_t count, GroupMoments *group,
                      Error *error) {
    if (group == NULL) {
        return error_memory(error);
    }
    qsort(scores, count, sizeof *scores, compare_scores);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && scores[i].metric == scores[i - 1].metric &&
            scores[i].replicate == scores[i - 1].replicate) {
            const size_t column = table->columns - REPLICATE_FROM_END;
            const LineMark earlier = table_locate(table, scores[i - 1].row);
            return table_error(
                table, scores[i].row, column, error,
                "replicate %.*s is doubled: it is also in %s, line %zu; give each shard once",
                TEXT_ARGS(table_field(table, scores[i].row, column)), earlier.source, earlier.line);
        }
        moments_add(&group->of[scores[i].metric], scores[i].value);
    }
    return true;
}

static bool read_metric(const Table *table, size_t row, size_t *metric, Error *error) {
    const size_t column = table->columns - METRIC_FROM_END;
    const Text name = table_field(table, row, column);
    for (*metric = 0; *metric < METRIC_COUNT; ++*metric) {
        if (text_is(name, METRIC_NAMES[*metric])) {
            return true;
        }
    }
    return table_error(table, row, column, error, "'%.*s' is not one of score's metrics",
                       TEXT_ARGS(name));
}

bool summary_add(Summary *summary, Table *scores, Error *error) {
    Arena *const arena = &scores->arena;
    const ColumnList keys = columns_from(0, scores->columns - REPLICATE_FROM_END, arena);
    double *const values = ARENA_ARRAY(arena, double, scores->rows);
    Score *const members = ARENA_ARRAY(arena, Score, scores->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    Factor groups;
    Factor replicates;
    Grouping rows;
    bool ok = table_numbers(scores, scores->columns - VALUE_FROM_END, NULL, values, error) &&
              factor_build(scores, keys, arena, &groups, error) &&
              factor_build_column(scores, keys.count, arena, &replicates, error) &&
              grouping_build(groups.level, scores->rows, groups.levels, arena, &rows, error);
    for (size_t group = 0; ok && group < groups.levels; group++) {
        const size_t count = rows.first[group + 1] - rows.first[group];
        for (size_t i = 0; ok && i < count; i++) {
            const uint32_t row = rows.member[rows.first[group] + i];
            members[i] =
                (Score){.replicate = replicates.level[row], .row = row, .value = values[row]};
            ok = read_metric(scores, row, &members[i].metric, error);
        }
        ok = ok && add_group(scores, members, count, find_group(summary, &groups, group), error);
    }
    return ok;
}

typedef struct {
    const char *label;
    Buffer *out;
} Listing;

static void write_group(const void *node, VISIT visit, void *context) {
    const GroupMoments *const group = *(const GroupMoments *const *)node;
    const Listing *const listing = context;
    Buffer *const out = listing->out;
    for (size_t metric = 0; (visit == postorder || visit == leaf) && metric < METRIC_COUNT;
         metric++) {
        const Moments moments = group->of[metric];
        if (!moments.scored) {
            continue;
        }
        if (listing->label != NULL) {
            buffer_printf(out, "%s\t", listing->label);
        }
        buffer_add(out, group->key);
        buffer_printf(out, "%s\t", METRIC_NAMES[metric]);
        buffer_add_number(out, moments.defined > 0 ? moments.mean : NAN);
        buffer_add_byte(out, '\t');
        buffer_add_number(
            out, moments.defined > 1 ? sqrt(moments.squares / (double)(moments.defined - 1)) : NAN);
        buffer_printf(out, "\t%zu\n", moments.defined);
    }
}

void summary_write(const Summary *summary, const Header *scores, const char *label, Buffer *out) {
    buffer_add_string(out, label != NULL ? "method\t" : "");
    for (size_t column = 0; column < scores->columns - REPLICATE_FROM_END; column++) {
        buffer_printf(out, "%s\t", scores->names[column]);
    }
    buffer_add_string(out, "metric\tmean\tsd\treplicates\n");
    twalk_r(summary->groups, write_group, &(Listing){label, out});
}

void summary_free(Summary *summary) {
    tdestroy(summary->groups, free);
}
