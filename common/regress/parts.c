#include "regress/parts.h"

/* In a Stata file, mice's .imp and .id lose their points. */
static size_t find_draws(const Header *header) {
    static const char *const names[] = {"draw", ".imp", "_mi_m", "mi_m", "Imputation_"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t column = header_find(header, names[i]);
        if (column != NO_COLUMN) {
            return column;
        }
    }
    return header_find(header, "imp") == 0 && header_find(header, "id") == 1 ? 0 : NO_COLUMN;
}

void parts_open(Input *input, Parts *parts) {
    *parts = (Parts){.splitter.input = input,
                     .header = input->header,
                     .replicate_column = header_find(input->header, "replicate"),
                     .draw_column = find_draws(input->header)};
}

bool parts_have_draws(const Parts *parts) {
    return parts->draw_column != NO_COLUMN;
}

bool parts_name_draws(Parts *parts, const char *name, Error *error) {
    parts->named = true;
    if (strcmp(name, "none") == 0) {
        parts->replicate_column = parts->draw_column = NO_COLUMN;
        return true;
    }
    const bool ok = header_require(parts->header, name, &parts->draw_column, error);
    if (parts->replicate_column == parts->draw_column) {
        parts->replicate_column = NO_COLUMN;
    }
    return ok;
}

static bool has_foreign_draws(const Parts *parts) {
    return parts_have_draws(parts) &&
           (parts->named || parts->draw_column != header_find(parts->header, "draw"));
}

/* Other programs keep their imputations in any order. */
static bool group_whole(Parts *parts, Error *error) {
    Table *const whole = &parts->whole;
    if (!input_whole(parts->splitter.input, whole, error)) {
        return false;
    }
    size_t index[] = {parts->replicate_column, parts->draw_column};
    const bool replicates = parts->replicate_column != NO_COLUMN;
    const ColumnList keys = {index + !replicates, (size_t)replicates + parts_have_draws(parts)};
    Factor factor;
    if (!factor_build(whole, keys, &whole->arena, &factor, error)) {
        return false;
    }
    parts->count = factor.levels;
    return (whole->rows > 0 ||
            error_set(error, "%s: is empty: it has a header but no rows", parts->header->source)) &&
           grouping_build(factor.level, whole->rows, factor.levels, &whole->arena, &parts->rows,
                          error);
}

static bool take_group(Parts *parts, Part *part, Error *error) {
    const uint32_t *const first = parts->rows.first + parts->taken++;
    return table_select(&parts->whole, parts->rows.member + first[0], first[1] - first[0],
                        &part->table, error) &&
           part_label(&part->table, parts->replicate_column, &part->replicate, error) &&
           part_label(&part->table, parts->draw_column, &part->draw, error);
}

/* Stata's default style, mlong, repeats only the rows that were incomplete. And a column that only
   happens to be called draw must not cut the data in two. */
static bool check_whole(Parts *parts, const Part *part, Error *error) {
    const size_t rows = part->table.rows;
    if (parts->first_rows == 0 || part->replicate != parts->replicate) {
        parts->first_rows = rows;
        parts->replicate = part->replicate;
        parts->has_original = parts_is_original(parts, part);
    }
    if (parts->has_original) {
        return rows >= parts->first_rows ||
               table_error(&part->table, 0, parts->draw_column, error,
                           "this imputation has %zu rows, but the original has %zu; each must be a "
                           "whole copy, as after Stata's 'mi convert flong'",
                           rows, parts->first_rows);
    }
    return part->draw > 0 || !parts_have_draws(parts) ||
           table_error(&part->table, 0, parts->draw_column, error,
                       "draws are numbered from 1; if this column does not number imputations, "
                       "give --imputation none");
}

bool parts_next(Parts *parts, Part *part, Error *error) {
    *part = (Part){0};
    parts->streamed = !has_foreign_draws(parts) &&
                      parts->draw_column == header_find(parts->header, "draw") &&
                      parts->replicate_column == header_find(parts->header, "replicate");
    const bool ok = parts->streamed ? part_splitter_next(&parts->splitter, part, error)
                                    : (parts->count > 0 || group_whole(parts, error)) &&
                                          take_group(parts, part, error);
    return ok && check_whole(parts, part, error);
}

bool parts_is_original(const Parts *parts, const Part *part) {
    return part->draw == 0 && has_foreign_draws(parts);
}

bool parts_done(const Parts *parts) {
    return parts->streamed ? parts->splitter.input->done(parts->splitter.input)
                           : parts->count > 0 && parts->taken == parts->count;
}

void parts_close(Parts *parts) {
    table_free(&parts->whole);
    part_splitter_free(&parts->splitter);
}
