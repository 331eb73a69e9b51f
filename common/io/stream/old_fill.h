/* TODO The old way to write filled rows. It goes with its last user: see panel/fill.h. */
#ifndef LACUNA_IO_STREAM_OLD_FILL_H
#define LACUNA_IO_STREAM_OLD_FILL_H

#include "io/stream/driver.h"
#include "panel/fill.h"

typedef struct {
    bool intervals;
    bool draws;
} Additions;

bool fill_write_header(const Header *header, CellColumns columns, Additions additions, Buffer *out,
                       Error *error);
bool fill_write(const Cells *cells, const Fill *fill, uint64_t draw, TextPart *part, Error *error);

typedef struct {
    const Cells *cells;
    const Fill *fill;
} FillPlan;

FillPlan fill_plan(const Cells *cells, const Fill *fill);
void fill_add_row(FillPlan *plan, size_t row, Text before, Text after, Buffer *out);

#endif
