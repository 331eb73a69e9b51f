#include "io/import/archive_module.h"

#include "frame/limits.h"
#include "frame/table.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef struct {
    const char *name;
    struct archive *handle;
    struct archive_entry *entry; /* NULL after the last */
    const char *member;
    locale_t utf8; /* libarchive gives no name that the locale can't spell */
} Archive;

static bool refuse_damaged(const Archive *archive, Error *error) {
    const char *const cause = archive_error_string(archive->handle);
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
    archive->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    uselocale(archive->utf8);
    archive->handle = archive_read_new();
    if (archive->handle == NULL) {
        return error_memory(error);
    }
    if (zip) {
        /* Only the list at its end shows that a zip is whole. */
        archive_read_support_format_zip_seekable(archive->handle);
    } else {
        archive_read_support_filter_bzip2(archive->handle);
        archive_read_support_filter_xz(archive->handle);
        archive_read_support_filter_zstd(archive->handle);
        archive_read_support_format_raw(archive->handle);
    }
    return archive_read_open_memory(archive->handle, bytes.start, bytes.length) == ARCHIVE_OK ||
           refuse_damaged(archive, error);
}

static void close_archive(Archive *archive) {
    if (archive->handle != NULL) {
        archive_read_free(archive->handle);
    }
    if (archive->utf8 != NULL) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(archive->utf8);
    }
}

/* Steps over folders, and over the hidden twins that macOS adds. */
static bool next_file(Archive *archive, Error *error) {
    for (;;) {
        const int status = archive_read_next_header(archive->handle, &archive->entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            archive->entry = NULL;
            return status == ARCHIVE_EOF || refuse_damaged(archive, error);
        }
        const char *const path = archive_entry_pathname(archive->entry);
        archive->member = path != NULL ? path : "?";
        const char *const slash = strrchr(archive->member, '/');
        const bool hidden = (slash != NULL ? slash[1] : archive->member[0]) == '.';
        if (archive_entry_filetype(archive->entry) == AE_IFREG && !hidden) {
            return true;
        }
    }
}

static bool read_file(const Archive *archive, Buffer *out, Consumer *consumer, Error *error) {
    enum { STEP = 1 << 18 };
    if (archive->entry == NULL) {
        return refuse_damaged(archive, error);
    }
    if (archive_entry_size(archive->entry) > LIMIT_TABLE_BYTES) {
        return refuse_size(archive, error);
    }
    for (size_t total = 0; total <= LIMIT_TABLE_BYTES;) {
        if (!buffer_reserve(out, STEP)) {
            return error_memory(error);
        }
        const la_ssize_t count = archive_read_data(archive->handle, out->bytes + out->length, STEP);
        if (count <= 0) {
            return count == 0 || refuse_damaged(archive, error);
        }
        out->length += (size_t)count;
        total += (size_t)count;
        if (consumer != NULL && !consumer->take(consumer, out, error)) {
            return false;
        }
    }
    return refuse_size(archive, error);
}

static bool list(Text zip, const char *name, Buffer *members, double *size, Error *error) {
    Archive archive;
    bool ok = open_archive(zip, name, true, &archive, error);
    while (ok && (ok = next_file(&archive, error)) && archive.entry != NULL) {
        buffer_add(members, (Text){archive.member, strlen(archive.member) + 1});
        *size += (double)archive_entry_size(archive.entry);
    }
    close_archive(&archive);
    return ok && (!members->failed || error_memory(error));
}

static bool extract(Text zip, const char *name, size_t index, Buffer *out, Consumer *consumer,
                    Error *error) {
    Archive archive;
    bool ok = open_archive(zip, name, true, &archive, error);
    for (size_t i = 0; ok && i <= index; i++) {
        ok = next_file(&archive, error);
    }
    ok = ok && read_file(&archive, out, consumer, error);
    close_archive(&archive);
    return ok;
}

static bool unpack(Text packed, const char *name, Buffer *out, Error *error) {
    Archive archive;
    const bool ok = open_archive(packed, name, false, &archive, error) &&
                    next_file(&archive, error) && read_file(&archive, out, NULL, error);
    close_archive(&archive);
    return ok;
}

MODULE_EXPORT const ArchiveModule lacuna_module = {list, extract, unpack};
