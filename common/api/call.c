#include "api/handles.h"

#include "base/threads.h"
#include "panel/custom.h"

#include <stdlib.h>

lacuna_call *call_start(const Operation *operation) {
    lacuna_call *const call = calloc(1, sizeof *call);
    if (call != NULL && !settings_start(&call->settings, operation, &call->error)) {
        lacuna_call_free(call);
        return NULL;
    }
    return call;
}

void lacuna_call_free(lacuna_call *call) {
    if (call == NULL) {
        return;
    }
    for (size_t i = 0; i < call->settings.count; i++) {
        arena_free(&call->attached[i].input.arena);
        table_free(&call->attached[i].output.held.table);
    }
    table_free(&call->result.held.table);
    arena_free(&call->settings.arena);
    free(call);
}

typedef enum { GIVEN_TEXT, GIVEN_TABLE, GIVEN_OUTPUT } Given;

static Given takes(OptionKind kind) {
    if (kind == OPTION_TABLE || kind == OPTION_INPUT) {
        return GIVEN_TABLE;
    }
    return kind == OPTION_OUTPUT ? GIVEN_OUTPUT : GIVEN_TEXT;
}

/* NULL on failure, which the call then keeps. */
static Setting *assign(lacuna_call *call, const char *option, Given given, const char *text) {
    static const char *const needs[] = {"a value", "a table", "no value, since it gives a result"};
    Error *const error = &call->error;
    Setting *const setting =
        call->failed ? NULL : settings_find(&call->settings, text_of(option), error);
    call->failed =
        setting == NULL ||
        !((setting->option.kind != OPTION_WHERE ||
           error_usage(error, "only the tools take --%s; pass just those rows", option)) &&
          (takes(setting->option.kind) == given ||
           error_usage(error, "--%s takes %s", option, needs[takes(setting->option.kind)])) &&
          settings_assign(&call->settings, setting, text_of(text), error));
    return call->failed ? NULL : setting;
}

static bool check_table(const lacuna_table *table, Error *error) {
    const Table *const own = &table->held.table;
    if (table->fault != NULL || own->columns == 0) {
        return error_set(error, "%s, %s", own->header->source,
                         table->fault != NULL ? table->fault : "which has no columns");
    }
    return table_check_size(own->header->source, 0, own->rows, own->columns, error);
}

bool lacuna_call_set(lacuna_call *call, const char *option, const char *value) {
    return assign(call, option, GIVEN_TEXT, value) != NULL;
}

bool lacuna_call_set_table(lacuna_call *call, const char *option, const lacuna_table *table) {
    call->failed = call->failed || !check_table(table, &call->error);
    const Setting *const setting = assign(call, option, GIVEN_TABLE, option);
    if (setting == NULL) {
        return false;
    }
    MemoryInput *const input = &call->attached[setting - call->settings.items].input;
    *input = memory_input(&table->held.table);
    if (setting->option.kind == OPTION_INPUT) {
        *(Input **)setting->target = &input->input;
    } else {
        *(const Table **)setting->target = input->table;
    }
    return true;
}

bool lacuna_call_want(lacuna_call *call, const char *option) {
    const Setting *const setting = assign(call, option, GIVEN_OUTPUT, option);
    if (setting == NULL) {
        return false;
    }
    MemoryOutput *const output = &call->attached[setting - call->settings.items].output.held;
    *output = memory_output();
    *(Output **)setting->target = &output->output;
    return true;
}

void lacuna_call_observe(lacuna_call *call, lacuna_observer observer) {
    call->observer = (Observer){observer.note, observer.progress, observer.context};
}

static bool may_run(lacuna_call *call, const lacuna_table *input, Error *error) {
    const Operation *const operation = call->settings.operation;
    if (call->ran) {
        return error_usage(error, "a call runs once");
    }
    if ((input == NULL) != (operation->files == FILES_NONE)) {
        return error_usage(error, "%s takes %s table", operation->name, input == NULL ? "a" : "no");
    }
    return (input == NULL || check_table(input, error)) && settings_finish(&call->settings, error);
}

const lacuna_table *lacuna_call_run(lacuna_call *call, const lacuna_table *input) {
    Settings *const settings = &call->settings;
    if (call->failed || !may_run(call, input, &call->error)) {
        call->failed = true;
        return NULL;
    }
    MemoryInput memory = input != NULL ? memory_input(&input->held.table) : (MemoryInput){0};
    call->ran = true;
    call->result.held = memory_output();
    settings->run.in = input != NULL ? &memory.input : NULL;
    settings->run.out = &call->result.held.output;
    settings->run.observer = &call->observer;
    const size_t threads = threads_available();
    threads_limit(settings->threads > 0 ? settings->threads : threads);
    call->failed = !settings->operation->run(&settings->run, settings->options, &call->error) ||
                   (call->result.held.table.header == NULL &&
                    !table_start_named(&call->result.held.table, "", &call->error));
    threads_limit(threads);
    arena_free(&memory.arena);
    return call->failed ? NULL : &call->result;
}

const lacuna_table *lacuna_call_output(const lacuna_call *call, const char *option) {
    for (size_t i = 0; !call->failed && i < call->settings.count; i++) {
        const lacuna_table *const output = &call->attached[i].output;
        if (output->held.table.header != NULL &&
            strcmp(call->settings.items[i].text, option) == 0) {
            return output;
        }
    }
    return NULL;
}

lacuna_error lacuna_call_error(const lacuna_call *call) {
    const Error *const error = &call->error;
    const lacuna_failure kind = error->usage ? LACUNA_BAD_USAGE : LACUNA_BAD_DATA;
    return (lacuna_error){error->cancelled ? LACUNA_CANCELLED : kind, error->message, error->line,
                          error->column};
}

lacuna_call *lacuna_call_new_imputer(const char *name, lacuna_method method, void *context) {
    lacuna_call *const call = call_start(&IMPUTE_CUSTOM);
    const char *const copy = call != NULL ? arena_printf(&call->settings.arena, "%s", name) : NULL;
    if (copy == NULL) {
        lacuna_call_free(call);
        return NULL;
    }
    *(CustomImputer *)call->settings.options = (CustomImputer){copy, method, context};
    return call;
}
