/* Joins the per-replicate scores of shards. */
#include "evaluate/score_summary.h"
#include "frame/factor.h"
#include "frame/number.h"

static bool check_columns(const Header *header, const char *label, Error *error) {
    if (header->columns < REPLICATE_FROM_END ||
        header_find(header, "replicate") != header->columns - REPLICATE_FROM_END ||
        header_find(header, "metric") != header->columns - METRIC_FROM_END ||
        header_find(header, "value") != header->columns - VALUE_FROM_END) {
        return error_set(error,
                         "%s: does not end in the columns replicate, metric and value; --merge "
                         "takes what score --per-replicate writes",
                         header->source);
    }
    return label == NULL || header_find(header, "method") == NO_COLUMN ||
           error_usage(error, "%s: has a method column already; leave out --label", header->source);
}

/* Shards take every Nth replicate, so a missing one leaves holes in 1..R. */
static bool check_complete(Table *table, size_t expected, Error *error) {
    size_t key[] = {header_find(table->header, "method"), table->columns - REPLICATE_FROM_END};
    const size_t labelled = key[0] != NO_COLUMN;
    Factor parts;
    if (!factor_build(table, (ColumnList){key + 1 - labelled, 1 + labelled}, &table->arena, &parts,
                      error)) {
        return false;
    }
    size_t due = 1;
    for (size_t level = 0; level <= parts.levels; level++) {
        const bool method_ends =
            level == parts.levels ||
            (labelled && level > 0 &&
             !text_equal(factor_key(&parts, level, 0), factor_key(&parts, level - 1, 0)));
        if (method_ends && (due == 1 || due <= expected)) {
            break;
        }
        if (level == parts.levels) {
            return true;
        }
        due = method_ends ? 1 : due;
        double replicate = 0;
        if (!number_parse(factor_key(&parts, level, labelled), &replicate) ||
            replicate != (double)due) {
            break;
        }
        if (due++ > expected && expected > 0) {
            return table_error(table, parts.first_row[level], key[1], error,
                               "is past the %zu replicates that were expected", expected);
        }
    }
    return error_set(error, "replicate %zu is missing; give every shard", due);
}

static bool add_by_replicate(Summary *summary, Table *table, Error *error) {
    Factor replicates;
    Grouping rows;
    return factor_build_column(table, table->columns - REPLICATE_FROM_END, &table->arena,
                               &replicates, error) &&
           grouping_build(replicates.level, table->rows, replicates.levels, &table->arena, &rows,
                          error) &&
           summary_add(summary, table, rows.member, error);
}

bool summary_merge(Input *input, const char *label, size_t replicates, Output *output,
                   Error *error) {
    Table table = {0};
    Summary summary = {0};
    const bool ok =
        input_whole(input, &table, error) && check_columns(table.header, label, error) &&
        add_by_replicate(&summary, &table, error) && check_complete(&table, replicates, error) &&
        summary_write(&summary, label, output, error);
    summary_free(&summary);
    table_free(&table);
    return ok;
}
