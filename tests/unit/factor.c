/* Levels against a comparison of every pair of rows, on keys around the length of a word. */
#include "frame/factor.h"
#include "stats/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROWS = 400, COLUMNS = 3 };

static int compare_keys(const Table *table, size_t parts, size_t a, size_t b) {
    int order = 0;
    for (size_t part = 0; order == 0 && part < parts; part++) {
        order = text_compare(table_field(table, a, part), table_field(table, b, part));
    }
    return (order > 0) - (order < 0);
}

static void levels_follow_the_order_of_keys(void **state) {
    (void)state;
    static const char *const FIELDS[] = {
        "",         "1",         "01",      "10",       "9",         "a",     "1234567",
        "12345678", "123456789", "aaaaaaa", "aaaaaaaa", "aaaaaaaab", "\u00E9"};
    Random random = random_start(1, "test", 0, 0, 0);
    Buffer rows = {0};
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        buffer_add_string(&rows, FIELDS[random_below(&random, COUNT_OF(FIELDS))]);
        buffer_add_byte(&rows, i % COLUMNS == COLUMNS - 1 ? '\n' : '\t');
    }
    Table table;
    Error error;
    const Header header = {.source = "test", .columns = COLUMNS};
    assert_true(table_from_rows(&rows, &header, &table, &error));
    for (size_t parts = 0; parts <= COLUMNS; parts++) {
        Factor factor;
        assert_true(factor_build(&table, columns_from(0, parts, &table.arena), &table.arena,
                                 &factor, &error));
        for (size_t a = 0; a < ROWS; a++) {
            const Text key[] = {table_field(&table, a, 0), table_field(&table, a, 1),
                                table_field(&table, a, 2)};
            assert_int_equal(factor_find(&factor, key), factor.level[a]);
            for (size_t b = 0; b < a; b++) {
                assert_int_equal((factor.level[a] > factor.level[b]) -
                                     (factor.level[a] < factor.level[b]),
                                 compare_keys(&table, parts, a, b));
            }
        }
        const Text absent[] = {text_of("2"), text_of(""), text_of("")};
        assert_int_equal(factor_find(&factor, absent), parts == 0 ? 0 : NO_LEVEL);
    }
    table_free(&table);
}

static void natural_order_puts_numbers_first_and_by_value(void **state) {
    (void)state;
    static const char *const RISING[] = {"01", "1", "9", "10",  "100", "",
                                         "-1", "A", "a", "a10", "a9"};
    for (size_t i = 1; i < COUNT_OF(RISING); i++) {
        assert_true(text_compare(text_of(RISING[i - 1]), text_of(RISING[i])) < 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_follow_the_order_of_keys),
        cmocka_unit_test(natural_order_puts_numbers_first_and_by_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
