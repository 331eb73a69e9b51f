/* Any table, as an export, as flows or as UNRWA's file, gives a message or a ledger that balances.
 */
#include "check.h"
#include "io/text/reader.h"
#include "refugees/harmonize.h"

static const char EXPORT[] = "Year,Country of asylum,Country of origin,Refugees\n"
                             "2005,Jordan,Palestine,10\n"
                             "2006,Lebanon,Iraq,20\n";

static size_t balances;

/* The sums of the closing line are counted apart: as rows are read, written and set aside. */
static void check_note(void *context, const char *line) {
    (void)context;
    CHECK(strchr(line, '\n') == NULL);
    const char *const panel = strstr(line, " people read = ");
    if (line[0] >= '0' && line[0] <= '9' && panel != NULL) {
        const long long in_panel = strtoll(strchr(panel, '=') + 1, NULL, 10);
        const long long in_ledger = strtoll(strchr(panel, '+') + 1, NULL, 10);
        CHECK(in_panel >= 0 && strtoll(line, NULL, 10) == in_panel + in_ledger);
        balances++;
    }
}

static void check_run(const Table *export, const Table *further, size_t choice) {
    const Observer observer = {.note = check_note};
    MemoryInput input = memory_input(export);
    MemoryOutput panel = memory_output();
    MemoryOutput ledger = memory_output();
    HarmonizeOptions options = *(const HarmonizeOptions *)HARMONIZE.defaults;
    options.codes = (int)(choice % 3);
    options.population = choice / 3 % 2 == 0 ? "refugees" : "refugees,oip";
    options.microstates = (int)(choice / 6 % 2);
    options.names = choice / 12 % 2 == 0;
    options.ledger = &ledger.output;
    *(choice / 24 % 2 == 0 ? &options.unrwa : &options.flows) = further;
    const Run run = {.in = &input.input, .out = &panel.output, .observer = &observer};
    Error error = {0};
    balances = 0;
    const bool ok = HARMONIZE.run(&run, &options, &error);
    table_free(&panel.table);
    table_free(&ledger.table);
    CHECK(ok ? balances == 1 : balances == 0 && strncmp(error.message, "fuzz", 4) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    Table table;
    Table export = {0};
    if (table_parse((Text){(const char *)data, size}, "fuzz", &table, &error)) {
        if (size % 4 == 0) {
            CHECK(table_parse(text_of(EXPORT), "export", &export, &error));
            check_run(&export, &table, size / 4);
        } else {
            check_run(&table, NULL, size / 4);
        }
    }
    table_free(&table);
    table_free(&export);
    return 0;
}
