#include "refugees/coverage.h"

/* A side that names more states than this is taken to cover the world. */
enum { COMPLETE_STATES = 100 };

/* What one side of the export names. */
typedef struct {
    bool (*named)[YEAR_COUNT]; /* of each place and year */
    size_t states;
} Mentions;

/* False if no year is set. */
static bool find_span(const bool years[YEAR_COUNT], size_t *first, size_t *last) {
    bool found = false;
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        if (years[year]) {
            *first = found ? *first : year;
            *last = year;
            found = true;
        }
    }
    return found;
}

static bool collect_mentions(const Records *export, Side side, RecordSource source,
                             Mentions *mentions, Error *error) {
    const Gazetteer *const gazetteer = source.gazetteer;
    mentions->named = arena_allocate(source.arena, gazetteer->place_count, sizeof *mentions->named);
    if (mentions->named == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < export->count; i++) {
        mentions->named[export->place[side][i]][export->year[i]] = true;
    }
    for (size_t place = 0; place < gazetteer->place_count; place++) {
        mentions->states += gazetteer->places[place].territory.cow.years[0] != '\0' &&
                            memchr(mentions->named[place], true, YEAR_COUNT) != NULL;
    }
    return true;
}

/* Whether the place is ever named while it counts as that state. */
static bool lands_in(const bool *named, const StateId *counted, StateId state) {
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        if (named[year] && counted[year] == state) {
            return true;
        }
    }
    return false;
}

/* A named place brings its own state into the grid, and a holder only for the years of holding and
   only if a row lands there: Eritrea must not make gaps of Ethiopia's later years. */
static void add_named_place(const StateSystem *system, size_t place, const bool *named,
                            bool (*has)[YEAR_COUNT]) {
    size_t first = 0;
    size_t last = 0;
    if (!find_span(named, &first, &last)) {
        return;
    }
    const StateId *const counted = system->counted[place];
    bool wanted = false;
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        const StateId id = counted[year];
        if (year == 0 || id != counted[year - 1]) {
            wanted = id != NO_STATE && (id == system->own[place] || lands_in(named, counted, id));
        }
        if (wanted) {
            const State *const state = &system->states[id];
            has[id][year] |=
                state->member[year] || (state->informal && year >= first && year <= last);
        }
    }
}

static void fill_side(const StateSystem *system, const Mentions *mentions, size_t places,
                      bool complete, bool drop_micro, bool (*has)[YEAR_COUNT]) {
    for (size_t state = 0; complete && state < system->count; state++) {
        memcpy(has[state], system->states[state].member, sizeof *has);
    }
    for (size_t place = 0; place < places; place++) {
        add_named_place(system, place, mentions->named[place], has);
    }
    for (size_t state = 0; drop_micro && state < system->count; state++) {
        if (system->states[state].micro) {
            memset(has[state], false, sizeof *has);
        }
    }
}

/* In an export of the whole world, a year without a single row was not asked for. In a smaller
   one it may be a true gap. */
static bool choose_years(const Records *export, CoverageOptions options, bool worldwide,
                         Coverage *coverage, Error *error) {
    bool listed[YEAR_COUNT] = {false};
    for (size_t i = 0; i < export->count; i++) {
        listed[export->year[i]] = true;
    }
    size_t first = 0;
    size_t last = 0;
    find_span(listed, &first, &last);
    for (size_t year = first; year <= last; year++) {
        coverage->year[year] = FIRST_YEAR + year >= options.from &&
                               FIRST_YEAR + year <= options.to && (listed[year] || !worldwide);
    }
    return memchr(coverage->year, true, YEAR_COUNT) != NULL ||
           error_set(error, "the export has years from %zu to %zu, and none within --from and --to",
                     FIRST_YEAR + first, FIRST_YEAR + last);
}

static void describe_side(const Records *export, Side side, size_t states, Buffer *out) {
    const char *const noun = side == SIDE_HOST ? "hosts" : "origins";
    if (states > COMPLETE_STATES) {
        buffer_printf(out, "all %s (%zu states are named)", noun, states);
    } else if (export->says_all[side]) {
        buffer_printf(out, "all %s (as the preamble says)", noun);
    } else {
        buffer_printf(out, "only the %s named (%zu state%s)", noun, states, plural_ending(states));
    }
}

static void note_coverage(const Records *export, const Mentions mentions[SIDE_COUNT],
                          const Coverage *coverage, const Observer *observer) {
    Buffer line = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        describe_side(export, (Side)side, mentions[side].states, &line);
        buffer_add_string(&line, side == SIDE_HOST ? " and " : "");
    }
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        const bool starts = year == 0 || !coverage->year[year - 1];
        const bool ends = year + 1 == YEAR_COUNT || !coverage->year[year + 1];
        if (coverage->year[year] && (starts || ends)) {
            buffer_printf(&line, "%s%zu", starts ? ", " : "-", FIRST_YEAR + year);
        }
    }
    observer_note(observer, "the grid has %.*s", (int)line.length, buffer_text(&line).start);
    buffer_free(&line);
}

bool coverage_build(const Records *export, const StateSystem *system, CoverageOptions options,
                    RecordSource source, Coverage *coverage, Error *error) {
    *coverage = (Coverage){0};
    Mentions mentions[SIDE_COUNT] = {0};
    bool worldwide = true;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        coverage->has[side] =
            arena_allocate(source.arena, system->count, sizeof *coverage->has[side]);
        if (coverage->has[side] == NULL) {
            return error_memory(error);
        }
        if (!collect_mentions(export, (Side)side, source, &mentions[side], error)) {
            return false;
        }
        worldwide = worldwide && mentions[side].states > COMPLETE_STATES;
        coverage->complete[side] =
            mentions[side].states > COMPLETE_STATES || export->says_all[side];
        fill_side(system, &mentions[side], source.gazetteer->place_count, coverage->complete[side],
                  options.drop_micro, coverage->has[side]);
    }
    if (!choose_years(export, options, worldwide, coverage, error)) {
        return false;
    }
    note_coverage(export, mentions, coverage, source.observer);
    return true;
}
