/* Zip, bzip2, xz and zstd. */
#ifndef LACUNA_IO_IMPORT_ARCHIVE_H
#define LACUNA_IO_IMPORT_ARCHIVE_H

#include "io/import/choice.h"

typedef enum { ZIP_OF_FILES, ZIP_XLSX, ZIP_ODS, ZIP_MAP } ZipKind;

/* Offers each file of a zip to the choice, and tells what they are together. */
bool zip_list(Text bytes, const char *name, Choice *files, ZipKind *kind, Error *error);
/* Adds the file that was offered at `index` to `out`, and its name to `member`. */
bool zip_extract(Text bytes, const char *name, size_t index, Buffer *out, Buffer *member,
                 Error *error);
/* Adds what a bzip2, xz or zstd stream holds. */
bool packed_extract(Text bytes, const char *name, Buffer *out, Error *error);

#endif
