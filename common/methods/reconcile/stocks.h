/* What the model reads: counts by pair and period, and each host's residual. */
#ifndef LACUNA_METHODS_RECONCILE_STOCKS_H
#define LACUNA_METHODS_RECONCILE_STOCKS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { SLOT_OUTSIDE, SLOT_REPORTED, SLOT_GAP } SlotKind;

typedef struct {
    double residual;
    double named;   /* the people in its reported pairs */
    bool reporting; /* it is not silent */
    bool has_flows; /* arrivals were recorded from some origin */
} HostYear;

/* The slot of pair p in period t is p * periods + t. A host's pairs are consecutive. */
typedef struct {
    size_t hosts;
    size_t origins;
    size_t pairs;
    size_t periods;
    double *time;       /* of each period, in units of the shortest step */
    size_t *first_pair; /* of each host, and one past the last */
    uint32_t *host;     /* of each pair */
    uint32_t *origin;   /* of each pair */
    uint64_t *key;      /* of each pair, for random numbers */
    uint8_t *kind;      /* of each slot: a SlotKind */
    float *count;       /* of each slot: the report, or the imputer's median, or NAN */
    float *arrivals;    /* of each slot */
    HostYear *years;    /* host * periods + t */
} Stocks;

static inline size_t stocks_slot(const Stocks *stocks, size_t pair, size_t period) {
    return pair * stocks->periods + period;
}

/* The report or the imputer's median, or 0 if there is neither. */
static inline double stocks_filled(const Stocks *stocks, size_t slot) {
    return isnan(stocks->count[slot]) ? 0 : stocks->count[slot];
}

static inline HostYear *stocks_year(const Stocks *stocks, size_t host, size_t period) {
    return &stocks->years[host * stocks->periods + period];
}

#endif
