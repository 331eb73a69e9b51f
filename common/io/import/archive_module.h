/* What libarchive does for us in io/modules/archive/. */
#ifndef LACUNA_IO_IMPORT_ARCHIVE_MODULE_H
#define LACUNA_IO_IMPORT_ARCHIVE_MODULE_H

#include "base/buffer.h"
#include "io/import/module.h"

/* Sees the bytes each time that more have come, and may drop those that it is done with. */
typedef struct Consumer Consumer;
struct Consumer {
    bool (*take)(Consumer *consumer, Buffer *bytes, Error *error);
};

typedef struct {
    /* Adds the name of each file in a zip, ended by NUL, and adds up their unpacked sizes. */
    bool (*list)(Text zip, const char *name, Buffer *members, double *size, Error *error);
    /* Adds the bytes of the file at that place in the list. The consumer may be NULL. */
    bool (*extract)(Text zip, const char *name, size_t index, Buffer *out, Consumer *consumer,
                    Error *error);
    /* Adds what a bzip2, xz or zstd stream holds. */
    bool (*unpack)(Text packed, const char *name, Buffer *out, Error *error);
} ArchiveModule;

static inline const ArchiveModule *archive_module(const char *file, const char *format,
                                                  Error *error) {
    return module_load((Module){"archive", "libarchive"}, file, format, error);
}

#endif
