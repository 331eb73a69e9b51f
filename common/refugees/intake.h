/* The steps from a table to records that all sources share. */
#ifndef LACUNA_REFUGEES_INTAKE_H
#define LACUNA_REFUGEES_INTAKE_H

#include "refugees/records.h"

/* Set `table`, `source` and `records`; free `untagged` at the end. */
typedef struct {
    const Table *table;
    RecordSource source;
    Layout layout;
    Table untagged;        /* the table without its row of HXL tags, if it had one */
    double *numbers;       /* the column last read */
    uint8_t *type;         /* of each row, in the layout with a row per type */
    PopulationSet present; /* the types that the table has */
    Records *records;
} Intake;

/* Makes room for this many records per row, and reads the years into the first of them. */
bool intake_start(Intake *intake, size_t year_column, size_t per_row, Error *error);
/* Finds the layout, and starts a record per row with its year, host and origin. */
bool intake_pairs(Intake *intake, Error *error);
/* Reads a column into `numbers`. */
bool intake_numbers(Intake *intake, size_t column, Error *error);
/* Sums the wanted types into each row's record. It is an error if no row has a count. */
bool intake_populations(Intake *intake, PopulationSet wanted, Error *error);
/* Reads a column of refugees, and adds each row's count to tallies[row]. */
bool intake_refugees(Intake *intake, size_t column, Tally *tallies, Error *error);
/* Whether the table is plainly UNHCR's flow data. */
bool intake_holds_flows(const Intake *intake);

#endif
