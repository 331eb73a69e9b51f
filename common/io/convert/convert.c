#include "io/convert/convert.h"

#include "io/export/formats.h"
#include "io/import/gdal_read.h"
#include "io/import/import.h"
#include "io/text/scan.h"

/* A stream is taken in pieces of this size, so that one of any length can become CSV or be cut
   down by --where. */
enum { PIECE_BYTES = 2 << 20 };

typedef struct {
    const Run *run;
    const Conversion *conversion;
    Format format;
    Writer *writer;
    Reader *reader; /* of a stream; otherwise the input is whole */
    Dataset input;  /* or the stream's latest piece */
    Header header;  /* the input's, with the decimal mark that the user gave */
    Dataset wide;   /* each step's result */
    Dataset restyled;
    Table selected;
    Table gathered;
    Dataset completed;
    Dataset stacked;
    size_t undecided; /* rows in which --where met a missing value */
} Job;

static bool choose_format(Job *job, Error *error) {
    static const char *const written[] = {"tsv", "csv", "dta", "rds"};
    const Destination output = job->run->output;
    const bool mapped = job->conversion->map.path != NULL;
    Format named = FORMAT_BY_NAME;
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        named = destination_ends_in(output, written[i]) ? (Format)i : named;
    }
    const Format asked = (Format)job->conversion->format;
    job->format = asked != FORMAT_BY_NAME ? asked : named != FORMAT_BY_NAME ? named : FORMAT_TSV;
    const char *const foreign = destination_foreign_format(output);
    if (asked == FORMAT_BY_NAME && named == FORMAT_BY_NAME && foreign != NULL &&
        strcmp(foreign, "gpkg") != 0) {
        return error_usage(error,
                           "cannot write .%s; end the name in .tsv, .csv, .dta or .rds, "
                           "or with --map in .gpkg",
                           foreign);
    }

    if (mapped && (asked != FORMAT_BY_NAME || named != FORMAT_BY_NAME)) {
        return error_usage(error, "--map writes a GeoPackage: leave out --to, and name the output "
                                  "NAME.gpkg");
    }
    return mapped || !destination_ends_in(output, "gpkg") ||
           error_usage(error, "a GeoPackage needs --map");
}

static bool is_delimited(const Job *job) {
    return job->conversion->map.path == NULL && job->format <= FORMAT_CSV;
}

/* Only TSV is a stream for our tools; R packs its own files. */
static bool open_output(Job *job, Error *error) {
    Destination destination = job->run->output;
    destination.form = job->format == FORMAT_CSV ? FORM_CSV : FORM_AS_GIVEN;
    destination.packed = job->format == FORMAT_RDS && !destination.plain;
    destination.plain |= job->format != FORMAT_TSV || job->conversion->map.path != NULL;
    job->writer = writer_open(destination, error);
    return job->writer != NULL &&
           (is_delimited(job) || !writer_is_terminal(job->writer) ||
            error_usage(error, "this format is not text; name a file with -o"));
}

static bool read_piece(Job *job, Error *error) {
    table_free(&job->input.table);
    return reader_next_piece(job->reader, PIECE_BYTES, &job->input.table, error) &&
           table_index(&job->input.table, error);
}

static bool open_input(Job *job, Error *error) {
    const Importer importer = {job->conversion->table, .maps = true};
    if (!import_open(job->run->inputs[0], importer, &job->reader, &job->input, error)) {
        return false;
    }
    if (job->reader == NULL) {
        return true;
    }

    const bool thinned = is_delimited(job) || job->conversion->where.expression != NULL;
    if (reader_header(job->reader)->stream && thinned && !job->conversion->from_wide) {
        return read_piece(job, error);
    }
    return reader_next(job->reader, (ColumnList){0}, &job->input.table, error) &&
           table_index(&job->input.table, error);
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
    const bool ok = where.select(where.expression, all, &arena, &selection, error) &&
                    table_select(all, selection.rows, selection.count, &job->selected, error);
    job->undecided += selection.missing;
    arena_free(&arena);
    return ok;
}

/* The steps that take a row at a time. */
static bool prepare_rows(Job *job, const Table **table, Error *error) {
    const Conversion *const conversion = job->conversion;
    job->header = *job->input.table.header;
    job->header.decimal = conversion->decimal;
    job->input.table.header = &job->header;
    *table = &job->input.table;
    if (conversion->from_wide) {
        if (!reshape_long(*table, job->run->columns, &job->wide, error)) {
            return false;
        }
        *table = &job->wide.table;
    }
    /* A style is settled from the whole column, so before any row is left out. */
    if (job->input.variables == NULL &&
        (conversion->where.expression != NULL || is_delimited(job))) {
        table_free(&job->restyled.table);
        if (!reshape_restyle(*table, &job->restyled, error)) {
            return false;
        }
        *table = job->restyled.table.header != NULL ? &job->restyled.table : *table;
    }
    if (conversion->where.expression == NULL) {
        return true;
    }
    const Table *const all = *table;
    table_free(&job->selected);
    *table = &job->selected;
    return select_rows(job, all, error);
}

static bool write_table(const Job *job, const Table *table, bool first, Error *error) {
    if (job->conversion->map.path != NULL) {
        return write_gpkg(table, &job->input, job->conversion->map, job->run->observer, job->writer,
                          error);
    }
    if (is_delimited(job)) {
        (void)first;
        return writer_table(job->writer, table, error);
    }
    TypedTable typed;
    const bool ok = table_type(table, &job->input, &typed, error) &&
                    (job->format == FORMAT_DTA ? write_dta : write_rds)(&typed, job->writer, error);
    arena_free(&typed.arena);
    return ok;
}

static bool convert_in_pieces(Job *job, Error *error) {
    const Table *table = NULL;
    bool ok = prepare_rows(job, &table, error) && write_table(job, table, true, error);
    while (ok && has_more(job)) {
        ok = read_piece(job, error) && prepare_rows(job, &table, error) &&
             write_table(job, table, false, error);
    }
    return ok;
}

static bool gather(Job *job, const Table **table, Error *error) {
    if (!prepare_rows(job, table, error)) {
        return false;
    }
    if (!has_more(job)) {
        return true;
    }
    job->gathered.header = &job->header;
    bool ok = table_append(&job->gathered, *table, error);
    while (ok && has_more(job)) {
        ok = read_piece(job, error) && prepare_rows(job, table, error) &&
             table_append(&job->gathered, *table, error);
    }
    *table = &job->gathered;
    return ok && table_index(&job->gathered, error);
}

static bool convert_whole(Job *job, Error *error) {
    const Conversion *const conversion = job->conversion;
    const ColumnNames names = job->run->columns;
    const Table *table = NULL;
    bool ok = gather(job, &table, error);
    if (ok && conversion->complete) {
        ok = reshape_complete(table, names, &job->completed, error);
        table = &job->completed.table;
    }
    if (ok && conversion->stack != STACK_NONE) {
        ok = reshape_stack(table, names, (StackStyle)conversion->stack, &job->stacked, error);
        table = &job->stacked.table;
    }
    return ok && write_table(job, table, true, error);
}

static bool copy_cells(const Job *job, Error *error) {
    Source *const source = source_open(job->run->inputs[0], error);
    Buffer bytes = {0};
    Buffer cells = {0};
    const bool ok = source != NULL && source_read_all(source, &bytes, error) &&
                    gdal_read_workbook(buffer_text(&bytes), source_name(source),
                                       job->conversion->table, &cells, error) &&
                    writer_drain(job->writer, &cells, error);
    source_close(source);
    buffer_free(&bytes);
    buffer_free(&cells);
    return ok;
}

bool convert_table(const Run *run, const Conversion *conversion, Error *error) {
    Job job = {run, conversion};
    bool ok = choose_format(&job, error) && open_output(&job, error);
    if (ok && conversion->cells) {
        ok = copy_cells(&job, error);
    } else if (ok) {
        const bool whole =
            !is_delimited(&job) || conversion->complete || conversion->stack != STACK_NONE;
        ok = open_input(&job, error);
        if (ok) {
            note_title(&job);
        }
        ok = ok && (whole ? convert_whole : convert_in_pieces)(&job, error);
        selection_note_missing(run->observer, ok ? job.undecided : 0);
    }
    Table *const tables[] = {&job.input.table,    &job.wide.table, &job.selected,
                             &job.restyled.table, &job.gathered,   &job.completed.table,
                             &job.stacked.table};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_free(tables[i]);
    }
    reader_close(job.reader);
    return writer_close(job.writer, ok, error);
}
