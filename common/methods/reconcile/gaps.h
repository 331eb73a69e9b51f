/* Missing cells of one host, with the evidence around them. */
#ifndef LACUNA_METHODS_RECONCILE_GAPS_H
#define LACUNA_METHODS_RECONCILE_GAPS_H

#include "methods/reconcile/evidence.h"

/* UNHCR hides or rounds counts up to this, so any pair may hold as many. */
#define FEW_MOST 4.0F

/* Where a cell lies among its pair's reports. A pair that has none is taken as 0 at its end. */
typedef enum { LEADING, BETWEEN, TRAILING, POSITIONS } Position;

/* A pair's periods first..end-1, which lie between its reports, or between one and an end. */
typedef struct {
    size_t pair;
    size_t first;
    size_t end;
    Position position;
} GapRun;

/* Moves on to the pair's next run, from one that starts as {pair}. False if there is none. */
static inline bool gap_run_next(const Stocks *stocks, GapRun *run) {
    const uint8_t *const kind = stocks->kind + stocks_slot(stocks, run->pair, 0);
    while (run->end < stocks->periods && kind[run->end] == SLOT_REPORTED) {
        run->end++;
    }
    run->first = run->end;
    while (run->end < stocks->periods && kind[run->end] != SLOT_REPORTED) {
        run->end++;
    }
    run->position = run->first == 0 ? LEADING : run->end == stocks->periods ? TRAILING : BETWEEN;
    return run->end > run->first;
}

typedef struct {
    Position position;
    Targets targets;
    Anchors anchors[DIRECTIONS]; /* FORWARD unless they are leading, BACKWARD unless trailing */
    Lanes imputed;               /* or NAN */
    Lanes intake;                /* the host's discounted arrivals from all origins */
    Lanes recorded;              /* the time since the host first recorded arrivals */
    Lanes admitted;              /* all of its arrivals so far */
    Lanes reporting;             /* 1 unless the host is silent */
} Gaps;

#endif
