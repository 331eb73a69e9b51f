/* Our gzip, against zlib's. */
#include "io/text/deflate.h"
#include "io/text/source.h"
#include "stats/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include <cmocka.h>

enum { GZIP_WINDOW = 15 + 16 };

/* Letters of very unequal frequency, which get long codes, and repeats from near and far. */
static Buffer make_text(Random *random, size_t length) {
    Buffer text = {0};
    const size_t reach = (size_t)1 << random_below(random, 17);
    const size_t spread = 1 + random_below(random, 256);
    while (text.length < length) {
        const size_t distance = 1 + random_below(random, reach);
        const size_t run = random_below(random, 4) == 0 ? random_below(random, reach % 301 + 4) : 0;
        for (size_t i = 0; distance <= text.length && i < run; i++) {
            buffer_add_byte(&text, text.bytes[text.length - distance]);
        }
        const size_t rare = (size_t)__builtin_ctzll(random_bits(random) | 1U << 20U);
        buffer_add_byte(&text, (char)(rare * 11 + random_below(random, spread)));
    }
    return text;
}

static void add_member(Random *random, Text text, Buffer *packed) {
    static const int strategies[] = {Z_DEFAULT_STRATEGY, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED};
    z_stream stream = {0};
    assert_int_equal(deflateInit2(&stream, (int)random_below(random, 10), Z_DEFLATED, GZIP_WINDOW,
                                  1 + (int)random_below(random, 9),
                                  strategies[random_below(random, COUNT_OF(strategies))]),
                     Z_OK);
    Bytef extra[3000] = {0};
    gz_header header = {.extra = extra, .extra_len = (uInt)random_below(random, sizeof extra)};
    if (random_below(random, 4) == 0) {
        deflateSetHeader(&stream, &header);
    }
    const size_t room = 2 * (text.length + sizeof extra);
    assert_true(buffer_reserve(packed, room));
    stream.next_in = (const Bytef *)text.start;
    stream.avail_in = (uInt)random_below(random, text.length + 1);
    stream.next_out = (Bytef *)buffer_end(packed);
    stream.avail_out = (uInt)room;
    deflate(&stream, Z_SYNC_FLUSH);
    stream.avail_in = (uInt)(text.length - stream.total_in);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed->length += stream.total_out;
    deflateEnd(&stream);
}

/* In pieces of any size. */
static bool unpack(Random *random, Text packed, Buffer *text, Error *error) {
    Source *const source = source_open_memory(packed, "test", error);
    bool ok = source != NULL;
    for (size_t wanted = text->length = 0; ok && text->length == wanted;) {
        const size_t count = 1 + random_below(random, 200000);
        wanted += count;
        ok = source_read(source, count, text, error);
        assert_true(!ok || text->length <= wanted);
    }
    source_close(source);
    return ok;
}

static void whatever_zlib_writes_is_read(void **state) {
    (void)state;
    Random random = random_start(1, "test", 0, 0, 0);
    for (size_t turn = 0; turn < 300; turn++) {
        Buffer text = make_text(&random, random_below(&random, (size_t)1 << turn % 21));
        const size_t cut = turn % 2 * random_below(&random, text.length + 1);
        Buffer packed = {0};
        Buffer found = {0};
        Error error;
        add_member(&random, (Text){buffer_text(&text).start, cut}, &packed);
        add_member(&random, text_after(buffer_text(&text), cut), &packed);
        assert_true(unpack(&random, buffer_text(&packed), &found, &error));
        assert_true(text_equal(buffer_text(&found), buffer_text(&text)));
        buffer_free(&text);
        buffer_free(&packed);
        buffer_free(&found);
    }
}

static void whatever_we_write_zlib_reads(void **state) {
    (void)state;
    enum { RAW_WINDOW = -15 };
    Random random = random_start(3, "test", 0, 0, 0);
    for (size_t turn = 0; turn < 400; turn++) {
        Buffer text = make_text(&random, random_below(&random, (size_t)1 << turn % 19));
        /* Some are of one letter, and in some the letters are noise. */
        for (size_t i = 0; turn % 7 < 2 && i < text.length; i++) {
            text.bytes[i] = (char)(turn % 7 == 0 ? 'a' : random_bits(&random));
        }
        const size_t cut = random_below(&random, text.length + 1);
        Buffer packed = {0};
        assert_true(deflate_pack((Text){buffer_text(&text).start, cut}, false, &packed));
        assert_true((turn % 5 > 0 ? deflate_pack : deflate_store)(
            text_after(buffer_text(&text), cut), true, &packed));
        assert_true(packed.length <= (turn % 7 > 0 || turn % 5 == 0 ? text.length + 40 : 1500));
        Bytef *const found = malloc(text.length + 1);
        z_stream stream = {.next_in = (const Bytef *)packed.bytes,
                           .avail_in = (uInt)packed.length,
                           .next_out = found,
                           .avail_out = (uInt)text.length + 1};
        assert_int_equal(inflateInit2(&stream, RAW_WINDOW), Z_OK);
        assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
        assert_int_equal(stream.avail_in, 0);
        assert_true(text_equal((Text){(const char *)found, stream.total_out}, buffer_text(&text)));
        inflateEnd(&stream);
        free(found);
        buffer_free(&text);
        buffer_free(&packed);
    }
}

static void a_cut_or_damaged_stream_is_never_misread(void **state) {
    (void)state;
    Random random = random_start(2, "test", 0, 0, 0);
    for (size_t turn = 0; turn < 200; turn++) {
        Buffer text = make_text(&random, random_below(&random, 3000));
        Buffer packed = {0};
        Buffer found = {0};
        Error error;
        add_member(&random, buffer_text(&text), &packed);
        for (size_t trial = 0; trial < 50; trial++) {
            const size_t at = 2 + random_below(&random, packed.length - 2);
            assert_false(unpack(&random, (Text){packed.bytes, at}, &found, &error));
            assert_non_null(strstr(error.message, "truncated"));
            const char kept = packed.bytes[at];
            packed.bytes[at] = (char)random_bits(&random);
            assert_true(!unpack(&random, buffer_text(&packed), &found, &error) ||
                        text_equal(buffer_text(&found), buffer_text(&text)));
            packed.bytes[at] = kept;
        }
        buffer_free(&text);
        buffer_free(&packed);
        buffer_free(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whatever_zlib_writes_is_read),
                                       cmocka_unit_test(whatever_we_write_zlib_reads),
                                       cmocka_unit_test(a_cut_or_damaged_stream_is_never_misread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
