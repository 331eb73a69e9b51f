/* UNHCR's population types, under every name that its files give them. */
#ifndef LACUNA_REFUGEES_POPULATIONS_H
#define LACUNA_REFUGEES_POPULATIONS_H

#include "base/error.h"
#include "base/text.h"

typedef enum {
    POPULATION_REFUGEES,
    POPULATION_REFUGEE_LIKE,
    POPULATION_OIP,
    POPULATION_ASYLUM_SEEKERS,
    POPULATION_RETURNED_REFUGEES,
    POPULATION_IDPS,
    POPULATION_RETURNED_IDPS,
    POPULATION_STATELESS,
    POPULATION_OOC,
    POPULATION_HST,
    POPULATION_COUNT
} Population;

/* A bit for each Population. */
typedef unsigned PopulationSet;

static inline PopulationSet population_bit(size_t population) {
    return 1U << population;
}

/* The types that UNHCR's flow data do not have. */
static inline PopulationSet population_set_without_flows(void) {
    return population_bit(POPULATION_IDPS) | population_bit(POPULATION_RETURNED_IDPS) |
           population_bit(POPULATION_STATELESS) | population_bit(POPULATION_OOC) |
           population_bit(POPULATION_HST);
}

typedef struct {
    const char *option; /* its name for --population */
    size_t since;       /* the calendar year from which UNHCR collects it everywhere */
    const char *names;  /* as a column or a label: "a|b|c", the best first */
} PopulationNames;

extern const PopulationNames POPULATIONS[POPULATION_COUNT];

/* POPULATION_COUNT if there is none of that name. */
Population population_find(Text name);
/* `list` is comma-separated. */
bool population_set_parse(const char *list, PopulationSet *set, Error *error);

typedef struct {
    char text[128];
} PopulationList;

/* For messages: "refugees,oip". */
PopulationList population_set_list(PopulationSet set);

#endif
