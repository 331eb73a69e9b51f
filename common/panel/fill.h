/* Writes rows back with their gaps filled, and all else byte for byte. */
#ifndef LACUNA_PANEL_FILL_H
#define LACUNA_PANEL_FILL_H

#include "io/stream/driver.h"
#include "panel/cells.h"

/* Which columns an output has besides the input's. `status` is always added when absent. */
typedef struct {
    bool intervals;
    bool draws;
} Additions;

/* Adds the header line. Draws of a stream that has draws already are an error. */
bool fill_write_header(const Header *header, CellColumns columns, Additions additions, Buffer *out,
                       Error *error);

/* New values by row. A row whose `status` is NULL is written as it came. */
typedef struct {
    const char **status; /* a method's name; "+redacted" is added where it is due */
    double *value;
    double *lower; /* NULL without intervals */
    double *upper;
} Fill;

/* With no row filled. */
bool fill_create(size_t rows, bool intervals, Arena *arena, Fill *fill, Error *error);

/* Adds all rows to the part's output. Counts are kept from going below 0, and redacted cells
   within their range. `draw` is 0 unless the header was written with draws. */
bool fill_write(const Cells *cells, const Fill *fill, uint64_t draw, TextPart *part, Error *error);

typedef enum { FIELD_VALUE, FIELD_STATUS, FIELD_LOWER, FIELD_UPPER, FIELD_COUNT } FieldRole;

enum { PATCH_BYTES = 64 };

/* Neighbouring fields that a fill sets: the columns first..end-1, of which those past the table's
   last are added. It keeps its last text, since runs of one estimate are common. */
typedef struct {
    size_t first;
    size_t end;
    FieldRole role[FIELD_COUNT];
    size_t length;
    char text[PATCH_BYTES];
} FillPatch;

/* All that the text of a filled row's patches depends on. */
typedef struct {
    const char *status;
    bool redacted;
    uint64_t value; /* the bits of each number */
    uint64_t lower;
    uint64_t upper;
} FillSource;

typedef struct {
    Table table;
    Cells cells;
    Fill fill;
    FillPatch patch[FIELD_COUNT];
    size_t patch_count;
    bool rewrites_all; /* also the rows that are not filled */
    FillSource last;   /* its status is NULL if the patches hold no text */
} FillPlan;

/* For a tool that picks its rows, or adds columns: one row as fill_write has it, between two texts
   that lie in a Buffer. */
FillPlan fill_plan(const Cells *cells, const Fill *fill);
void fill_add_row(FillPlan *plan, size_t row, Text before, Text after, Buffer *out);

#endif
