/* Any text as --where is either refused with a message, or names only what it contains. */
#include "check.h"
#include "io/cli/mention.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Error error;
    Arena arena = {0};
    Mentions mentions;
    const char *const expression = arena_string(&arena, (const char *)data, size);
    error.message[0] = '\0';
    if (mentions_find(expression, &arena, &mentions, &error)) {
        for (size_t i = 0; i < mentions.count; i++) {
            CHECK(strstr(expression, mentions.mention[i].name) != NULL);
            CHECK(mentions.mention[i].equals.length == 0 || mentions.mention[i].use != USE_ANY);
        }
    } else {
        CHECK(error.usage && error.message[0] != '\0');
    }
    arena_free(&arena);
    return 0;
}
