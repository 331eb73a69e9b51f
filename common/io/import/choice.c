#include "io/import/choice.h"

void choice_offer(Choice *choice, const char *name) {
    buffer_add(&choice->names, (Text){name, strlen(name) + 1});
    choice->count++;
}

static const char *without_folder(const char *name) {
    const char *const slash = strrchr(name, '/');
    return slash != NULL ? slash + 1 : name;
}

static bool is_notes(const char *name) {
    static const char *const words[] = {"footnote", "metadat", "readme", "manifest", "licen",
                                        "codebook", ".pdf",    ".htm",   ".xml"};
    bool notes = strcasecmp(name, "notes") == 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        notes = notes || strcasestr(without_folder(name), words[i]) != NULL;
    }
    return notes;
}

static bool is_candidate(const char *name, const char *wanted) {
    if (wanted == NULL) {
        return !is_notes(name);
    }
    return strcmp(name, wanted) == 0 || strcmp(without_folder(name), wanted) == 0;
}

bool choice_starts_with(const Choice *choice, const char *wanted) {
    return wanted != NULL && is_candidate(buffer_text(&choice->names).start, wanted);
}

static bool refuse(const Choice *choice, const char *wanted, const char *source, Error *error) {
    enum { MOST_SHOWN = 20 };
    if (choice->count == 0) {
        return error_set(error, "%s: the file holds no table", source);
    }
    if (wanted != NULL) {
        error_format(error, false, "%s: no one table is called '%s'; there are", source, wanted);
    } else {
        error_format(error, false, "%s: the file holds several tables:", source);
    }
    const char *name = choice->names.bytes;
    for (size_t i = 0; i < choice->count && i < MOST_SHOWN; i++, name += strlen(name) + 1) {
        error_append(error, "%s '%.*s'", i > 0 ? "," : "", TEXT_ARGS(text_of(name)));
    }
    error_append(error, "%s; take one out with convert-table --table NAME",
                 choice->count > MOST_SHOWN ? " and more" : "");
    return false;
}

bool choice_make(Choice *choice, const char *wanted, const char *source, size_t *index,
                 Error *error) {
    bool ok = !choice->names.failed || error_memory(error);
    size_t candidates = 0;
    *index = 0;
    const char *name = choice->names.bytes;
    for (size_t i = 0; ok && i < choice->count; i++, name += strlen(name) + 1) {
        if (is_candidate(name, wanted)) {
            candidates++;
            *index = i;
        }
    }
    const bool alone = wanted == NULL && choice->count == 1;
    ok = ok && (candidates == 1 || alone || refuse(choice, wanted, source, error));
    buffer_free(&choice->names);
    choice->count = 0;
    return ok;
}
