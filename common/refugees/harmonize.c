#include "refugees/harmonize.h"

#include "frame/factor.h"
#include "refugees/grid.h"
#include "refugees/preamble.h"
#include "refugees/sources.h"
#include "refugees/wide.h"

typedef struct {
    const HarmonizeOptions *options;
    const Observer *observer;
    Arena arena;
    Gazetteer gazetteer;
    StateSystem system;
    Records records[PLACED_COUNT];
    Coverage coverage;
    Ledger ledger;
    Grid grid;
} Job;

static bool names_place(const Records *records, size_t place) {
    for (size_t i = 0; i < records->count; i++) {
        if (records->place[SIDE_HOST][i] == place || records->place[SIDE_ORIGIN][i] == place) {
            return true;
        }
    }
    return false;
}

/* A misspelt --assign would otherwise do nothing, unseen. */
static bool refuse_idle_assignments(const Job *job, Error *error) {
    for (size_t place = territory_count(); place < job->gazetteer.place_count; place++) {
        if (!names_place(&job->records[PLACED_EXPORT], place) &&
            !names_place(&job->records[PLACED_UNRWA], place)) {
            const char *const name = job->gazetteer.places[place].territory.name;
            return error_usage(error,
                               "--assign: '%s' is in neither the territory table nor the export%s",
                               name, gazetteer_hint(&job->gazetteer, text_of(name)).text);
        }
    }
    return true;
}

/* REASON_COUNT if the count belongs in the panel. */
static Reason reason_to_leave(const Job *job, StateId host, StateId origin, size_t year,
                              bool unrwa) {
    const StateSystem *const system = &job->system;
    const Coverage *const coverage = &job->coverage;
    if (!coverage->year[year]) {
        return REASON_YEARS;
    }
    if (host == system->unknown && origin == system->unknown) {
        return REASON_UNKNOWN_PAIR;
    }
    if (host == NO_STATE || origin == NO_STATE || (unrwa && host == system->unknown)) {
        return REASON_NO_STATE;
    }
    if (host == origin) {
        return REASON_SAME_STATE;
    }
    if (job->options->microstates == MICROSTATES_DROP &&
        (system->states[host].micro || system->states[origin].micro)) {
        return REASON_MICRO;
    }
    const bool stray_residual = origin == system->unknown && !coverage->complete[SIDE_ORIGIN];
    const bool stray_unrwa =
        unrwa && ((!coverage->complete[SIDE_HOST] && !coverage->has[SIDE_HOST][host][year]) ||
                  (!coverage->complete[SIDE_ORIGIN] && !coverage->has[SIDE_ORIGIN][origin][year]));
    return stray_residual || stray_unrwa ? REASON_EXTRACT : REASON_COUNT;
}

/* Sends each record to its host, or to the ledger. */
static bool place_records(Job *job, size_t which, Error *error) {
    const Records *const records = &job->records[which];
    const Place *const places = job->gazetteer.places;
    uint32_t *const hosts = ARENA_ARRAY(&job->arena, uint32_t, records->count + 1);
    if (hosts == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < records->count; i++) {
        const PlaceId host_place = records->place[SIDE_HOST][i];
        const PlaceId origin_place = records->place[SIDE_ORIGIN][i];
        const size_t year = records->year[i];
        const StateId host = job->system.counted[host_place][year];
        const Reason reason = reason_to_leave(job, host, job->system.counted[origin_place][year],
                                              year, which == PLACED_UNRWA);
        hosts[i] = reason == REASON_COUNT ? host : NO_LEVEL;
        if (which == PLACED_FLOWS) {
            continue;
        }
        job->ledger.read += records->tally[i].people;
        job->ledger.stars += records->tally[i].redacted;
        if (reason != REASON_COUNT) {
            ledger_add(&job->ledger, reason, places[host_place].territory.name,
                       places[origin_place].territory.name, year, records->tally[i]);
        }
    }
    job->grid.placed[which] = (Placed){records, hosts};
    return true;
}

static void note_mid_year(const Job *job, const Header *export) {
    size_t last = YEAR_COUNT - 1;
    while (!job->coverage.year[last]) {
        last--;
    }
    const size_t year = FIRST_YEAR + last;
    if (preamble_precedes_end_figures(export, year)) {
        observer_note(job->observer,
                      "%s was extracted before UNHCR published the end of %zu, so that year's "
                      "counts are of 30 June; --to %zu leaves them out",
                      export->source, year, year - 1);
    }
}

static bool read_sources(Job *job, const Table *export, RecordSource source, Error *error) {
    const HarmonizeOptions *const options = job->options;
    Records *const records = job->records;
    PopulationSet populations = 0;
    return population_set_parse(options->population, &populations, error) &&
           stocks_read(export, populations, source, &records[PLACED_EXPORT], error) &&
           (options->unrwa == NULL ||
            unrwa_read(options->unrwa, source, &records[PLACED_UNRWA], error)) &&
           (options->flows == NULL ||
            flows_read(options->flows, populations, source, &records[PLACED_FLOWS], error));
}

static bool prepare(Job *job, const Table *export, Error *error) {
    const HarmonizeOptions *const options = job->options;
    const RecordSource source = {&job->gazetteer, job->observer, &job->arena};
    const CoverageOptions wanted = {options->from, options->to,
                                    options->microstates == MICROSTATES_DROP};
    bool ok = gazetteer_build(options->assign.items, options->assign.count, &job->arena,
                              &job->gazetteer, error) &&
              state_system_build(&job->gazetteer, (StateCodes)options->codes, &job->arena,
                                 &job->system, error) &&
              read_sources(job, export, source, error) && refuse_idle_assignments(job, error) &&
              coverage_build(&job->records[PLACED_EXPORT], &job->system, wanted, source,
                             &job->coverage, error);
    for (size_t which = 0; ok && which < PLACED_COUNT; which++) {
        ok = place_records(job, which, error);
    }
    if (ok) {
        note_mid_year(job, export->header);
    }
    return ok;
}

/* The records outlive the export, which is freed before the grid is made. */
static bool read_export(Job *job, Input *input, Error *error) {
    Table export = {0};
    Table lengthened = {0};
    const bool ok =
        input_whole(input, &export, error) &&
        (!layout_has_year_columns(export.header) || wide_lengthen(&export, &lengthened, error)) &&
        prepare(job, lengthened.header != NULL ? &lengthened : &export, error);
    table_free(&lengthened);
    table_free(&export);
    return ok;
}

static bool write_panel(Job *job, Output *output, Error *error) {
    GridSums sums = {0};
    if (!grid_write(&job->grid, output, &job->ledger, &sums, error)) {
        return false;
    }
    if (sums.doubted_zeros > 0) {
        observer_note(job->observer,
                      "%zu zeros are set to missing, as their host's residual exceeds its "
                      "attributed people in that year; --zeros keep leaves them",
                      sums.doubted_zeros);
    }
    return ledger_balance(&job->ledger, sums.people, job->observer, error);
}

static bool run_harmonize(const Run *run, const void *given, Error *error) {
    const HarmonizeOptions *const options = given;
    if (options->from > options->to) {
        return error_usage(error, "--from %zu is after --to %zu", options->from, options->to);
    }
    Job job = {
        .options = options, .observer = run->observer, .ledger.itemized = options->ledger != NULL};
    job.grid = (Grid){.system = &job.system,
                      .coverage = &job.coverage,
                      .doubt_zeros = options->zeros == ZEROS_DOUBT,
                      .names = options->names,
                      .arrivals = options->flows != NULL,
                      .code_type = options->codes == STATES_ISO3 ? COLUMN_TEXT : COLUMN_NUMBER};
    const bool ok = read_export(&job, run->in, error) && write_panel(&job, run->out, error) &&
                    (options->ledger == NULL || ledger_write(&job.ledger, options->ledger, error));
    ledger_free(&job.ledger);
    arena_free(&job.arena);
    return ok;
}

static const HarmonizeOptions DEFAULTS = {
    .from = FIRST_YEAR, .to = LAST_YEAR, .population = "refugees"};

static const Option OPTIONS[] = {
    {"from", OPTION_COUNT, offsetof(HarmonizeOptions, from), "YEAR",
     "the first year (default: the export's)", 1, 9999},
    {"to", OPTION_COUNT, offsetof(HarmonizeOptions, to), "YEAR",
     "the last year (default: the export's)", 1, 9999},
    {"population", OPTION_STRING, offsetof(HarmonizeOptions, population), "TYPES",
     "sum these, comma-separated: refugees (the default), refugee-like, oip, asylum-seekers, "
     "returned-refugees, idps, returned-idps, ooc, hst"},
    {"unrwa", OPTION_TABLE, offsetof(HarmonizeOptions, unrwa), "FILE",
     "add UNRWA's counts of Palestinians in Jordan, Lebanon and Syria"},
    {"flows", OPTION_TABLE, offsetof(HarmonizeOptions, flows), "FILE",
     "add the column arrivals, from UNHCR's flow data"},
    {"codes", OPTION_CHOICE, offsetof(HarmonizeOptions, codes), STATE_CODES_CHOICES,
     "the states of the Correlates of War (the default) or of Gleditsch and Ward, or ISO codes "
     "with no territory folded into another"},
    {"microstates", OPTION_CHOICE, offsetof(HarmonizeOptions, microstates), "keep|drop",
     "the 24 states with at most 250,000 people in some year since 1989 (default keep)"},
    {"zeros", OPTION_CHOICE, offsetof(HarmonizeOptions, zeros), "doubt|keep",
     "doubt, the default, makes a 0 missing where the host's residual exceeds its attributed "
     "people in that year"},
    {"assign", OPTION_LIST, offsetof(HarmonizeOptions, assign), "NAME=CODE",
     "count this territory as that state in all years; may be repeated"},
    {"names", OPTION_FLAG, offsetof(HarmonizeOptions, names), NULL,
     "add the columns host_name and origin_name"},
    {"ledger", OPTION_OUTPUT, offsetof(HarmonizeOptions, ledger), "FILE",
     "list the people who are not in the panel, with the reason"},
    {0}};

const Operation HARMONIZE = {
    .name = "harmonize",
    .summary = "Turn a UNHCR export into a grid of hosts, origins and years, with its gaps.",
    .description =
        "The export is any of UNHCR's tables of population figures by origin and asylum. The "
        "columns written are host, origin, year, value and status. The status is reported, "
        "redacted (1 to 4 people), missing, or residual (an unknown origin or host, code 9999). "
        "Each person read is in the panel or in the ledger.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM,
    .files = FILES_ONE,
    .run = run_harmonize};
