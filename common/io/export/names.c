#include "io/export/names.h"

#include "frame/words.h"

#include <stdio.h>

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

static bool is_reserved(const char *name) {
    static const char *const words[] = {"_all",  "_b",  "byte", "_coef", "_cons", "double", "float",
                                        "if",    "in",  "int",  "long",  "_n",    "_N",     "_pi",
                                        "_pred", "_rc", "_se",  "_skip", "strL",  "using",  "with"};
    bool reserved = strncmp(name, "str", 3) == 0 && name[3] >= '0' && name[3] <= '9';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        reserved = reserved || strcmp(name, words[i]) == 0;
    }
    return reserved;
}

/* The bytes of the letter or digit that `text` starts with, or 0. Beyond ASCII these are the
   letters of Latin, Greek and Cyrillic. */
static size_t letter_length(const unsigned char *text) {
    const unsigned code =
        (text[0] & 0xE0U) == 0xC0U ? (text[0] & 0x1FU) << 6U | (text[1] & 0x3FU) : 0;
    if ((code >= 0xC0 && code < 0x250 && code != 0xD7 && code != 0xF7) ||
        (code >= 0x388 && code < 0x482)) {
        return 2;
    }
    const unsigned lower = text[0] | 0x20U;
    return (lower >= 'a' && lower <= 'z') || (text[0] >= '0' && text[0] <= '9') || text[0] == '_';
}

const char *stata_name(const char *name, Arena *arena) {
    char legal[STATA_NAME_BYTES + 2] = "v";
    size_t length = 1;
    bool gap = false;
    for (const char *at = name; *at != '\0';) {
        const size_t letter = letter_length((const unsigned char *)at);
        if (letter > 0 && length + gap + letter > STATA_NAME_BYTES + 1) {
            break;
        }
        if (letter > 0) {
            legal[length] = '_';
            memcpy(legal + length + gap, at, letter);
            length += gap + letter;
        }
        gap = letter == 0 && length > 1;
        at += letter > 0 ? letter : 1;
    }
    const bool prefixed =
        length == 1 || (legal[1] >= '0' && legal[1] <= '9') || is_reserved(legal + 1);
    const Text whole = text_of(prefixed ? legal : legal + 1);
    const Text cut = text_cut(whole, STATA_NAME_BYTES);
    return arena_string(arena, cut.start, cut.length);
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

/* Enters the name, and says whether it is new. */
static bool claim(Column *taken, const char *name, bool ignore_case, Buffer *scratch) {
    scratch->length = 0;
    for (const char *at = name; *at != '\0'; at++) {
        const bool folds = ignore_case && *at >= 'A' && *at <= 'Z';
        buffer_add_byte(scratch, (char)(folds ? *at - 'A' + 'a' : *at));
    }
    const size_t before = taken->entries;
    column_enter(taken, buffer_text(scratch));
    return taken->entries > before || scratch->failed || column_failed(taken);
}

bool names_make_distinct(const char **names, size_t count, size_t bytes, bool ignore_case,
                         Arena *arena, Error *error) {
    Column taken = {.distinct = true};
    Buffer scratch = {0};
    for (size_t i = 0; i < count; i++) {
        const char *const first = names[i];
        size_t number = i + 1;
        while (names[i] != NULL && !claim(&taken, names[i], ignore_case, &scratch)) {
            names[i] = numbered(first, number++, bytes, arena);
        }
    }
    const bool ok = !(arena->failed || scratch.failed || column_failed(&taken));
    column_free(&taken);
    buffer_free(&scratch);
    return ok || error_memory(error);
}
