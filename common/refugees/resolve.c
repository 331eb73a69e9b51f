#include "refugees/resolve.h"

#include "frame/column.h"
#include "frame/factor.h"

enum { LISTED_BYTES = ERROR_CAPACITY - 1024 };

/* What one field may stand for. */
typedef struct {
    Text text;
    bool blank;
    PlaceId named;
    PlaceId coded[CODE_KINDS];
} Reading;

/* One side's distinct combinations of name and codes. */
typedef struct {
    Factor factor;
    size_t index[LABEL_COUNT]; /* the columns that the file has */
    Label label[LABEL_COUNT];
    CodeKind kind[LABEL_COUNT];
    size_t columns;
    Reading (*readings)[LABEL_COUNT]; /* of each level and column */
    PlaceId *place;                   /* of each level */
} SideLabels;

static Reading read_field(const Gazetteer *gazetteer, Text field) {
    const Text text = text_trim(field);
    return (Reading){.text = text,
                     .blank = field_is_missing(text) || text_is(text, "-"),
                     .named = gazetteer_find_name(gazetteer, text),
                     .coded = {gazetteer_find_code(gazetteer, text, CODE_ISO3),
                               gazetteer_find_code(gazetteer, text, CODE_UNHCR)}};
}

static bool read_side(const Table *table, const size_t labels[LABEL_COUNT],
                      const Gazetteer *gazetteer, Arena *arena, SideLabels *side, Error *error) {
    for (size_t label = 0; label < LABEL_COUNT; label++) {
        if (labels[label] != NO_COLUMN) {
            side->label[side->columns] = (Label)label;
            side->index[side->columns++] = labels[label];
        }
    }
    if (!factor_build(table, (ColumnList){side->index, side->columns}, arena, &side->factor,
                      error)) {
        return false;
    }
    if (side->factor.levels > LIMIT_COUNTRIES) {
        return error_set(error, "%s: column '%s' has over %d different values; is it of countries?",
                         table->header->source, table->header->names[side->index[0]],
                         LIMIT_COUNTRIES);
    }
    side->readings = arena_allocate(arena, side->factor.levels, sizeof *side->readings);
    side->place = ARENA_ARRAY(arena, PlaceId, side->factor.levels);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t level = 0; level < side->factor.levels; level++) {
        for (size_t column = 0; column < side->columns; column++) {
            side->readings[level][column] =
                read_field(gazetteer, factor_key(&side->factor, level, column));
        }
    }
    return true;
}

/* A total has a dash for each label, or a column that is blank throughout. */
static bool refuse_totals(const SideLabels *side, Side which, Error *error) {
    bool all_blank = true;
    uint32_t dashed_row = UINT32_MAX;
    for (size_t level = 0; level < side->factor.levels; level++) {
        bool blank = true;
        bool dashed = false;
        for (size_t column = 0; column < side->columns; column++) {
            blank = blank && side->readings[level][column].blank;
            dashed = dashed || text_is(side->readings[level][column].text, "-");
        }
        all_blank = all_blank && blank;
        if (blank && dashed && side->factor.first_row[level] < dashed_row) {
            dashed_row = side->factor.first_row[level];
        }
    }
    return (!all_blank && dashed_row == UINT32_MAX) ||
           table_error(side->factor.table, all_blank ? 0 : dashed_row, side->index[0], error,
                       "no %s is given, so these are totals and not pairs; %s", side_name(which),
                       PAIRS_CURE);
}

/* Above 0 if the column's codes are ISO's, below if UNHCR's. A code speaks for the only kind that
   has it; one of both kinds, for the kind that agrees with the name or ISO code beside it. */
static int kind_evidence(const SideLabels *side, size_t column) {
    int evidence = 0;
    for (size_t level = 0; level < side->factor.levels; level++) {
        const Reading *const row = side->readings[level];
        const PlaceId *const coded = row[column].coded;
        evidence += (coded[CODE_ISO3] != NO_PLACE) - (coded[CODE_UNHCR] != NO_PLACE);
        if (side->label[column] == LABEL_CODE && column > 0) {
            const PlaceId beside =
                row[0].named != NO_PLACE ? row[0].named : row[column - 1].coded[CODE_ISO3];
            if (beside != NO_PLACE) {
                evidence += (coded[CODE_ISO3] == beside) - (coded[CODE_UNHCR] == beside);
            }
        }
    }
    return evidence;
}

static int label_evidence(const SideLabels *side, Label label) {
    for (size_t column = 0; column < side->columns; column++) {
        if (side->label[column] == label) {
            return kind_evidence(side, column);
        }
    }
    return 0;
}

static bool refuse_clashing_code(const SideLabels *side, size_t column, const Gazetteer *gazetteer,
                                 Error *error) {
    for (size_t level = 0; level < side->factor.levels; level++) {
        const Reading *const reading = &side->readings[level][column];
        const PlaceId iso = reading->coded[CODE_ISO3];
        const PlaceId unhcr = reading->coded[CODE_UNHCR];
        if (iso != unhcr && iso != NO_PLACE && unhcr != NO_PLACE) {
            return table_error(side->factor.table, side->factor.first_row[level],
                               side->index[column], error,
                               "'%.*s' is %s in ISO's codes and %s in UNHCR's, and the column does "
                               "not show which it has; write the country's name",
                               TEXT_ARGS(reading->text), gazetteer->places[iso].territory.name,
                               gazetteer->places[unhcr].territory.name);
        }
    }
    return true;
}

/* By the column's own codes; failing that, by the other side's column; then by its name. */
static bool decide_kinds(SideLabels *side, const SideLabels *other, const Gazetteer *gazetteer,
                         Error *error) {
    for (size_t column = 0; column < side->columns; column++) {
        const Label label = side->label[column];
        int evidence = kind_evidence(side, column);
        if (evidence == 0) {
            evidence = label_evidence(other, label);
        }
        if (evidence == 0 && label == LABEL_NAME &&
            !refuse_clashing_code(side, column, gazetteer, error)) {
            return false;
        }
        const bool iso = evidence > 0 || (evidence == 0 && label != LABEL_CODE);
        side->kind[column] = iso ? CODE_ISO3 : CODE_UNHCR;
    }
    return true;
}

/* West Germany agrees with DEU, and Stateless with UNK. */
static bool places_agree(const Gazetteer *gazetteer, PlaceId first, PlaceId second) {
    const Place *const a = &gazetteer->places[first];
    const Place *const b = &gazetteer->places[second];
    return first == second || a->assigned != NULL || (place_is_unknown(a) && place_is_unknown(b)) ||
           strcmp(a->territory.iso3, b->territory.iso3) == 0;
}

/* The first label that is known decides, and the others must agree with it. A code of the other
   kind decides nothing, but can disagree. */
static bool resolve_level(SideLabels *side, size_t level, const Gazetteer *gazetteer,
                          Error *error) {
    const Reading *const row = side->readings[level];
    PlaceId place = NO_PLACE;
    size_t decisive = 0;
    bool blank = true;
    for (size_t column = 0; column < side->columns; column++) {
        const CodeKind kind = side->kind[column];
        PlaceId found = row[column].named != NO_PLACE ? row[column].named : row[column].coded[kind];
        blank = blank && row[column].blank;
        if (place == NO_PLACE) {
            place = found;
            decisive = column;
            continue;
        }
        if (found == NO_PLACE) {
            found = row[column].coded[kind == CODE_ISO3 ? CODE_UNHCR : CODE_ISO3];
        }
        if (found != NO_PLACE && !places_agree(gazetteer, place, found)) {
            return table_error(side->factor.table, side->factor.first_row[level],
                               side->index[column], error,
                               "the code '%.*s' is %s, which contradicts '%.*s' in column %s; "
                               "correct one of them",
                               TEXT_ARGS(row[column].text), gazetteer->places[found].territory.name,
                               TEXT_ARGS(row[decisive].text),
                               side->factor.table->header->names[side->index[decisive]]);
        }
    }
    side->place[level] = blank ? gazetteer->unknown : place;
    return true;
}

static void describe_unknown(const SideLabels *side, size_t level, const Gazetteer *gazetteer,
                             Buffer *list) {
    size_t column = 0;
    while (side->readings[level][column].blank) {
        column++;
    }
    const Reading *const reading = &side->readings[level][column];
    const Table *const table = side->factor.table;
    buffer_printf(list, "\n  line %zu, column %s: '%.*s'",
                  table_locate(table, side->factor.first_row[level]).line,
                  table->header->names[side->index[column]], TEXT_ARGS(reading->text));
    if (reading->coded[CODE_ISO3] != NO_PLACE || reading->coded[CODE_UNHCR] != NO_PLACE) {
        buffer_add_string(list, " (the column mixes ISO's codes with UNHCR's)");
    } else if (side->label[column] != LABEL_NAME) {
        buffer_add_string(list, " (no code of ISO's or UNHCR's)");
    } else {
        buffer_add_string(list, gazetteer_hint(gazetteer, reading->text).text);
    }
}

static bool refuse_unknown(const SideLabels sides[SIDE_COUNT], const Gazetteer *gazetteer,
                           Error *error) {
    Buffer list = {0};
    size_t unknown = 0;
    size_t listed = 0;
    for (const SideLabels *side = sides; side < sides + SIDE_COUNT; side++) {
        for (size_t level = 0; level < side->factor.levels; level++) {
            unknown += side->place[level] == NO_PLACE;
            if (side->place[level] == NO_PLACE && list.length < LISTED_BYTES) {
                describe_unknown(side, level, gazetteer, &list);
                listed++;
            }
        }
    }
    if (unknown > 0) {
        error_format(error, false,
                     "%s: %zu unknown %s; correct %s, or give --assign NAME=CODE:%.*s",
                     sides->factor.table->header->source, unknown, unknown > 1 ? "names" : "name",
                     unknown > 1 ? "them" : "it", (int)list.length, buffer_text(&list).start);
    }
    if (listed < unknown) {
        error_append(error, "\n  and %zu more", unknown - listed);
    }
    buffer_free(&list);
    return unknown == 0;
}

static void note_names_passed_over(const SideLabels *side, const Gazetteer *gazetteer,
                                   const Observer *observer) {
    enum { MOST_NOTES = 5 };
    size_t notes = 0;
    for (size_t level = 0; level < side->factor.levels && side->label[0] == LABEL_NAME; level++) {
        const Reading *const name = &side->readings[level][0];
        if (!name->blank && name->named == NO_PLACE && name->coded[side->kind[0]] == NO_PLACE &&
            notes++ < MOST_NOTES) {
            observer_note(observer, "%s '%.*s' is taken as %s, by the code beside it",
                          side->factor.table->header->names[side->index[0]], TEXT_ARGS(name->text),
                          gazetteer->places[side->place[level]].territory.name);
        }
    }
}

static bool resolve_side(SideLabels *side, const SideLabels *other, const Gazetteer *gazetteer,
                         Error *error) {
    bool ok = decide_kinds(side, other, gazetteer, error);
    for (size_t level = 0; ok && level < side->factor.levels; level++) {
        ok = resolve_level(side, level, gazetteer, error);
    }
    return ok;
}

static bool spread_places(const SideLabels *side, Side which, RecordSource source,
                          Records *records) {
    const Factor *const labels = &side->factor;
    PlaceId *const listing = ARENA_ARRAY(source.arena, PlaceId, labels->levels);
    records->place[which] = ARENA_ARRAY(source.arena, PlaceId, records->count);
    records->listing[which] = ARENA_ARRAY(source.arena, PlaceId, records->count);
    if (source.arena->failed) {
        return false;
    }
    for (size_t level = 0; level < labels->levels; level++) {
        const bool unknown = place_is_unknown(&source.gazetteer->places[side->place[level]]);
        listing[level] =
            unknown ? (PlaceId)(source.gazetteer->place_count + level) : side->place[level];
    }
    for (size_t row = 0; row < records->count; row++) {
        records->place[which][row] = side->place[labels->level[row]];
        records->listing[which][row] = listing[labels->level[row]];
    }
    return true;
}

bool resolve_places(const Table *table, const Layout *layout, RecordSource source, Records *records,
                    Error *error) {
    const Gazetteer *const gazetteer = source.gazetteer;
    Arena *const arena = source.arena;
    SideLabels sides[SIDE_COUNT] = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (!read_side(table, layout->labels[side], gazetteer, arena, &sides[side], error) ||
            !refuse_totals(&sides[side], (Side)side, error)) {
            return false;
        }
    }
    if (!resolve_side(&sides[SIDE_HOST], &sides[SIDE_ORIGIN], gazetteer, error) ||
        !resolve_side(&sides[SIDE_ORIGIN], &sides[SIDE_HOST], gazetteer, error) ||
        !refuse_unknown(sides, gazetteer, error)) {
        return false;
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        note_names_passed_over(&sides[side], gazetteer, source.observer);
        if (!spread_places(&sides[side], (Side)side, source, records)) {
            return error_memory(error);
        }
    }
    return true;
}
