#include "io/stream/output.h"

#include "frame/column.h"

static bool is_text(const FileOutput *output) {
    return output->format == FORMAT_TSV || output->format == FORMAT_CSV;
}

static bool write_rows(Output *base, const Table *table, Error *error) {
    FileOutput *const output = (FileOutput *)base;
    return table_check_settled(table, error) &&
           (is_text(output) ? writer_table(output->writer, table, error)
                            : output_write(&output->whole.output, table, error));
}

bool file_output_open(FileOutput *output, Destination destination, Error *error) {
    *output = (FileOutput){{write_rows}, export_format(destination), .whole = memory_output()};
    output->writer = export_open(destination, output->format, error);
    return output->writer != NULL;
}

bool file_output_finish(FileOutput *output, Error *error) {
    const Table *const table = &output->whole.table;
    return (table->header == NULL ||
            export_table(table, output->origin, output->format, output->writer, error)) &&
           writer_finish(output->writer, error);
}

bool file_output_close(FileOutput *output, bool whole, Error *error) {
    table_free(&output->whole.table);
    return writer_close(output->writer, whole, error);
}
