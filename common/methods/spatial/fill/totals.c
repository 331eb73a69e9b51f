/* Matches the rows of --totals to those of the table, by the columns that both have. */
#include "methods/spatial/fill/job.h"

#include "frame/column.h"

/* Totals are often rounded to ten digits, as our own values are. */
static const double TOLERANCE = 1e-9;

typedef struct {
    const Table *table;
    size_t value;
    ColumnList key;     /* among its columns */
    ColumnList own_key; /* the same among the job's */
    double *sum;        /* by row */
    Range *reach;       /* by row: what its gaps can add up to */
    uint32_t *group;    /* by row: that of its gaps, from 1 */
    bool *used;
} Totals;

static bool find_columns(const Job *job, Totals *totals, Error *error) {
    Table *const table = &job->part->table;
    const Header *const header = totals->table->header;
    if (!header_require(header, table->header->names[job->rules.cells.value], &totals->value,
                        error)) {
        return false;
    }
    totals->key.index = ARENA_ARRAY(&table->arena, size_t, header->columns);
    totals->own_key.index = ARENA_ARRAY(&table->arena, size_t, header->columns);
    for (size_t column = 0; !table->arena.failed && column < header->columns; column++) {
        const size_t own = header_find(table->header, header->names[column]);
        if (column != totals->value && own != NO_COLUMN) {
            totals->key.index[totals->key.count++] = column;
            totals->own_key.index[totals->own_key.count++] = own;
        }
    }
    return !table->arena.failed || error_memory(error);
}

/* Sets each row's row of the totals, or NO_LEVEL. */
static bool match_rows(const Job *job, const Totals *totals, Error *error) {
    Table *const table = &job->part->table;
    Factor groups;
    Text *const key = ARENA_ARRAY(&table->arena, Text, totals->key.count);
    if (!factor_build(totals->table, totals->key, &table->arena, &groups, error)) {
        return false;
    }
    for (size_t row = 0; row < totals->table->rows; row++) {
        if (groups.first_row[groups.level[row]] != row) {
            return table_error(totals->table, row, NO_COLUMN, error,
                               "this group has a total already; groups are told apart by the "
                               "columns that %s has too",
                               table->header->source);
        }
    }
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t part = 0; part < totals->key.count; part++) {
            key[part] = table_field(table, row, totals->own_key.index[part]);
        }
        const uint32_t level = groups.levels > 0 ? factor_find(&groups, key) : NO_LEVEL;
        job->totals.of_row[row] = level != NO_LEVEL ? groups.first_row[level] : NO_LEVEL;
    }
    return true;
}

static bool add_up(const Job *job, const Totals *totals, Error *error) {
    for (size_t row = 0; row < job->part->table.rows; row++) {
        const uint32_t total = job->totals.of_row[row];
        if (total == NO_LEVEL) {
            continue;
        }
        totals->used[total] = true;
        if (!job_is_gap(job, row) || isnan(totals->sum[total])) {
            job->totals.rest[total] -= job->placement.cells.value[row];
            job->totals.of_row[row] = NO_LEVEL;
            continue;
        }
        const uint32_t group = job->placement.by.level[row] + 1;
        if (totals->group[total] > 0 && totals->group[total] != group) {
            return table_error(totals->table, total, NO_COLUMN, error,
                               "this total spans maps that are fitted one by one; give the totals "
                               "the columns of --by");
        }
        const Range range = outcome_range(&job->outcome, row);
        totals->group[total] = group;
        totals->reach[total].least += range.least;
        totals->reach[total].most += range.most;
    }
    return true;
}

static bool refuse_stranger(const Job *job, const Totals *totals, size_t total, Error *error) {
    table_format_error(totals->table, total, NO_COLUMN, error,
                       "no row of %s is in this group; the two are matched by",
                       job->part->table.header->source);
    for (size_t part = 0; part < totals->key.count; part++) {
        error_append(error, "%s %s", part > 0 ? "," : "",
                     totals->table->header->names[totals->key.index[part]]);
    }
    error_append(error, ": spell the group as there, and remove any column that is no group");
    return false;
}

/* In a stream of replicates or draws, a total may be that of another. */
static bool check_totals(const Job *job, const Totals *totals, Error *error) {
    const bool by_part = column_list_has(totals->own_key, job->rules.cells.replicate) ||
                         column_list_has(totals->own_key, job->rules.cells.draw);
    for (size_t total = 0; total < totals->table->rows; total++) {
        const double sum = totals->sum[total];
        if (!totals->used[total] && !isnan(sum) && !by_part) {
            return refuse_stranger(job, totals, total, error);
        }
        const Range reach = totals->reach[total];
        const double rest = sum + job->totals.rest[total];
        job->totals.rest[total] = range_clamp(reach, rest);
        if (totals->group[total] > 0 &&
            fabs(job->totals.rest[total] - rest) > TOLERANCE * fabs(sum)) {
            return table_error(totals->table, total, totals->value, error,
                               "the total %.10g cannot be met: with its gaps at their %s, the "
                               "group adds up to %.10g",
                               sum, rest < reach.least ? "least" : "greatest",
                               sum - rest + job->totals.rest[total]);
        }
    }
    return true;
}

bool job_read_totals(Job *job, Error *error) {
    Arena *const arena = &job->part->table.arena;
    const Table *const table = job->plan->options->totals;
    Totals totals = {.table = table,
                     .reach = ARENA_ARRAY(arena, Range, table->rows),
                     .group = ARENA_ARRAY(arena, uint32_t, table->rows),
                     .used = ARENA_ARRAY(arena, bool, table->rows)};
    job->totals = (GapTotals){table->rows, ARENA_ARRAY(arena, uint32_t, job->part->table.rows),
                              ARENA_ARRAY(arena, double, table->rows)};
    if (!find_columns(job, &totals, error)) {
        return false;
    }
    NumberStyle style = {.counts = job->outcome.domain.whole};
    totals.sum = table_number_array(table, totals.value, &style, arena, error);
    return totals.sum != NULL && match_rows(job, &totals, error) && add_up(job, &totals, error) &&
           check_totals(job, &totals, error);
}
