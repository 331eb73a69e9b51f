/* Which cells the grid has, even if the export does not list them. */
#ifndef LACUNA_REFUGEES_COVERAGE_H
#define LACUNA_REFUGEES_COVERAGE_H

#include "refugees/records.h"
#include "refugees/states.h"

typedef struct {
    size_t from; /* calendar years */
    size_t to;
    bool drop_micro;
} CoverageOptions;

typedef struct {
    bool year[YEAR_COUNT];
    bool complete[SIDE_COUNT];           /* the export covers all hosts, or all origins */
    bool (*has[SIDE_COUNT])[YEAR_COUNT]; /* of each state and year */
} Coverage;

/* Notes what it takes the export to cover. */
bool coverage_build(const Records *export, const StateSystem *system, CoverageOptions options,
                    RecordSource source, Coverage *coverage, Error *error);

#endif
