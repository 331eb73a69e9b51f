#include "refugees/intake.h"
#include "refugees/repeats.h"
#include "refugees/sources.h"

/* Applicants become refugees later. Until 2025 the R package called the arrivals of people in
   refugee-like situations `returned_refugees`. */
static PopulationSet arriving_types(const Intake *intake, PopulationSet populations) {
    const PopulationSet types =
        population_bit(POPULATION_REFUGEES) | population_bit(POPULATION_REFUGEE_LIKE) |
        population_bit(POPULATION_ASYLUM_SEEKERS) | (populations & population_bit(POPULATION_OIP));
    const bool misnamed = intake->type == NULL && intake_holds_flows(intake) &&
                          (intake->present & population_bit(POPULATION_REFUGEE_LIKE)) == 0;
    return misnamed ? types | population_bit(POPULATION_RETURNED_REFUGEES) : types;
}

static bool refuse_stocks(const Intake *intake, Error *error) {
    const PopulationSet stock_types = intake->present & population_set_without_flows();
    return stock_types == 0 ||
           error_set(error,
                     "%s: counts %s, so it is not UNHCR's flow data; --flows wants the arrivals "
                     "in UNHCR_Flow_Data.xlsx, or `flows` of the R package refugees",
                     intake->table->header->source, population_set_list(stock_types).text);
}

bool flows_read(const Table *table, PopulationSet populations, RecordSource source,
                Records *records, Error *error) {
    Intake intake = {.table = table, .source = source, .records = records};
    const bool ok = intake_pairs(&intake, error) && refuse_stocks(&intake, error) &&
                    intake_populations(&intake, arriving_types(&intake, populations), error) &&
                    repeats_refuse(intake.table, records, source.gazetteer, error);
    table_free(&intake.untagged);
    return ok;
}
