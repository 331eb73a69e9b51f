#include "io/import/choice.h"

void choice_offer(Choice *choice, Text name) {
    const char *const end = memchr(name.start, '\0', name.length);
    buffer_add(&choice->names, end != NULL ? (Text){name.start, (size_t)(end - name.start)} : name);
    buffer_add_byte(&choice->names, '\0');
    choice->count++;
}

static Text without_folder(Text path) {
    Text name = path;
    while (text_split(&path, '/', &name)) {
    }
    return name;
}

bool choice_is_notes(Text name) {
    static const char *const words[] = {"footnote", "metadat",  "métadon", "readme", "manifest",
                                        "licen",    "codebook", ".pdf",    ".htm",   ".xml"};
    bool notes = text_equal_folded(name, text_of("notes"));
    for (name = without_folder(name); name.length > 0; name = text_after(name, 1)) {
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            const Text word = text_of(words[i]);
            notes |= word.length <= name.length &&
                     text_equal_folded((Text){name.start, word.length}, word);
        }
    }
    return notes;
}

static bool is_candidate(const char *name, const char *wanted) {
    if (wanted == NULL) {
        return !choice_is_notes(text_of(name));
    }
    return strcmp(name, wanted) == 0 || text_is(without_folder(text_of(name)), wanted);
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
    size_t data = SIZE_MAX;
    *index = 0;
    const char *name = choice->names.bytes;
    for (size_t i = 0; ok && i < choice->count; i++, name += strlen(name) + 1) {
        if (is_candidate(name, wanted)) {
            candidates++;
            *index = i;
        }
        data = text_equal_folded(text_of(name), text_of("data")) ? i : data;
    }
    if (wanted == NULL && choice->prefers_data && data != SIZE_MAX) {
        candidates = 1;
        *index = data;
    }
    const bool alone = wanted == NULL && choice->count == 1;
    ok = ok && (candidates == 1 || alone || refuse(choice, wanted, source, error));
    buffer_free(&choice->names);
    choice->count = 0;
    return ok;
}
