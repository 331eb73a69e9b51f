#include "io/text/dialect.h"

#include "frame/number.h"
#include "io/text/record.h"

#include <math.h>

enum { SAMPLE_RECORDS = 60 };

/* A record that is not blank. */
typedef struct {
    size_t start; /* offsets in the sample */
    size_t end;
    size_t fields;
    size_t filled;
    size_t width;
    bool has_number;
    size_t indent;       /* empty fields before the first that is not */
    double first_number; /* or NAN */
    uint64_t first_hash;
} Shape;

typedef struct {
    char separator;
    Shape shapes[SAMPLE_RECORDS];
    size_t count;
    size_t fields;   /* the number of fields that most of the sample's fields are among */
    size_t agreeing; /* the records with that number */
} Survey;

static Shape describe(const Record *record, size_t start, size_t end) {
    Shape shape = {start, end, record->fields, record->filled, record->width};
    Text rest = buffer_text(&record->text);
    Text field;
    for (size_t i = 0; !shape.has_number && text_split(&rest, '\t', &field); i++) {
        double number = 0;
        shape.has_number = number_parse(field, &number);
        shape.indent += i == shape.indent && field.length == 0;
        if (i == 0) {
            shape.first_number = shape.has_number ? number : NAN;
            shape.first_hash = text_hash(field, 0);
        }
    }
    return shape;
}

static void survey_sample(Text sample, char separator, Survey *survey) {
    *survey = (Survey){.separator = separator};
    Record record;
    record_start(&record, separator, NULL);
    size_t start = 0;
    Text rest = sample;
    for (Text line; survey->count < SAMPLE_RECORDS && text_split(&rest, '\n', &line);) {
        const size_t end = (size_t)(line.start - sample.start) + line.length + 1;
        const RecordState state = record_feed(&record, line);
        if (state == RECORD_DONE && record.filled > 0) {
            survey->shapes[survey->count++] = describe(&record, start, end);
        }
        start = state == RECORD_OPEN ? start : end;
    }
    record_free(&record);
    for (size_t i = 0; i < survey->count; i++) {
        const size_t fields = survey->shapes[i].fields;
        size_t agreeing = 0;
        for (size_t j = 0; j < survey->count; j++) {
            agreeing += survey->shapes[j].fields == fields;
        }
        if (agreeing * fields > survey->agreeing * survey->fields) {
            survey->fields = fields;
            survey->agreeing = agreeing;
        }
    }
}

/* The separator that splits the most records alike. Tabs and semicolons are seldom text, so they
   need only a majority, while commas may be decimal marks or prose. */
static void choose_separator(Text sample, Survey *best) {
    static const char separators[] = "\t;,|";
    survey_sample(sample, separators[0], best);
    for (const char *separator = separators + 1; *separator != '\0'; separator++) {
        if (best->fields > 1 && 2 * best->agreeing >= best->count) {
            return;
        }
        Survey survey;
        survey_sample(sample, *separator, &survey);
        if (survey.fields > 1 && (best->fields <= 1 || survey.agreeing > best->agreeing)) {
            *best = survey;
        }
    }
}

/* The columns at the left that are empty in the records from `first` on, or in those of them that
   have at least `filled` fields: a sheet's table need not begin in column A. */
static size_t left_margin(const Survey *survey, size_t first, size_t filled) {
    size_t margin = SIZE_MAX;
    for (const Shape *shape = survey->shapes + first; shape < survey->shapes + survey->count;
         shape++) {
        margin = shape->filled >= filled && shape->indent < margin ? shape->indent : margin;
    }
    return margin < SIZE_MAX ? margin : 0;
}

/* The first record that fills most of the table's width, unless it is a title that happens to: one
   that is followed by a better row of names. */
static size_t find_header(const Survey *survey) {
    size_t width = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Shape *const shape = &survey->shapes[i];
        width = shape->fields == survey->fields && shape->width > width ? shape->width : width;
    }
    const size_t margin = left_margin(survey, 0, 2);
    width -= margin < width ? margin : 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Shape *const shape = &survey->shapes[i];
        const Shape *const next = shape + 1;
        const bool names_rows = shape->indent == margin + 1 && shape->filled + 1 == width;
        const bool whole = (shape->filled == width || names_rows) && shape->width <= survey->fields;
        const bool outdone = !whole && i + 1 < survey->count && !next->has_number &&
                             next->filled == width && next->fields == survey->fields;
        if ((names_rows || 2 * shape->filled > width) && !outdone) {
            return i;
        }
    }
    return 0;
}

typedef enum { NO_ROW_NAMES, ROW_NUMBERS, ROW_LABELS } RowNames;

/* write.csv leaves the first name empty, and write.table leaves it out. Row names are unique. Only
   those that count up from 0 or 1 say nothing; other numbers may be ids. */
static RowNames find_row_names(const Survey *survey, size_t header, bool quoted) {
    const Shape *const names = &survey->shapes[header];
    const size_t rows = survey->count - header - 1;
    const double base = rows > 0 && names[1].first_number == 0 ? 0 : 1;
    bool numbered = true;
    bool unnamed = rows > (quoted ? 0 : 1);
    bool overhangs = false;
    for (size_t i = header + 1; i < survey->count; i++) {
        const Shape *const shape = &survey->shapes[i];
        numbered = numbered && shape->first_number == base + (double)(i - header - 1);
        unnamed = unnamed && shape->fields == names->fields + 1;
        overhangs = overhangs || shape->width > names->fields;
        for (size_t j = header + 1; j < i; j++) {
            unnamed = unnamed && survey->shapes[j].first_hash != shape->first_hash;
        }
    }
    if (names->indent == 0 && !(unnamed && overhangs)) {
        return NO_ROW_NAMES;
    }
    return numbered ? ROW_NUMBERS : ROW_LABELS;
}

/* Columns at the right with neither a name nor a value are a spreadsheet's padding. */
static size_t used_width(const Survey *survey, size_t header) {
    size_t width = 0;
    for (size_t i = header; i < survey->count; i++) {
        width = survey->shapes[i].width > width ? survey->shapes[i].width : width;
    }
    return width < survey->shapes[header].fields ? width : survey->shapes[header].fields;
}

static bool read_names(Text fields, size_t first, size_t count, bool labels, Arena *arena,
                       Header *header, Error *error) {
    if (!table_check_size(header->source, 0, 0, count, error)) {
        return false;
    }
    const char **const names = ARENA_ARRAY(arena, const char *, count + 1);
    if (names == NULL) {
        return error_memory(error);
    }
    if (labels) {
        names[header->columns++] = "row_name";
    }
    Text name;
    for (size_t i = 0; i < count && text_split(&fields, '\t', &name); i++) {
        if (i >= first) {
            names[header->columns++] = arena_string(arena, name.start, name.length);
        }
    }
    header->names = names;
    return !arena->failed || error_memory(error);
}

static bool is_only_separators(Text text) {
    size_t i = 0;
    while (i < text.length && strchr(",; \t\r\n", text.start[i]) != NULL) {
        i++;
    }
    return i == text.length;
}

/* Whether it has a status, as what our tools write does, or the columns of their totals. */
static bool is_ours(const Header *header) {
    bool marked = header_find(header, "status") != NO_COLUMN ||
                  (header_find(header, "reported") != NO_COLUMN &&
                   header_find(header, "imputed") != NO_COLUMN);
    for (size_t column = 0; !marked && column < header->columns; column++) {
        const Text name = text_of(header->names[column]);
        for (size_t other = 0; text_ends_with(name, "_status") && other < header->columns;
             other++) {
            marked |=
                text_is((Text){name.start, name.length - strlen("_status")}, header->names[other]);
        }
    }
    return marked && (header->separator == '\t' || header->separator == ',');
}

bool dialect_detect(Text sample, const char *source, Arena *arena, Dialect *dialect, Error *error) {
    Survey survey;
    choose_separator(sample, &survey);
    if (survey.count == 0 || is_only_separators(sample)) {
        return error_set(error, "%s: is empty; did the step before this one fail?", source);
    }
    const size_t header = find_header(&survey);
    const Shape *const shape = &survey.shapes[header];
    const Text line = {sample.start + shape->start, shape->end - shape->start - 1};
    const size_t margin = left_margin(&survey, header, 1);
    const RowNames row_names =
        margin > 0 ? NO_ROW_NAMES : find_row_names(&survey, header, line.start[0] == '"');
    const size_t first_name = margin > 0 ? margin : shape->indent > 0;
    *dialect = (Dialect){.header = {.source = arena_string(arena, source, strlen(source)),
                                    .preamble = arena_string(arena, sample.start, shape->start),
                                    .separator = survey.separator},
                         .row_numbers = row_names == ROW_NUMBERS,
                         .margin = margin,
                         .body = shape->end,
                         .body_line = 1 + text_count((Text){sample.start, shape->end}, '\n')};

    Record record;
    record_start(&record, survey.separator, NULL);
    for (Text rest = line, part; text_split(&rest, '\n', &part);) {
        record_feed(&record, part);
    }
    const Text fields = buffer_text(&record.text);
    const bool ok = arena->failed || record.text.failed
                        ? error_memory(error)
                        : read_names(fields, first_name, used_width(&survey, header),
                                     row_names == ROW_LABELS, arena, &dialect->header, error);
    dialect->header.stream = ok && is_ours(&dialect->header);
    const size_t written = line.length - (line.start[line.length - 1] == '\r');
    dialect->verbatim =
        dialect->header.stream && survey.separator == '\t' && fields.length == written + 1;
    const size_t used = dialect_lead(dialect) + dialect->header.columns;
    dialect->padding = survey.fields > used ? survey.fields - used : 0;
    record_free(&record);
    return ok;
}
