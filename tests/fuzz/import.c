/* Any bytes that begin as R's or Excel's files do, and any XML, are read whole or refused. */
#include "check.h"
#include "io/export/typed.h"
#include "io/import/excel.h"
#include "io/import/rdata.h"

static Error error;

static void check_r(Text bytes) {
    Dataset dataset = {0};
    TypedTable typed = {0};
    const Table *const table = &dataset.table;
    if (rdata_read(bytes, "fuzz", NULL, &dataset, &error)) {
        for (size_t column = 0; column < table->columns; column++) {
            CHECK(table->column[column].rows == table->rows);
        }
        CHECK(table_type(table, &dataset, &typed, &error));
    }
    arena_free(&typed.arena);
    table_free(&dataset.table);
}

/* A zip whose every part is the input. */
static bool extract_whole(Text zip, const char *name, size_t index, Buffer *out, Consumer *consumer,
                          Error *failure) {
    (void)name, (void)index;
    buffer_add(out, zip);
    return consumer == NULL || consumer->take(consumer, out, failure);
}

static bool read_as_parts(Text bytes, SheetText *sheet) {
    static const ArchiveModule module = {.extract = extract_whole};
    const char *parts[] = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml",
                           "xl/sharedStrings.xml", "xl/s"};
    const Zip zip = {bytes, "fuzz", ZIP_XLSX, parts, COUNT_OF(parts), .module = &module};
    return xlsx_read(&zip, NULL, sheet, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text bytes = {(const char *)data, size};
    SheetText sheet = {0};
    check_r(bytes);
    error.message[0] = '\0';
    const bool read = text_starts_with(bytes, "<") ? read_as_parts(bytes, &sheet)
                                                   : xls_read(bytes, "fuzz", NULL, &sheet, &error);
    CHECK(read ? sheet.lines.length == 0 || buffer_end(&sheet.lines)[-1] == '\n'
               : error.message[0] != '\0');
    buffer_free(&sheet.lines);
    return 0;
}
