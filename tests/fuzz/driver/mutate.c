/* Runs a libFuzzer target on its seeds and on seeded mutations of them, as a cmocka test. A target
   aborts where a property fails. The program's name is that of the seeds' folder. */
#include "base/buffer.h"
#include "io/text/source.h"
#include "stats/random.h"

#include <errno.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MUTANTS = 4000, MOST_EDITS = 4, LONGEST_RUN = 40 };

static const char *const TOKENS[] = {
    "\t", ",",  ";", "\"", "\n",    "\r\n",  " ",     "0",    "-1",       ".",
    "NA", "\\", "(", "*",  "1e400", "1,234", "20015", "\xC3", "\xC2\xA0", "99999999999999999999"};

static Text any_part(Text text, Random *random) {
    const size_t start = random_below(random, text.length + 1);
    const size_t left = text.length - start;
    return (Text){text.start + start,
                  random_below(random, 1 + (left < LONGEST_RUN ? left : LONGEST_RUN))};
}

/* Puts nothing, a byte, a token or some other part in the place of a part, or before it. */
static void edit(Buffer *text, Random *random) {
    const Text old = buffer_text(text);
    const Text part = any_part(old, random);
    const char byte = (char)random_below(random, 256);
    const Text choices[] = {text_of(""),
                            {&byte, 1},
                            text_of(TOKENS[random_below(random, COUNT_OF(TOKENS))]),
                            any_part(old, random)};
    const size_t kept = (size_t)(part.start - old.start);
    const size_t lengths[] = {0, part.length > 0, part.length};
    const size_t resumed = kept + lengths[random_below(random, COUNT_OF(lengths))];
    Buffer edited = {0};
    buffer_add(&edited, (Text){old.start, kept});
    buffer_add(&edited, choices[random_below(random, COUNT_OF(choices))]);
    buffer_add(&edited, (Text){old.start + resumed, old.length - resumed});
    buffer_free(text);
    *text = edited;
}

/* An exact copy, so that the sanitizers see a read past its end. */
static void try_input(Text text) {
    uint8_t *const copy = malloc(text.length > 0 ? text.length : 1);
    assert_non_null(copy);
    memcpy(copy, text.start, text.length);
    LLVMFuzzerTestOneInput(copy, text.length);
    free(copy);
}

static void try_mutants(const char *path, size_t count, Random *random) {
    Error error;
    Buffer seed = {0};
    Source *const source = source_open(path, &error);
    assert_true(source != NULL && source_read_all(source, &seed, &error));
    source_close(source);
    try_input(buffer_text(&seed));
    for (size_t i = 0; i < count; i++) {
        Buffer mutant = {0};
        buffer_add(&mutant, buffer_text(&seed));
        for (size_t edits = 1 + random_below(random, MOST_EDITS); edits > 0; edits--) {
            edit(&mutant, random);
        }
        try_input(buffer_text(&mutant));
        buffer_free(&mutant);
    }
    buffer_free(&seed);
}

static void properties_hold_on_mutated_seeds(void **state) {
    (void)state;
    Buffer pattern = {0};
    buffer_printf(&pattern, "tests/fuzz/seeds/%s/*", program_invocation_short_name);
    glob_t seeds;
    assert_int_equal(glob(pattern.bytes, 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        Random random = random_start(1, "mutate", 0, 0, i);
        try_mutants(seeds.gl_pathv[i], MUTANTS / seeds.gl_pathc, &random);
    }
    globfree(&seeds);
    buffer_free(&pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(properties_hold_on_mutated_seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
