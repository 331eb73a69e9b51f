/* Any text as --where is either refused with a message, or picks rows; its denial picks none of
   them. */
#include "io/cli/where.h"
#include "check.h"
#include "io/text/reader.h"

static const char ROWS[] = "host,year,micro,name,month\n2,1989,0,Chad,2020m9\n20,1990,1,,2020m10\n"
                           "2,,0,Mali,\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Error error;
    Table table;
    Selection picked;
    Selection others;
    CHECK(table_parse(text_of(ROWS), "fuzz", &table, &error));
    Arena *const arena = &table.arena;
    const char *const expression = arena_string(arena, (const char *)data, size);
    error.message[0] = '\0';
    if (!where_select(expression, &table, arena, &picked, &error)) {
        CHECK(error.message[0] != '\0');
    } else if (where_select(arena_printf(arena, "!(%s\n)", expression), &table, arena, &others,
                            &error)) {
        CHECK(picked.missing == others.missing);
        CHECK(picked.count + others.count + picked.missing == table.rows);
    }
    table_free(&table);
    return 0;
}
