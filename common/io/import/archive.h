/* The files in a zip. */
#ifndef LACUNA_IO_IMPORT_ARCHIVE_H
#define LACUNA_IO_IMPORT_ARCHIVE_H

#include "io/import/archive_module.h"

/* What the files are together. */
typedef enum { ZIP_OF_FILES, ZIP_XLSX, ZIP_ODS, ZIP_MAP } ZipKind;

typedef struct {
    Text bytes;
    const char *name;
    ZipKind kind;
    const char **members;
    size_t count;
    Buffer names; /* where those lie */
    const ArchiveModule *module;
} Zip;

#define NO_MEMBER SIZE_MAX

/* Call zip_close whether or not this succeeds. */
bool zip_open(Text bytes, const char *name, Zip *zip, Error *error);
/* Ignores case. */
size_t zip_find(const Zip *zip, const char *member);
/* Adds that file's bytes. The consumer may be NULL. */
bool zip_extract(const Zip *zip, size_t index, Buffer *out, Consumer *consumer, Error *error);
void zip_close(Zip *zip);

#endif
