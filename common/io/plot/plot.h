/* Pictures of a filled table, drawn by gnuplot. */
#ifndef LACUNA_IO_PLOT_PLOT_H
#define LACUNA_IO_PLOT_PLOT_H

#include "call/operation.h"
#include "frame/selection.h"

enum { LIMIT_PLOT_PANELS = 300 };

typedef struct {
    Where where;
    size_t top;          /* 0 chooses as many as suit a page */
    const char *rank;    /* the column whose sums choose the series, or NULL */
    const char *compare; /* columns to draw as further lines, or NULL */
    const char *map;
    const char *id;
    const char *layer;
    const char *title;
    const char *note;
    const char *output; /* its ending says which format to write */
    double width;       /* in inches */
} PlotOptions;

bool plot_filled(const Run *run, const PlotOptions *options, Error *error);

#endif
