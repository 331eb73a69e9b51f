#include "io/text/source.h"

#include "frame/limits.h"
#include "frame/table.h"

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
    bool gzip;
    bool in_member; /* a gzip member has begun and not ended */
    z_stream inflater;
    Buffer packed;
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

static void offer_packed(Source *source) {
    source->inflater.next_in = (const Bytef *)source->packed.bytes;
    source->inflater.avail_in = (uInt)source->packed.length;
}

/* Like read_raw, for gzip. Several members are read as one, as `cat a.gz b.gz` makes them. */
static bool read_gzip(Source *source, size_t count, Buffer *out, Error *error) {
    z_stream *const inflater = &source->inflater;
    if (!buffer_reserve(out, count)) {
        return error_memory(error);
    }
    inflater->next_out = (Bytef *)out->bytes + out->length;
    inflater->avail_out = (uInt)count;
    while (inflater->avail_out == count) {
        if (inflater->avail_in == 0) {
            source->packed.length = 0;
            if (!read_raw(source, PACKED_BYTES, &source->packed, error)) {
                return false;
            }
            offer_packed(source);
        }
        if (inflater->avail_in == 0 && !source->in_member) {
            break;
        }
        const int status = inflate(inflater, Z_NO_FLUSH);
        if (status == Z_BUF_ERROR) {
            return error_set(error,
                             "%s: the gzip stream is truncated; the step that wrote it failed, or "
                             "the copy was cut off",
                             source->name);
        }
        if (status != Z_OK && status != Z_STREAM_END) {
            return error_set(error, "%s: the gzip stream is damaged (%s); write or fetch it again",
                             source->name, inflater->msg != NULL ? inflater->msg : zError(status));
        }
        source->in_member = status == Z_OK;
        if (status == Z_STREAM_END) {
            inflateReset(inflater);
        }
    }
    out->length += count - inflater->avail_out;
    return true;
}

/* Appends until `out` holds `length` bytes or the input ends. */
static bool read_until(Source *source, size_t length, Buffer *out, Error *error) {
    for (size_t before = SIZE_MAX; out->length < length && out->length != before;) {
        before = out->length;
        const size_t step = length - before < STEP_BYTES ? length - before : STEP_BYTES;
        if (!(source->gzip ? read_gzip : read_raw)(source, step, out, error)) {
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
    offer_packed(source);
    source->gzip = inflateInit2(&source->inflater, GZIP_WINDOW) == Z_OK;
    return source->gzip || error_memory(error);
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
    return out->failed ? error_memory(error) : read_until(source, length, out, error);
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
    if (source->gzip) {
        inflateEnd(&source->inflater);
    }
    if (source->descriptor >= 0) {
        close(source->descriptor);
    }
    buffer_free(&source->packed);
    buffer_free(&source->ahead);
    free(source->name);
    free(source);
}
