#include "frame/number.h"
#include "variable/domain.h"

static bool parse_end(Text text, double open, double *end) {
    text = text_trim(text);
    *end = open;
    const char *const infinite = open < 0 ? "-inf" : "inf";
    return text.length == 0 || text_equal_folded(text, text_of(infinite)) ||
           number_parse(text, end);
}

bool bounds_parse(const char *text, Bounds *bounds, Error *error) {
    *bounds = (Bounds){.given = text != NULL, .range = RANGE_ALL};
    if (text == NULL || text_equal_folded(text_trim(text_of(text)), text_of("none"))) {
        return true;
    }
    const char *const colon = strchr(text, ':');
    if (colon == NULL ||
        !parse_end((Text){text, (size_t)(colon - text)}, -INFINITY, &bounds->range.least) ||
        !parse_end(text_of(colon + 1), INFINITY, &bounds->range.most)) {
        return error_usage(error, "--bounds takes LOW:HIGH, such as 0:100 or 0:, or none; not '%s'",
                           text);
    }
    if (bounds->range.least >= bounds->range.most) {
        return error_usage(error, "--bounds %s: the lower bound must be less than the upper", text);
    }
    return true;
}

static bool parse_named(const char *text, const char *const *columns, size_t column_count,
                        Bounds *bounds, Error *error) {
    const char *const sign = strrchr(text, '=');
    const Text name = {text, (size_t)(sign - text)};
    for (size_t column = 0; column < column_count; column++) {
        if (!text_is(name, columns[column])) {
            continue;
        }
        if (bounds[column].given) {
            return error_usage(error, "--bounds is given twice for '%s'", columns[column]);
        }
        return bounds_parse(sign + 1, &bounds[column], error);
    }
    return error_usage(error, "--bounds names '%.*s', which is not a column of --value",
                       TEXT_ARGS(name));
}

bool bounds_parse_columns(const char *const *texts, size_t text_count, const char *const *columns,
                          size_t column_count, Bounds *bounds, Error *error) {
    Bounds others = {.range = RANGE_ALL};
    for (size_t column = 0; column < column_count; column++) {
        bounds[column] = others;
    }
    for (size_t i = 0; i < text_count; i++) {
        const bool parsed = strchr(texts[i], '=') != NULL
                                ? parse_named(texts[i], columns, column_count, bounds, error)
                                : bounds_parse(texts[i], &others, error);
        if (!parsed) {
            return false;
        }
    }
    for (size_t column = 0; column < column_count; column++) {
        if (!bounds[column].given) {
            bounds[column] = others;
        }
    }
    return true;
}
