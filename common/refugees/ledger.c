#include "refugees/ledger.h"

#include "frame/number.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const REASONS[REASON_COUNT] = {
    "outside the years", "unknown to unknown",  "no state",     "same state",
    "micro-state",       "outside the extract", "redacted as 2"};

typedef struct {
    const char *host;
    const char *origin;
    Tally tally;
    uint32_t year;
    Reason reason;
} Entry;

void ledger_add(Ledger *ledger, Reason reason, const char *host, const char *origin, size_t year,
                Tally tally) {
    ledger->people[reason] += tally.people;
    if (ledger->itemized && (tally.people != 0 || tally.redacted > 0)) {
        const Entry entry = {host, origin, tally, (uint32_t)year, reason};
        buffer_add(&ledger->entries, (Text){(const char *)&entry, sizeof entry});
    }
}

bool ledger_balance(const Ledger *ledger, int64_t in_panel, const Observer *observer,
                    Error *error) {
    Buffer reasons = {0};
    int64_t in_ledger = 0;
    for (size_t reason = 0; reason < REASON_COUNT; reason++) {
        in_ledger += ledger->people[reason];
        if (ledger->people[reason] != 0) {
            buffer_printf(&reasons, "%s%s %" PRId64, reasons.length == 0 ? " (" : ", ",
                          REASONS[reason], ledger->people[reason]);
        }
    }
    buffer_add_string(&reasons, reasons.length > 0 ? ")" : "");
    if (ledger->stars > 0) {
        buffer_printf(&reasons, "; redacted counts: %zu", ledger->stars);
    }
    observer_note(
        observer,
        "%" PRId64 " people read = %" PRId64 " in the panel + %" PRId64 " in the ledger%.*s",
        ledger->read, in_panel, in_ledger, (int)reasons.length, buffer_text(&reasons).start);
    buffer_free(&reasons);
    return ledger->read == in_panel + in_ledger ||
           error_set(error, "the ledger does not balance, which is a bug: please report it");
}

static int compare_names(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a, b);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *const a = left;
    const Entry *const b = right;
    int order = (int)a->reason - (int)b->reason;
    order = order != 0 ? order : compare_names(a->host, b->host);
    order = order != 0 ? order : compare_names(a->origin, b->origin);
    return order != 0 ? order : (int)a->year - (int)b->year;
}

static void write_entry(const Entry *entry, Buffer *out) {
    const char *const names[] = {entry->host, entry->origin};
    const int64_t numbers[] = {FIRST_YEAR + entry->year, entry->tally.people,
                               entry->tally.redacted};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_add_string(out, names[i]);
        buffer_add_byte(out, '\t');
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_add_integer(out, numbers[i]);
        buffer_add_byte(out, '\t');
    }
    buffer_add_string(out, REASONS[entry->reason]);
    buffer_add_byte(out, '\n');
}

bool ledger_write(Ledger *ledger, Buffer *out, Error *error) {
    Entry *const entries = (Entry *)(void *)ledger->entries.bytes;
    const size_t count = ledger->entries.length / sizeof *entries;
    if (count > 0) {
        qsort(entries, count, sizeof *entries, compare_entries);
    }
    buffer_add_string(out, "host\torigin\tyear\tvalue\tredacted\treason\n");
    for (size_t i = 0; i < count;) {
        Entry sum = entries[i];
        while (++i < count && compare_entries(&sum, &entries[i]) == 0) {
            tally_add(&sum.tally, entries[i].tally);
        }
        write_entry(&sum, out);
    }
    return (!ledger->entries.failed && !out->failed) || error_memory(error);
}

void ledger_free(Ledger *ledger) {
    buffer_free(&ledger->entries);
}
