#include "base/names.h"

enum { LATIN_FIRST = 0xC0, LATIN_END = 0x180 };

/* The bare letter of each of U+00C0 to U+017F. */
static const char BARE_LATIN[LATIN_END - LATIN_FIRST + 1] = "aaaaaaaceeeeiiiidnooooo ouuuuyts"
                                                            "aaaaaaaceeeeiiiidnooooo ouuuuyty"
                                                            "aaaaaaccccccccddddeeeeeeeeeegggg"
                                                            "gggghhhhiiiiiiiiiiiijjkkklllllll"
                                                            "lllnnnnnnnnnoooooooorrrrrrssssss"
                                                            "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

static const struct {
    const char *word;
    const char *shortened;
} ABBREVIATIONS[] = {{"republic", "rep"}, {"democratic", "dem"}, {"saint", "st"}, {"ofthe", "of"}};

/* Takes the first character off UTF-8 text. */
static uint32_t take_character(Text *text) {
    uint32_t character = (unsigned char)text->start[0];
    size_t length = 1;
    if (character >= 0xC0) {
        const size_t wanted = character < 0xE0 ? 2 : character < 0xF0 ? 3 : 4;
        character &= 0x7FU >> wanted;
        for (; length < wanted && length < text->length; length++) {
            character = character << 6U | ((unsigned char)text->start[length] & 0x3FU);
        }
    }
    *text = (Text){text->start + length, text->length - length};
    return character;
}

/* Latin-1's signs, modifier letters, combining accents and general punctuation. */
static bool is_ornament(uint32_t character) {
    return character < LATIN_FIRST || (character >= 0x2B0 && character < 0x370) ||
           (character >= 0x2000 && character < 0x2070);
}

/* A space for what is dropped. Other scripts keep a byte that no Latin letter has. */
static char bare_letter(uint32_t character) {
    if (character >= 'A' && character <= 'Z') {
        return (char)(character - 'A' + 'a');
    }
    if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9')) {
        return (char)character;
    }
    if (is_ornament(character)) {
        return ' ';
    }
    if (character < LATIN_END) {
        return BARE_LATIN[character - LATIN_FIRST];
    }
    return (char)((character & 0x7FU) | 0x80U);
}

static void abbreviate(char *letters) {
    for (size_t i = 0; i < COUNT_OF(ABBREVIATIONS); i++) {
        char *const word = strstr(letters, ABBREVIATIONS[i].word);
        if (word != NULL) {
            const Text shortened = text_of(ABBREVIATIONS[i].shortened);
            const char *const rest = word + strlen(ABBREVIATIONS[i].word);
            memcpy(word, shortened.start, shortened.length);
            memmove(word + shortened.length, rest, strlen(rest) + 1);
        }
    }
}

NameKey name_key(Text name) {
    NameKey key = {{0}};
    const Text ampersand = text_of("and");
    size_t length = 0;
    while (name.length > 0 && length + ampersand.length < NAME_BYTES) {
        const uint32_t character = take_character(&name);
        const char letter = bare_letter(character);
        if (character == '&') {
            memcpy(key.letters + length, ampersand.start, ampersand.length);
            length += ampersand.length;
        } else if (letter != ' ') {
            key.letters[length++] = letter;
        }
    }
    abbreviate(key.letters);
    return key;
}

bool name_is_among(const NameKey *key, const char *names) {
    Text name;
    for (Text rest = text_of(names); text_split(&rest, '|', &name);) {
        const NameKey other = name_key(name);
        if (name_keys_equal(key, &other)) {
            return true;
        }
    }
    return false;
}

bool name_is_row_number(const char *name) {
    const NameKey key = name_key(text_of(name));
    return name_is_among(&key, "|X|...1|V1|Unnamed: 0|row_name");
}
