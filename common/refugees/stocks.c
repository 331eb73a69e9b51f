#include "refugees/intake.h"
#include "refugees/preamble.h"
#include "refugees/repeats.h"
#include "refugees/sources.h"

static bool check_populations(const Intake *intake, PopulationSet wanted, Error *error) {
    const PopulationSet present = intake->present;
    const char *const source = intake->table->header->source;
    /* Older releases do not have these apart. */
    const PopulationSet newer =
        population_bit(POPULATION_OIP) | population_bit(POPULATION_REFUGEE_LIKE);
    if ((wanted & present) == 0 || (wanted & ~present & ~newer) != 0) {
        return error_set(error, "%s: there is no %s of %s; download the population figures%s%s",
                         source, intake->type != NULL ? "row" : "column",
                         population_set_list(wanted & ~present).text,
                         present != 0 ? " with them, or choose --population from " : "",
                         population_set_list(present & ~population_bit(POPULATION_STATELESS)).text);
    }
    if ((wanted & ~present) != 0) {
        observer_note(intake->source.observer, "%s has no counts of %s", source,
                      population_set_list(wanted & ~present).text);
    }
    return true;
}

/* Says so when refugees are read without people who are counted as such elsewhere. The numbers of
   the type must have been read. */
static void note_left_out(const Intake *intake, Population population, const char *description) {
    double people[YEAR_COUNT] = {0};
    for (size_t row = 0; row < intake->table->rows; row++) {
        if (intake->numbers[row] > 0 && (intake->type == NULL || intake->type[row] == population)) {
            people[intake->records->year[row]] += intake->numbers[row];
        }
    }
    for (int year = YEAR_COUNT - 1; year >= 0; year--) {
        if (people[year] > 0) {
            observer_note(intake->source.observer,
                          "this leaves out %s (%.0f in %d); --population refugees,%s adds them",
                          description, people[year], FIRST_YEAR + year,
                          POPULATIONS[population].option);
            return;
        }
    }
}

static void note_kin_left_out(Intake *intake, PopulationSet left_out) {
    static const struct {
        Population population;
        const char *description;
    } KIN[] = {{POPULATION_OIP, "other people in need of international protection"},
               {POPULATION_REFUGEE_LIKE, "people in refugee-like situations"}};
    for (size_t i = 0; i < COUNT_OF(KIN); i++) {
        Error ignored; /* a column that was not asked for cannot fail the run */
        if ((left_out & population_bit(KIN[i].population)) != 0 &&
            (intake->type != NULL ||
             intake_numbers(intake, intake->layout.counts[KIN[i].population], &ignored))) {
            note_left_out(intake, KIN[i].population, KIN[i].description);
        }
    }
}

/* Types other than refugees were not collected from the start. Where no row of a year has a count,
   being listed for refugees is no 0; nor is the 0 that newer files write for those early years. */
static void unlist_uncollected_years(const Records *records, PopulationSet wanted) {
    size_t since = LAST_YEAR;
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        if ((wanted & population_bit(population)) != 0 && POPULATIONS[population].since < since) {
            since = POPULATIONS[population].since;
        }
    }
    bool collected[YEAR_COUNT] = {false};
    for (size_t i = 0; i < records->count; i++) {
        collected[records->year[i]] |= records->tally[i].kind == TALLY_COUNTED;
    }
    for (size_t i = 0; i < records->count; i++) {
        Tally *const tally = &records->tally[i];
        const bool early = FIRST_YEAR + records->year[i] < since;
        if (!collected[records->year[i]] || (early && tally->people == 0 && tally->redacted == 0)) {
            tally->kind = TALLY_NOT_COLLECTED;
        }
    }
}

static bool refuse_flows(const Intake *intake, Error *error) {
    return !intake_holds_flows(intake) ||
           error_set(error,
                     "%s: these are UNHCR's flows, the people who arrived in each year, and not "
                     "the stocks at its end; give them as --flows, beside the population figures",
                     intake->table->header->source);
}

static bool read_populations(Intake *intake, PopulationSet wanted, Error *error) {
    if (!refuse_flows(intake, error) || !check_populations(intake, wanted, error) ||
        !intake_populations(intake, wanted, error)) {
        return false;
    }
    if ((wanted & population_bit(POPULATION_REFUGEES)) != 0) {
        note_kin_left_out(intake, intake->present & ~wanted);
    } else {
        unlist_uncollected_years(intake->records, wanted);
    }
    return true;
}

bool stocks_read(const Table *table, PopulationSet populations, RecordSource source,
                 Records *records, Error *error) {
    Intake intake = {.table = table, .source = source, .records = records};
    const bool ok = intake_pairs(&intake, error) && read_populations(&intake, populations, error) &&
                    repeats_refuse(intake.table, records, source.gazetteer, error);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        records->says_all[side] = preamble_says_all(table->header, (Side)side);
    }
    table_free(&intake.untagged);
    return ok;
}
