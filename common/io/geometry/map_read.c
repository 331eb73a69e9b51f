/* The GAL and GWT formats. */
#include "weights/map.h"

#include "frame/number.h"
#include "io/text/source.h"

#include <math.h>

/* Until all ids are known, a link is from a row of the map's `mentions` and to an offset in the
 * text. */
typedef struct {
    Text text;
    Text rest;
    Text line; /* what is left of the current one */
    char line_end;
    size_t number;
    Map *map;
    size_t declared; /* units, by the first line */
    Text latest;     /* id that was listed */
    Buffer links;    /* WeightLinks */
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
    error_prefix(parser->error, "%s, line %zu", parser->map->header.source, parser->number);
    return false;
}

#define line_error(parser, ...) (error_format((parser)->error, false, __VA_ARGS__), locate(parser))

static bool parse_count(Text word, size_t *count) {
    double value = 0;
    const bool whole = number_parse(word, &value) && value >= 0 && value == floor(value);
    *count = whole ? (size_t)fmin(value, 1e15) : 0;
    return whole;
}

/* Either "N", or "0 N LAYER FIELD". */
static bool parse_first_line(Parser *parser) {
    const size_t words = next_record(parser);
    if (words == 0) {
        return error_set(parser->error, "%s is empty", parser->map->header.source);
    }
    const Text first = take_word(&parser->line);
    const Text count = words > 1 && text_is(first, "0") ? take_word(&parser->line) : first;
    if ((words > 1 && !text_is(first, "0")) || !parse_count(count, &parser->declared) ||
        parser->declared == 0) {
        return line_error(parser, "a GAL or GWT file starts with its number of units, as 'N' or "
                                  "'0 N LAYER FIELD'; `neighbors` makes one from polygons");
    }
    return parser->declared <= LIMIT_MAP_UNITS ||
           line_error(parser, "a map may have at most %d units", LIMIT_MAP_UNITS);
}

static void list_id(Parser *parser, Text id) {
    Table *const mentions = &parser->map->mentions;
    buffer_add(&mentions->text, id);
    buffer_add_byte(&mentions->text, '\n');
    mentions->rows++;
    parser->latest = id;
    if (id.length > 1 && id.start[0] == '0') {
        parser->map->id_width = id.length;
    }
}

/* From the id that was listed last. */
static bool add_link(Parser *parser, Text other, double value) {
    const Text id = parser->latest;
    const WeightLink link = {(uint32_t)parser->map->mentions.rows - 1,
                             (uint32_t)(other.start - parser->text.start), value};
    if (text_equal(id, other)) {
        return line_error(parser, "'%.*s' is its own neighbour; remove that link", TEXT_ARGS(id));
    }
    if (parser->links.length / sizeof link >= LIMIT_MAP_LINKS) {
        return line_error(parser, "a map may have at most %d links", LIMIT_MAP_LINKS);
    }
    buffer_add(&parser->links, (Text){(const char *)&link, sizeof link});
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
    list_id(parser, id);
    if (count > 0) {
        next_line(parser);
    }
    size_t listed = 0;
    for (Text other; (other = take_word(&parser->line)).length > 0; listed++) {
        if (listed < count && !add_link(parser, other, 1)) {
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
    if (!text_equal(id, parser->latest)) {
        list_id(parser, id);
    }
    if (value == 0 && (values <= LINKS_WEIGHTS || text_equal(id, other))) {
        list_id(parser, other);
        return true;
    }
    const double weight = values == LINKS_IGNORE ? 1 : values == LINKS_INVERSE ? 1 / value : value;
    if (weight < 1e-100 || weight > 1e100) {
        return line_error(parser,
                          "a weight must lie between 1e-100 and 1e100, not at %g; "
                          "--link-values ignore gives all links one weight",
                          weight);
    }
    return add_link(parser, other, weight);
}

static Text target_of(const Parser *parser, WeightLink link) {
    Text rest = {parser->text.start + link.to, parser->text.length - link.to};
    return take_word(&rest);
}

/* In a GWT file a unit may be a neighbour and have none. */
static bool list_targets(Parser *parser, const WeightLink *links, size_t count) {
    Map *const map = parser->map;
    Buffer unlisted = {0};
    for (size_t p = 0; p < count; p++) {
        const Text id = target_of(parser, links[p]);
        if (map_find_exact(map, id) == NO_UNIT) {
            buffer_add(&unlisted, (Text){(const char *)&id, sizeof id});
        }
    }
    for (size_t i = 0; i < unlisted.length / sizeof(Text); i++) {
        list_id(parser, ((const Text *)unlisted.bytes)[i]);
    }
    const bool ok = unlisted.failed ? error_memory(parser->error)
                                    : unlisted.length == 0 || map_number_units(map, parser->error);
    buffer_free(&unlisted);
    return ok;
}

static bool check_unique(const Map *map, Error *error) {
    for (size_t row = 0; row < map->mentions.rows; row++) {
        if (map->ids.first_row[map->ids.level[row]] != row) {
            return error_set(error, "%s: '%.*s' has two records; ids must be unique",
                             map->header.source, TEXT_ARGS(table_field(&map->mentions, row, 0)));
        }
    }
    return true;
}

static bool build(Parser *parser, bool gal) {
    Map *const map = parser->map;
    WeightLink *const links = (WeightLink *)parser->links.bytes;
    const size_t count = parser->links.length / sizeof *links;
    if (!(!parser->links.failed || error_memory(parser->error)) ||
        !map_number_units(map, parser->error) ||
        !(gal ? check_unique(map, parser->error) : list_targets(parser, links, count))) {
        return false;
    }
    for (size_t p = 0; p < count; p++) {
        const Text id = target_of(parser, links[p]);
        links[p].from = map->ids.level[links[p].from];
        links[p].to = map_find_exact(map, id);
        if (links[p].to == NO_UNIT) {
            return error_set(parser->error,
                             "%s: '%.*s' is a neighbour but has no record; is the file cut short?",
                             map->header.source, TEXT_ARGS(id));
        }
    }
    const size_t units = map->ids.levels;
    if (units > parser->declared || (gal && units < parser->declared)) {
        return error_set(parser->error, "%s: the first line says %zu units, but there are %zu",
                         map->header.source, parser->declared, units);
    }
    map->unnamed = parser->declared - units;
    return weights_build(units, links, count, &map->mentions.arena, &map->weights, parser->error);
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

static bool parse(Parser *parser, LinkValues values) {
    if (!parse_first_line(parser)) {
        return false;
    }
    size_t words = next_record(parser);
    if (words == 0) {
        return line_error(parser, "no units follow; is the file cut short?");
    }
    const bool gal = words != 3;
    for (; words > 0; words = next_record(parser)) {
        if (!(gal ? parse_gal_record(parser, words) : parse_gwt_record(parser, words, values))) {
            return false;
        }
    }
    if (!build(parser, gal)) {
        return false;
    }
    return gal || values != LINKS_UNSTATED || !look_like_distances(&parser->map->weights) ||
           error_set(parser->error,
                     "%s: the third column looks like distances, and as weights these would favour "
                     "far neighbours; give --link-values ignore (as GeoDa and spdep do), inverse "
                     "or weights",
                     parser->map->header.source);
}

bool map_parse(Text text, const char *name, LinkValues values, Map *map, Error *error) {
    static const char *names[] = {"id"};
    *map = (Map){.header = {.preamble = "", .names = names, .columns = 1, .separator = '\t'},
                 .mentions = {.header = &map->header, .columns = 1}};
    map->header.source = arena_string(&map->mentions.arena, name, strlen(name));
    if (map->header.source == NULL) {
        return error_memory(error);
    }
    if (text_valid_length(text) < text.length) {
        return error_set(error,
                         "%s is not UTF-8 text; save it so, as a GAL or GWT file, or make "
                         "one from polygons with `neighbors`",
                         name);
    }
    Parser parser = {.text = text, .rest = text_without_bom(text), .map = map, .error = error};
    parser.line_end =
        text.length > 0 && memchr(text.start, '\n', text.length) != NULL ? '\n' : '\r';
    const bool ok = parse(&parser, values);
    buffer_free(&parser.links);
    return ok;
}

bool map_read(const char *path, LinkValues values, Map *map, Error *error) {
    *map = (Map){0};
    Source *const source = source_open(path, error);
    if (source == NULL) {
        return false;
    }
    Buffer bytes = {0};
    const bool ok = source_read_all(source, &bytes, error) &&
                    map_parse(buffer_text(&bytes), source_name(source), values, map, error);
    buffer_free(&bytes);
    source_close(source);
    return ok;
}
