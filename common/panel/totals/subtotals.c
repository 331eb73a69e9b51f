#include "panel/totals/subtotals.h"

/* With the codes of the World Bank, Our World in Data and SDMX. */
static const char *const NAMES[] = {
    "total",  "totals",    "grand total", "all countries", "world",  "wld",   "owid_wrl", "_t",
    "gesamt", "insgesamt", "summe",       "totaal",        "totale", "monde", "mundo"};

static bool is_total(Text key) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (text_equal_folded(text_trim(key), text_of(NAMES[i]))) {
            return true;
        }
    }
    return false;
}

static bool has_total(const Column *keys) {
    for (uint32_t code = 0; code < keys->entries; code++) {
        if (is_total(column_entry(keys, code))) {
            return true;
        }
    }
    return false;
}

static bool check_column(const Table *table, size_t column, const bool *keep, Error *error) {
    size_t total = SIZE_MAX;
    bool parts = false;
    for (size_t row = table->rows; row-- > 0;) {
        if (keep != NULL && !keep[row]) {
            continue;
        }
        if (is_total(table_field(table, row, column))) {
            total = row;
        } else {
            parts = true;
        }
    }
    return total == SIZE_MAX || !parts ||
           table_error(table, total, column, error,
                       "'%.*s' would be added to its own parts; leave it and any subtotals out "
                       "with --where, or rename it if it is no total",
                       TEXT_ARGS(table_field(table, total, column)));
}

/* Where the key is not known, it is the columns before the values. */
bool subtotals_refuse(const TotalsPlan *plan, const Summands *summands, const bool *keep,
                      Error *error) {
    bool ok = true;
    for (size_t column = 0; ok && column < summands->table->columns; column++) {
        const bool is_key = summands->key.count > 0 ? column_list_has(summands->key, column)
                                                    : column < plan->values.list.index[0];
        if (is_key && !column_list_has(plan->keys.by, column) &&
            has_total(&summands->table->column[column])) {
            ok = check_column(summands->table, column, keep, error);
        }
    }
    return ok;
}
