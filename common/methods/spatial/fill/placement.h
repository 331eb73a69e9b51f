/* Which unit of the map each row of a table is, and which rows are fitted together. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_PLACEMENT_H
#define LACUNA_METHODS_SPATIAL_FILL_PLACEMENT_H

#include "methods/spatial/fill/plan.h"
#include "panel/panel.h"

/* What becomes of the units of the map that have no row. */
typedef enum { ABSENT_REFUSE = -1, ABSENT_FILL, ABSENT_DROP } AbsentRule;

typedef struct {
    const Map *map;  /* NULL with coordinates alone */
    ColumnList unit; /* several are joined with nothing between, as `neighbors` joins them */
    bool has_ids;    /* if not, the unit's columns are the coordinates, and may repeat */
    ColumnList by;
    size_t time;       /* or NO_COLUMN */
    ColumnList coords; /* east, then north; or none */
    bool degrees;
    CellColumns cells;
    AbsentRule absent;
} PlacementRules;

/* The lists live in the table's arena. */
bool placement_rules_find(const Plan *plan, Table *table, PlacementRules *rules, Error *error);

/* Residual rows are in no group. */
typedef struct {
    Cells cells;
    Factor by;
    Grouping rows;  /* of each level of `by`, in the order of their units and times */
    uint32_t *unit; /* by row; the map's unnamed islands come after its units */
    size_t units;
    size_t islands; /* how many ids were taken for those */
    Panel panel;    /* with a time, its periods */
    size_t added;   /* rows for the periods that a series skips */
} Placement;

/* It may add rows to the table. The result lives in the table's arena. */
bool placement_build(const PlacementRules *rules, Table *table, Placement *placement, Error *error);
/* Puts "COLUMN KEY: " before the message, if there are groups. */
void placement_blame(const Placement *placement, size_t group, Error *error);

/* Refuses the units of the map that have no row, or adds rows for them, by the rules. */
bool placement_settle_absent(const PlacementRules *rules, Table *table, const Placement *placement,
                             Error *error);
/* Adds the index-th of `count` ids to the message. */
void placement_list_id(Text id, size_t index, size_t count, Error *error);

/* Both lists, in the arena. */
ColumnList columns_join(ColumnList first, ColumnList second, Arena *arena);

#endif
