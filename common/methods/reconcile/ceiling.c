#include "methods/reconcile/ceiling.h"

#include "stats/elementary.h"

#include <math.h>

/* Births, families and people who never applied let a stock reach this multiple of recent arrivals.
 */
static const double PER_ARRIVAL = 3;
/* A first report that nothing traces may be the remnant of a far larger stock. */
static const double UNTRACED_WEIGHT = 2;
/* From this size on, an uncounted stock's room to grow rises only with its square root. */
static const double LARGE_STOCK = 30000;

/* What speaks for people in a gap. */
typedef struct {
    double own;      /* the stock that the pair's reports and its expected size point to */
    double came;     /* its arrivals since the last report, or ever */
    double rise;     /* of its origin's stock elsewhere, above that at an adjoining report */
    double standing; /* the rest of that stock, of which a pair not yet reported may have a like */
    double untraced; /* the part of a first report that no arrivals account for */
} Signs;

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* The origin's people in other hosts, with the imputer's where those have gaps too. */
static double filled_elsewhere(const Evidence *evidence, size_t pair, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    return larger(0, evidence->filled[stocks->origin[pair] * stocks->periods + period] -
                         stocks_filled(stocks, stocks_slot(stocks, pair, period)));
}

static double reported_elsewhere(const Evidence *evidence, size_t pair, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    return larger(0, evidence->abroad[stocks->origin[pair] * stocks->periods + period] -
                         evidence->own[stocks_slot(stocks, pair, period)]);
}

/* What would be left of people who came before the host first recorded arrivals. */
static double unrecorded_share(const Stocks *stocks, size_t host, size_t period) {
    size_t first = 0;
    while (first < period && !stocks_year(stocks, host, first)->has_flows) {
        first++;
    }
    return math_pow(RETENTION, stocks->time[period] - stocks->time[first]);
}

/* After a report, the pair may grow as its origin's stock elsewhere does. */
static Signs signs_after(const Evidence *evidence, double multiple, const Anchor *anchors,
                         size_t count, size_t period, double sign) {
    const size_t pair = anchors->pair;
    const float *const came = evidence->came + stocks_slot(evidence->stocks, pair, 0);
    const double now = filled_elsewhere(evidence, pair, period);
    double least = now;
    for (size_t i = 0; i < count; i++) {
        least = math_clamp(filled_elsewhere(evidence, pair, anchors[i].period), 0, least);
    }
    const double growth = math_clamp((now - least) / (FEW_MOST + least), 0, multiple);
    return (Signs){.own = sign,
                   .came = came[period] - came[anchors->period],
                   .rise = math_clamp(now - least, 0, multiple * sign * growth)};
}

/* A first report is no sign of earlier people as far as arrivals account for it, unless they may
   have come before any record. If it arrived in its own period, others must have been reported. */
static Signs signs_before(const Evidence *evidence, double multiple, const Anchor *anchor,
                          size_t period, double sign, double expected) {
    const Stocks *const stocks = evidence->stocks;
    const size_t pair = anchor->pair;
    const float *const came = evidence->came + stocks_slot(stocks, pair, 0);
    const double last_came =
        came[anchor->period] - (anchor->period > 0 ? came[anchor->period - 1] : 0);
    const double explained = math_clamp(came[anchor->period] / (1 + anchor->count), 0, 1);
    const double fresh = math_clamp(last_came / (1 + anchor->count), 0, 1);
    const double unrecorded = unrecorded_share(stocks, stocks->host[pair], period);
    const double elsewhere = filled_elsewhere(evidence, pair, period);
    const double peers =
        fresh * reported_elsewhere(evidence, pair, period) + (1 - fresh) * elsewhere;
    const double older = math_clamp(unrecorded * larger(unrecorded * sign, expected), 0, peers);
    const double own = FEW_MOST + (1 - explained) * sign + explained * older;
    const double most = multiple * multiple * own * (1 - explained * (1 - unrecorded));
    const double rise =
        math_clamp(peers - filled_elsewhere(evidence, pair, anchor->period), 0, most);
    return (Signs){own, came[period], rise, math_clamp(peers, 0, most) - rise,
                   (1 - explained) * sign};
}

static double uncounted_ceiling(double multiple, double sign, double added, double standing) {
    const double bulk = 1 + sign / LARGE_STOCK;
    return sign + (multiple - 1) * sign / sqrt(bulk) + added + standing / bulk;
}

Ceilings ceilings_find(const Evidence *evidence, const Constants *constants, const Anchor *anchors,
                       size_t count, size_t period, double expected) {
    const double multiple = constants->ceiling;
    const bool leading = anchors->direction == BACKWARD;
    double sign = FEW_MOST + expected;
    for (size_t i = 0; i < count; i++) {
        sign = larger(sign, anchors[i].count);
    }
    const Signs signs = leading ? signs_before(evidence, multiple, anchors, period, sign, expected)
                                : signs_after(evidence, multiple, anchors, count, period, sign);
    const double recent = evidence->recent[stocks_slot(evidence->stocks, anchors->pair, period)];
    const double came = signs.came + (PER_ARRIVAL - 1) * math_clamp(recent, 0, signs.came);
    const double counted = multiple * (signs.own + UNTRACED_WEIGHT * signs.untraced) + came +
                           signs.rise + signs.standing;
    if (leading) {
        const double traced =
            uncounted_ceiling(multiple, signs.own, came + signs.rise, signs.standing);
        return (Ceilings){
            counted, uncounted_ceiling(multiple, sign, came + signs.rise, signs.standing), traced};
    }
    double uncounted = uncounted_ceiling(multiple, sign, came + signs.rise, 0);
    if (count == 1) {
        /* Nothing vouches for people after the last report, so that sign fades. */
        const double *const time = evidence->stocks->time;
        const double left = math_pow(RETENTION, time[period] - time[anchors->period]);
        const double most = left * (multiple * anchors->count + signs.rise);
        uncounted = math_clamp(uncounted, 0, multiple * FEW_MOST + came + most);
    }
    return (Ceilings){counted, uncounted, uncounted};
}
