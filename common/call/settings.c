#include "call/settings.h"

#include "frame/number.h"
#include "frame/selection.h"

#include <math.h>

enum { DEFAULT_SEED = 1, MOST_THREADS = 1024 };

#define AT(field) offsetof(Settings, field)

static const struct {
    unsigned needs;
    Option option;
} SHARED[] = {
    {TAKES_KEY,
     {"unit", OPTION_STRING, AT(run.columns.unit), "COLS",
      "the columns that name a series (default host,origin; a lone series needs none)"}},
    {TAKES_KEY,
     {"time", OPTION_STRING, AT(run.columns.time), "COL",
      "the column of years, quarters, months, weeks or days (default year)"}},
    {TAKES_VALUE,
     {"value", OPTION_STRING, AT(run.columns.value), "COL",
      "the column of values (default value)"}},
    {TAKES_COUNTS,
     {"counts", OPTION_CHOICE, AT(run.columns.counts), "yes|no",
      "whether the values are counts (default: only if the unit is host,origin)"}},
    {TAKES_AFTER,
     {"after", OPTION_STRING, AT(run.after), "COL",
      "COL was filled before: keep its status, lower and upper as COL_status and so on"}},
    {TAKES_SEED, {"seed", OPTION_COUNT, AT(seed), "N", "the seed of random numbers (default 1)"}},
    {TAKES_THREADS,
     {"threads", OPTION_COUNT, AT(threads), "N",
      "how many threads (default: all cores); the output is the same for any number", 1,
      MOST_THREADS}}};

static Setting *find_exact(Settings *settings, const char *name) {
    for (size_t i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].option.name, name) == 0) {
            return &settings->items[i];
        }
    }
    return NULL;
}

void settings_add(Settings *settings, const Option *options, void *base) {
    for (const Option *option = options;
         option != NULL && option->name != NULL && settings->count < MOST_OPTIONS; option++) {
        if (find_exact(settings, option->name) == NULL) {
            settings->items[settings->count++] = (Setting){*option, (char *)base + option->offset};
        }
    }
}

bool settings_start(Settings *settings, const Operation *operation, Error *error) {
    *settings = (Settings){
        .operation = operation, .seed = DEFAULT_SEED, .run.columns.counts = COUNTS_IF_PAIRS};
    settings->options = arena_allocate(&settings->arena, 1, operation->size);
    if (settings->options == NULL) {
        return error_memory(error);
    }
    if (operation->defaults != NULL) {
        memcpy(settings->options, operation->defaults, operation->size);
    }
    settings_add(settings, operation->options, settings->options);
    for (size_t i = 0; i < COUNT_OF(SHARED); i++) {
        if ((operation->takes & SHARED[i].needs) != 0) {
            settings_add(settings, (Option[]){SHARED[i].option, {0}}, settings);
            find_exact(settings, SHARED[i].option.name)->target =
                (char *)settings + SHARED[i].option.offset;
        }
    }
    return true;
}

static bool same_name(const char *name, Text given) {
    size_t i = 0;
    while (i < given.length && name[i] != '\0' &&
           name[i] == (given.start[i] == '_' ? '-' : given.start[i])) {
        i++;
    }
    return i == given.length && name[i] == '\0';
}

Setting *settings_find(Settings *settings, Text name, Error *error) {
    size_t least = 3;
    const char *nearest = NULL;
    for (size_t i = 0; i < settings->count; i++) {
        const char *const candidate = settings->items[i].option.name;
        if (same_name(candidate, name)) {
            return &settings->items[i];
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
    return NULL;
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

static bool assign_number(const Option *option, const char *value, void *target, Error *error) {
    const bool whole = option->kind == OPTION_COUNT;
    double number = 0;
    if (!number_parse(text_of(value), &number) || (whole && !parse_count(text_of(value), target))) {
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
        *(double *)target = number;
    }
    return true;
}

static bool assign_shard(const Option *option, const char *value, void *target, Error *error) {
    Shard *const shard = target;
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

bool settings_assign(Settings *settings, Setting *setting, Text text, Error *error) {
    const Option *const option = &setting->option;
    void *const target = setting->target;
    const char *const value = arena_string(&settings->arena, text.start, text.length);
    if (value == NULL) {
        return error_memory(error);
    }
    if (option->kind == OPTION_LIST && setting->text == NULL) {
        *(StringList *)target = (StringList){0};
    }
    setting->text = value;
    int yes = 0;
    switch (option->kind) {
    case OPTION_FLAG:
        if (!parse_choice(option->name, "no|yes", value, &yes, error)) {
            return false;
        }
        *(bool *)target = yes;
        return true;
    case OPTION_STRING:
        *(const char **)target = value;
        return true;
    case OPTION_LIST:
        return append(target, value, &settings->arena, error);
    case OPTION_CHOICE:
        return parse_choice(option->name, option->argument, value, target, error);
    case OPTION_SHARD:
        return assign_shard(option, value, target, error);
    case OPTION_COUNT:
    case OPTION_NUMBER:
        return assign_number(option, value, target, error);
    case OPTION_WHERE:
        ((Where *)target)->expression = value;
        return true;
    default:
        return true;
    }
}

bool settings_finish(Settings *settings, Error *error) {
    for (const Setting *setting = settings->items; setting < settings->items + settings->count;
         setting++) {
        if (setting->option.required && setting->text == NULL) {
            return error_usage(error, "--%s %s is required; see --help", setting->option.name,
                               setting->option.argument);
        }
    }
    settings->run.seed = settings->seed;
    return true;
}
