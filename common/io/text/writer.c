#include "io/text/writer.h"

#include "io/text/comma.h"
#include "io/text/outfile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

/* Blocks are deflated apart and laid end to end in one gzip member. They are cut at fixed offsets,
   so the bytes do not depend on the threads, nor on how the text was handed over. */
enum { BLOCK_BYTES = 1 << 17, BATCH_BLOCKS = 8, PIPE_BYTES = 1 << 20, RAW_WINDOW = -15 };
enum { STEP_FIELDS = 4096 };

struct Writer {
    Outfile file;
    bool csv;
    bool gzip;
    int level;
    bool begun;
    bool headed;
    bool finished;
    uLong crc;
    uint64_t length;
    Buffer rows;
    Buffer commas;
    Buffer pending; /* less than a block */
    Buffer packed[BATCH_BLOCKS];
};

bool destination_ends_in(Destination destination, const char *extension) {
    Text name = text_of(destination.path != NULL ? destination.path : "");
    if (name.length > 3 && strcasecmp(name.start + name.length - 3, ".gz") == 0) {
        name.length -= 3;
    }
    const size_t length = strlen(extension);
    return name.length > length && name.start[name.length - length - 1] == '.' &&
           strncasecmp(name.start + name.length - length, extension, length) == 0;
}

const char *destination_foreign_format(Destination destination) {
    static const char *const formats[] = {"dta", "rds", "gpkg",  "xlsx", "xls",
                                          "ods", "rda", "rdata", "shp",  "geojson",
                                          "sav", "zip", "bz2",   "xz",   "parquet"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (destination_ends_in(destination, formats[i])) {
            return formats[i];
        }
    }
    return NULL;
}

Writer *writer_open(Destination destination, Error *error) {
    if (destination.form == FORM_BY_NAME && destination_foreign_format(destination) != NULL) {
        (void)error_usage(error,
                          "%s: cannot write this format; end the name in .tsv, .csv, .dta or "
                          ".rds, or let convert-table --map write a .gpkg",
                          destination.path);
        return NULL;
    }
    Writer *const writer = calloc(1, sizeof *writer);
    if (writer == NULL) {
        (void)error_memory(error);
        return NULL;
    }
    const bool standard = destination.path == NULL || strcmp(destination.path, "-") == 0;
    if (!outfile_open(standard ? NULL : destination.path, &writer->file, error)) {
        writer_close(writer, false, error);
        return NULL;
    }
    const char *const suffix = standard ? NULL : strrchr(destination.path, '.');
    writer->gzip = standard ? !destination.plain && !writer_is_terminal(writer)
                            : suffix != NULL && text_equal_folded(text_of(suffix), text_of(".gz"));
    writer->gzip |= destination.packed;
    writer->csv = destination.form == FORM_CSV ||
                  (destination.form == FORM_BY_NAME && destination_ends_in(destination, "csv"));
    /* In a pipe gzip only has to show that the stream is whole, so the text is stored as it is. */
    struct stat status;
    const bool pipe = fstat(writer->file.descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
    writer->level = pipe && standard ? Z_NO_COMPRESSION : Z_BEST_SPEED;
#ifdef F_SETPIPE_SZ
    if (pipe) {
        fcntl(writer->file.descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    }
#endif
    return writer;
}

bool writer_is_terminal(const Writer *writer) {
    return isatty(writer->file.descriptor);
}

static bool deflate_block(Text block, int level, bool last, Buffer *out) {
    enum { MEMORY_LEVEL = 8, FLUSH_BYTES = 16 };
    z_stream deflater = {0};
    if (deflateInit2(&deflater, level, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        return false;
    }
    const size_t bound = deflateBound(&deflater, block.length) + FLUSH_BYTES;
    out->length = 0;
    bool ok = buffer_reserve(out, bound);
    if (ok) {
        deflater.next_in = (const Bytef *)block.start;
        deflater.avail_in = (uInt)block.length;
        deflater.next_out = (Bytef *)out->bytes;
        deflater.avail_out = (uInt)bound;
        ok = deflate(&deflater, last ? Z_FINISH : Z_SYNC_FLUSH) == (last ? Z_STREAM_END : Z_OK) &&
             deflater.avail_out > 0;
        out->length = bound - deflater.avail_out;
    }
    deflateEnd(&deflater);
    return ok;
}

/* At most a batch of blocks: all full, or one that is the `last`. */
static bool write_blocks(Writer *writer, const Text *blocks, size_t count, bool last,
                         Error *error) {
    static const char GZIP_HEADER[] = {0x1F, (char)0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    if (writer->gzip && !writer->begun &&
        !outfile_write(&writer->file, (Text){GZIP_HEADER, sizeof GZIP_HEADER}, error)) {
        return false;
    }
    writer->begun = true;
    uLong crcs[BATCH_BLOCKS] = {0};
    bool ok = true;
    if (writer->gzip) {
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (count > 1 && writer->level > 0)
        for (size_t i = 0; i < count; i++) {
            crcs[i] = crc32_z(0, (const Bytef *)blocks[i].start, blocks[i].length);
            ok = deflate_block(blocks[i], writer->level, last, &writer->packed[i]) && ok;
        }
    }
    ok = ok || error_memory(error);
    for (size_t i = 0; ok && i < count; i++) {
        writer->crc = crc32_combine(writer->crc, crcs[i], (z_off_t)blocks[i].length);
        writer->length += blocks[i].length;
        ok = outfile_write(&writer->file,
                           writer->gzip ? buffer_text(&writer->packed[i]) : blocks[i], error);
    }
    return ok;
}

static Text take(Text *text, size_t count) {
    const Text taken = {text->start, count < text->length ? count : text->length};
    *text = (Text){text->start + taken.length, text->length - taken.length};
    return taken;
}

static bool drain(Writer *writer, Buffer *buffer, Error *error) {
    Buffer *const pending = &writer->pending;
    Text text = buffer_text(buffer);
    buffer->length = 0;
    buffer_add(pending, take(&text, BLOCK_BYTES - pending->length));
    while (pending->length == BLOCK_BYTES && !buffer->failed) {
        Text blocks[BATCH_BLOCKS] = {buffer_text(pending)};
        size_t count = 1;
        while (count < BATCH_BLOCKS && text.length >= BLOCK_BYTES) {
            blocks[count++] = take(&text, BLOCK_BYTES);
        }
        if (!write_blocks(writer, blocks, count, false, error)) {
            return false;
        }
        pending->length = 0;
        buffer_add(pending, take(&text, BLOCK_BYTES));
    }
    return !(buffer->failed || pending->failed) || error_memory(error);
}

bool writer_drain(Writer *writer, Buffer *buffer, Error *error) {
    if (!writer->csv || buffer->failed || buffer->length == 0) {
        return drain(writer, buffer, error);
    }
    if (buffer->bytes[buffer->length - 1] != '\n') {
        return error_usage(error, "%s: this output is not a table, so it cannot be CSV",
                           writer->file.name);
    }
    buffer_add_csv(&writer->commas, buffer_text(buffer));
    buffer->length = 0;
    return drain(writer, &writer->commas, error);
}

bool writer_spill(Writer *writer, Buffer *buffer, Error *error) {
    return buffer->length < WRITER_SPILL_BYTES || writer_drain(writer, buffer, error);
}

static bool drain_rows(Writer *writer, Error *error) {
    const Text rows = buffer_text(&writer->rows);
    if (writer->csv || writer->rows.failed || memchr(rows.start, '"', rows.length) == NULL) {
        return writer_drain(writer, &writer->rows, error);
    }
    buffer_add_guarded(&writer->commas, rows);
    writer->rows.length = 0;
    return drain(writer, &writer->commas, error);
}

bool writer_table(Writer *writer, const Table *table, Error *error) {
    if (!writer->headed) {
        header_write(table->header, &writer->rows);
        buffer_add_byte(&writer->rows, '\n');
        writer->headed = true;
    }
    /* Deflating takes long enough to share a batch among threads; all else wants the cache. */
    const size_t enough =
        writer->gzip && writer->level > 0 ? BATCH_BLOCKS * BLOCK_BYTES : BLOCK_BYTES;
    const size_t step = STEP_FIELDS / (table->columns + 1) + 1;
    bool ok = true;
    for (size_t row = 0; ok && row < table->rows; row += step) {
        table_write_rows(table, row, table->rows - row < step ? table->rows : row + step,
                         &writer->rows);
        ok = writer->rows.length < enough || drain_rows(writer, error);
    }
    return ok && drain_rows(writer, error);
}

bool writer_finish(Writer *writer, Error *error) {
    if (writer->finished) {
        return true;
    }
    writer->finished = true;
    const Text rest = buffer_text(&writer->pending);
    if (!write_blocks(writer, &rest, 1, true, error)) {
        return false;
    }
    char trailer[8];
    for (unsigned i = 0; i < 4; i++) {
        trailer[i] = (char)(writer->crc >> (8 * i));
        trailer[4 + i] = (char)(writer->length >> (8 * i));
    }
    return !writer->gzip || outfile_write(&writer->file, (Text){trailer, sizeof trailer}, error);
}

bool writer_close(Writer *writer, bool whole, Error *error) {
    if (writer == NULL) {
        return false;
    }
    const bool ok = whole && writer_finish(writer, error) && outfile_commit(&writer->file, error);
    outfile_close(&writer->file);
    buffer_free(&writer->rows);
    buffer_free(&writer->commas);
    buffer_free(&writer->pending);
    for (size_t i = 0; i < BATCH_BLOCKS; i++) {
        buffer_free(&writer->packed[i]);
    }
    free(writer);
    return ok;
}

bool writer_save(Destination destination, Buffer *buffer, Error *error) {
    Writer *const writer = writer_open(destination, error);
    return writer_close(writer, writer != NULL && writer_drain(writer, buffer, error), error);
}
