#include "refugees/succession.h"

#include "refugees/territories.h"

static Territory territory_named(const char *name) {
    size_t index = 0;
    while (index + 1 < territory_count() && strcmp(territory_at(index).name, name) != 0) {
        index++;
    }
    return territory_at(index);
}

/* UNHCR files the early years under today's name, so today's state is held by its forerunner. */
Text state_successor(Text code) {
    for (size_t former = 0; former < territory_count(); former++) {
        const Territory holder = territory_at(former);
        if (!text_is(code, holder.cow.code) || spells_go_on(holder.cow.years)) {
            continue;
        }
        for (size_t i = 0; i < holding_count(); i++) {
            if (strcmp(holding_at(i).holder, holder.name) != 0) {
                continue;
            }
            const Territory held = territory_named(holding_at(i).territory);
            if (strcmp(held.iso3, holder.iso3) == 0 && spells_go_on(held.cow.years)) {
                return text_of(held.cow.code);
            }
        }
    }
    return code;
}
