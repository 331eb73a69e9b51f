#include "refugees/repeats.h"

#include "frame/factor.h"

/* Comparing all rows would take longer than the rest of the job. So each sets a bit by a hash of
   what it says, a year at a time, and only those that meet on a bit are compared. */
enum { BITS_PER_ROW = 128, WORD_BITS = 64, MOST_WORDS = 1 << 22 };

typedef struct {
    uint64_t once;
    uint64_t again;
} Seen;

typedef struct {
    const Table *table;
    const Records *records;
    const uint8_t *type;
    ColumnList compared;
    ColumnList hashed; /* those of them that the records do not sum up */
    Seen *seen;
    size_t words;
    uint64_t *bit; /* of each row of the year at hand */
    uint32_t *suspects;
    size_t suspect_count;
} Sieve;

static uint64_t hash_row(const Sieve *sieve, uint32_t row) {
    PlaceId *const *const place = sieve->records->place;
    const uint64_t type = sieve->type != NULL ? sieve->type[row] : 0;
    uint64_t hash = type << 48U | (uint64_t)place[SIDE_HOST][row] << 32U |
                    (uint64_t)place[SIDE_ORIGIN][row] << 16U;
    for (size_t i = 0; i < sieve->hashed.count; i++) {
        hash = text_hash(table_field(sieve->table, row, sieve->hashed.index[i]), hash);
    }
    return hash;
}

static void sift_year(Sieve *sieve, const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t bit = hash_row(sieve, rows[i]) & (sieve->words * WORD_BITS - 1);
        Seen *const seen = &sieve->seen[bit / WORD_BITS];
        seen->again |= seen->once & UINT64_C(1) << bit % WORD_BITS;
        seen->once |= UINT64_C(1) << bit % WORD_BITS;
        sieve->bit[i] = bit;
    }
    for (size_t i = 0; i < count; i++) {
        const uint64_t bit = sieve->bit[i];
        if ((sieve->seen[bit / WORD_BITS].again >> bit % WORD_BITS & 1U) != 0) {
            sieve->suspects[sieve->suspect_count++] = rows[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        sieve->seen[sieve->bit[i] / WORD_BITS] = (Seen){0};
    }
}

static bool is_key_column(const Layout *layout, size_t column) {
    bool found = column == layout->year || column == layout->type;
    for (size_t label = 0; label < LABEL_COUNT; label++) {
        found = found || column == layout->labels[SIDE_HOST][label] ||
                column == layout->labels[SIDE_ORIGIN][label];
    }
    return found;
}

static bool prepare(Sieve *sieve, const Layout *layout, const Grouping *by_year, Arena *arena,
                    Error *error) {
    const Table *const table = sieve->table;
    size_t most_rows = 0;
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        const size_t rows = by_year->first[year + 1] - by_year->first[year];
        most_rows = rows > most_rows ? rows : most_rows;
    }
    sieve->words = 1;
    while (sieve->words * WORD_BITS < most_rows * BITS_PER_ROW && sieve->words < MOST_WORDS) {
        sieve->words *= 2;
    }
    sieve->seen = ARENA_ARRAY(arena, Seen, sieve->words);
    sieve->bit = ARENA_ARRAY(arena, uint64_t, most_rows);
    sieve->suspects = ARENA_ARRAY(arena, uint32_t, table->rows);
    sieve->compared.index = ARENA_ARRAY(arena, size_t, table->columns);
    sieve->hashed.index = ARENA_ARRAY(arena, size_t, table->columns);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t column = 0; column < table->columns; column++) {
        if (!name_is_row_number(table->header->names[column])) {
            sieve->compared.index[sieve->compared.count++] = column;
            if (layout == NULL || !is_key_column(layout, column)) {
                sieve->hashed.index[sieve->hashed.count++] = column;
            }
        }
    }
    return true;
}

static bool refuse_equal_rows(Table *suspects, ColumnList columns, Error *error) {
    Factor factor;
    if (!factor_build(suspects, columns, &suspects->arena, &factor, error)) {
        return false;
    }
    for (size_t row = 0; row < suspects->rows; row++) {
        const size_t first = factor.first_row[factor.level[row]];
        if (first != row) {
            return table_error(suspects, row, NO_COLUMN, error,
                               "this row repeats line %zu in every field, so its people would "
                               "count twice; remove the duplicate (were two downloads joined?)",
                               table_locate(suspects, first).line);
        }
    }
    return true;
}

bool repeats_refuse(const Table *table, const Layout *layout, const Records *records,
                    const uint8_t *type, Error *error) {
    Arena arena = {0};
    Table suspects = {0};
    Sieve sieve = {.table = table, .records = records, .type = type};
    Grouping by_year;
    bool ok = grouping_build(records->year, table->rows, YEAR_COUNT, &arena, &by_year, error) &&
              prepare(&sieve, layout, &by_year, &arena, error);
    for (size_t year = 0; ok && year < YEAR_COUNT; year++) {
        const uint32_t first = by_year.first[year];
        sift_year(&sieve, by_year.member + first, by_year.first[year + 1] - first);
    }
    if (ok && sieve.suspect_count > 0) {
        ok = table_select(table, sieve.suspects, sieve.suspect_count, &suspects, error) &&
             refuse_equal_rows(&suspects, sieve.compared, error);
    }
    table_free(&suspects);
    arena_free(&arena);
    return ok;
}
