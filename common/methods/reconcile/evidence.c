#include "methods/reconcile/evidence.h"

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
        evidence->admitted[stocks->host[pair] * stocks->periods + t] += came;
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
            const float growth =
                math_expf(math_logf((1 + own[t]) / (1 + own[last])) / (float)(t - last));
            for (size_t between = last + 1; between < t; between++) {
                own[between] = (1 + own[between - 1]) * growth - 1;
            }
        }
        last = t;
    }
    for (size_t t = 0; t < stocks->periods; t++) {
        evidence->reported[stocks->origin[pair] * stocks->periods + t] += own[t];
        evidence->filled[stocks->origin[pair] * stocks->periods + t] +=
            stocks_filled(stocks, first + t);
    }
}

bool evidence_gather(const Stocks *stocks, const Constants *constants, Arena *arena,
                     Evidence *evidence) {
    const size_t slots = stocks->pairs * stocks->periods;
    const size_t origin_years = stocks->origins * stocks->periods;
    const bool arrivals = stocks->arrivals != NULL;
    *evidence = (Evidence){.stocks = stocks,
                           .came = arrivals ? ARENA_ARRAY(arena, float, slots) : NULL,
                           .recent = arrivals ? ARENA_ARRAY(arena, float, slots) : NULL,
                           .own = ARENA_ARRAY(arena, float, slots),
                           .reported = ARENA_ARRAY(arena, double, origin_years),
                           .filled = ARENA_ARRAY(arena, double, origin_years),
                           .intake = ARENA_ARRAY(arena, double, stocks->hosts * stocks->periods),
                           .admitted = ARENA_ARRAY(arena, double, stocks->hosts * stocks->periods),
                           .elsewhere = constants->elsewhere > 0};
    double *const retained = ARENA_ARRAY(arena, double, stocks->periods);
    if (arena->failed) {
        return false;
    }
    for (size_t t = 1; t < stocks->periods; t++) {
        retained[t] = math_exp(LOG_RETENTION * (stocks->time[t] - stocks->time[t - 1]));
    }
    for (size_t pair = 0; pair < stocks->pairs; pair++) {
        add_stock(pair, evidence);
        if (arrivals) {
            add_arrivals(pair, retained, evidence);
        }
    }
    return true;
}

static inline void moment_set(const Evidence *evidence, size_t pair, size_t period, size_t lane,
                              Moments *moments) {
    const Stocks *const stocks = evidence->stocks;
    const size_t slot = stocks_slot(stocks, pair, period);
    const size_t origin_year = stocks->origin[pair] * stocks->periods + period;
    const double reported = evidence->reported[origin_year] - evidence->own[slot];
    const double filled = evidence->filled[origin_year] - stocks_filled(stocks, slot);
    moments->time[lane] = (float)stocks->time[period];
    moments->came[lane] = evidence->came != NULL ? evidence->came[slot] : 0;
    moments->recent[lane] = evidence->came != NULL ? evidence->recent[slot] : 0;
    moments->reported[lane] = evidence->elsewhere ? fabsf((float)reported) : 0;
    moments->filled[lane] = fabsf((float)filled);
}

void anchor_set(const Evidence *evidence, size_t pair, size_t period, Direction direction,
                size_t lane, Anchors *anchors) {
    const Stocks *const stocks = evidence->stocks;
    const size_t slot = stocks_slot(stocks, pair, period);
    const size_t room = direction == FORWARD ? period : stocks->periods - 1 - period;
    moment_set(evidence, pair, period, lane, &anchors->at);
    anchors->count[lane] = stocks->kind[slot] == SLOT_REPORTED ? stocks->count[slot] : 0;
    anchors->arrivals[lane] = stocks->arrivals != NULL ? stocks->arrivals[slot] : 0;
    for (size_t lag = 1; lag <= HISTORY; lag++) {
        const size_t behind = direction == FORWARD ? slot - lag : slot + lag;
        const bool reported = lag <= room && stocks->kind[behind] == SLOT_REPORTED;
        anchors->behind[lag - 1][lane] = reported ? stocks->count[behind] : -1;
    }
}

void target_set(const Evidence *evidence, size_t pair, size_t period, size_t lane,
                Targets *targets) {
    const HostYear *const year =
        stocks_year(evidence->stocks, evidence->stocks->host[pair], period);
    moment_set(evidence, pair, period, lane, &targets->at);
    targets->residual[lane] = (float)year->residual;
    targets->named[lane] = (float)year->named;
    targets->has_flows[lane] = year->has_flows;
}
