#include "refugees/populations.h"

#include "base/names.h"

#include <stdio.h>

const PopulationNames POPULATIONS[POPULATION_COUNT] = {
    {"refugees", 1951,
     "Refugees (incl. refugee-like situations)|Refugees (including ref.-like)|"
     "Total refugees and people in refugee-like situations<sup>**</sup>|"
     "Total refugees and people in refugee-like situations|"
     "Refugees under UNHCR's mandate|Refugees|Refugees and people in a refugee-like situation|"
     "Refugees<sup>*</sup>|REF|#affected+refugees"},
    {"refugee-like", 2007,
     "People in refugee-like situations|People in refugee-like situation|Refugee-like|ROC"},
    {"oip", 2018,
     "Other people in need of international protection|OIP|Venezuelans displaced abroad|VDA|"
     "#affected+oip|#affected+vda"},
    {"asylum-seekers", 2000,
     "Asylum-seekers (pending cases)|Asylum-seekers|ASY|#affected+asylum_seekers"},
    {"returned-refugees", 1965, "Returned refugees|Returnees|Refugee returns|RET"},
    {"idps", 1993,
     "Internally displaced persons (IDPs)|Internally displaced persons|Internally displaced|"
     "IDPs of concern to UNHCR|IDPs (including IDP-like)|IDPs|IDP|#affected+idps"},
    /* The Data Finder does write "IDPss". */
    {"returned-idps", 1997, "Returned IDPs|Returned IDPss|IDP returns|RDP"},
    {"stateless", 2004, "Stateless persons|Stateless people|Stateless|STA|#affected+stateless"},
    {"ooc", 1997, "Others of concern|Others of concern to UNHCR|OOC|#affected+others"},
    {"hst", 2019, "Host community|HST"},
};

Population population_find(Text name) {
    const NameKey key = name_key(name);
    size_t population = 0;
    while (population < POPULATION_COUNT && !name_is_among(&key, POPULATIONS[population].names)) {
        population++;
    }
    return (Population)population;
}

bool population_set_parse(const char *list, PopulationSet *set, Error *error) {
    const PopulationSet choices = ~population_bit(POPULATION_STATELESS);
    *set = 0;
    Text name;
    for (Text rest = text_of(list); text_split(&rest, ',', &name);) {
        const Population population = population_find(name);
        if (population == POPULATION_COUNT) {
            return error_usage(error, "--population: there is no type '%.*s'; choose from %s",
                               TEXT_ARGS(name), population_set_list(choices).text);
        }
        if (population == POPULATION_STATELESS) {
            return error_usage(
                error, "--population: UNHCR counts the stateless by host and never by origin, so "
                       "they have no pairs, and those who fled are among the refugees already; "
                       "leave out stateless, and sum that column of the export by host instead");
        }
        *set |= population_bit(population);
    }
    return true;
}

PopulationList population_set_list(PopulationSet set) {
    PopulationList list = {{0}};
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        const size_t length = strlen(list.text);
        if ((set & population_bit(population)) != 0) {
            (void)snprintf(list.text + length, sizeof list.text - length, "%s%s",
                           length > 0 ? "," : "", POPULATIONS[population].option);
        }
    }
    return list;
}
