/* Tables as people save them, and numbers as they write them. */
#include "io/text/reader.h"
#include "frame/column.h"
#include "frame/number.h"
#include "stats/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    const char *file;
    const char *expected; /* with | for a tab and / for a line end; or ! and part of a message */
} Case;

static void assert_outcome(const Case *test, bool ok, Buffer *result, const Error *error) {
    for (size_t i = 0; i < result->length; i++) {
        const char byte = result->bytes[i];
        result->bytes[i] = (char)(byte == '\t' ? '|' : byte == '\n' ? '/' : byte);
    }
    const bool right = test->expected[0] == '!'
                           ? !ok && strstr(error->message, test->expected + 1)
                           : ok && text_is(buffer_text(result), test->expected);
    if (!right) {
        fail_msg("%s\ngave %.*s\nnot %s", test->file,
                 TEXT_ARGS(ok ? buffer_text(result) : text_of(error->message)), test->expected);
    }
    buffer_free(result);
}

#define CLEAN "id|year|value/a|1990|5/b|1991|/"

static const Case DIALECTS[] = {
    {"id\tyear\tvalue\na\t1990\t5\nb\t1991\t\n", CLEAN},
    {"id,year,value\na,1990,5\nb,1991,", CLEAN},
    {"id;year;value\r\na;1990;5\r\nb;1991;\r\n", CLEAN},
    {"id,year,value\ra,1990,5\rb,1991,\r", CLEAN},
    {"\xEF\xBB\xBF\"id\",\"year\",\"value\"\n\"a\",\"1990\",\"5\"\n\"b\",\"1991\",\"\"\n", CLEAN},
    {"\n\nid,year,value\n\na,1990,5\n,,\n  \nb,1991,\n\n", CLEAN},
    {"Stocks, by year\n\nid,year,value\na,1990,5\nb,1991,\n", CLEAN},
    {"Stocks;;\nFrom:;UNHCR;\n;;\nid;year;value\na;1990;5\nb;1991;\n", CLEAN},
    {"sep=;\nid;year;value\na;1990;5\nb;1991;\n", CLEAN},
    {" id , year , value \n a , 1990 ,\xC2\xA0"
     "5 \n \"b\" , 1991 , \n",
     CLEAN},
    {"id,year,value,,\na,1990,5,,\nb,1991,,,\n", CLEAN},
    {"\"\",\"id\",\"year\",\"value\"\n\"1\",\"a\",1990,5\n\"2\",\"b\",1991,\n", CLEAN},
    {"\"id\"\t\"year\"\t\"value\"\n\"1\"\t\"a\"\t1990\t5\n\"2\"\t\"b\"\t1991\t\n", CLEAN},
    {"Stocks,,,,,\n,,,,,\n,,,id,year,value\n,,,a,1990,5\n,,,b,1991,\n", CLEAN},
    {",id,year,value,\n,a,1990,5,\n,b,1991,,\n", CLEAN},
    {",id,year,value\n0,a,1990,5\n1,b,1991,\n", CLEAN},
    {"\"\",\"x\"\n\"1001\",5\n\"1003\",6\n", "row_name|x/1001|5/1003|6/"},
    {"\"x\"\t\"y\"\n\"Chad\"\t5\t6\n", "row_name|x|y/Chad|5|6/"},
    {"a;b\n1,5;2,5\n3,5;4,5\n", "a|b/1,5|2,5/3,5|4,5/"},
    {"a,b\nx;y,1\nz,2\nw,3\n", "a|b/x;y|1/z|2/w|3/"},
    {"a,b\n\"x, \"\"y\"\"\",\"two\r\nlines\"\n5\" pipe,3\n", "a|b/x, \"y\"|two lines/5\" pipe|3/"},
    {"a\tb\n\"x\ty\"\t\"two\nlines\"\n\"Q\" fever\t\"\\\"z\\\"\"\n",
     "a|b/x y|two lines/\"Q\" fever|\"z\"/"},
    {"a,b\n\"x\",y\rz\n", "a|b/x|y z/"},
    {"value\n1\n2\n", "value/1/2/"},
    {"id,value\n", "id|value/"},
    /* In a stream, columns that are not ours pass through byte for byte. */
    {"host\tstatus\tnote\n 2 \t zero \t\"a\" \n \n3\tzero\t\"\n",
     "host|status|note/2|zero|\"a\" /3|zero|\"/"},
    {"", "!is empty"},
    {" \n,,\n", "!is empty"},
    {"a,b\n1,2\n3\n4,5\n", "!line 3: has 1 field, but the header has 2"},
    {"a,b\n1,2\n3,4,5\n6,7\n", "!line 3: has 3 fields"},
    {"a,b\n1,2\n\"3,4\n5,6\n", "!line 3: a quote is not closed"},
    {"a,b\n1,2\nT\xFCrkiye,3\n", "!line 3: this is not UTF-8"},
    {"\xFF\xFE"
     "a",
     "!line 1: this is not UTF-8"},
};

static void dialects_give_the_same_rows_or_a_cause(void **state) {
    (void)state;
    for (const Case *test = DIALECTS; test < DIALECTS + COUNT_OF(DIALECTS); test++) {
        Error error;
        Table table;
        Buffer result = {0};
        const bool ok = table_parse(text_of(test->file), "file", &table, &error);
        if (ok) {
            header_write(table.header, &result);
            buffer_add_byte(&result, '\n');
            table_write_rows(&table, 0, table.rows, &result);
        }
        assert_outcome(test, ok, &result, &error);
        table_free(&table);
    }
}

/* The last column is read, as counts if it is named n. */
static const Case STYLES[] = {
    {"i,x\na,1e+05\nb,NA\nc,.\nd,..\ne,-.5\nf,#N/A\ng,n.a.\nh,:\ni,.a\n", "100000////-0.5/////"},
    {"i;x\na;1,5\nb;1,234\n", "1.5/1.234/"},
    {"i;x\na;1.234,5\nb;1.234\n", "1234.5/1234/"},
    {"i;x\na;1.5\nb;1.234\n", "1.5/1.234/"},
    {"i,x\na,\"1,234,567\"\nb,\"1,234\"\n", "1234567/1234/"},
    {"i,x\na,\"12,34,567\"\nb,1 234\nc,1'234\nd,\u22125\n", "1234567/1234/1234/-5/"},
    {"i,x\na,1.234\n", "1.234/"},
    {"i,n\na,\"1,234\"\nb,56\n", "1234/56/"},
    {"i;n\na;1.234\nb;56\n", "1234/56/"},
    {"y;x\n2,5;1,234\n", "1.234/"},
    {"y;x\n2,5;1.234\n", "1234/"},
    {"y,x\n2.5,\"1,234\"\n", "1234/"},
    {"y\tx\n2,5\t1,234\n", "1.234/"},
    {"y\tx\n2,5\t1.234\n", "!'1.234' is ambiguous"},
    {"y\tx\n2\t1.234\n", "1.234/"},
    {"status\tn\nzero\t1.234\n", "1.234/"},
    {"i,n\na,1.234\nb,56\n", "!line 2, column n: '1.234' is ambiguous"},
    {"i;n\na;1,234\nb;56\n", "!'1,234' is ambiguous"},
    {"i,n\na,\"1,234\"\nb,5678\n", "!'1,234' is ambiguous"},
    {"i,x\na,\"1,234\"\n", "!'1,234' is ambiguous"},
    {"i;x\na;1.234\n", "!'1.234' is ambiguous"},
    {"i,x\na,2.930\nb,812\n", "!'2.930' is ambiguous"},
    {"i\tx\na\t1.234\nb\t812\nc\t15.400\n", "!'1.234' is ambiguous"},
    {"y,x\n\"2,5\",1.234\n", "!'1.234' is ambiguous"},
    {"i,x\na,2.930\nb,812.000\nc,0\n", "2.93/812/0/"},
    {"i\tx\na\t2.930\nb\t3.350\n", "!'2.930' is ambiguous"},
    {"i\tx\na\t2.930\nb\t3.351\n", "2.93/3.351/"},
    {"i,x\na,2.931\nb,812\n", "2.931/812/"},
    {"y,x\n0.5,2.930\n1,812\n", "2.93/812/"},
    {"y;x\n2.5;1.234\n3,5;2\n", "!'1.234' is ambiguous"},
    {"i;x\na;1,5\nb;2.5\n", "!'1,5' has a decimal comma, but '2.5' in line 3"},
    {"i,x\na,1\n\nb,12 people\n", "!line 4, column x: '12 people' is not a number"},
    {"i,x\na,\"1,23,4\"\n", "!not a number"},
    {"i,x\na,Inf\n", "!not a number"},
};

static void styles_are_settled_or_refused(void **state) {
    (void)state;
    for (const Case *test = STYLES; test < STYLES + COUNT_OF(STYLES); test++) {
        Error error;
        Table table;
        Buffer result = {0};
        double values[10];
        assert_true(table_parse(text_of(test->file), "file", &table, &error));
        const size_t last = table.columns - 1;
        NumberStyle style = {.counts = strcmp(table.header->names[last], "n") == 0};
        const bool ok = table_numbers(&table, last, &style, values, &error);
        for (size_t row = 0; ok && row < table.rows; row++) {
            buffer_add_exact(&result, values[row]);
            buffer_add_byte(&result, '\n');
        }
        assert_outcome(test, ok, &result, &error);
        table_free(&table);
    }
}

/* The same field as it is in memory and as a file may have it. Odd ones are rare, so that clean
   stretches take the fast path. */
static void add_any_field(Random *random, char separator, Buffer *clean, Buffer *saved) {
    static const char *const fields[][2] = {{"12345", "12345"},
                                            {"", ""},
                                            {"", "\"\""},
                                            {"Côte d'Ivoire", "Côte d'Ivoire"},
                                            {"Korea, Rep.; South", "\"Korea, Rep.; South\""},
                                            {"a", " a "},
                                            {"a b", "\"a\nb\""},
                                            {"5\" x", "\"5\"\" x\""}};
    const size_t pick = random_below(random, random_below(random, 400) == 0 ? COUNT_OF(fields) : 5);
    buffer_printf(clean, "\t%s", fields[pick][0]);
    buffer_printf(saved, "%c%s", separator, fields[pick][1]);
}

static void long_files_keep_their_rows_and_line_numbers(void **state) {
    (void)state;
    enum { ROWS = 20000 };
    for (unsigned form = 0; form < 6; form++) {
        Random random = random_start(1, "long files", form, 0, 0);
        const char separator = "\t,;"[form % 3];
        const char *const end = form < 3 ? "\n" : "\r\n";
        Buffer clean = {0};
        Buffer saved = {0};
        buffer_printf(&saved, "line%cb%cc%s", separator, separator, end);
        for (size_t row = 0, line = 2; row < ROWS; row++) {
            const size_t start = saved.length;
            buffer_printf(&clean, "%zu", line);
            buffer_printf(&saved, "%zu", line);
            add_any_field(&random, separator, &clean, &saved);
            add_any_field(&random, separator, &clean, &saved);
            buffer_add_byte(&clean, '\n');
            buffer_printf(&saved, "%s%s", end, random_below(&random, 3000) == 0 ? end : "");
            for (size_t i = start; i < saved.length; i++) {
                line += saved.bytes[i] == '\n';
            }
        }
        Error error;
        Table table;
        assert_true(table_parse(buffer_text(&saved), "file", &table, &error));
        Buffer rows = {0};
        table_write_rows(&table, 0, table.rows, &rows);
        assert_true(text_equal(buffer_text(&rows), buffer_text(&clean)));
        buffer_free(&rows);
        for (size_t row = 0; row < ROWS; row++) {
            double line = 0;
            assert_true(number_parse(table_field(&table, row, 0), &line));
            assert_int_equal(table_locate(&table, row).line, (size_t)line);
        }
        table_free(&table);
        buffer_free(&clean);
        buffer_free(&saved);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dialects_give_the_same_rows_or_a_cause),
        cmocka_unit_test(styles_are_settled_or_refused),
        cmocka_unit_test(long_files_keep_their_rows_and_line_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
