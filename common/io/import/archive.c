#include "io/import/archive.h"

#include "frame/limits.h"
#include "frame/table.h"
#include "io/import/lazy.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

/* libarchive brings libxml2, ICU and the C++ runtime, so it is loaded only for an archive. */
#define ARCHIVE(function) LAZY(ARCHIVE_LIBRARY, archive_##function)

typedef struct {
    const char *name;
    struct archive *handle;
    struct archive_entry *entry; /* NULL after the last */
    const char *member;
    locale_t utf8; /* libarchive gives no name that the locale can't spell */
} Archive;

static bool refuse_damaged(const Archive *archive, Error *error) {
    const char *const cause = ARCHIVE(error_string)(archive->handle);
    return error_set(error,
                     "%s: cut off or damaged, so it can't be unpacked (%.*s); fetch it again",
                     archive->name, TEXT_ARGS(text_trim(text_of(cause != NULL ? cause : "?"))));
}

static bool refuse_size(const Archive *archive, Error *error) {
    return table_check_size(archive->name, (size_t)LIMIT_TABLE_BYTES + 1, 0, 0, error);
}

/* Call close_archive whether or not this succeeds. */
static bool open_archive(Text bytes, const char *name, bool zip, Archive *archive, Error *error) {
    *archive = (Archive){.name = name};
    if (!lazy_load(ARCHIVE_LIBRARY, name, error)) {
        return false;
    }
    archive->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    uselocale(archive->utf8);
    archive->handle = ARCHIVE(read_new)();
    if (archive->handle == NULL) {
        return error_memory(error);
    }
    if (zip) {
        ARCHIVE(read_support_format_zip)(archive->handle);
    } else {
        ARCHIVE(read_support_filter_bzip2)(archive->handle);
        ARCHIVE(read_support_filter_xz)(archive->handle);
        ARCHIVE(read_support_filter_zstd)(archive->handle);
        ARCHIVE(read_support_format_raw)(archive->handle);
    }
    return ARCHIVE(read_open_memory)(archive->handle, bytes.start, bytes.length) == ARCHIVE_OK ||
           refuse_damaged(archive, error);
}

static void close_archive(Archive *archive) {
    if (archive->handle != NULL) {
        ARCHIVE(read_free)(archive->handle);
    }
    if (archive->utf8 != NULL) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(archive->utf8);
    }
}

/* Steps over folders, and over the hidden twins that macOS adds. */
static bool next_file(Archive *archive, Error *error) {
    for (;;) {
        const int status = ARCHIVE(read_next_header)(archive->handle, &archive->entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            archive->entry = NULL;
            return status == ARCHIVE_EOF || refuse_damaged(archive, error);
        }
        const char *const path = ARCHIVE(entry_pathname)(archive->entry);
        archive->member = path != NULL ? path : "?";
        const char *const slash = strrchr(archive->member, '/');
        const bool hidden = (slash != NULL ? slash[1] : archive->member[0]) == '.';
        if (ARCHIVE(entry_filetype)(archive->entry) == AE_IFREG && !hidden) {
            return true;
        }
    }
}

static bool read_file(const Archive *archive, Buffer *out, Error *error) {
    enum { STEP = 1 << 20 };
    if (archive->entry == NULL) {
        return refuse_damaged(archive, error);
    }
    if (ARCHIVE(entry_size)(archive->entry) > LIMIT_TABLE_BYTES) {
        return refuse_size(archive, error);
    }
    while (out->length <= LIMIT_TABLE_BYTES) {
        if (!buffer_reserve(out, STEP)) {
            return error_memory(error);
        }
        const la_ssize_t count =
            ARCHIVE(read_data)(archive->handle, out->bytes + out->length, STEP);
        if (count <= 0) {
            return count == 0 || refuse_damaged(archive, error);
        }
        out->length += (size_t)count;
    }
    return refuse_size(archive, error);
}

static ZipKind kind_told_by(const char *member) {
    const char *const dot = strrchr(member, '.');
    if (dot != NULL && (strcasecmp(dot, ".shp") == 0 || strcasecmp(dot, ".gpkg") == 0 ||
                        strcasecmp(dot, ".geojson") == 0)) {
        return ZIP_MAP;
    }
    if (strcmp(member, "xl/workbook.xml") == 0) {
        return ZIP_XLSX;
    }
    return strcmp(member, "content.xml") == 0 ? ZIP_ODS : ZIP_OF_FILES;
}

bool zip_list(Text bytes, const char *name, Choice *files, ZipKind *kind, Error *error) {
    Archive archive;
    bool ok = open_archive(bytes, name, true, &archive, error);
    double size = 0;
    *kind = ZIP_OF_FILES;
    while (ok && (ok = next_file(&archive, error)) && archive.entry != NULL) {
        choice_offer(files, archive.member);
        size += (double)ARCHIVE(entry_size)(archive.entry);
        *kind = *kind == ZIP_OF_FILES ? kind_told_by(archive.member) : *kind;
    }
    const bool workbook = *kind == ZIP_XLSX || *kind == ZIP_ODS;
    ok = ok && (!workbook || size <= LIMIT_TABLE_BYTES || refuse_size(&archive, error));
    close_archive(&archive);
    return ok;
}

bool zip_extract(Text bytes, const char *name, size_t index, Buffer *out, Buffer *member,
                 Error *error) {
    Archive archive;
    bool ok = open_archive(bytes, name, true, &archive, error);
    for (size_t i = 0; ok && i <= index; i++) {
        ok = next_file(&archive, error);
    }
    ok = ok && read_file(&archive, out, error);
    if (ok) {
        buffer_add_string(member, archive.member);
    }
    close_archive(&archive);
    return ok;
}

bool packed_extract(Text bytes, const char *name, Buffer *out, Error *error) {
    Archive archive;
    const bool ok = open_archive(bytes, name, false, &archive, error) &&
                    next_file(&archive, error) && read_file(&archive, out, error);
    close_archive(&archive);
    return ok;
}
