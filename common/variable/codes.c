#include "variable/codes.h"

#include "stats/order.h"

#include <stdlib.h>

/* Both in spells: a value that a series keeps is seen once, for all it says about other values. */
static const double MOST_NEW = 0.02; /* the share of those whose value occurs in no other */
static const double COMMON = 6;

size_t codes_nearest(const Domain *domain, double value) {
    size_t rank = 0;
    while (rank + 1 < domain->code_count &&
           value > domain->codes[rank] / 2 + domain->codes[rank + 1] / 2) {
        rank++;
    }
    return rank;
}

/* False if there are too many. */
static bool list_values(const Observations *seen, Domain *domain) {
    for (size_t i = 0; i < seen->count; i++) {
        const double value = seen->values[i];
        if (isnan(value) ||
            (domain->code_count > 0 && domain->codes[codes_nearest(domain, value)] == value)) {
            continue;
        }
        if (domain->code_count == MOST_CODES) {
            return false;
        }
        domain->codes[domain->code_count++] = value + 0.0;
        qsort(domain->codes, domain->code_count, sizeof(double), order_compare);
    }
    return true;
}

/* By rank. */
typedef struct {
    double spells[MOST_CODES];
    double moves[MOST_CODES][MOST_CODES];
} Tally;

static Tally tally_codes(const Observations *seen, const Domain *domain) {
    Tally tally = {0};
    for (size_t i = 0; i < seen->count; i++) {
        tally.spells[codes_nearest(domain, seen->values[i])] += !isnan(seen->values[i]);
    }
    for (size_t i = 0; i < seen->pair_count; i++) {
        const double from = seen->values[seen->pairs[i].first];
        const double to = seen->values[seen->pairs[i].second];
        const size_t rank = codes_nearest(domain, from);
        if (from == to) {
            tally.spells[rank] = fmax(tally.spells[rank] - 1, 1);
        } else if (!isnan(from + to)) {
            tally.moves[rank][codes_nearest(domain, to)]++;
        }
    }
    return tally;
}

/* A price that all units share has few values too, and will be new again. Few of its moves are ever
   seen in reverse. */
static bool mostly_moves_on(const Tally *tally, size_t count) {
    double balance = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            balance += tally->moves[b][a] > 0 ? -tally->moves[a][b] : tally->moves[a][b];
        }
    }
    return balance > 0;
}

/* The chance of a new value is about the share of those seen once (Good 1953). Whole numbers that
   skip nothing between two common ones are an ordinary scale, or counts. */
bool codes_find(const Observations *seen, Domain *domain) {
    if (!list_values(seen, domain)) {
        return false;
    }
    const Tally tally = tally_codes(seen, domain);
    double spells = 0;
    double once = 0;
    bool skips = false;
    for (size_t rank = 0; rank < domain->code_count; rank++) {
        spells += tally.spells[rank];
        once += tally.spells[rank] == 1;
        skips = skips || (rank > 0 && fmin(tally.spells[rank - 1], tally.spells[rank]) >= COMMON &&
                          (!domain->whole || domain->codes[rank] - domain->codes[rank - 1] > 1));
    }
    return skips && spells >= LEAST_FOR_RANGE && once <= MOST_NEW * spells &&
           !mostly_moves_on(&tally, domain->code_count);
}
