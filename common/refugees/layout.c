#include "refugees/layout.h"

#include "base/names.h"

/* The names of a layout's columns: "a|b|c", or NULL. Those of the counts are in POPULATIONS. */
typedef struct {
    const char *year;
    const char *labels[SIDE_COUNT][LABEL_COUNT];
    const char *type;
    const char *value;
    bool blank_is_nobody;
} LayoutNames;

#define OLDEST_HOST "Country / territory of residence|Residing in"
#define OLDEST_ORIGIN "Origin / Returned from|Originating / returned from"
#define OLD_HOST "Country / territory of asylum/residence|Asylum|" OLDEST_HOST
#define OLD_ORIGIN "Origin|" OLDEST_ORIGIN

/* The first that fits is taken. */
static const LayoutNames LAYOUTS[] = {
    /* The workbook of flows. */
    {"Year",
     {{"AsylumName", "AsylumISO", "asylum"}, {"OriginName", "OriginISO", "origin"}},
     "PT",
     "Count"},
    /* The old site's time series until 2014, once its column per year has become a row. */
    {"Year", {{OLDEST_HOST}, {OLDEST_ORIGIN}}, "Population type", "Value", .blank_is_nobody = true},
    /* Its later time series. */
    {"Year", {{OLD_HOST}, {OLD_ORIGIN}}, "Population type", "Value"},
    /* The old site's persons of concern. */
    {"Year", {{OLD_HOST}, {OLD_ORIGIN}}, .blank_is_nobody = true},
    /* UNdata's copy of it. */
    {"Year",
     {{"Country or territory of asylum or residence"}, {"Country or territory of origin"}},
     .blank_is_nobody = true},
    /* The Refugee Data Finder, HDX's copies, and unhcrdatapackage for R. */
    {"Year",
     {{"Country of Asylum Name|Country of asylum|CountryAsylumName",
       "Country of asylum (ISO)|Country of Asylum Code|CountryAsylumCode|ISO3CoA"},
      {"Country of Origin Name|Country of origin|CountryOriginName",
       "Country of origin (ISO)|Country of Origin Code|CountryOriginCode|ISO3CoO"}}},
    /* The API, and the refugees package for R. */
    {"year", {{"coa_name", "coa_iso", "coa"}, {"coo_name", "coo_iso", "coo"}}},
    /* HXL tags with no names above them. */
    {"#date+year",
     {{"#country+asylum+name|#country+name+asylum", "#country+asylum+code|#country+code+asylum"},
      {"#country+origin+name|#country+name+origin", "#country+origin+code|#country+code+origin"}}},
};

/* Stata cuts a name at 32 characters. */
static bool is_spelling_of(const char *column, const NameKey *key) {
    enum { STATA_NAME_LENGTH = 32, LEAST_LETTERS = 20 };
    const NameKey other = name_key(text_of(column));
    const size_t letters = strlen(other.letters);
    const bool cut = strlen(column) == STATA_NAME_LENGTH && letters >= LEAST_LETTERS;
    return cut ? strncmp(key->letters, other.letters, letters) == 0 : name_keys_equal(key, &other);
}

static bool find_name(const Header *header, Text name, bool exact, size_t *column, Error *error) {
    const NameKey key = name_key(name);
    for (size_t i = 0; i < header->columns; i++) {
        if (exact ? !text_is(name, header->names[i]) : !is_spelling_of(header->names[i], &key)) {
            continue;
        }
        if (*column != NO_COLUMN) {
            return error_set(error, "%s: columns %zu and %zu are both named '%.*s'; remove one",
                             header->source, *column + 1, i + 1, TEXT_ARGS(name));
        }
        *column = i;
    }
    return true;
}

bool layout_find_column(const Header *header, const char *names, size_t *column, Error *error) {
    *column = NO_COLUMN;
    for (int pass = 0; pass < 2 && names != NULL; pass++) {
        Text name;
        for (Text rest = text_of(names); *column == NO_COLUMN && text_split(&rest, '|', &name);) {
            if (!find_name(header, name, pass == 0, column, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool find_key_columns(const Header *header, const LayoutNames *names, Layout *layout,
                             Error *error) {
    *layout = (Layout){.blank_is_nobody = names->blank_is_nobody};
    bool ok = layout_find_column(header, names->year, &layout->year, error) &&
              layout_find_column(header, names->type, &layout->type, error) &&
              layout_find_column(header, names->value, &layout->value, error);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t label = 0; ok && label < LABEL_COUNT; label++) {
            ok = layout_find_column(header, names->labels[side][label],
                                    &layout->labels[side][label], error);
        }
    }
    return ok;
}

static bool find_count_columns(const Header *header, Layout *layout, Error *error) {
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        const char *const names = layout->type == NO_COLUMN ? POPULATIONS[population].names : NULL;
        if (!layout_find_column(header, names, &layout->counts[population], error)) {
            return false;
        }
    }
    return true;
}

static bool has_side(const Layout *layout, Side side) {
    const size_t *const labels = layout->labels[side];
    return labels[LABEL_NAME] != NO_COLUMN || labels[LABEL_ISO3] != NO_COLUMN ||
           labels[LABEL_CODE] != NO_COLUMN;
}

/* `closest` is the layout that has the most of its sides in the header. */
static bool refuse_header(const Header *header, const Layout *closest, Error *error) {
    const bool host = has_side(closest, SIDE_HOST);
    const bool origin = has_side(closest, SIDE_ORIGIN);
    if (host && origin) {
        error_format(error, false,
                     "%s: there is no column 'Year'; add it, or if each year has a column, add "
                     "one of 'Population type'",
                     header->source);
    } else if (host || origin) {
        error_format(error, false,
                     "%s: there is no column for the %s, so these are totals and not pairs; %s",
                     header->source, side_name(host ? SIDE_ORIGIN : SIDE_HOST), PAIRS_CURE);
    } else {
        error_format(error, false,
                     "%s: there is no column for the country of asylum or of origin, so this is "
                     "no UNHCR export of pairs; if it holds UNHCR's totals, %s",
                     header->source, PAIRS_CURE);
    }
    error_append(error, ". Its columns are");
    for (size_t i = 0; i < header->columns && i < 30; i++) {
        error_append(error, "%s '%.*s'", i > 0 ? "," : "", TEXT_ARGS(text_of(header->names[i])));
    }
    return false;
}

static bool has_counts(const Layout *layout) {
    bool found = layout->value != NO_COLUMN;
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        found = found || layout->counts[population] != NO_COLUMN;
    }
    return found;
}

static bool refuse_footnotes(const Header *header, const Layout *layout, Error *error) {
    size_t footnote = NO_COLUMN;
    return layout_find_column(header, "Footnote|Footnotes", &footnote, error) &&
           (footnote == NO_COLUMN || has_counts(layout) ||
            error_set(error,
                      "%s: this is the footnotes file, which holds no counts; give the other file "
                      "of the download, or the zip itself",
                      header->source));
}

bool layout_detect(const Header *header, Layout *layout, Error *error) {
    int most_sides = -1;
    for (size_t i = 0; i < COUNT_OF(LAYOUTS) && most_sides < SIDE_COUNT; i++) {
        Layout tried;
        if (!find_key_columns(header, &LAYOUTS[i], &tried, error)) {
            return false;
        }
        const bool typed = tried.type != NO_COLUMN && tried.value != NO_COLUMN;
        const int sides = has_side(&tried, SIDE_HOST) + has_side(&tried, SIDE_ORIGIN);
        if (sides > most_sides && (LAYOUTS[i].type == NULL || typed)) {
            most_sides = sides;
            *layout = tried;
        }
    }
    return find_count_columns(header, layout, error) && refuse_footnotes(header, layout, error) &&
           ((most_sides == SIDE_COUNT && layout->year != NO_COLUMN) ||
            refuse_header(header, layout, error));
}

bool layout_has_year_columns(const Header *header) {
    Error ignored; /* layout_detect will meet it again */
    size_t year = NO_COLUMN;
    size_t type = NO_COLUMN;
    size_t value = NO_COLUMN;
    return layout_find_column(header, "Year", &year, &ignored) &&
           layout_find_column(header, "Population type", &type, &ignored) &&
           layout_find_column(header, "Value", &value, &ignored) && year == NO_COLUMN &&
           value == NO_COLUMN && type != NO_COLUMN;
}

bool layout_preamble_says_all(const Header *header, Side side) {
    const char *const phrases = side == SIDE_HOST ? "Country of asylum: all|Asylum: all"
                                                  : "Origin: all|Country of origin: all";
    Text line;
    for (Text rest = text_of(header->preamble != NULL ? header->preamble : "");
         text_split(&rest, '\n', &line);) {
        const NameKey key = name_key(line);
        if (name_is_among(&key, phrases)) {
            return true;
        }
    }
    return false;
}
