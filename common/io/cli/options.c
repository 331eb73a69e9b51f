#include "io/cli/options.h"

#include "frame/number.h"

#include <math.h>

static bool same_name(const char *name, Text given) {
    size_t i = 0;
    while (i < given.length && name[i] != '\0' &&
           name[i] == (given.start[i] == '_' ? '-' : given.start[i])) {
        i++;
    }
    return i == given.length && name[i] == '\0';
}

bool options_find(const OptionSet *set, Text name, size_t *index, Error *error) {
    size_t least = 3;
    const char *nearest = NULL;
    for (*index = 0; *index < set->count; ++*index) {
        const char *const candidate = set->options[*index].name;
        if (same_name(candidate, name)) {
            return true;
        }
        const size_t distance = text_distance(text_of(candidate), name);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    (void)error_usage(error, "unknown option '%.*s'", TEXT_ARGS(name));
    if (nearest != NULL) {
        error_append(error, "; did you mean '%s'?", nearest);
    }
    return false;
}

static bool parse_choice(const char *name, const char *choices, const char *value, int *choice,
                         Error *error) {
    Text rest = text_of(choices);
    *choice = 0;
    for (Text candidate; text_split(&rest, '|', &candidate); ++*choice) {
        if (text_equal_folded(candidate, text_of(value))) {
            return true;
        }
    }
    return error_usage(error, "--%s takes %s, not '%s'", name, choices, value);
}

static bool parse_count(Text text, size_t *count) {
    double number = 0;
    if (!number_parse(text, &number) || number < 0 || number >= 0x1p53 || number != floor(number)) {
        return false;
    }
    *count = (size_t)number;
    return true;
}

static bool assign_number(const Option *option, const char *value, Error *error) {
    const bool whole = option->kind == OPTION_COUNT;
    double number = 0;
    if (!number_parse(text_of(value), &number) ||
        (whole && !parse_count(text_of(value), option->target))) {
        return error_usage(error, "--%s takes a %s, not '%s'", option->name,
                           whole ? "whole number" : "number", value);
    }
    if ((option->least != 0 || option->most != 0) &&
        (number < option->least || number > option->most)) {
        return error_usage(error, "--%s must be from %.10g to %.10g, not %s%s", option->name,
                           option->least, option->most, value,
                           option->most <= 1 && number > 1 ? "; it is a fraction, not a percentage"
                                                           : "");
    }
    if (!whole) {
        *(double *)option->target = number;
    }
    return true;
}

static bool assign_shard(const Option *option, const char *value, Error *error) {
    Shard *const shard = option->target;
    Text rest = text_of(value);
    Text index;
    text_split(&rest, '/', &index);
    return (parse_count(index, &shard->index) && parse_count(rest, &shard->count) &&
            shard->index >= 1 && shard->index <= shard->count) ||
           error_usage(error, "--%s takes K/N, with K from 1 to N, not '%s'", option->name, value);
}

static bool append(StringList *list, const char *value, Arena *arena, Error *error) {
    /* Room doubles whenever the count reaches a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        const char **const items = ARENA_ARRAY(arena, const char *, 2 * list->count + 1);
        if (items == NULL) {
            return error_memory(error);
        }
        for (size_t i = 0; i < list->count; i++) {
            items[i] = list->items[i];
        }
        list->items = items;
    }
    list->items[list->count++] = value;
    return true;
}

bool options_assign(OptionSet *set, size_t index, const char *value, Error *error) {
    const Option *const option = &set->options[index];
    if (option->kind == OPTION_LIST && !set->given[index]) {
        *(StringList *)option->target = (StringList){0};
    }
    set->given[index] = true;
    int yes = 0;
    switch (option->kind) {
    case OPTION_FLAG:
        if (!parse_choice(option->name, "no|yes", value, &yes, error)) {
            return false;
        }
        *(bool *)option->target = yes;
        return true;
    case OPTION_STRING:
        *(const char **)option->target = value;
        return true;
    case OPTION_LIST:
        return append(option->target, value, &set->arena, error);
    case OPTION_CHOICE:
        return parse_choice(option->name, option->argument, value, option->target, error);
    case OPTION_SHARD:
        return assign_shard(option, value, error);
    default:
        return assign_number(option, value, error);
    }
}
