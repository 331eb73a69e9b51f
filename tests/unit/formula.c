/* Formulas against the columns that R's model.matrix gives, and --where. */
#include "io/cli/where.h"
#include "io/text/reader.h"
#include "model/design.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char DATA[] = "y\ta\tb\tg\th\tiso\tflag\tcode\ttype\n"
                           "1\t2\t3\t10\tp\tNA\tTRUE\t01\t1\n"
                           "0\t4\t5\t9\tq\tZA\tFALSE\t1\t2\n"
                           "1\t6\t\t11\tp\tNA\tNA\t02\t1\n"
                           "0\t8\t7\t9\tNA\t\tTRUE\t01\t2\n";

static Table table;
static Error error;

static bool build(const char *text, Design *design) {
    static Formula formula;
    static Frame frame;
    return formula_parse(text, &table.arena, &formula, &error) &&
           frame_read(&formula, &table, NULL, 0, &table.arena, &frame, &error) &&
           design_build(&frame, (Rows){NULL, table.rows}, &table.arena, design, &error);
}

static void test_columns(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"y ~ 1", "_cons"},
        {"y ~ a*b", "_cons a b a:b"},
        {"y~b:a+a+a", "_cons a b:a"},
        {"y ~ a + b - 1", "a b"},
        {"y ~ 0 + a", "a"},
        {"y ~ -1 + a*b - b", "a a:b"},
        {"y ~ (a + b):g", "_cons a:g b:g"},
        {"y ~ a*b*g", "_cons a b g a:b a:g b:g a:b:g"},
        {"y ~ a*a", "_cons a a:a"},
        {"log1p(y) ~ log(a) + log1p( `b` )", "_cons log(a) log1p(b)"},
        {"y ~ factor(g)", "_cons factor(g)10 factor(g)11"},
        {"y ~ factor(g) + factor(h) - 1", "factor(g)9 factor(g)10 factor(g)11 factor(h)q"},
        {"y ~ a*factor(h)", "_cons a factor(h)q a:factor(h)q"},
        {"y ~ a:factor(h)", "_cons a:factor(h)p a:factor(h)q"},
        {"y ~ factor(h)*factor(h)", "_cons factor(h)q"},
        {"y ~ factor(iso)", "_cons factor(iso)ZA"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Design design = {0};
        Buffer names = {0};
        assert_true(build(cases[i][0], &design));
        for (size_t j = 0; j < design.columns; j++) {
            buffer_printf(&names, "%s%s", j > 0 ? " " : "", design.names[j]);
        }
        buffer_add_byte(&names, '\0');
        assert_string_equal(names.bytes, cases[i][1]);
        buffer_free(&names);
    }
}

static void test_cells(void **state) {
    (void)state;
    const double expected[] = {1, 0, NAN, 1,   3 * log(2), 5 * log(4), NAN, 7 * log(8),
                               2, 0, 6,   NAN, 0,          4,          0,   NAN};
    Design design = {0};
    assert_true(build("y ~ flag + log(a):b + a:factor(h) - 1", &design));
    assert_int_equal(design.rows * design.columns, COUNT_OF(expected));
    for (size_t i = 0; i < design.rows * design.columns; i++) {
        assert_true(isnan(expected[i]) ? isnan(design.x[i]) : design.x[i] == expected[i]);
    }
}

static void assert_says(const char *words) {
    if (strstr(error.message, words) == NULL) {
        fail_msg("no '%s' in: %s", words, error.message);
    }
}

static void test_refusals(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"y a b", "expected ~"},
        {"y ~", "a column's name at its end"},
        {"y ~ a b", "at 'b'"},
        {"y ~ (a + b", "expected )"},
        {"y ~ a^2", "x:x"},
        {"y ~ a##b", "a*b"},
        {"y ~ sqrt(a)", "no function sqrt()"},
        {"y ~ y + a", "both sides"},
        {"factor(y) ~ a", "must be a number"},
        {"y ~ 0", "nothing is left"},
        {"y ~ nothing", "nothing"},
        {"y ~ h", "factor(h)"},
        {"a ~ log(y)", "line 3, column y: log(y) is undefined at 0; use log1p()"},
        {"y ~ c*d*e*f*g*h*i*j*k*l*m", "more than 2000 terms"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Design design;
        assert_false(build(cases[i][0], &design));
        assert_says(cases[i][1]);
    }
}

static void test_where_keeps(void **state) {
    (void)state;
    static const struct {
        const char *expression;
        const char *kept;
        size_t missing;
    } cases[] = {
        {NULL, "1111", 0},
        {"a > 2 and g ~= 11", "0101", 0},
        {"b > 3", "0101", 1},
        {"b ~= 3", "0101", 1},
        {"a == 6 or b == 3", "1010", 0},
        {"h ~= 'q'", "1010", 1},
        {"iso == 'NA'", "1010", 1},
        {"code == \"01\"", "1001", 0},
        {"code == 1", "1101", 0},
        {"not flag", "0100", 1},
        {"type == 2 and math.abs(-A) % 8 == 4", "0100", 0},
        {"({[9] = true})[g]", "0101", 0},
        {"h == 'a&b!'", "0000", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Selection selection;
        char kept[5] = "";
        assert_true(where_select(cases[i].expression, &table, &table.arena, &selection, &error));
        for (size_t row = 0; row + 1 < sizeof kept; row++) {
            kept[row] = selection.keep[row] ? '1' : '0';
        }
        assert_string_equal(kept, cases[i].kept);
        assert_int_equal(selection.missing, cases[i].missing);
    }
}

static void test_where_refusals(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a = 2", "an example is"}, {"a", "for true or false"}, {"a + 1", "gives a number"},
        {"h == p", "quotes"},       {"h > 1", "data, line 2"},  {"os.exit()", "'os'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Selection selection;
        assert_false(where_select(cases[i][0], &table, &table.arena, &selection, &error));
        assert_says(cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_columns), cmocka_unit_test(test_cells),
                                       cmocka_unit_test(test_refusals),
                                       cmocka_unit_test(test_where_keeps),
                                       cmocka_unit_test(test_where_refusals)};
    const bool failed = !table_parse(text_of(DATA), "data", &table, &error) ||
                        cmocka_run_group_tests(tests, NULL, NULL) != 0;
    table_free(&table);
    return failed;
}
