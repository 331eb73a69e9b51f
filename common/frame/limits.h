/* Input past these is refused. docs/stream.md states them for users. */
#ifndef LACUNA_FRAME_LIMITS_H
#define LACUNA_FRAME_LIMITS_H

enum {
    LIMIT_LINE_BYTES = 4 << 20,
    LIMIT_COLUMNS = 32767,
    LIMIT_TABLE_BYTES = 2000 << 20, /* one replicate or draw, unpacked */
    LIMIT_TABLE_ROWS = 50000000,
    LIMIT_TABLE_FIELDS = 500000000
};

#endif
