/* What stands behind the handles of lacuna.h. */
#ifndef LACUNA_API_HANDLES_H
#define LACUNA_API_HANDLES_H

#include "call/settings.h"
#include "lacuna.h"

/* A result is a MemoryOutput, so that an operation can write straight into it. */
struct lacuna_table {
    MemoryOutput held;
    const char *fault; /* why a column could not be added; or NULL */
};

/* What stands behind one option. */
typedef struct {
    MemoryInput input;
    lacuna_table output;
} Attachment;

struct lacuna_call {
    Settings settings;
    Attachment attached[MOST_OPTIONS];
    lacuna_table result;
    Observer observer;
    bool failed;
    bool ran;
    Error error;
};

/* The operation must outlive the call. */
lacuna_call *call_start(const Operation *operation);

#endif
