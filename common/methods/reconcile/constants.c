#include "methods/reconcile/constants.h"

#include "frame/number.h"

typedef struct {
    const char *name;
    size_t offset;
    double usual;
    double least;
    double most;
} Constant;

#define NAMED(field) #field, offsetof(Constants, field)

static const Constant CONSTANTS[] = {
    {NAMED(imputer), 0.8, 0, 1},      {NAMED(ceiling), 10, 1, 1e6},
    {NAMED(remnant), 70, 1, 1e6},     {NAMED(bulk), 100000, 1, 1e12},
    {NAMED(share), 0.03, 0, 1},       {NAMED(claim), 25, 0.001, 1000},
    {NAMED(unseen), 16, 0.001, 1000}, {NAMED(spill), 15, 0, 1000},
    {NAMED(widening), 1.6, 0.1, 10},  {NAMED(vote), 3, 0, 1e6},
    {NAMED(silence), 0.85, 0.01, 1},  {NAMED(second), 0.01, 0, 1},
    {NAMED(moved), 0.1, 0, 1},        {NAMED(misdated), 0.2, 0, 1},
    {NAMED(sole), 0.35, 0, 1},        {NAMED(persistence), 0.985, 0, 0.999},
    {NAMED(step), 0.15, 0.001, 10},   {NAMED(jump), 0.07, 1e-9, 1},
    {NAMED(fleeting), 0.2, 1e-9, 1},  {NAMED(renamed), 0.3, 0, 1},
    {NAMED(toll), 0.7, 0, 3},         {NAMED(elsewhere), 1, 0, 1},
    {NAMED(learning), 1, 0, 1},
};

static double *field(Constants *constants, const Constant *constant) {
    return (double *)((char *)constants + constant->offset);
}

static bool change(const char *assignment, Constants *constants, Error *error) {
    Text rest = text_of(assignment);
    Text name = rest;
    text_split(&rest, '=', &name);
    for (const Constant *constant = CONSTANTS; constant < CONSTANTS + COUNT_OF(CONSTANTS);
         constant++) {
        if (text_equal(name, text_of(constant->name))) {
            double *const value = field(constants, constant);
            return (rest.length > 0 && number_parse(rest, value) && *value >= constant->least &&
                    *value <= constant->most) ||
                   error_usage(error, "--constant: write %s=VALUE, with a value from %g to %g",
                               constant->name, constant->least, constant->most);
        }
    }
    return error_usage(error, "--constant: the model has no constant '%.*s'; --help names them",
                       TEXT_ARGS(name));
}

bool constants_choose(StringList changes, Constants *constants, Error *error) {
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
        *field(constants, &CONSTANTS[i]) = CONSTANTS[i].usual;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < changes.count; i++) {
        ok = change(changes.items[i], constants, error);
    }
    return ok;
}
