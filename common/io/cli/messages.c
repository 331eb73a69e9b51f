#include "io/cli/messages.h"

#include "base/threads.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const double FIRST_DELAY = 1;
static const double INTERVAL = 0.2;

static const char *tool_name;
static _Atomic double next_progress;
static atomic_bool progress_shown;

void messages_end(void) {
    if (atomic_exchange(&progress_shown, false)) {
        fputs("\r\033[K", stderr);
    }
}

void messages_print(const char *line) {
    messages_end();
    fprintf(stderr, "%s: %s\n", tool_name, line);
}

static void show_note(void *context, const char *line) {
    (void)context;
    messages_print(line);
}

static bool show_progress(void *context, const char *unit, size_t done, size_t total) {
    (void)context;
    const double now = threads_clock();
    double due = next_progress;
    if (now < due || !atomic_compare_exchange_strong(&next_progress, &due, now + INTERVAL)) {
        return true;
    }
    if (total > 0) {
        fprintf(stderr, "\r%s: %zu of %zu %s\033[K", tool_name, done, total, unit);
    } else {
        fprintf(stderr, "\r%s: %zu %s\033[K", tool_name, done, unit);
    }
    progress_shown = true;
    return true;
}

const Observer *messages_start(const char *tool) {
    static Observer observer = {.note = show_note};
    tool_name = tool;
    next_progress = threads_clock() + FIRST_DELAY;
    observer.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    return &observer;
}
