/* The GAL and GWT formats. */
#include "io/geometry/geometry.h"

#include "frame/number.h"
#include "io/import/import.h"

#include <math.h>

enum { FROM, TO, WEIGHT };

/* The columns `from` and `to` have the same entries, the empty one and then each id once, so that
   an id is looked up only in the first. */
enum { NO_ID };

typedef struct {
    const char *name;
    Text rest;
    Text line; /* what is left of the current one */
    char line_end;
    size_t number;
    size_t declared; /* units, by the first line */
    Table *links;
    Buffer recorded;    /* a byte for each entry: whether a row starts from it */
    uint32_t *numbered; /* the codes of the ids 0 to `declared`, which need no hash; or NO_ID */
    Arena arena;
    Error *error;
} Parser;

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* Empty at the end of the line. */
static Text take_word(Text *line) {
    const char *const end = line->start + line->length;
    const char *start = line->start;
    while (start < end && is_blank(*start)) {
        start++;
    }
    const char *stop = start;
    while (stop < end && !is_blank(*stop)) {
        stop++;
    }
    *line = (Text){stop, (size_t)(end - stop)};
    return (Text){start, (size_t)(stop - start)};
}

static size_t count_words(Text line) {
    size_t count = 0;
    while (take_word(&line).length > 0) {
        count++;
    }
    return count;
}

/* Moves to the next line that is not blank. At the end, the line is empty. */
static void next_line(Parser *parser) {
    while (text_split(&parser->rest, parser->line_end, &parser->line)) {
        parser->number++;
        Text line = parser->line;
        if (take_word(&line).length > 0) {
            return;
        }
    }
    parser->line.length = 0;
}

/* The same, and gives its number of words. */
static size_t next_record(Parser *parser) {
    next_line(parser);
    return count_words(parser->line);
}

static bool locate(const Parser *parser) {
    error_prefix(parser->error, "%s, line %zu", parser->name, parser->number);
    return false;
}

#define line_error(parser, ...) (error_format((parser)->error, false, __VA_ARGS__), locate(parser))

static bool parse_count(Text word, size_t *count) {
    double value = 0;
    const bool whole = number_parse(word, &value) && value >= 0 && value == floor(value);
    *count = whole ? (size_t)fmin(value, 1e15) : 0;
    return whole;
}

/* Either "N", or "0 N LAYER FIELD", where some programs write 1 for the 0. */
static bool parse_first_line(Parser *parser) {
    const size_t words = next_record(parser);
    if (words == 0) {
        return error_set(parser->error, "%s is empty", parser->name);
    }
    const Text first = take_word(&parser->line);
    const bool flagged = words > 1 && (text_is(first, "0") || text_is(first, "1"));
    const Text count = flagged ? take_word(&parser->line) : first;
    if ((words > 1 && !flagged) || !parse_count(count, &parser->declared) ||
        parser->declared == 0) {
        return line_error(parser, "a GAL or GWT file starts with its number of units, as 'N' or "
                                  "'0 N LAYER FIELD'; `neighbors` makes one from polygons");
    }
    return parser->declared <= LIMIT_MAP_UNITS ||
           line_error(parser, "a map may have at most %d units", LIMIT_MAP_UNITS);
}

/* `from` and `to` are codes of entries. */
static void put_row(Table *links, uint32_t from, uint32_t to, double weight) {
    Column *const column = links->column;
    column_push(&column[FROM], from);
    column_push(&column[TO], to);
    column_push(&column[WEIGHT], weight == 1 ? column_enter_number(&column[WEIGHT], weight)
                                             : column_enter_exact(&column[WEIGHT], weight));
    links->rows++;
}

static uint32_t enter_id(Parser *parser, Text id) {
    Column *const column = parser->links->column;
    const size_t number = text_plain_number(id);
    if (number <= parser->declared && parser->numbered[number] != NO_ID) {
        return parser->numbered[number];
    }
    column[FROM].repeats = number <= parser->declared; /* it is new, so it is not looked up */
    const uint32_t code = column_enter(&column[FROM], id);
    column[FROM].repeats = false;
    if (number <= parser->declared) {
        parser->numbered[number] = code;
    }
    if (code == column[TO].entries) {
        column_enter(&column[TO], id);
        buffer_add(&parser->recorded, (Text){"", 1});
    }
    return code;
}

/* Marks an id as having a record, and says whether it had one before. */
static bool record(const Parser *parser, size_t code) {
    if (code >= parser->recorded.length) {
        return false;
    }
    const bool before = parser->recorded.bytes[code] != 0;
    parser->recorded.bytes[code] = 1;
    return before;
}

static bool add_link(Parser *parser, Text id, uint32_t code, Text other, double weight) {
    if (weight > 0 && text_equal(id, other)) {
        return line_error(parser, "'%.*s' is its own neighbour; remove that link", TEXT_ARGS(id));
    }
    if (parser->links->rows >= LIMIT_MAP_LINKS) {
        return line_error(parser, "a map may have at most %d links", LIMIT_MAP_LINKS);
    }
    record(parser, code);
    put_row(parser->links, code, enter_id(parser, other), weight);
    return true;
}

/* "ID COUNT", then a line of that many ids. */
static bool parse_gal_record(Parser *parser, size_t words) {
    const Text id = take_word(&parser->line);
    size_t count = 0;
    if (words != 2 || !parse_count(take_word(&parser->line), &count)) {
        return line_error(parser, "expected an id and its number of neighbours, apart by blanks; "
                                  "write a blank inside an id as _");
    }
    const uint32_t code = enter_id(parser, id);
    if (record(parser, code)) {
        return line_error(parser, "'%.*s' has two records; ids must be unique", TEXT_ARGS(id));
    }
    if (count > 0) {
        next_line(parser);
    } else {
        put_row(parser->links, code, NO_ID, NAN);
    }
    size_t listed = 0;
    for (Text other; (other = take_word(&parser->line)).length > 0; listed++) {
        if (listed < count && !add_link(parser, id, code, other, 1)) {
            return false;
        }
    }
    return listed == count ||
           line_error(parser, "'%.*s' should have %zu neighbours, but %zu are listed",
                      TEXT_ARGS(id), count, listed);
}

/* "FROM TO VALUE". A weight of 0 names its units and links nothing, which is how libpysal keeps
   an island. */
static bool parse_gwt_record(Parser *parser, size_t words, LinkValues values) {
    const Text id = take_word(&parser->line);
    const Text other = take_word(&parser->line);
    double value = 0;
    if (words != 3 || !number_parse(take_word(&parser->line), &value) || value < 0) {
        return line_error(parser, "expected two ids and a number that is not negative, with a "
                                  "point for its decimals; write a blank inside an id as _");
    }
    if (value == 0 && (values <= LINKS_WEIGHTS || text_equal(id, other))) {
        return add_link(parser, id, enter_id(parser, id), other, 0);
    }
    const double inverted = values == LINKS_INVERSE ? 1 / value : value;
    const double weight = values == LINKS_IGNORE ? 1 : inverted;
    if (weight < 1e-100 || weight > 1e100) {
        return line_error(parser,
                          "a weight must lie between 1e-100 and 1e100, not at %g; "
                          "--link-values ignore gives all links one weight",
                          weight);
    }
    return add_link(parser, id, enter_id(parser, id), other, weight);
}

/* In a GWT file a unit may be a neighbour and have none, and an island is only counted. */
static bool count_units(const Parser *parser, bool gal) {
    Table *const links = parser->links;
    const Column *const from = &links->column[FROM];
    for (uint32_t code = NO_ID + 1; code < from->entries; code++) {
        if (record(parser, code)) {
            continue;
        }
        if (gal) {
            return error_set(parser->error,
                             "%s: '%.*s' is a neighbour but has no record; is the file cut short?",
                             parser->name, TEXT_ARGS(column_entry(from, code)));
        }
        put_row(links, code, NO_ID, NAN);
    }
    const size_t units = from->entries - 1;
    if (units > parser->declared || (gal && units < parser->declared)) {
        return error_set(parser->error, "%s: the first line says %zu units, but there are %zu",
                         parser->name, parser->declared, units);
    }
    for (size_t unit = units; unit < parser->declared; unit++) {
        put_row(links, NO_ID, NO_ID, NAN);
    }
    return true;
}

/* As in the file; NAN where there is no such link. */
static double link_value(const Weights *weights, size_t from, size_t to) {
    size_t low = weights->first[from];
    size_t high = weights->first[from + 1];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (weights->neighbor[middle] == to) {
            return weights->weight[middle] * weights->total[from];
        }
        if (weights->neighbor[middle] < to) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NAN;
}

/* Distances vary, are the same both ways, and obey the triangle inequality. Weights seldom do. */
static bool look_like_distances(const Weights *weights) {
    const double slack = 1.01; /* for rounding in the file */
    const size_t enough = 10000000;
    bool vary = false;
    bool triangle = false;
    for (size_t i = 0, tried = 0; i < weights->units && tried < enough; i++) {
        const size_t start = weights->first[i];
        for (size_t p = start; p < weights->first[i + 1] && tried < enough; p++) {
            const double side = weights->weight[p] * weights->total[i];
            vary = vary || weights->weight[p] != weights->weight[start];
            if (link_value(weights, weights->neighbor[p], i) > side * slack) {
                return false;
            }
            for (size_t q = start; q < weights->first[i + 1]; q++, tried++) {
                const double detour =
                    weights->weight[q] * weights->total[i] +
                    link_value(weights, weights->neighbor[q], weights->neighbor[p]);
                if (side > detour * slack) {
                    return false;
                }
                triangle = triangle || !isnan(detour);
            }
        }
    }
    return vary && triangle;
}

static bool check_not_distances(const Table *links, Error *error) {
    Map map;
    const bool ok = map_from_links(links, &map, error) &&
                    (!look_like_distances(&map.weights) ||
                     error_set(error,
                               "%s: the third column looks like distances, and as weights these "
                               "would favour far neighbours; give --link-values ignore (as GeoDa "
                               "and spdep do), inverse or weights",
                               links->header->source));
    map_free(&map);
    return ok;
}

static bool parse(Parser *parser, LinkValues values) {
    if (!parse_first_line(parser)) {
        return false;
    }
    size_t words = next_record(parser);
    if (words == 0) {
        return line_error(parser, "no units follow; is the file cut short?");
    }
    const bool gal = words != 3;
    parser->numbered = ARENA_ARRAY(&parser->arena, uint32_t, parser->declared + 1);
    if (parser->numbered == NULL) {
        return error_memory(parser->error);
    }
    enter_id(parser, text_of(""));
    for (; words > 0; words = next_record(parser)) {
        if (!(gal ? parse_gal_record(parser, words) : parse_gwt_record(parser, words, values))) {
            return false;
        }
    }
    parser->links->column[FROM].slots.length = 0; /* they lack the numbers, and are made anew */
    return (!parser->recorded.failed || error_memory(parser->error)) &&
           table_check(parser->links, parser->error) && count_units(parser, gal) &&
           table_check(parser->links, parser->error) &&
           (gal || values != LINKS_UNSTATED || check_not_distances(parser->links, parser->error));
}

static bool start_links(const char *name, Table *links, Error *error) {
    static const char *const names[] = {"from", "to", "weight"};
    Dataset dataset = {0};
    const bool ok = dataset_begin(&dataset, name, 0, COUNT_OF(names), error);
    for (size_t column = 0; ok && column < COUNT_OF(names); column++) {
        dataset_name(&dataset, column, text_of(names[column]));
        dataset.table.column[column].distinct = column == FROM;
        dataset.table.column[column].repeats = column == TO;
        dataset.table.column[column].type = column == WEIGHT ? COLUMN_NUMBER : COLUMN_TEXT;
    }
    *links = dataset.table;
    return ok;
}

static bool read_as_table(Text text, const char *name, Table *links) {
    Dataset dataset;
    Error ignored;
    const bool read = import_bytes(text, name, &dataset, &ignored) &&
                      header_find(dataset.table.header, "from") != NO_COLUMN &&
                      header_find(dataset.table.header, "to") != NO_COLUMN;
    *links = dataset.table;
    if (!read) {
        table_free(links);
    }
    return read;
}

bool links_parse(Text text, const char *name, LinkValues values, Table *links, Error *error) {
    *links = (Table){0};
    Text start = text_without_bom(text);
    if (!text_is_digits(take_word(&start)) && read_as_table(text, name, links)) {
        return values <= LINKS_WEIGHTS ||
               error_usage(error, "--link-values is for a GWT file, and %s is a table", name);
    }
    if (text_valid_length(text) < text.length) {
        return error_set(error,
                         "%s is not UTF-8 text; save it so, as a GAL or GWT file, or make "
                         "one from polygons with `neighbors`",
                         name);
    }
    Parser parser = {name, text_without_bom(text), .links = links, .error = error};
    parser.line_end =
        text.length > 0 && memchr(text.start, '\n', text.length) != NULL ? '\n' : '\r';
    const bool ok = start_links(name, links, error) && parse(&parser, values);
    buffer_free(&parser.recorded);
    arena_free(&parser.arena);
    return ok;
}

bool links_read(const char *path, LinkValues values, Table *links, Error *error) {
    *links = (Table){0};
    Source *const source = source_open(path, error);
    if (source == NULL) {
        return false;
    }
    Buffer bytes = {0};
    const bool ok = source_read_all(source, &bytes, error) &&
                    links_parse(buffer_text(&bytes), source_name(source), values, links, error);
    buffer_free(&bytes);
    source_close(source);
    return ok;
}
