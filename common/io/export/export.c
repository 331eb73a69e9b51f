#include "io/export/export.h"

#include "io/export/formats.h"

TableFormat export_format(Destination destination) {
    static const char *const extensions[] = {"tsv", "csv", "dta", "rds"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (destination_ends_in(destination, extensions[i])) {
            return (TableFormat)i;
        }
    }
    return FORMAT_TSV;
}

Writer *export_open(Destination destination, TableFormat format, Error *error) {
    destination.form = format >= FORMAT_DTA ? FORM_AS_GIVEN : FORM_BY_NAME;
    destination.packed = format == FORMAT_RDS;
    return writer_open(destination, error);
}

bool export_table(const Table *table, const Dataset *origin, TableFormat format, Writer *writer,
                  Error *error) {
    if (format < FORMAT_DTA) {
        return writer_table(writer, table, error);
    }
    TypedTable typed;
    const bool ok = table_type(table, origin, &typed, error) &&
                    (format == FORMAT_DTA ? write_dta : write_rds)(&typed, writer, error);
    arena_free(&typed.arena);
    return ok;
}
