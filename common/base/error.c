#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(Error *error, bool usage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->usage = usage;
    error->cancelled = false;
    error->line = 0;
    error->column[0] = '\0';
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_append(Error *error, const char *format, ...) {
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", cause.message);
}

void observer_note(const Observer *observer, const char *format, ...) {
    if (observer == NULL || observer->note == NULL) {
        return;
    }
    char line[ERROR_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    observer->note(observer->context, line);
}

bool observer_progress(const Observer *observer, const char *unit, size_t done, size_t total) {
    return observer == NULL || observer->progress == NULL ||
           observer->progress(observer->context, unit, done, total);
}
