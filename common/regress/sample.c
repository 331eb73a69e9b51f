#include "regress/sample.h"

#include "base/vector.h"
#include "frame/spelling.h"
#include "regress/codes.h"
#include "stats/radix.h"

static bool read_groups(EstimationSample *sample, const char *names, Arena *arena, Error *error) {
    const Table *const table = sample->frame.table;
    ColumnList *const columns = &sample->group_columns;
    if (!header_require_list(table->header, names, arena, columns, error)) {
        return false;
    }
    if (sample->errors == ERRORS_CLUSTER && columns->count > 2) {
        return error_usage(error, "--cluster takes one column or two");
    }
    if (sample->errors == ERRORS_DYADIC &&
        (columns->count != 2 || columns->index[0] == columns->index[1])) {
        return error_usage(error, "--dyadic takes two columns, such as ccode1,ccode2");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < columns->count; i++) {
        ok = category_read(table, columns->index[i], arena, &sample->groups[i], error) &&
             spelling_check(&sample->groups[i].factor, error);
    }
    return ok;
}

static size_t tally(Buffer *causes, size_t count, const char *name) {
    if (count > 0) {
        buffer_printf(causes, "%s%zu in %s", causes->length > 0 ? ", then " : "", count, name);
    }
    return count;
}

bool sample_drop_missing(EstimationSample *sample, const char *groups, const Observer *observer,
                         Arena *arena, Error *error) {
    if (!read_groups(sample, groups, arena, error)) {
        return false;
    }
    const Frame *const frame = &sample->frame;
    Buffer causes = {0};
    size_t dropped = 0;
    for (size_t i = 0; i < frame->formula->variable_count; i++) {
        if (frame->variables[i].column != NO_COLUMN) {
            dropped += tally(&causes, frame_drop_missing(frame, i, sample->keep),
                             frame->formula->variables[i].column);
        }
    }
    for (size_t i = 0; i < sample->group_columns.count; i++) {
        dropped += tally(&causes, category_drop_missing(&sample->groups[i], sample->keep),
                         frame->table->header->names[sample->group_columns.index[i]]);
    }
    if (dropped > 0) {
        observer_note(observer, "%zu %s dropped for a missing value (%.*s)", dropped,
                      dropped == 1 ? "row" : "rows", (int)causes.length,
                      buffer_text(&causes).start);
    }
    buffer_free(&causes);
    return true;
}

#define MIX(hash, word) ((((hash) ^ ((hash) >> 29U)) + (word)) * UINT64_C(0x9E3779B97F4A7C15))

VECTOR_CLONES static void mix_numbers(const double *values, size_t rows, uint64_t *restrict hash) {
    for (size_t row = 0; row < rows; row++) {
        uint64_t bits;
        memcpy(&bits, &values[row], sizeof bits);
        hash[row] = MIX(hash[row], bits ^ (bits >> 32U));
    }
}

static void mix_levels(const Category *category, size_t rows, uint64_t *hash) {
    for (size_t row = 0; row < rows; row++) {
        hash[row] = MIX(hash[row], category->level[row]);
    }
}

static void hash_rows(const EstimationSample *sample, uint64_t *hash) {
    const Frame *const frame = &sample->frame;
    const Swap *const swap = sample->swap;
    const size_t rows = frame->table->rows;
    for (size_t i = 0; i < frame->formula->variable_count; i++) {
        if (frame->variables[i].values != NULL) {
            mix_numbers(frame->variables[i].values, rows, hash);
        } else {
            mix_levels(&frame->variables[i].category, rows, hash);
        }
    }
    for (size_t i = 0; i < sample->group_columns.count; i++) {
        mix_levels(&sample->groups[i], rows, hash);
    }
    for (size_t row = 0; row < rows; row++) {
        const bool doubted = swap_doubts(swap, row);
        for (size_t i = 0; doubted && i < swap->count * swap->draws; i++) {
            hash[row] = MIX(hash[row], radix_key(swap_drawn(swap, 0, i)[swap->place[row]]));
        }
        hash[row] = MIX(hash[row], 1U) >> 1U | (uint64_t)doubted << 63U;
    }
}

bool sample_rows(const EstimationSample *sample, Arena *arena, Rows *rows, Error *error) {
    const Table *const table = sample->frame.table;
    uint64_t *const hash = ARENA_ARRAY(arena, uint64_t, table->rows);
    uint32_t *const index = ARENA_ARRAY(arena, uint32_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    hash_rows(sample, hash);
    *rows = (Rows){index, 0};
    for (uint32_t row = 0; row < table->rows; row++) {
        hash[rows->count] = hash[row];
        index[rows->count] = row;
        rows->count += sample->keep[row];
    }
    return radix_sort(hash, index, rows->count, error);
}

/* Renumbers `count` codes, each below `most`, from 0 by first appearance. Gives how many differ. */
static size_t renumber(uint32_t *codes, size_t count, size_t most, Arena *arena) {
    uint32_t *const number = ARENA_ARRAY(arena, uint32_t, most);
    uint32_t distinct = 0;
    for (size_t i = 0; number != NULL && i < count; i++) {
        if (number[codes[i]] == 0) {
            number[codes[i]] = ++distinct;
        }
        codes[i] = number[codes[i]] - 1;
    }
    return distinct;
}

/* A member has its level in the first column; one that only the second has is numbered after. */
static void key_pairs(const EstimationSample *sample, Rows rows, uint32_t *second_member,
                      uint64_t *keys) {
    const Factor *const first = &sample->groups[0].factor;
    const Factor *const second = &sample->groups[1].factor;
    Spelling spelling = spelling_of(first, 0);
    for (uint32_t level = 0; level < second->levels; level++) {
        const Text name = spelling_apply(&spelling, factor_key(second, level, 0));
        const uint32_t found = codes_find_padded(first, name);
        second_member[level] = found != NO_LEVEL ? found : (uint32_t)first->levels + level;
    }
    for (size_t i = 0; i < rows.count; i++) {
        const uint64_t a = first->level[rows.index[i]];
        const uint64_t b = second_member[second->level[rows.index[i]]];
        keys[i] = a < b ? a << 32U | b : b << 32U | a;
    }
}

static bool find_dyads(const EstimationSample *sample, Rows rows, uint32_t *group, Arena *arena,
                       Dependence *dependence, Error *error) {
    const size_t second_levels = sample->groups[1].factor.levels;
    uint32_t *const second_member = ARENA_ARRAY(arena, uint32_t, second_levels);
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, rows.count);
    uint32_t *const order = ARENA_ARRAY(arena, uint32_t, rows.count);
    uint32_t *const member = ARENA_ARRAY(arena, uint32_t, 2 * rows.count);
    if (arena->failed) {
        return error_memory(error);
    }
    key_pairs(sample, rows, second_member, keys);
    for (uint32_t i = 0; i < rows.count; i++) {
        order[i] = i;
    }
    if (!radix_sort(keys, order, rows.count, error)) {
        return false;
    }
    size_t pairs = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            member[2 * pairs] = (uint32_t)(keys[i] >> 32U);
            member[2 * pairs++ + 1] = (uint32_t)keys[i];
        }
        group[order[i]] = (uint32_t)pairs - 1;
    }
    dependence->by[0] = (Clustering){pairs, group};
    dependence->member = member;
    dependence->members =
        renumber(member, 2 * pairs, sample->groups[0].factor.levels + second_levels, arena);
    return arena->failed ? error_memory(error)
                         : dependence->members > 3 ||
                               error_set(error, "dyadic errors need at least four members");
}

void sample_note_sides(const EstimationSample *sample, const Observer *observer) {
    if (sample->errors != ERRORS_DYADIC) {
        return;
    }
    const Factor *const second = &sample->groups[1].factor;
    Spelling spelling = spelling_of(&sample->groups[0].factor, 0);
    for (uint32_t level = 0; level < second->levels; level++) {
        const Text name = spelling_apply(&spelling, factor_key(second, level, 0));
        if (name.length > 0 && codes_find_padded(&sample->groups[0].factor, name) != NO_LEVEL) {
            return;
        }
    }
    observer_note(observer, "the columns of --dyadic share no member, so the errors are clustered "
                            "two ways; if they name the same states, give both the same codes");
}

static bool cluster_by(const uint32_t *level, size_t levels, Rows rows, Arena *arena,
                       Clustering *by, Error *error) {
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, rows.count);
    for (size_t i = 0; group != NULL && i < rows.count; i++) {
        group[i] = level[rows.index[i]];
    }
    *by = (Clustering){group != NULL ? renumber(group, rows.count, levels, arena) : 0, group};
    if (arena->failed) {
        return error_memory(error);
    }
    return by->groups > 1 ||
           error_set(error, "all rows are in one cluster; clustered errors need at least two");
}

bool sample_dependence(const EstimationSample *sample, Rows rows, Arena *arena,
                       Dependence *dependence, Error *error) {
    const ColumnList columns = sample->group_columns;
    *dependence = (Dependence){.kind = sample->errors};
    if (sample->errors == ERRORS_DYADIC) {
        return find_dyads(sample, rows, ARENA_ARRAY(arena, uint32_t, rows.count), arena, dependence,
                          error);
    }
    for (size_t way = 0; way < columns.count; way++) {
        const Category *const category = &sample->groups[way];
        if (!cluster_by(category->level, category->factor.levels, rows, arena, &dependence->by[way],
                        error)) {
            return false;
        }
    }
    Factor both;
    return columns.count < 2 ||
           (factor_build(sample->frame.table, columns, arena, &both, error) &&
            cluster_by(both.level, both.levels, rows, arena, &dependence->by[2], error));
}
