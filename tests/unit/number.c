/* Reading and writing numbers, against the C library. */
#include "frame/number.h"
#include "stats/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { TRIALS = 100000 };

/* Of any size, and often short, a float, or next to a power of two or ten. */
static double any_number(Random *random) {
    const double decade = pow(10, (double)random_below(random, 28) - 9);
    const double toward = random_below(random, 2) == 0 ? 0 : INFINITY;
    const double power = ldexp(1, (int)random_below(random, 70) - 18);
    const double kinds[] = {random_normal(random) * decade,
                            (float)(random_normal(random) * decade),
                            round(random_uniform(random) * 1e6) / 1e3,
                            (round(random_uniform(random) * 1e10) + 0.5) / 1e4,
                            nextafter(decade, toward),
                            nextafter(power, toward),
                            power,
                            decade};
    return kinds[random_below(random, COUNT_OF(kinds))];
}

static void assert_written(void (*add)(Buffer *, double), double value, const char *expected) {
    Buffer text = {0};
    add(&text, value);
    buffer_add_byte(&text, '\0');
    assert_string_equal(text.bytes, expected);
    buffer_free(&text);
}

static bool is_short_whole(double value) {
    return value == floor(value) && fabs(value) < 1e15;
}

static void ten_digits_are_those_of_printf(void **state) {
    (void)state;
    Random random = random_start(1, "ten digits", 0, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        const double value = any_number(&random);
        char expected[40];
        snprintf(expected, sizeof expected, is_short_whole(value) ? "%.0f" : "%.10g", value);
        assert_written(buffer_add_number, value, expected);
    }
    for (int64_t whole = 1; whole <= INT64_MAX / 10; whole = whole * 10 - (whole == 1000)) {
        Buffer text = {0};
        buffer_add_integer(&text, -whole);
        buffer_add_byte(&text, '\0');
        assert_true(strtoll(text.bytes, NULL, 10) == -whole);
        buffer_free(&text);
    }
    assert_written(buffer_add_number, NAN, "");
    assert_written(buffer_add_number, -0.0, "0");
}

static void exact_digits_are_the_fewest_of_printf_that_read_back(void **state) {
    (void)state;
    Random random = random_start(1, "exact digits", 0, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        const double value = any_number(&random);
        char expected[320];
        int digits = 15;
        do {
            snprintf(expected, sizeof expected, "%.*g", digits++, value);
        } while (strtod(expected, NULL) != value);
        assert_written(buffer_add_exact, value, expected);
    }
}

static void parsing_rounds_as_strtod_does(void **state) {
    (void)state;
    Random random = random_start(1, "parsing", 0, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        char text[64] = "";
        snprintf(text, sizeof text, "%.*g", 1 + (int)random_below(&random, 21),
                 any_number(&random));
        double value = 0;
        assert_true(number_parse(text_of(text), &value));
        assert_true(value == strtod(text, NULL));
        assert_true(field_number(text_of(text), &value));
        assert_true(value == strtod(text, NULL));
    }
    /* At, and just past, halfway between two doubles. */
    const char *const ties[] = {"9007199254740993",   "9007199254740995",   "9007199254740993.001",
                                "4503599627370496.5", "4503599627370497.5", "9999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(ties); i++) {
        double value = 0;
        assert_true(number_parse(text_of(ties[i]), &value) && value == strtod(ties[i], NULL));
    }
}

static void only_plain_finite_numbers_parse(void **state) {
    (void)state;
    const char *const others[] = {"",    "-",   ".",   "1e",    "e5", "1,5", "0x10", "inf",
                                  "nan", "1 2", " 12", "1e400", "5%", "--1", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        double value = 0;
        char field[BUFFER_SLACK] = "";
        snprintf(field, sizeof field, "%s", others[i]);
        assert_false(number_parse(text_of(field), &value) || field_number(text_of(field), &value));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_digits_are_those_of_printf),
        cmocka_unit_test(exact_digits_are_the_fewest_of_printf_that_read_back),
        cmocka_unit_test(parsing_rounds_as_strtod_does),
        cmocka_unit_test(only_plain_finite_numbers_parse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
