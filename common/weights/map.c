#include "weights/map.h"

#include "frame/number.h"

#include <math.h>
#include <stdio.h>

uint32_t map_find_exact(const Map *map, Text id) {
    _Static_assert(NO_UNIT == NO_LEVEL, "a unit is a level");
    const size_t number = text_plain_number(id);
    return number < map->numbers ? map->by_number[number] - 1 : factor_find(&map->ids, &id);
}

bool map_number_units(Map *map, Error *error) {
    Arena *const arena = &map->mentions.arena;
    if (!table_index(&map->mentions, error) ||
        !factor_build_column(&map->mentions, 0, arena, &map->ids, error)) {
        return false;
    }
    map->numbers = map->ids.levels + 10000;
    map->by_number = ARENA_ARRAY(arena, uint32_t, map->numbers);
    for (uint32_t unit = 0; map->by_number != NULL && unit < map->ids.levels; unit++) {
        const size_t number = text_plain_number(map_id(map, unit));
        if (number < map->numbers) {
            map->by_number[number] = unit + 1;
        }
    }
    return map->by_number != NULL || error_memory(error);
}

void map_free(Map *map) {
    table_free(&map->mentions);
}

static uint32_t find_printed(const Map *map, const char *printed) {
    return map_find_exact(map, text_of(printed));
}

static uint32_t find_number(const Map *map, double number) {
    char printed[32];
    snprintf(printed, sizeof printed, "%.0f", number);
    uint32_t unit = find_printed(map, printed);
    if (unit == NO_UNIT && map->id_width < sizeof printed) {
        snprintf(printed, sizeof printed, "%0*.0f", (int)map->id_width, number);
        unit = find_printed(map, printed);
    }
    /* R prints 100000 as 1e+05. */
    snprintf(printed, sizeof printed, "%.0e", number);
    double rounded = 0;
    if (unit == NO_UNIT && number_parse(text_of(printed), &rounded) && rounded == number) {
        unit = find_printed(map, printed);
    }
    return unit;
}

static uint32_t find_loosely(const Map *map, Text id) {
    char joined[256] = "";
    if (id.length >= sizeof joined) {
        return NO_UNIT;
    }
    id = text_trim(id);
    double number = 0;
    if (number_parse(id, &number) && number == floor(number) && fabs(number) < 1e15) {
        return find_number(map, number);
    }
    for (size_t i = 0; i < id.length; i++) {
        joined[i] = (char)(id.start[i] == ' ' ? '_' : id.start[i]);
    }
    return find_printed(map, joined);
}

uint32_t map_find(const Map *map, Text id) {
    const uint32_t unit = map_find_exact(map, id);
    return unit != NO_UNIT ? unit : find_loosely(map, id);
}
