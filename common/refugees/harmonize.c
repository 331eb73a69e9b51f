#include "refugees/harmonize.h"

#include "frame/factor.h"
#include "refugees/grid.h"
#include "refugees/preamble.h"
#include "refugees/sources.h"

typedef struct {
    const HarmonizeOptions *options;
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
    if (job->options->coverage.drop_micro &&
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
        observer_note(job->options->observer,
                      "%s was extracted before UNHCR published the end of %zu, so that year's "
                      "counts are of 30 June; --to %zu leaves them out",
                      export->source, year, year - 1);
    }
}

static bool prepare(Job *job, const Table *export, const Table *unrwa, Error *error) {
    const HarmonizeOptions *const options = job->options;
    const RecordSource source = {&job->gazetteer, options->observer, &job->arena};
    Records *const records = job->records;
    return gazetteer_build(options->assignments, options->assignment_count, &job->arena,
                           &job->gazetteer, error) &&
           state_system_build(&job->gazetteer, options->codes, &job->arena, &job->system, error) &&
           stocks_read(export, options->populations, source, &records[PLACED_EXPORT], error) &&
           (unrwa == NULL || unrwa_read(unrwa, source, &records[PLACED_UNRWA], error)) &&
           (options->flows == NULL || flows_read(options->flows, options->populations, source,
                                                 &records[PLACED_FLOWS], error)) &&
           refuse_idle_assignments(job, error) &&
           coverage_build(&records[PLACED_EXPORT], &job->system, options->coverage, source,
                          &job->coverage, error) &&
           place_records(job, PLACED_EXPORT, error) && place_records(job, PLACED_UNRWA, error) &&
           place_records(job, PLACED_FLOWS, error);
}

static bool write_panel(Job *job, Writer *writer, Error *error) {
    GridSums sums = {0};
    if (!grid_write(&job->grid, writer, &job->ledger, &sums, error)) {
        return false;
    }
    if (sums.doubted_zeros > 0) {
        observer_note(job->options->observer,
                      "%zu zeros are set to missing, as their host's residual exceeds its "
                      "attributed people in that year; --zeros keep leaves them",
                      sums.doubted_zeros);
    }
    return ledger_balance(&job->ledger, sums.people, job->options->observer, error);
}

static bool write_outputs(Job *job, Destination panel, const Destination *ledger, Error *error) {
    Buffer entries = {0};
    Writer *const ledger_writer = ledger != NULL ? writer_open(*ledger, error) : NULL;
    Writer *const writer =
        ledger == NULL || ledger_writer != NULL ? writer_open(panel, error) : NULL;
    bool ok = writer != NULL && write_panel(job, writer, error);
    if (ledger != NULL) {
        ok = ok && ledger_write(&job->ledger, &entries, error) &&
             writer_drain(ledger_writer, &entries, error);
        ok = writer_close(ledger_writer, ok, error);
    }
    buffer_free(&entries);
    return writer_close(writer, ok, error);
}

bool harmonize(const Table *export, const Table *unrwa, const HarmonizeOptions *options,
               Destination panel, const Destination *ledger, Error *error) {
    Job job = {.options = options, .ledger = {.itemized = ledger != NULL}};
    job.grid = (Grid){.system = &job.system,
                      .coverage = &job.coverage,
                      .doubt_zeros = options->doubt_zeros,
                      .names = options->names,
                      .arrivals = options->flows != NULL};
    bool ok = prepare(&job, export, unrwa, error);
    if (ok) {
        note_mid_year(&job, export->header);
        ok = write_outputs(&job, panel, ledger, error);
    }
    ledger_free(&job.ledger);
    arena_free(&job.arena);
    return ok;
}
