/* Where each row of a table lies among the model's units and periods. */
#ifndef LACUNA_METHODS_JOINT_LAYOUT_H
#define LACUNA_METHODS_JOINT_LAYOUT_H

#include "methods/joint/model.h"
#include "panel/panel.h"

#define JOINT_STATUS "joint"

/* Its arrays are in the table's arena. */
typedef struct {
    Table *table;
    ColumnList key; /* the key's columns, with the time */
    Cells *cells;   /* of each value column */
    size_t value_count;
    bool pairs; /* the unit is host and origin */
    size_t added_rows;

    size_t units;
    size_t periods;
    size_t season;
    uint32_t *unit; /* by row; NO_LEVEL if the model leaves the row out */
    uint32_t *period;
    /* In a long table, the key column that says which variable a row holds; else it has no column,
       and one level. */
    Factor indicator;
    Partition *partitions; /* by the other key columns; there is room for those of --given */
    size_t partition_count;
    /* Only among counts of hosts and origins, of which a pair that never has a value is no unit. */
    const uint32_t *pair;     /* by row */
    const double *pair_upper; /* by pair: the 95% quantile of such a one */
} Layout;

/* Gives the table a row for each period that a series skips. */
bool layout_read(Table *table, const ColumnNames *names, Layout *layout, Error *error);

/* The groups of units that a factor makes, if it is constant within each. */
Partition layout_partition(const Layout *layout, const Factor *factor);

bool check_magnitudes(const Table *table, size_t column, const double *values, Error *error);

/* What a gap says of itself, as <10 does, or RANGE_ALL. */
Range cells_said(const Cells *cells, size_t row);

#endif
