#include "io/export/export.h"

#include "io/export/binary.h"

TableFormat export_format(Destination destination) {
    static const char *const extensions[] = {"tsv", "csv", "dta", "rds"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (destination_ends_in(destination, extensions[i])) {
            return (TableFormat)i;
        }
    }
    return FORMAT_TSV;
}

/* Only TSV is a stream for our tools; R packs its own files. */
Writer *export_open(Destination destination, TableFormat format, Error *error) {
    if (format != FORMAT_TSV) {
        destination.form = format == FORMAT_CSV ? FORM_CSV : FORM_AS_GIVEN;
    }
    destination.packed = format == FORMAT_RDS && !destination.plain;
    destination.plain |= format > FORMAT_TSV;
    Writer *const writer = writer_open(destination, error);
    if (writer != NULL && format_is_binary(format) && writer_is_terminal(writer)) {
        writer_close(writer, false, error);
        error_format(error, true, "this format is not text; name a file with -o");
        return NULL;
    }
    return writer;
}

bool export_table(const Table *table, const Dataset *origin, TableFormat format, Writer *writer,
                  Error *error) {
    TypedTable typed;
    const bool ok = table_type(table, origin, &typed, error) &&
                    (format == FORMAT_DTA ? write_dta : write_rds)(&typed, writer, error);
    arena_free(&typed.arena);
    return ok;
}
