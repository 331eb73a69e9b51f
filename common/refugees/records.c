#include "refugees/records.h"

#include "frame/factor.h"
#include "refugees/intake.h"
#include "refugees/repeats.h"

#include <math.h>

static bool is_supplement(size_t population, PopulationSet wanted) {
    return population != POPULATION_REFUGEES && (wanted & population_bit(POPULATION_REFUGEES)) != 0;
}

static bool read_types(Intake *intake, PopulationSet *present, Error *error) {
    const Table *const table = intake->table;
    Arena *const arena = intake->source.arena;
    Factor types;
    if (!factor_build_column(table, intake->layout.type, arena, &types, error)) {
        return false;
    }
    uint8_t *const population = ARENA_ARRAY(arena, uint8_t, types.levels);
    intake->type = ARENA_ARRAY(arena, uint8_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t level = 0; level < types.levels; level++) {
        const Text name = factor_key(&types, level, 0);
        population[level] = (uint8_t)population_find(name);
        if (population[level] == POPULATION_COUNT) {
            return table_error(table, types.first_row[level], intake->layout.type, error,
                               "'%.*s' is no population type; write one of %s", TEXT_ARGS(name),
                               population_set_list(~0U).text);
        }
        *present |= population_bit(population[level]);
    }
    for (size_t row = 0; row < table->rows; row++) {
        intake->type[row] = population[types.level[row]];
    }
    return true;
}

static bool check_populations(const Intake *intake, PopulationSet wanted, PopulationSet present,
                              Error *error) {
    const char *const source = intake->table->header->source;
    /* Older releases do not have these apart. */
    const PopulationSet newer =
        population_bit(POPULATION_OIP) | population_bit(POPULATION_REFUGEE_LIKE);
    if ((wanted & present) == 0 || (wanted & ~present & ~newer) != 0) {
        return error_set(error, "%s: there is no %s of %s; download the population figures%s%s",
                         source, intake->type != NULL ? "row" : "column",
                         population_set_list(wanted & ~present).text,
                         present != 0 ? " with them, or choose --population from " : "",
                         population_set_list(present).text);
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

static bool add_typed_rows(Intake *intake, PopulationSet wanted, Error *error) {
    bool ok = intake_numbers(intake, intake->layout.value, error);
    for (size_t row = 0; ok && row < intake->table->rows; row++) {
        Tally *const tally = &intake->records->tally[row];
        if ((wanted & population_bit(intake->type[row])) != 0) {
            ok = intake_add_count(intake, row, intake->layout.value,
                                  is_supplement(intake->type[row], wanted), tally, error);
        } else if (!isnan(intake->numbers[row]) ||
                   text_is(table_field(intake->table, row, intake->layout.value), "*")) {
            tally->kind = TALLY_OTHER_TYPES;
        }
    }
    return ok;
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

static bool refuse_no_counts(const Intake *intake, PopulationSet wanted, Error *error) {
    for (size_t i = 0; i < intake->records->count; i++) {
        if (intake->records->tally[i].kind == TALLY_COUNTED) {
            return true;
        }
    }
    return error_set(error, "%s: no row has a count of %s; download the file again with them",
                     intake->table->header->source, population_set_list(wanted).text);
}

static bool read_populations(Intake *intake, PopulationSet wanted, Error *error) {
    const Layout *const layout = &intake->layout;
    PopulationSet present = 0;
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        present |= layout->counts[population] != NO_COLUMN ? population_bit(population) : 0;
    }
    bool ok = (layout->type == NO_COLUMN || read_types(intake, &present, error)) &&
              check_populations(intake, wanted, present, error) &&
              (layout->type == NO_COLUMN || add_typed_rows(intake, wanted, error));
    for (size_t population = 0; ok && population < POPULATION_COUNT; population++) {
        if (layout->counts[population] != NO_COLUMN && (wanted & population_bit(population)) != 0) {
            ok =
                intake_add_column(intake, layout->counts[population],
                                  is_supplement(population, wanted), intake->records->tally, error);
        }
    }
    if (!ok || !refuse_no_counts(intake, wanted, error)) {
        return false;
    }
    if ((wanted & population_bit(POPULATION_REFUGEES)) != 0) {
        note_kin_left_out(intake, present & ~wanted);
    } else {
        unlist_uncollected_years(intake->records, wanted);
    }
    return true;
}

bool records_from_export(const Table *table, PopulationSet populations, RecordSource source,
                         Records *records, Error *error) {
    Intake intake = {.table = table, .source = source, .records = records};
    const bool ok = intake_pairs(&intake, error) && read_populations(&intake, populations, error) &&
                    repeats_refuse(intake.table, &intake.layout, records, intake.type, error);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        records->says_all[side] = layout_preamble_says_all(table->header, (Side)side);
    }
    table_free(&intake.untagged);
    return ok;
}

bool records_from_flows(const Table *table, PopulationSet populations, RecordSource source,
                        Records *records, Error *error) {
    const PopulationSet wanted =
        population_bit(POPULATION_REFUGEES) | population_bit(POPULATION_REFUGEE_LIKE) |
        population_bit(POPULATION_ASYLUM_SEEKERS) | (populations & population_bit(POPULATION_OIP));
    Intake intake = {.table = table, .source = source, .records = records};
    const Layout *const layout = &intake.layout;
    PopulationSet present = 0;
    bool ok = intake_pairs(&intake, error) &&
              (layout->type == NO_COLUMN ||
               (read_types(&intake, &present, error) && add_typed_rows(&intake, wanted, error)));
    for (size_t population = 0; ok && population < POPULATION_COUNT; population++) {
        if (layout->counts[population] != NO_COLUMN && (wanted & population_bit(population)) != 0) {
            ok = intake_add_column(&intake, layout->counts[population], false, records->tally,
                                   error);
        }
    }
    ok = ok && refuse_no_counts(&intake, wanted, error) &&
         repeats_refuse(intake.table, layout, records, intake.type, error);
    table_free(&intake.untagged);
    return ok;
}
