/* Read, call, write. */
#include "io/cli/command.h"
#include "io/cli/where.h"
#include "io/stream/input.h"
#include "io/stream/output.h"

/* What stands behind one setting. The last is for the command's own input and output. */
typedef struct {
    Table table;
    FileInput input;
    FileOutput output;
} Opened;

static bool read_table(const Command *command, const Setting *setting, Table *table, Error *error) {
    for (const OptionReader *reader = command->tool->readers;
         reader != NULL && reader->option != NULL; reader++) {
        if (strcmp(reader->option, setting->option.name) == 0) {
            return reader->read(setting->text, command->settings.options, &command->settings.run,
                                table, error);
        }
    }
    return import_table(setting->text, table, error);
}

static bool open_setting(Command *command, Setting *setting, Opened *opened, Error *error) {
    const OptionKind kind = setting->option.kind;
    if (kind == OPTION_WHERE) {
        ((Where *)setting->target)->select = where_select;
    }
    if (setting->text == NULL) {
        return true;
    }
    if (kind == OPTION_TABLE) {
        *(const Table **)setting->target = &opened->table;
        return read_table(command, setting, &opened->table, error);
    }
    if (kind == OPTION_INPUT) {
        *(Input **)setting->target = &opened->input.input;
        return file_input_open(&opened->input, &setting->text, 1,
                               (ColumnNames){.counts = COUNTS_IF_PAIRS}, error);
    }
    if (kind == OPTION_OUTPUT) {
        *(Output **)setting->target = &opened->output.output;
        return file_output_open(&opened->output, (Destination){.path = setting->text}, error);
    }
    return true;
}

static bool open_own(Command *command, Opened *opened, Error *error) {
    Run *const run = &command->settings.run;
    const Files *const files = &command->files;
    run->out = &opened->output.output;
    if (!file_output_open(&opened->output, files->output, error)) {
        return false;
    }
    if (command->settings.operation->files == FILES_NONE) {
        return true;
    }
    run->in = &opened->input.input;
    const bool ok =
        file_input_open(&opened->input, files->inputs, files->input_count, run->columns, error);
    opened->output.origin = opened->input.origin;
    return ok;
}

static bool close_all(Opened *opened, size_t count, bool ok, Error *error) {
    for (size_t i = 0; i < count; i++) {
        ok =
            ok && (opened[i].output.writer == NULL || file_output_finish(&opened[i].output, error));
    }
    for (size_t i = 0; i < count; i++) {
        if (opened[i].output.writer != NULL) {
            ok = file_output_close(&opened[i].output, ok, error);
        }
        file_input_close(&opened[i].input);
        table_free(&opened[i].table);
    }
    return ok;
}

bool command_run(Command *command, Error *error) {
    Settings *const settings = &command->settings;
    const Tool *const tool = command->tool;
    Opened *const opened = ARENA_ARRAY(&settings->arena, Opened, settings->count + 1);
    if (opened == NULL) {
        return error_memory(error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < settings->count; i++) {
        ok = open_setting(command, &settings->items[i], &opened[i], error);
    }
    ok = ok && (tool->opens_files || open_own(command, &opened[settings->count], error)) &&
         (tool->run != NULL ? tool->run(&settings->run, &command->files, settings->options, error)
                            : tool->operation->run(&settings->run, settings->options, error));
    return close_all(opened, settings->count + 1, ok, error);
}
