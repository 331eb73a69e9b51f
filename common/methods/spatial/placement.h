/* Which unit of the map each row of a table is, and which rows are fitted together. */
#ifndef LACUNA_METHODS_SPATIAL_PLACEMENT_H
#define LACUNA_METHODS_SPATIAL_PLACEMENT_H

#include "panel/fill.h"
#include "weights/map.h"

/* What becomes of the units of the map that have no row. */
typedef enum { ABSENT_REFUSE = -1, ABSENT_FILL, ABSENT_DROP } AbsentRule;

typedef struct {
    const Map *map;
    ColumnList unit; /* several are joined with nothing between, as `neighbors` joins them */
    ColumnList by;
    CellColumns cells;
    AbsentRule absent;
} PlacementRules;

/* Residual rows are in no group. */
typedef struct {
    Cells cells;
    Factor by;
    Grouping rows;  /* of each level of `by`, in the order of their units */
    uint32_t *unit; /* by row; the map's unnamed islands come after its units */
    size_t islands; /* how many ids were taken for those */
} Placement;

/* With ABSENT_FILL it adds rows to the table. The result lives in the table's arena. */
bool placement_build(const PlacementRules *rules, Table *table, Placement *placement, Error *error);
/* Puts "COLUMN KEY: " before the message, if there are groups. */
void placement_blame(const Placement *placement, size_t group, Error *error);

#endif
