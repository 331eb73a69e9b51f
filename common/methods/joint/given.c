#include "methods/joint/given.h"

#include "base/sort.h"
#include "frame/column.h"

enum { MOST_DUMMIES = 6 };

/* A column of numbers with a slip in it must get its error, and not pass for text. */
static bool is_text(const Column *column) {
    size_t numbers = 0;
    size_t words = 0;
    for (size_t code = 0; code < column->entries; code++) {
        const Text entry = column_entry(column, code);
        double value = 0;
        const bool number = styled_parse(entry, '.', &value) || styled_parse(entry, ',', &value);
        numbers += number;
        words += !number && !field_is_missing(entry);
    }
    return column->type == COLUMN_TEXT || words >= (numbers + 1) / 2 + (numbers == 0);
}

/* Each unit's value, if no unit has two. */
static double *values_of_units(const Layout *layout, const double *values) {
    double *const by_unit = ARENA_ARRAY(&layout->table->arena, double, layout->units);
    for (size_t unit = 0; by_unit != NULL && unit < layout->units; unit++) {
        by_unit[unit] = NAN;
    }
    for (size_t row = 0; by_unit != NULL && row < layout->table->rows; row++) {
        if (layout->unit[row] != NO_LEVEL && !isnan(values[row])) {
            double *const own = &by_unit[layout->unit[row]];
            if (!isnan(*own) && *own != values[row]) {
                return NULL;
            }
            *own = values[row];
        }
    }
    return by_unit;
}

static void add_numbers(const Layout *layout, const double *values, Given *given) {
    const double *const by_unit = values_of_units(layout, values);
    if (by_unit == NULL) {
        given->variables[given->variable_count++] = values;
        return;
    }
    const Domain domain = domain_find(&(Observations){.values = by_unit, .count = layout->units});
    const Transformation scale = transformation_choose(&domain, by_unit, layout->units, NULL, 0);
    for (size_t unit = 0; unit < layout->units; unit++) {
        given->traits[given->trait_count * layout->units + unit] =
            transformation_apply(&scale, by_unit[unit]);
    }
    given->trait_count++;
}

/* The commonest value is the one that the others are compared with. */
static void add_dummies(const Layout *layout, const double *levels, size_t level_count,
                        Given *given) {
    Table *const table = layout->table;
    double *const rarity = ARENA_ARRAY(&table->arena, double, level_count);
    for (size_t row = 0; rarity != NULL && row < table->rows; row++) {
        if (!isnan(levels[row])) {
            rarity[(size_t)levels[row]]--;
        }
    }
    const uint32_t *const order =
        rarity != NULL ? sort_order(level_count, sort_by_value, rarity, &table->arena) : NULL;
    for (size_t rank = 1;
         order != NULL && rank < level_count && rank <= MOST_DUMMIES && rarity[order[rank]] < 0;
         rank++) {
        double *const dummy = ARENA_ARRAY(&table->arena, double, table->rows);
        for (size_t row = 0; dummy != NULL && row < table->rows; row++) {
            dummy[row] = isnan(levels[row]) ? NAN : (double)(levels[row] == order[rank]);
        }
        given->variables[given->variable_count++] = dummy;
    }
}

static bool add_text(Layout *layout, size_t column, Given *given, Error *error) {
    Table *const table = layout->table;
    Factor factor;
    if (!factor_build_column(table, column, &table->arena, &factor, error)) {
        return false;
    }
    double *const levels = ARENA_ARRAY(&table->arena, double, table->rows);
    if (levels == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < table->rows; row++) {
        levels[row] =
            field_is_missing(table_field(table, row, column)) ? NAN : (double)factor.level[row];
    }
    const double *const by_unit = values_of_units(layout, levels);
    if (by_unit == NULL) {
        add_dummies(layout, levels, factor.levels, given);
        return true;
    }
    /* Units with no value are one more group. */
    for (size_t row = 0; row < table->rows; row++) {
        const double level = layout->unit[row] != NO_LEVEL ? by_unit[layout->unit[row]] : NAN;
        factor.level[row] = (uint32_t)(isnan(level) ? (double)factor.levels : level);
    }
    factor.levels++;
    layout->partitions[layout->partition_count++] = layout_partition(layout, &factor);
    return true;
}

static bool is_value(const Layout *layout, size_t column) {
    for (size_t v = 0; v < layout->value_count; v++) {
        if (layout->cells[v].columns.value == column) {
            return true;
        }
    }
    return false;
}

bool given_read(const char *names, Layout *layout, Given *given, Error *error) {
    Table *const table = layout->table;
    ColumnList columns;
    if (!header_require_list(table->header, names, &table->arena, &columns, error)) {
        return false;
    }
    *given = (Given){.variables =
                         ARENA_ARRAY(&table->arena, const double *, MOST_DUMMIES *columns.count),
                     .traits = ARENA_ARRAY(&table->arena, double, columns.count * layout->units)};
    for (size_t i = 0; !table->arena.failed && i < columns.count; i++) {
        const size_t column = columns.index[i];
        if (is_value(layout, column)) {
            return error_usage(error,
                               "'%s' is in both --value and --given; the columns of --value inform "
                               "each other already",
                               table->header->names[column]);
        }
        if (column_list_has(layout->key, column) ||
            column_list_has((ColumnList){columns.index, i}, column)) {
            continue;
        }
        if (is_text(&table->column[column])) {
            if (!add_text(layout, column, given, error)) {
                return false;
            }
            continue;
        }
        const double *const values = table_number_array(table, column, NULL, &table->arena, error);
        if (values == NULL || !check_magnitudes(table, column, values, error)) {
            return false;
        }
        add_numbers(layout, values, given);
    }
    return !table->arena.failed || error_memory(error);
}
