/* The operations that the library offers, and their descriptions. */
#include "api/handles.h"

#include "evaluate/mask.h"
#include "evaluate/score.h"
#include "frame/number.h"
#include "methods/hier/hier.h"
#include "methods/interp/interp.h"
#include "methods/joint/joint.h"
#include "methods/lasso/lasso.h"
#include "methods/reconcile/reconcile.h"
#include "methods/spatial/spatial.h"
#include "panel/totals.h"
#include "refugees/harmonize.h"
#include "regress/regress.h"

#include <math.h>

static const Operation *const OPERATIONS[] = {
    &HARMONIZE,    &IMPUTE_ZERO,      &IMPUTE_INTERP, &IMPUTE_LASSO, &IMPUTE_HIER,
    &IMPUTE_JOINT, &IMPUTE_SPATIAL,   &RECONCILE,     &MASK,         &SCORE,
    &AGGREGATE,    &PROBIT_REPLICATE, &SIMULATE};

const char *lacuna_version(void) {
    return LACUNA_VERSION;
}

lacuna_call *lacuna_call_new(const char *operation) {
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
        if (strcmp(OPERATIONS[i]->name, operation) == 0) {
            return call_start(OPERATIONS[i]);
        }
    }
    return NULL;
}

bool lacuna_describe_operation(size_t index, lacuna_operation *operation) {
    if (index >= COUNT_OF(OPERATIONS)) {
        return false;
    }
    const Operation *const own = OPERATIONS[index];
    *operation =
        (lacuna_operation){own->name, own->summary, own->description, own->files != FILES_NONE};
    return true;
}

static const char *initial_choice(const Setting *setting, Arena *arena) {
    Text rest = text_of(setting->option.argument);
    Text choice = {0};
    for (int place = 0; text_split(&rest, '|', &choice); place++) {
        if (place == *(const int *)setting->target) {
            return arena_string(arena, choice.start, choice.length);
        }
    }
    return NULL;
}

/* A number that the option would refuse stands for "not given". */
static const char *initial_number(const Option *option, double number, Arena *arena) {
    const bool limited = option->least != 0 || option->most != 0;
    if (isnan(number) || (limited && (number < option->least || number > option->most))) {
        return NULL;
    }
    char text[NUMBER_BYTES + BUFFER_SLACK];
    return arena_string(arena, text, (size_t)(number_put_exact(text, number) - text));
}

static const char *initial_value(const Setting *setting, Arena *arena) {
    switch (setting->option.kind) {
    case OPTION_FLAG:
        return *(const bool *)setting->target ? "yes" : "no";
    case OPTION_STRING:
        return *(const char *const *)setting->target;
    case OPTION_CHOICE:
        return initial_choice(setting, arena);
    case OPTION_COUNT:
        return initial_number(&setting->option, (double)*(const size_t *)setting->target, arena);
    case OPTION_NUMBER:
        return initial_number(&setting->option, *(const double *)setting->target, arena);
    default:
        return NULL;
    }
}

bool lacuna_describe_option(lacuna_call *call, size_t index, lacuna_option *option) {
    static const lacuna_option_kind kinds[] = {
        [OPTION_FLAG] = LACUNA_FLAG,    [OPTION_STRING] = LACUNA_TEXT,
        [OPTION_LIST] = LACUNA_TEXTS,   [OPTION_CHOICE] = LACUNA_CHOICE,
        [OPTION_COUNT] = LACUNA_NUMBER, [OPTION_NUMBER] = LACUNA_NUMBER,
        [OPTION_SHARD] = LACUNA_TEXT,   [OPTION_TABLE] = LACUNA_TABLE,
        [OPTION_INPUT] = LACUNA_TABLE,  [OPTION_OUTPUT] = LACUNA_OUTPUT};
    Settings *const settings = &call->settings;
    for (const Setting *setting = settings->items; setting < settings->items + settings->count;
         setting++) {
        const Option *const own = &setting->option;
        if (own->kind != OPTION_WHERE && index-- == 0) {
            *option = (lacuna_option){own->name,     kinds[own->kind],
                                      own->argument, own->help,
                                      own->implied,  initial_value(setting, &settings->arena),
                                      own->required};
            return true;
        }
    }
    return false;
}
