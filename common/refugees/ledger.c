#include "refugees/ledger.h"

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

static void put_entry(const Entry *entry, Table *out) {
    table_put(out, text_of(entry->host));
    table_put(out, text_of(entry->origin));
    table_put_number(out, FIRST_YEAR + entry->year);
    table_put_number(out, (double)entry->tally.people);
    table_put_number(out, entry->tally.redacted);
    table_put(out, text_of(REASONS[entry->reason]));
}

bool ledger_write(Ledger *ledger, Output *output, Error *error) {
    Entry *const entries = (Entry *)(void *)ledger->entries.bytes;
    const size_t count = ledger->entries.length / sizeof *entries;
    if (count > 0) {
        qsort(entries, count, sizeof *entries, compare_entries);
    }
    Table out;
    bool ok = table_start_named(&out, "host,origin,year,value,redacted,reason", error) &&
              (!ledger->entries.failed || error_memory(error));
    for (size_t i = 0; ok && i < count;) {
        Entry sum = entries[i];
        while (++i < count && compare_entries(&sum, &entries[i]) == 0) {
            tally_add(&sum.tally, entries[i].tally);
        }
        put_entry(&sum, &out);
    }
    ok = ok && output_write(output, &out, error);
    table_free(&out);
    return ok;
}

void ledger_free(Ledger *ledger) {
    buffer_free(&ledger->entries);
}
