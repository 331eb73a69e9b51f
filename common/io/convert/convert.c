#include "io/convert/convert.h"

#include "io/export/typed.h"
#include "io/import/import.h"

/* A stream is taken in pieces of this size, so that one of any length can become CSV or be cut
   down by --where. */
enum { PIECE_BYTES = 2 << 20 };

typedef struct {
    const Run *run;
    const Conversion *conversion;
    TableFormat format;
    Writer *writer;
    Reader *reader; /* of text; otherwise the input is whole */
    Dataset input;  /* or the stream's latest piece */
    Header header;  /* the input's, with the decimal mark that the user gave */
    Dataset wide;   /* each step's result */
    Table selected;
    Table gathered;
    Table completed;
    Dataset stacked;
    size_t undecided; /* rows in which --where met a missing value */
} Job;

static bool is_mapped(const Job *job) {
    return job->conversion->map.path != NULL;
}

static bool is_delimited(const Job *job) {
    return !is_mapped(job) && !format_is_binary(job->format);
}

/* Whether some step needs all rows at once. */
static bool is_whole(const Job *job) {
    return !is_delimited(job) || job->conversion->complete || job->conversion->stack != STACK_NONE;
}

static bool check_map_output(const Job *job, Destination output, Error *error) {
    const bool package = destination_ends_in(output, "gpkg");
    const char *const slash = output.path != NULL ? strrchr(output.path, '/') : NULL;
    const char *const name = slash != NULL ? slash : output.path;
    const bool other = !package && name != NULL && strchr(name, '.') != NULL;
    if (!is_mapped(job)) {
        return !package || error_usage(error, "a GeoPackage needs --map");
    }
    return (job->conversion->format == FORMAT_BY_NAME && !other) ||
           error_usage(error, "--map writes a GeoPackage: leave out --to, and name the output "
                              "NAME.gpkg; plot-filled --map draws a map");
}

static bool open_output(Job *job, Destination output, Error *error) {
    const TableFormat asked = (TableFormat)job->conversion->format;
    const char *const foreign = destination_foreign_format(output);
    job->format = asked != FORMAT_BY_NAME ? asked : export_format(output);
    if (!check_map_output(job, output, error)) {
        return false;
    }
    if (asked == FORMAT_BY_NAME && is_delimited(job) && foreign != NULL) {
        return error_usage(error,
                           "cannot write .%s; end the name in .tsv, .csv, .dta or .rds, "
                           "or with --map in .gpkg",
                           foreign);
    }
    if (job->conversion->labels != NULL && is_delimited(job)) {
        return error_usage(error, "--labels is for a .dta or an .rds; text has no place for them");
    }
    output.form = FORM_AS_GIVEN;
    /* A GeoPackage is as binary as Stata's file. */
    job->writer = export_open(output, is_mapped(job) ? FORMAT_DTA : job->format, error);
    return job->writer != NULL;
}

static bool read_piece(Job *job, Error *error) {
    table_free(&job->input.table);
    return reader_next_piece(job->reader, PIECE_BYTES, &job->input.table, error);
}

static bool open_input(Job *job, const char *path, Error *error) {
    const Importer importer = {job->conversion->table, .maps = true};
    if (!import_open(path, importer, &job->reader, &job->input, error)) {
        return false;
    }
    if (job->reader == NULL) {
        return true;
    }
    const bool thinned = !is_whole(job) || job->conversion->where.expression != NULL;
    if (reader_header(job->reader)->stream && thinned && !job->conversion->from_wide) {
        return read_piece(job, error);
    }
    return reader_next(job->reader, (ColumnList){0}, &job->input.table, error);
}

/* The header is found by its looks, so the user should hear of what lay above it. */
static void note_title(const Job *job) {
    const char *const title = job->input.table.header->preamble;
    if (title[strspn(title, " \t\r\n,;")] != '\0') {
        observer_note(job->run->observer, "line %zu is the header; what is above it is left out",
                      1 + text_count(text_of(title), '\n'));
    }
}

static bool has_more(const Job *job) {
    return job->reader != NULL && !reader_done(job->reader);
}

static bool select_rows(Job *job, const Table *all, Error *error) {
    const Where where = job->conversion->where;
    Arena arena = {0};
    Selection selection = {0};
    table_free(&job->selected);
    const bool ok = where.select(where.expression, all, &arena, &selection, error) &&
                    table_select(all, selection.rows, selection.count, &job->selected, error);
    job->undecided += selection.missing;
    arena_free(&arena);
    return ok;
}

/* The steps that take a row at a time. NULL on failure. */
static const Table *prepare_rows(Job *job, Error *error) {
    const Conversion *const conversion = job->conversion;
    Table *table = &job->input.table;
    job->header = *table->header;
    if (conversion->decimal != DECIMAL_UNSTATED) {
        job->header.decimal = conversion->decimal == DECIMAL_COMMA ? ',' : '.';
    }
    table->header = &job->header;
    if (conversion->from_wide) {
        if (!reshape_long(table, job->run->columns, &job->wide, error)) {
            return NULL;
        }
        table = &job->wide.table;
    }
    /* A style is settled from the whole column, so before any row is left out. */
    if (!reshape_restyle(table, job->run->columns, error)) {
        return NULL;
    }
    if (conversion->where.expression == NULL) {
        return table;
    }
    return select_rows(job, table, error) ? &job->selected : NULL;
}

/* Describes each column as the input did, but with any label that the user gives it. */
static bool label_columns(const Job *job, const Table *table, Dataset *labelled, Error *error) {
    const Table *const labels = job->conversion->labels;
    Arena *const arena = &labelled->table.arena;
    size_t name = 0;
    size_t label = 0;
    if (!header_require(labels->header, "column", &name, error) ||
        !header_require(labels->header, "label", &label, error)) {
        return false;
    }
    labelled->table.header = table->header;
    labelled->variables = ARENA_ARRAY(arena, ColumnTraits, table->columns);
    for (size_t column = 0; !arena->failed && column < table->columns; column++) {
        labelled->variables[column] = column_traits(table, column, &job->input);
    }
    for (size_t row = 0; !arena->failed && row < labels->rows; row++) {
        const Text fields[] = {table_field(labels, row, name), table_field(labels, row, label)};
        const char *const wanted = arena_string(arena, fields[0].start, fields[0].length);
        const size_t column = wanted != NULL ? header_find(table->header, wanted) : NO_COLUMN;
        if (column != NO_COLUMN && fields[1].length > 0) {
            labelled->variables[column].label =
                arena_string(arena, fields[1].start, fields[1].length);
            labelled->variables[column].for_r = true;
        }
    }
    return !arena->failed || error_memory(error);
}

static bool write_package(const Job *job, const Table *table, const Dataset *origin, Error *error) {
    const char *const unit = job->run->columns.unit != NULL ? job->run->columns.unit : "id";
    MapRequest map = job->conversion->map;
    map.id = map.id != NULL ? map.id : unit;
    map.observer = job->run->observer;
    return package_write(table, origin, unit, &map, job->writer, error);
}

static bool write_table(const Job *job, const Table *table, Error *error) {
    if (is_delimited(job)) {
        return writer_table(job->writer, table, error);
    }
    Dataset labelled = {0};
    const bool relabels = job->conversion->labels != NULL;
    const Dataset *const origin = relabels ? &labelled : &job->input;
    const bool ok = (!relabels || label_columns(job, table, &labelled, error)) &&
                    (is_mapped(job) ? write_package(job, table, origin, error)
                                    : export_table(table, origin, job->format, job->writer, error));
    table_free(&labelled.table);
    return ok;
}

static bool convert_in_pieces(Job *job, Error *error) {
    for (;;) {
        const Table *const table = prepare_rows(job, error);
        if (table == NULL || !write_table(job, table, error)) {
            return false;
        }
        if (!has_more(job)) {
            return true;
        }
        if (!read_piece(job, error)) {
            return false;
        }
    }
}

static const Table *gather(Job *job, Error *error) {
    const Table *table = prepare_rows(job, error);
    if (table == NULL || !has_more(job)) {
        return table;
    }
    job->gathered.header = &job->header;
    while (table != NULL && table_append(&job->gathered, table, error)) {
        if (!has_more(job)) {
            return &job->gathered;
        }
        table = read_piece(job, error) ? prepare_rows(job, error) : NULL;
    }
    return NULL;
}

static bool convert_whole(Job *job, Error *error) {
    const Conversion *const conversion = job->conversion;
    const ColumnNames names = job->run->columns;
    const Table *table = gather(job, error);
    bool ok = table != NULL;
    if (ok && conversion->complete) {
        ok = reshape_complete(table, names, &job->completed, error);
        table = &job->completed;
    }
    if (ok && conversion->stack != STACK_NONE) {
        ok = reshape_stack(table, names, (StackStyle)conversion->stack, &job->stacked, error);
        table = &job->stacked.table;
    }
    return ok && write_table(job, table, error);
}

static bool copy_cells(Job *job, const char *path, Error *error) {
    Buffer cells = {0};
    const Importer importer = {job->conversion->table, .cells = &cells};
    const bool ok = import_open(path, importer, NULL, &job->input, error) &&
                    (job->input.table.header == NULL ||
                     error_set(error, "%s: --cells is for a workbook, which this is not", path)) &&
                    writer_drain(job->writer, &cells, error);
    buffer_free(&cells);
    return ok;
}

static bool convert_rows(Job *job, const char *path, Error *error) {
    if (!open_input(job, path, error)) {
        return false;
    }
    note_title(job);
    const bool ok = is_whole(job) ? convert_whole(job, error) : convert_in_pieces(job, error);
    selection_note_missing(job->run->observer, ok ? job->undecided : 0);
    return ok;
}

bool convert_table(const Run *run, const char *input, Destination output,
                   const Conversion *conversion, Error *error) {
    Job job = {run, conversion};
    if (!is_mapped(&job) && (conversion->map.id != NULL || conversion->map.layer != NULL)) {
        return error_usage(error, "--id and --layer go with --map");
    }
    const bool ok = open_output(&job, output, error) &&
                    (conversion->cells ? copy_cells : convert_rows)(&job, input, error);
    Table *const tables[] = {&job.input.table, &job.wide.table, &job.selected,
                             &job.gathered,    &job.completed,  &job.stacked.table};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_free(tables[i]);
    }
    reader_close(job.reader);
    return writer_close(job.writer, ok, error);
}
