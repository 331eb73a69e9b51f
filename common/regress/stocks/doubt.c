#include "regress/stocks/doubt.h"

#include <math.h>

static double *doubtful_cells(const Doubt *doubt, size_t k) {
    const Design *const design = doubt->design;
    return design->x + (doubt->uncertainty.column[k] + 1) * design->rows - doubt->rows.count;
}

void doubt_show(const Doubt *doubt, size_t draw) {
    const Swap *const swap = doubt->swap;
    for (size_t column = 0; column < swap->count; column++) {
        const double *const drawn = swap_drawn(swap, column, draw);
        for (size_t i = 0; i < doubt->rows.count; i++) {
            const size_t row = doubt->rows.index[i];
            swap->columns[column].values[row] = drawn[swap->place[row]];
        }
    }
    for (size_t k = 0; k < doubt->uncertainty.columns; k++) {
        design_evaluate(doubt->design, doubt->uncertainty.column[k], doubt->rows, (Change){0},
                        doubtful_cells(doubt, k));
    }
}

void doubt_restore(const Doubt *doubt) {
    for (size_t column = 0; column < doubt->swap->count; column++) {
        for (size_t i = 0; i < doubt->rows.count; i++) {
            doubt->swap->columns[column].values[doubt->rows.index[i]] =
                doubt->means[column * doubt->rows.count + i];
        }
    }
}

static bool is_swapped(const Design *design, size_t column) {
    const Term *const term = &design->column[column].term;
    for (size_t part = 0; part < term->order; part++) {
        if (design->frame->variables[term->variable[part]].column == NO_COLUMN) {
            return true;
        }
    }
    return false;
}

static bool list_columns(const Design *design, Uncertainty *uncertainty, Error *error) {
    for (size_t j = 0; j < design->columns; j++) {
        if (!is_swapped(design, j)) {
            continue;
        }
        if (uncertainty->columns == UNCERTAIN_MOST_COLUMNS) {
            return error_set(error, "at most %d columns of a model may depend on drawn stocks",
                             UNCERTAIN_MOST_COLUMNS);
        }
        uncertainty->column[uncertainty->columns++] = j;
    }
    return true;
}

/* Turns a column's draws into deviations from their mean, which goes into the design. */
static bool centre(const Doubt *doubt, size_t k, Error *error) {
    const Uncertainty *const uncertainty = &doubt->uncertainty;
    double *const mean = doubtful_cells(doubt, k);
    for (size_t i = 0; i < uncertainty->rows; i++) {
        double sum = 0;
        for (size_t draw = 0; draw < uncertainty->draws; draw++) {
            sum += uncertainty_deviation(uncertainty, k, draw)[i];
        }
        mean[i] = sum / (double)uncertainty->draws;
        for (size_t draw = 0; draw < uncertainty->draws; draw++) {
            uncertainty_deviation(uncertainty, k, draw)[i] -= mean[i];
        }
        if (!isfinite(sum)) {
            return table_error(doubt->design->frame->table, doubt->rows.index[i], NO_COLUMN, error,
                               "%s is undefined in some draw of the stocks",
                               doubt->design->names[uncertainty->column[k]]);
        }
    }
    return true;
}

bool doubt_build(Design *design, Rows rows, const Swap *swap, Arena *arena, Doubt *doubt,
                 Error *error) {
    size_t count = 0;
    while (count < rows.count && swap_doubts(swap, rows.index[rows.count - 1 - count])) {
        count++;
    }
    *doubt = (Doubt){.design = design,
                     .swap = swap,
                     .rows = {rows.index + rows.count - count, count},
                     .means = ARENA_ARRAY(arena, double, (swap->count * count)),
                     .uncertainty = {.rows = count, .draws = count > 0 ? swap->draws : 0}};
    Uncertainty *const uncertainty = &doubt->uncertainty;
    if (count > 0 && !list_columns(design, uncertainty, error)) {
        return false;
    }
    uncertainty->deviation =
        ARENA_ARRAY(arena, double, (uncertainty->columns * uncertainty->draws * count));
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < swap->count * count; i++) {
        doubt->means[i] = swap->columns[i / count].values[doubt->rows.index[i % count]];
    }
    for (size_t draw = 0; draw < uncertainty->draws; draw++) {
        doubt_show(doubt, draw);
        for (size_t k = 0; k < uncertainty->columns; k++) {
            memcpy(uncertainty_deviation(uncertainty, k, draw), doubtful_cells(doubt, k),
                   count * sizeof(double));
        }
    }
    doubt_restore(doubt);
    bool ok = true;
    for (size_t k = 0; ok && k < uncertainty->columns; k++) {
        ok = centre(doubt, k, error);
    }
    return ok;
}
