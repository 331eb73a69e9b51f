/* Bytes in memory, as the file that ReadStat and librdata expect. */
#ifndef LACUNA_IO_IMPORT_CURSOR_H
#define LACUNA_IO_IMPORT_CURSOR_H

#include "base/text.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    Text bytes;
    size_t at;
} Cursor;

static inline int cursor_open(const char *path, void *cursor) {
    (void)path;
    ((Cursor *)cursor)->at = 0;
    return 0;
}

static inline int cursor_close(void *cursor) {
    (void)cursor;
    return 0;
}

static inline ssize_t cursor_read(void *out, size_t count, void *opaque) {
    Cursor *const cursor = opaque;
    const size_t left = cursor->bytes.length - cursor->at;
    const size_t taken = count < left ? count : left;
    if (taken > 0) {
        memcpy(out, cursor->bytes.start + cursor->at, taken);
    }
    cursor->at += taken;
    return (ssize_t)taken;
}

/* Both libraries number `whence` as lseek does. */
static inline off_t cursor_seek(Cursor *cursor, off_t offset, int whence) {
    const off_t length = (off_t)cursor->bytes.length;
    const off_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? (off_t)cursor->at : length;
    if (offset < -from || offset > length - from) {
        return -1;
    }
    cursor->at = (size_t)(from + offset);
    return from + offset;
}

#endif
