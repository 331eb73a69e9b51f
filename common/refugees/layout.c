#include "refugees/layout.h"

#include "base/names.h"

/* What a blank count means. */
typedef enum { BLANK_NOT_COLLECTED, BLANK_NOBODY, BLANK_NOBODY_UNLESS_TYPED } Blank;

/* How one publisher names the columns of each side: "a|b|c", or NULL. */
typedef struct {
    const char *labels[SIDE_COUNT][LABEL_COUNT];
    Blank blank;
    FlowsVerdict flows;
} Naming;

/* The first that has both sides is taken; failing that, the first for each side. */
static const Naming NAMINGS[] = {
    /* The workbook of flows. */
    {{{"AsylumName", "AsylumISO"}, {"OriginName", "OriginISO"}}},
    /* The old site until 2014. */
    {{{"Country / territory of residence|Residing in"},
      {"Origin / Returned from|Originating / returned from"}},
     BLANK_NOBODY},
    /* The old site after that. */
    {{{"Country / territory of asylum/residence|Asylum|Country / territory of residence|Residing "
       "in"},
      {"Origin|Origin / Returned from|Originating / returned from"}},
     BLANK_NOBODY_UNLESS_TYPED},
    /* UNdata's copy of it. */
    {{{"Country or territory of asylum or residence"}, {"Country or territory of origin"}},
     BLANK_NOBODY},
    /* The Refugee Data Finder, HDX's copies, and unhcrdatapackage for R. */
    {{{"Country of Asylum Name|Country of asylum|CountryAsylumName",
       "Country of asylum (ISO)|Country of Asylum Code|CountryAsylumCode|ISO3CoA"},
      {"Country of Origin Name|Country of origin|CountryOriginName",
       "Country of origin (ISO)|Country of Origin Code|CountryOriginCode|ISO3CoO"}}},
    /* The API, and the refugees package for R. */
    {{{"coa_name", "coa_iso", "coa"}, {"coo_name", "coo_iso", "coo"}}, .flows = FLOWS_PERHAPS},
    /* HXL tags with no names above them. */
    {{{"#country+asylum+name|#country+name+asylum", "#country+asylum+code|#country+code+asylum"},
      {"#country+origin+name|#country+name+origin", "#country+origin+code|#country+code+origin"}}},
    /* What users rename them to. */
    {{{"Host|Host country|Host name|Destination|Destination country|Country of destination|"
       "Asylum country|Country of residence|Receiving country|Country",
       "Host ISO|Host ISO3|Destination ISO|Destination ISO3|Asylum ISO3"},
      {"Origin country|Source country|Sending country|Home country|Nationality|Citizenship",
       "Origin ISO3"}}},
};

static const char YEAR_NAMES[] = "Year|#date+year";

/* The layouts with a row for each population type. */
static const struct {
    const char *type;
    const char *value;
    bool flows;
} TYPED[] = {{"Population type", "Value", false}, {"PT", "Count", true}};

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

static bool has_side(const Layout *layout, Side side) {
    const size_t *const labels = layout->labels[side];
    return labels[LABEL_NAME] != NO_COLUMN || labels[LABEL_ISO3] != NO_COLUMN ||
           labels[LABEL_CODE] != NO_COLUMN;
}

static bool find_side(const Header *header, const Naming *naming, Side side, Layout *layout,
                      Error *error) {
    bool ok = true;
    for (size_t label = 0; ok && label < LABEL_COUNT; label++) {
        ok = layout_find_column(header, naming->labels[side][label], &layout->labels[side][label],
                                error);
    }
    return ok;
}

/* `whole` is the naming that has both sides, or NULL. */
static bool find_sides(const Header *header, Layout *layout, const Naming **whole, Error *error) {
    const Naming *const end = NAMINGS + COUNT_OF(NAMINGS);
    for (*whole = NAMINGS; *whole < end; ++*whole) {
        if (!find_side(header, *whole, SIDE_HOST, layout, error) ||
            !find_side(header, *whole, SIDE_ORIGIN, layout, error)) {
            return false;
        }
        if (has_side(layout, SIDE_HOST) && has_side(layout, SIDE_ORIGIN)) {
            return true;
        }
    }
    *whole = NULL;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const Naming *naming = NAMINGS;
        do {
            if (!find_side(header, naming, (Side)side, layout, error)) {
                return false;
            }
        } while (!has_side(layout, (Side)side) && ++naming < end);
    }
    return true;
}

static bool find_counts(const Header *header, Layout *layout, Error *error) {
    bool typed = false;
    for (size_t i = 0; !typed && i < COUNT_OF(TYPED); i++) {
        if (!layout_find_column(header, TYPED[i].type, &layout->type, error) ||
            !layout_find_column(header, TYPED[i].value, &layout->value, error)) {
            return false;
        }
        typed = layout->type != NO_COLUMN && layout->value != NO_COLUMN;
        if (typed) {
            layout->flows = TYPED[i].flows ? FLOWS_ALWAYS : FLOWS_NEVER;
        }
    }
    if (!typed) {
        layout->type = layout->value = NO_COLUMN;
    }
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        const char *const names = typed ? NULL : POPULATIONS[population].names;
        if (!layout_find_column(header, names, &layout->counts[population], error)) {
            return false;
        }
    }
    return true;
}

static bool is_label(const Layout *layout, size_t column) {
    bool found = false;
    for (size_t label = 0; label < LABEL_COUNT; label++) {
        found = found || column == layout->labels[SIDE_HOST][label] ||
                column == layout->labels[SIDE_ORIGIN][label];
    }
    return found;
}

/* A column of unknown name in which most of the first rows are countries; or NO_COLUMN. */
static size_t find_stray_countries(const Table *table, const Gazetteer *gazetteer,
                                   const Layout *layout) {
    enum { SAMPLE = 20 };
    const size_t rows = table->rows < SAMPLE ? table->rows : SAMPLE;
    for (size_t column = 0; column < table->columns; column++) {
        size_t countries = 0;
        for (size_t row = 0; row < rows && !is_label(layout, column); row++) {
            const Text field = text_trim(table_field(table, row, column));
            countries += gazetteer_find_name(gazetteer, field) != NO_PLACE ||
                         gazetteer_find_code(gazetteer, field, CODE_ISO3) != NO_PLACE;
        }
        if (2 * countries > rows) {
            return column;
        }
    }
    return NO_COLUMN;
}

static bool refuse_header(const Table *table, const Gazetteer *gazetteer, const Layout *layout,
                          Error *error) {
    enum { MOST_LISTED = 30 };
    const Header *const header = table->header;
    const bool host = has_side(layout, SIDE_HOST);
    const bool origin = has_side(layout, SIDE_ORIGIN);
    const char *const absent = side_name(host ? SIDE_ORIGIN : SIDE_HOST);
    const size_t stray = find_stray_countries(table, gazetteer, layout);
    if (host && origin) {
        error_format(error, false,
                     "there is no column 'Year'; add it, or if each year has a column, add one of "
                     "'Population type'");
    } else if (host != origin && stray != NO_COLUMN) {
        error_format(error, false,
                     "there is no column for the %s; if '%.*s' is that, rename it to '%s'", absent,
                     TEXT_ARGS(text_of(header->names[stray])), absent);
    } else if (host || origin) {
        error_format(error, false,
                     "there is no column for the %s, so these are totals and not pairs; %s", absent,
                     PAIRS_CURE);
    } else {
        error_format(error, false,
                     "there is no column for the country of asylum or of origin, so this is no "
                     "UNHCR export of pairs; rename those columns to 'Country of asylum' and "
                     "'Country of origin', or if it has neither, %s",
                     PAIRS_CURE);
    }
    error_prefix(error, "%s", header->source);
    error_append(error, ". Its columns are");
    for (size_t i = 0; i < header->columns && i < MOST_LISTED; i++) {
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

bool layout_detect(const Table *table, const Gazetteer *gazetteer, Layout *layout, Error *error) {
    const Header *const header = table->header;
    const Naming *naming = NULL;
    *layout = (Layout){0};
    if (!layout_find_column(header, YEAR_NAMES, &layout->year, error) ||
        !find_sides(header, layout, &naming, error)) {
        return false;
    }
    layout->flows = naming != NULL ? naming->flows : FLOWS_NEVER;
    if (!find_counts(header, layout, error) || !refuse_footnotes(header, layout, error)) {
        return false;
    }
    const Blank blank = naming != NULL ? naming->blank : BLANK_NOT_COLLECTED;
    layout->blank_is_nobody =
        blank == BLANK_NOBODY || (blank == BLANK_NOBODY_UNLESS_TYPED && layout->type == NO_COLUMN);
    return (has_side(layout, SIDE_HOST) && has_side(layout, SIDE_ORIGIN) &&
            layout->year != NO_COLUMN) ||
           refuse_header(table, gazetteer, layout, error);
}

bool layout_is_breakdown(const char *column) {
    const NameKey key = name_key(text_of(column));
    return name_is_among(&key, "Location|Location name|Place|Site|Camp|Province|District|"
                               "urbanRural|Accommodation type|Sex|Gender|Age|Age group|Age range");
}

bool layout_has_year_columns(const Header *header) {
    Error ignored; /* layout_detect will meet it again */
    size_t year = NO_COLUMN;
    size_t type = NO_COLUMN;
    size_t value = NO_COLUMN;
    return layout_find_column(header, YEAR_NAMES, &year, &ignored) &&
           layout_find_column(header, TYPED[0].type, &type, &ignored) &&
           layout_find_column(header, TYPED[0].value, &value, &ignored) && year == NO_COLUMN &&
           value == NO_COLUMN && type != NO_COLUMN;
}
