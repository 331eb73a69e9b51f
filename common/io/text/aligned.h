/* A regression's results, aligned for a reader at a terminal. */
#ifndef LACUNA_IO_TEXT_ALIGNED_H
#define LACUNA_IO_TEXT_ALIGNED_H

#include "frame/table.h"

/* `results` is one replicate's, as probit-replicate writes them, with intervals of that level. */
void aligned_results(const Table *results, double level, Buffer *out);

#endif
