#include "methods/reconcile/features.h"

#include "stats/elementary.h"

#include <math.h>

/* How many periods behind a report describe its series. */
enum { HISTORY = 5 };

static void add_arrivals(size_t pair, const double *retained, Evidence *evidence) {
    const Stocks *const stocks = evidence->stocks;
    double came = 0;
    double recent = 0;
    for (size_t t = 0; t < stocks->periods; t++) {
        const size_t slot = stocks_slot(stocks, pair, t);
        came += stocks->arrivals[slot];
        recent = recent * retained[t] + stocks->arrivals[slot];
        evidence->came[slot] = (float)came;
        evidence->recent[slot] = (float)recent;
        evidence->intake[stocks->host[pair] * stocks->periods + t] += recent;
    }
}

/* Adds the pair to its origin's stock abroad, along a geometric line between its reports. */
static void add_stock(size_t pair, Evidence *evidence) {
    const Stocks *const stocks = evidence->stocks;
    const size_t first = stocks_slot(stocks, pair, 0);
    float *const own = evidence->own + first;
    size_t last = SIZE_MAX;
    for (size_t t = 0; t < stocks->periods; t++) {
        if (stocks->kind[first + t] != SLOT_REPORTED) {
            continue;
        }
        own[t] = stocks->count[first + t];
        if (last != SIZE_MAX && last + 1 < t) {
            const double growth =
                math_pow((1.0 + own[t]) / (1.0 + own[last]), 1.0 / (double)(t - last));
            for (size_t between = last + 1; between < t; between++) {
                own[between] = (float)((1.0 + own[between - 1]) * growth - 1);
            }
        }
        last = t;
    }
    for (size_t t = 0; t < stocks->periods; t++) {
        evidence->abroad[stocks->origin[pair] * stocks->periods + t] += own[t];
        evidence->filled[stocks->origin[pair] * stocks->periods + t] +=
            stocks_filled(stocks, first + t);
    }
}

bool evidence_gather(const Stocks *stocks, const Constants *constants, Arena *arena,
                     Evidence *evidence) {
    const size_t slots = stocks->pairs * stocks->periods;
    *evidence = (Evidence){.stocks = stocks,
                           .came = ARENA_ARRAY(arena, float, slots),
                           .recent = ARENA_ARRAY(arena, float, slots),
                           .own = ARENA_ARRAY(arena, float, slots),
                           .abroad = ARENA_ARRAY(arena, double, stocks->origins * stocks->periods),
                           .filled = ARENA_ARRAY(arena, double, stocks->origins * stocks->periods),
                           .intake = ARENA_ARRAY(arena, double, stocks->hosts * stocks->periods),
                           .arrivals = stocks->arrivals != NULL,
                           .elsewhere = constants->elsewhere > 0};
    double *const retained = ARENA_ARRAY(arena, double, stocks->periods);
    if (arena->failed) {
        return false;
    }
    for (size_t t = 1; t < stocks->periods; t++) {
        retained[t] = math_pow(RETENTION, stocks->time[t] - stocks->time[t - 1]);
    }
    for (size_t pair = 0; pair < stocks->pairs; pair++) {
        add_stock(pair, evidence);
        if (evidence->arrivals) {
            add_arrivals(pair, retained, evidence);
        }
    }
    return true;
}

Anchor anchor_at(const Stocks *stocks, size_t pair, size_t period, Direction direction) {
    const size_t slot = stocks_slot(stocks, pair, period);
    Anchor anchor = {.pair = pair, .period = period, .direction = direction, .alone = true};
    anchor.count = stocks->kind[slot] == SLOT_REPORTED ? stocks->count[slot] : 0;
    anchor.logarithm = math_log(1 + anchor.count);

    /* One step of 0.3 is assumed, so that a short series is not taken for a smooth one. */
    double steps = 0.3;
    double reports = 1;
    double nearer = anchor.logarithm;
    const size_t room = direction == FORWARD ? period : stocks->periods - 1 - period;
    for (size_t lag = 1; lag <= HISTORY && lag <= room; lag++) {
        const size_t behind = direction == FORWARD ? slot - lag : slot + lag;
        if (stocks->kind[behind] == SLOT_REPORTED) {
            const double logarithm = math_log(1.0 + stocks->count[behind]);
            if (lag == 1) {
                anchor.alone = false;
                anchor.trend = math_clamp(anchor.logarithm - logarithm, -2, 2);
            }
            anchor.usual += logarithm - anchor.logarithm;
            steps += fabs(logarithm - nearer);
            nearer = logarithm;
            reports++;
        }
    }
    anchor.usual = math_clamp(anchor.usual / reports, -3, 3);
    anchor.roughness = math_log(steps / reports / 0.3);
    return anchor;
}

/* The change in the origin's stock in other hosts. It says little where this pair dwarfs them. */
static double change_elsewhere(const Evidence *evidence, const Anchor *anchor, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    const double *const abroad = evidence->abroad + stocks->origin[anchor->pair] * stocks->periods;
    const float *const own = evidence->own + stocks_slot(stocks, anchor->pair, 0);
    const double damping = 10 + 0.02 * anchor->count;
    return math_log((abroad[period] - own[period] + damping) /
                    (abroad[anchor->period] - own[anchor->period] + damping));
}

typedef struct {
    double balance; /* the change if all who came in between had stayed */
    double change;  /* in the discounted arrivals */
    double pull;    /* of discounted arrivals that are many times the report */
} ArrivalSigns;

static ArrivalSigns read_arrivals(const Evidence *evidence, const Anchor *anchor, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    const size_t from = stocks_slot(stocks, anchor->pair, anchor->period);
    const size_t to = stocks_slot(stocks, anchor->pair, period);
    const double damping = 1 + 0.05 * anchor->count;
    const double stayed = anchor->count + evidence->came[to] - evidence->came[from];
    ArrivalSigns signs = {
        .balance = math_log(((stayed > 0 ? stayed : 0) + damping) / (anchor->count + damping)),
        .pull = math_log(1 + 0.1 * evidence->recent[to] / (1 + anchor->count))};
    signs.change = math_log((evidence->recent[to] + damping) / (evidence->recent[from] + damping));
    return signs;
}

void features_find(const Evidence *evidence, const Anchor *anchor, size_t period,
                   Features *features) {
    const Stocks *const stocks = evidence->stocks;
    const HostYear *const year = stocks_year(stocks, stocks->host[anchor->pair], period);
    const double apart = fabs(stocks->time[period] - stocks->time[anchor->period]);
    const double distance = math_log(apart > 1 ? apart : 1);
    const double size = (anchor->logarithm - 6) / 3; /* 0 at 400 people, 1 at 8,000 */
    const double elsewhere = evidence->elsewhere ? change_elsewhere(evidence, anchor, period) : 0;
    const double fall = elsewhere < 0 ? elsewhere : 0;
    const ArrivalSigns arrivals =
        evidence->arrivals ? read_arrivals(evidence, anchor, period) : (ArrivalSigns){0};
    const double ebb = arrivals.change < 0 ? arrivals.change : 0;
    const double signal = fabs(elsewhere) + fabs(arrivals.change) + fabs(arrivals.balance);
    *features = (Features){
        .centre = {1, distance, size, distance * size, anchor->trend, anchor->usual, fall,
                   fall * size, elsewhere - fall, arrivals.balance, arrivals.balance * size, ebb,
                   arrivals.change - ebb, arrivals.pull, year->has_flows ? 0 : ebb},
        .scale = {1, distance, size, anchor->roughness, math_log(0.2 + signal), anchor->alone,
                  distance * anchor->roughness, math_log(0.1 + fabs(anchor->trend))},
        .nobody = {1, distance, size, distance * size, math_clamp(elsewhere - fall, 0, 1),
                   anchor->alone, fall, fall * size, math_clamp(arrivals.balance, -3, 1),
                   math_clamp(arrivals.balance, -3, 1) * size, ebb,
                   math_clamp(arrivals.pull, 0, 0.5), ebb * size, ebb * (1 - math_exp(fall))},
        .listed = {1, size},
        .uncounted = {1, size > -0.5 ? size : -0.5},
        .spell = 0.5 * distance,
        .unnamed = {1, math_clamp(math_log((1 + year->residual) / (1 + year->named)), -8, 8), size},
        .room = year->residual / (1 + year->residual + 0.1 * anchor->count)};
}
