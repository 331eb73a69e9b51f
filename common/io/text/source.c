#include "io/text/source.h"

#include "frame/limits.h"
#include "frame/table.h"
#include "io/text/inflate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PACKED_BYTES = 1 << 16, STEP_BYTES = 1 << 20, GZIP_WINDOW = 15 + 16 };

struct Source {
    char *name;
    int descriptor; /* -1 for memory */
    Text memory;
    Inflater *inflater; /* NULL unless it is gzip */
    enum { BETWEEN_MEMBERS, IN_HEADER, IN_BODY, IN_TRAILER } place;
    z_stream header; /* zlib reads that, and no more */
    uLong crc;
    uint32_t length;
    Buffer packed;
    Text unread;  /* the end of `packed` */
    bool drained; /* `packed` has the file's last byte */
    Buffer ahead; /* peeked at, and not yet taken */
};

/* Appends up to `count` bytes of the file as it is; none only at its end. */
static bool read_raw(Source *source, size_t count, Buffer *out, Error *error) {
    if (source->descriptor < 0) {
        const size_t length = count < source->memory.length ? count : source->memory.length;
        buffer_add(out, (Text){source->memory.start, length});
        source->memory = (Text){source->memory.start + length, source->memory.length - length};
        return !out->failed || error_memory(error);
    }
    if (!buffer_reserve(out, count)) {
        return error_memory(error);
    }
    ssize_t length = 0;
    do {
        length = read(source->descriptor, out->bytes + out->length, count);
    } while (length < 0 && errno == EINTR);
    if (length < 0) {
        return error_set(error, "%s: cannot read: %s", source->name, strerror(errno));
    }
    out->length += (size_t)length;
    return true;
}

/* Leaves as much unread as a step wants, and zeros for it to read beyond. */
static bool top_up(Source *source, Error *error) {
    Buffer *const packed = &source->packed;
    if (source->drained || source->unread.length >= INFLATE_MARGIN) {
        return true;
    }
    buffer_drop(packed, packed->length - source->unread.length);
    do {
        const size_t before = packed->length;
        if (!read_raw(source, PACKED_BYTES, packed, error)) {
            return false;
        }
        source->drained = packed->length == before;
    } while (!source->drained && packed->length < INFLATE_MARGIN);
    if (!buffer_reserve(packed, INFLATE_MARGIN)) {
        return error_memory(error);
    }
    memset(buffer_end(packed), 0, INFLATE_MARGIN);
    source->unread = buffer_text(packed);
    return true;
}

static bool refuse_truncated(const Source *source, Error *error) {
    return error_set(error,
                     "%s: the gzip stream is truncated; the step that wrote it failed, or the copy "
                     "was cut off",
                     source->name);
}

static bool refuse_damaged(const Source *source, const char *how, Error *error) {
    return error_set(error, "%s: the gzip stream is damaged (%s); write or fetch it again",
                     source->name, how);
}

static bool read_header(Source *source, Error *error) {
    const unsigned at_first_block = 128;
    z_stream *const header = &source->header;
    Bytef nothing = 0;
    header->next_in = (const Bytef *)source->unread.start;
    header->avail_in = (uInt)source->unread.length;
    header->next_out = &nothing;
    const int status = inflate(header, Z_BLOCK);
    if (status != Z_OK) {
        return status == Z_BUF_ERROR
                   ? refuse_truncated(source, error)
                   : refuse_damaged(source, header->msg != NULL ? header->msg : zError(status),
                                    error);
    }
    source->unread = (Text){(const char *)header->next_in, header->avail_in};
    source->place = ((unsigned)header->data_type & at_first_block) != 0 ? IN_BODY : IN_HEADER;
    return true;
}

static bool read_body(Source *source, Buffer *out, Error *error) {
    Text text = {0};
    const InflateStatus status =
        inflater_step(source->inflater, &source->unread, source->drained, &text);
    if (status == INFLATE_TRUNCATED) {
        return refuse_truncated(source, error);
    }
    if (status == INFLATE_DAMAGED) {
        return refuse_damaged(source, "invalid code", error);
    }
    source->crc = crc32_z(source->crc, (const Bytef *)text.start, text.length);
    source->length += (uint32_t)text.length;
    source->place = status == INFLATE_END ? IN_TRAILER : IN_BODY;
    buffer_add(out, text);
    return !out->failed || error_memory(error);
}

static bool read_trailer(Source *source, Error *error) {
    if (source->unread.length < WORD) {
        return refuse_truncated(source, error);
    }
    if (field_word(source->unread, 0) != ((uint64_t)source->length << 32U | source->crc)) {
        return refuse_damaged(source, "incorrect data check", error);
    }
    source->unread = text_after(source->unread, WORD);
    source->place = BETWEEN_MEMBERS;
    source->crc = source->length = 0;
    inflateReset(&source->header);
    return true;
}

/* Appends some of the text; none only at its end. Several members are read as one, as
   `cat a.gz b.gz` makes them. */
static bool read_gzip(Source *source, Buffer *out, Error *error) {
    bool ok = true;
    for (const size_t before = out->length; ok && out->length == before;) {
        if (!top_up(source, error)) {
            return false;
        }
        if (source->place == BETWEEN_MEMBERS && source->unread.length == 0) {
            break;
        }
        if (source->place == IN_BODY) {
            ok = read_body(source, out, error);
        } else {
            ok = (source->place == IN_TRAILER ? read_trailer : read_header)(source, error);
        }
    }
    return ok;
}

/* Appends until `out` holds `length` bytes or the input ends. Gzip may give more. */
static bool read_until(Source *source, size_t length, Buffer *out, Error *error) {
    for (size_t before = SIZE_MAX; out->length < length && out->length != before;) {
        before = out->length;
        const size_t step = length - before < STEP_BYTES ? length - before : STEP_BYTES;
        if (!(source->inflater != NULL ? read_gzip(source, out, error)
                                       : read_raw(source, step, out, error))) {
            return false;
        }
    }
    return true;
}

static bool detect_gzip(Source *source, Error *error) {
    Text magic = {0};
    if (!source_peek(source, 2, &magic, error)) {
        return false;
    }
    if (!text_is(magic, "\x1F\x8B")) {
        return true;
    }
    source->packed = source->ahead;
    source->ahead = (Buffer){0};
    source->unread = buffer_text(&source->packed);
    source->inflater = inflater_create();
    return (source->inflater != NULL && inflateInit2(&source->header, GZIP_WINDOW) == Z_OK) ||
           error_memory(error);
}

static Source *create(const char *name, int descriptor, Text memory, Error *error) {
    Source *const source = calloc(1, sizeof *source);
    if (source == NULL) {
        (void)error_memory(error);
        return NULL;
    }
    *source = (Source){.name = strdup(name), .descriptor = descriptor, .memory = memory};
    if (!(source->name != NULL ? detect_gzip(source, error) : error_memory(error))) {
        source_close(source);
        return NULL;
    }
    return source;
}

Source *source_open(const char *path, Error *error) {
    const bool standard = strcmp(path, "-") == 0;
    const char *const name = standard ? "standard input" : path;
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        (void)error_set(error, "%s: cannot open: %s", name, strerror(errno));
        return NULL;
    }
    return create(name, descriptor, (Text){0}, error);
}

Source *source_open_memory(Text bytes, const char *name, Error *error) {
    return create(name, -1, bytes.start != NULL ? bytes : text_of(""), error);
}

const char *source_name(const Source *source) {
    return source->name;
}

bool source_peek(Source *source, size_t count, Text *bytes, Error *error) {
    if (!read_until(source, count, &source->ahead, error)) {
        return false;
    }
    *bytes = buffer_text(&source->ahead);
    bytes->length = bytes->length < count ? bytes->length : count;
    return true;
}

bool source_read(Source *source, size_t count, Buffer *out, Error *error) {
    const size_t length = out->length + count;
    const size_t peeked = source->ahead.length < count ? source->ahead.length : count;
    buffer_add(out, (Text){source->ahead.bytes, peeked});
    buffer_drop(&source->ahead, peeked);
    if (!(out->failed ? error_memory(error) : read_until(source, length, out, error))) {
        return false;
    }
    if (out->length > length) {
        buffer_add(&source->ahead, text_after(buffer_text(out), length));
        out->length = length;
    }
    return !source->ahead.failed || error_memory(error);
}

bool source_read_all(Source *source, Buffer *out, Error *error) {
    const size_t before = out->length;
    if (!source_read(source, (size_t)LIMIT_TABLE_BYTES + 1, out, error)) {
        return false;
    }
    return table_check_size(source->name, out->length - before, 0, 0, error);
}

void source_close(Source *source) {
    if (source == NULL) {
        return;
    }
    if (source->inflater != NULL) {
        inflateEnd(&source->header);
        free(source->inflater);
    }
    if (source->descriptor >= 0) {
        close(source->descriptor);
    }
    buffer_free(&source->packed);
    buffer_free(&source->ahead);
    free(source->name);
    free(source);
}
