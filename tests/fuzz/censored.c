/* Any text is either no range, or an ordered one that reads back the same from its own ends, and
   that no kept value leaves. Any text is either refused as --bounds, or gives ordered bounds. */
#include "frame/censored.h"
#include "base/arena.h"
#include "check.h"
#include "variable/domain.h"

static void check_round_trip(Censored cell) {
    char text[100];
    if (isinf(cell.ends.least)) {
        snprintf(text, sizeof text, "<%s%.17g", cell.strict ? "" : "=", cell.ends.most);
    } else if (isinf(cell.ends.most)) {
        snprintf(text, sizeof text, ">%s%.17g", cell.strict ? "" : "=", cell.ends.least);
    } else {
        snprintf(text, sizeof text, "%.17g-%.17g", cell.ends.least, cell.ends.most);
    }
    Censored again;
    CHECK(censored_parse(text_of(text), '.', &again));
    CHECK(again.ends.least == cell.ends.least && again.ends.most == cell.ends.most);
    CHECK(again.strict == cell.strict);
}

static void check_kept(Censored cell, bool whole) {
    const Range range = censored_range(cell, whole);
    CHECK(range.least <= range.most);
    CHECK(range.least >= cell.ends.least && range.most <= cell.ends.most);
    const Domain domain = {KIND_COUNT, {0, INFINITY}, whole};
    const double values[] = {-1e300, -0.5, 0, 3.7, 1e300};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const double kept = domain_keep(&domain, range, values[i]);
        CHECK(kept >= range.least && kept <= range.most);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Error error;
    const Text text = {(const char *)data, size};
    Censored cell;
    if (censored_parse(text, '.', &cell)) {
        CHECK(range_is_limited(cell.ends) && !censored_is_word(text));
        check_round_trip(cell);
        check_kept(cell, false);
        check_kept(cell, true);
    } else {
        (void)censored_is_word(text);
    }
    Arena arena = {0};
    const char *const option = arena_string(&arena, text.start, size);
    const char *const columns[] = {"a", "b"};
    Bounds bounds[COUNT_OF(columns)];
    if (bounds_parse_columns(&option, 1, columns, COUNT_OF(columns), bounds, &error)) {
        CHECK(bounds[0].given || bounds[1].given);
        CHECK(bounds[0].range.least < bounds[0].range.most);
    } else {
        CHECK(error.usage);
    }
    arena_free(&arena);
    return 0;
}
