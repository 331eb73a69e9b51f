#include "io/export/names.h"

#include <search.h>
#include <stdio.h>
#include <strings.h>

Text text_cut(Text text, size_t bytes) {
    const size_t most = text.length < bytes ? text.length : bytes;
    return (Text){text.start, text_valid_length((Text){text.start, most})};
}

const char *text_terminated(Text text, Buffer *scratch) {
    scratch->length = 0;
    buffer_add(scratch, text);
    buffer_add_byte(scratch, '\0');
    return scratch->failed ? "" : scratch->bytes;
}

static int compare_exact(const void *a, const void *b) {
    return strcmp(a, b);
}

static int compare_folded(const void *a, const void *b) {
    return strcasecmp(a, b);
}

static void keep_name(void *name) {
    (void)name;
}

static const char *numbered(const char *name, size_t number, size_t bytes, Arena *arena) {
    char suffix[24];
    const size_t length = (size_t)snprintf(suffix, sizeof suffix, "_%zu", number);
    const Text stem = text_cut(text_of(name), bytes - length);
    char *const joined = ARENA_ARRAY(arena, char, stem.length + length + 1);
    if (joined != NULL) {
        memcpy(joined, stem.start, stem.length);
        memcpy(joined + stem.length, suffix, length + 1);
    }
    return joined;
}

bool names_make_distinct(const char **names, size_t count, size_t bytes, bool ignore_case,
                         Arena *arena, Error *error) {
    int (*const compare)(const void *, const void *) = ignore_case ? compare_folded : compare_exact;
    void *taken = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *const first = names[i];
        for (size_t number = i + 1; names[i] != NULL && tfind(names[i], &taken, compare) != NULL;) {
            names[i] = numbered(first, number++, bytes, arena);
        }
        ok = names[i] != NULL && tsearch(names[i], &taken, compare) != NULL;
    }
    tdestroy(taken, keep_name);
    return ok || error_memory(error);
}
