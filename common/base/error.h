/* How the library speaks: failures are returned, remarks go to an observer. */
#ifndef LACUNA_BASE_ERROR_H
#define LACUNA_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_STYLE gnu_printf /* its "printf" is Microsoft's, without %zu */
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(at) __attribute__((format(PRINTF_STYLE, at, (at) + 1)))

enum { ERROR_CAPACITY = 8192, ERROR_NAME_BYTES = 256 };

typedef struct {
    bool usage; /* the command line is at fault, not the data */
    bool cancelled;
    size_t line;                   /* of the row at fault, or 0 */
    char column[ERROR_NAME_BYTES]; /* at fault, or empty */
    char message[ERROR_CAPACITY];
} Error;

void error_format(Error *error, bool usage, const char *format, ...) PRINTF_LIKE(3);
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts "PREFIX: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_failure(void) {
    return false;
}

/* These are false, so that a function fails with `return error_set(error, ...)`. */
#define error_set(error, ...) (error_format((error), false, __VA_ARGS__), error_failure())
#define error_usage(error, ...) (error_format((error), true, __VA_ARGS__), error_failure())
#define error_memory(error) error_set((error), "out of memory")
#define error_cancelled(error)                                                                     \
    (error_format((error), false, "cancelled"), (error)->cancelled = true, error_failure())

/* Where remarks and progress go. The observer and either function may be NULL. */
typedef struct {
    void (*note)(void *context, const char *line);
    /* The total is 0 if unknown. False asks the work to stop, and stays false once it has been. */
    bool (*progress)(void *context, const char *unit, size_t done, size_t total);
    void *context;
} Observer;

void observer_note(const Observer *observer, const char *format, ...) PRINTF_LIKE(2);
/* Cheap, and safe to call from any thread. If it is false, stop and fail with error_cancelled. */
bool observer_progress(const Observer *observer, const char *unit, size_t done, size_t total);

#endif
