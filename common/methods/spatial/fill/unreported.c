#include "methods/spatial/fill/unreported.h"

#include "stats/elementary.h"
#include "variable/unreported.h"

bool unreported_read(Job *job, Error *error) {
    const Placement *const placement = &job->placement;
    const Factor *const pairs = &placement->panel.unit;
    Table *const table = &job->part->table;
    if (job->rules.time == NO_COLUMN || !job->rules.cells.counts ||
        job->outcome.family != FAMILY_GAUSSIAN || job->plan->options->totals != NULL ||
        panel_host_part(table->header, pairs->columns) == NO_COLUMN) {
        return true;
    }
    double *const first = ARENA_ARRAY(&table->arena, double, pairs->levels);
    double *const scratch = ARENA_ARRAY(&table->arena, double, pairs->levels);
    uint32_t *const group = ARENA_ARRAY(&table->arena, uint32_t, pairs->levels);
    job->unreported = ARENA_ARRAY(&table->arena, double, pairs->levels);
    if (table->arena.failed) {
        return error_memory(error);
    }
    for (size_t i = placement->rows.first[placement->by.levels]; i-- > 0;) {
        const uint32_t row = placement->rows.member[i];
        const double value = job->outcome.value[row];
        const double count = isnan(value) ? outcome_cell(&job->outcome, row).least : value;
        first[pairs->level[row]] = count > 0 ? count : first[pairs->level[row]];
    }
    PairCounts counts = {first, pairs->levels, .groups = {placement->units, placement->by.levels}};
    const uint32_t *const keys[] = {placement->unit, placement->by.level};
    for (size_t side = 0; side < COUNT_OF(keys); side++) {
        for (size_t pair = 0; pair < pairs->levels; pair++) {
            group[pair] = keys[side][pairs->first_row[pair]];
        }
        if (!grouping_build(group, pairs->levels, counts.groups[side], &table->arena,
                            &counts.members[side], error)) {
            return false;
        }
    }
    unreported_quantiles(&counts, UNREPORTED_UPPER, scratch, job->unreported);
    const double few = fmax(unreported_few(&counts, scratch), 1);
    for (size_t pair = 0; pair < pairs->levels; pair++) {
        job->unreported[pair] = fmax(job->unreported[pair], few);
    }
    return true;
}

/* All cells of a pair are drawn at one probability. */
static void fill_pair(const Job *job, size_t group, Rows rows, GroupResult *result) {
    const uint32_t pair = job->placement.panel.unit.level[rows.index[0]];
    const double upper = job->unreported[pair];
    for (size_t draw = 0; draw < job->draws; draw++) {
        Random random = job_random(job, group, draw, factor_hash(&job->placement.panel.unit, pair));
        const double count = rint(upper * unreported_share_of_upper(random_uniform(&random)));
        for (size_t i = 0; i < rows.count; i++) {
            result->draws[draw * result->gaps + job->slot[rows.index[i]]] = count;
        }
    }
    const double limit =
        fmax(rint(upper * unreported_share_of_upper((1 + job->fill.level) / 2)), 1);
    for (const uint32_t *row = rows.index; job->draws == 0 && row < rows.index + rows.count;
         row++) {
        job->fill.status[*row] = "spatial";
        job->fill.value[*row] = job->fill.lower[*row] = 0;
        job->fill.upper[*row] = limit;
    }
}

void unreported_fill(const Job *job, size_t group, GroupResult *result) {
    const Rows rows = job_rows(job, group);
    const uint32_t *const pair = job->placement.panel.unit.level;
    for (size_t first = 0, end = 0; job->unreported != NULL && first < rows.count; first = end) {
        bool blank = true;
        for (; end < rows.count && pair[rows.index[end]] == pair[rows.index[first]]; end++) {
            blank = blank && job_is_gap(job, rows.index[end]) &&
                    !outcome_is_censored(&job->outcome, rows.index[end]);
        }
        if (blank) {
            fill_pair(job, group, (Rows){rows.index + first, end - first}, result);
        }
    }
}
