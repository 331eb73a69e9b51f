#include "methods/hier/features.h"

#include "methods/hier/stock.h"
#include "stats/elementary.h"

#include <string.h>

/* A pull towards a level is half felt at this reach. */
static const float PULL_REACH = 3;
/* A stock follows its origin at no more than this multiple of its own last two steps. */
static const float MOST_PACE = 10;
/* A host that has recorded arrivals from this many origins is half believed to record them all. */
static const float MANY_ORIGINS = 5;
/* What a steady trend adds to the variance, once it is carried as far as it was seen. */
static const float TREND_DOUBT = 7;

/* The places at which the next feature and the next predictor go. */
typedef struct {
    float *feature;
    float *predictor;
    float damping; /* of the predictors */
} Pen;

static void feature(Pen *pen, float value) {
    *pen->feature++ = value;
}

static void predictor(Pen *pen, float value) {
    *pen->predictor++ = pen->damping * value;
}

static float pull_of(const HierView *view) {
    return view->reach / (view->reach + PULL_REACH);
}

static float doubling_of(const HierView *view) {
    return (float)(MATH_LN2 / view->track->scale->unit);
}

static float across_of(const HierView *view) {
    return view->inner ? view->far.level - view->near.level : 0;
}

/* The series' usual absolute change in one period, and that across the gap. */
static float step_of(const HierView *view) {
    return hier_between(view, view->near.history->usual_size, view->far.history->usual_size) +
           fabsf(across_of(view)) / sqrtf(view->near.distance + view->far.distance) +
           HIER_LEAST_CHANGE;
}

static void add_position(const HierView *view, float step, Pen *pen) {
    const float across = across_of(view);
    feature(pen, view->inner);
    feature(pen, view->forward);
    feature(pen, (float)(view->forward && !view->inner));
    feature(pen, math_logf(view->near.distance));
    feature(pen, view->reach);
    feature(pen, view->far.weight);
    feature(pen, across);
    feature(pen, math_logf(step));
    predictor(pen, view->far.weight * across);
}

static void add_history(const HierView *view, Pen *pen) {
    const HierHistory *const near = view->near.history;
    const HierHistory *const far = view->far.history;
    const HierHistory *const both[] = {near, far};
    for (size_t i = 0; i < 2; i++) {
        feature(pen, both[i]->last_change);
        feature(pen, both[i]->recent_change);
        feature(pen, both[i]->steadiness);
        feature(pen, both[i]->recent_size);
        feature(pen, both[i]->still_share);
        feature(pen, both[i]->to_usual_level);
        feature(pen, both[i]->changes / (both[i]->changes + 3));
    }
    feature(pen, near->usual_size);
    feature(pen, near->usual_change);
    feature(pen, near->to_highest);
    feature(pen, near->to_lowest);
    predictor(pen, near->to_usual_level * pull_of(view));
    predictor(pen, far->to_usual_level * view->far.weight);
    predictor(pen, near->to_highest * pull_of(view));
    predictor(pen, near->surprise);
}

/* Inside a gap, the series' slopes bend the line as they would a cubic. At an end they carry it
   on. */
static void add_slopes(const HierView *view, Pen *pen) {
    const HierHistory *const near = view->near.history;
    const HierHistory *const far = view->far.history;
    if (view->inner) {
        const float slope = across_of(view) / (view->near.distance + view->far.distance);
        predictor(pen, near->last_change - slope);
        predictor(pen, (near->recent_change - slope) * view->reach * view->near.weight);
        predictor(pen, (far->recent_change + slope) * view->reach * view->far.weight);
        predictor(pen, (far->last_change + slope) * view->far.weight);
        pen->predictor += 3;
    } else {
        pen->predictor += 4;
        predictor(pen, near->last_change);
        predictor(pen, near->recent_change * sqrtf(view->reach));
        predictor(pen, near->usual_change * near->steadiness * view->reach);
    }
}

/* The peers' signals, summed from each anchor to the cell. */
typedef struct {
    float near[PEER_SIGNALS];
    float far[PEER_SIGNALS];
} Signals;

static Signals signals_of(const HierView *view, size_t grouping) {
    const HierQuery *const query = view->query;
    Signals sums = {0};
    if (view->inner && !hier_is_watched(view, grouping)) {
        return sums;
    }
    const size_t seen = hier_is_blind(view, grouping) ? query->sighted : query->cell;
    for (size_t i = 0; i < PEER_SIGNALS; i++) {
        sums.near[i] = hier_peer_change(view->track, view->near.cell, seen, grouping, i);
        sums.far[i] = hier_peer_change(view->track, view->far.cell, query->cell, grouping, i);
    }
    return sums;
}

/* Moves the change between the anchors into the periods in which the group was restless. */
static float unrest_shift(const HierView *view, const Signals *sums) {
    const float near = fabsf(sums->near[PEER_UNREST]) + HIER_LEAST_CHANGE * view->near.distance;
    const float far = fabsf(sums->far[PEER_UNREST]) + HIER_LEAST_CHANGE * view->far.distance;
    return across_of(view) * (near / (near + far) - view->far.weight);
}

static void add_peers(const HierView *view, size_t grouping, Pen *pen) {
    const Signals sums = signals_of(view, grouping);
    const float drift = hier_between(view, sums.near[PEER_DRIFT], sums.far[PEER_DRIFT]);
    const float per_near = 1 / view->near.distance;
    const float per_far = view->inner ? 1 / view->far.distance : 0;
    const float evidence = fabsf(sums.near[PEER_EVIDENCE]);
    feature(pen, hier_is_watched(view, grouping));
    feature(pen, drift);
    predictor(pen, drift);
    if (grouping == BY_NOTHING) {
        return;
    }
    const HierHistory *const near = view->near.history;
    feature(pen, evidence * per_near);
    feature(pen, fabsf(sums.near[PEER_UNREST]) * per_near);
    if (grouping == BY_HOST) {
        feature(pen, fabsf(sums.far[PEER_UNREST]) * per_far);
        feature(pen, fabsf(sums.near[PEER_STILL]) * per_near);
        feature(pen, fabsf(sums.far[PEER_STILL]) * per_far);
    }
    /* At an end, the part of the series' own trend that its peers' drift has now replaced. */
    predictor(pen,
              view->inner ? unrest_shift(view, &sums) : near->peers_change[grouping] * evidence);
}

static void add_size(const HierView *view, const HierStock *stock, Pen *pen) {
    const float unit = (float)view->track->scale->unit;
    feature(pen, view->line);
    feature(pen, 1 / (1 + view->near.level * unit));
    feature(pen, view->inner ? 1 / (1 + view->far.level * unit) : 0);
    predictor(pen, stock->linear);
}

static void add_elsewhere(const HierView *view, const HierStock *stock, Pen *pen) {
    feature(pen, stock->origin_change);
    feature(pen, stock->carried_change);
    feature(pen, stock->elsewhere - view->near.level);
    predictor(pen, smaller(stock->origin_change, 0));
    predictor(pen, stock->carried_change);
}

/* Arrivals go unrecorded in many hosts and years. They move a large stock as far as they account
   for it at the anchor, have had time to add up, and are borne out: by the host's recording many
   origins, or by the origin's having had fewer people abroad. */
static void add_arrivals(const HierView *view, const HierStock *stock, Pen *pen) {
    const size_t cell = view->query->cell;
    const float excess = stock->staying > 0 ? stock->staying - view->line : 0;
    const float origins = view->track->path[cell].flows;
    const float recorded = origins / (origins + MANY_ORIGINS);
    feature(pen, recorded);
    feature(pen, (float)(stock->staying > 0));
    feature(pen, stock->staying_change);
    feature(pen, stock->balance);
    feature(pen, stock->explained);
    feature(pen, excess);
    const float belief = stock->explained * stock->complete * (1 - (1 - recorded) * stock->abroad);
    pen->damping += (1 - pen->damping) * belief;
    predictor(pen, stock->staying_change);
    predictor(pen, stock->balance * view->near.weight);
    predictor(pen, excess * pull_of(view));
}

/* The share of its usual change with which a series goes on past its end. Only a trend that has
   hardly wavered is taken on trust; the network may add more. */
static float trend_share(const HierView *view, unsigned without) {
    if (view->inner || (without & WITHOUT_HISTORY)) {
        return 0;
    }
    const float square = view->near.history->steadiness * view->near.history->steadiness;
    return view->track->stocks ? square * square : square;
}

/* A large stock has too few lessons to learn from, and follows its origin's people, unless it has
   been standing still. A trend goes on for as many periods as it has been seen. */
static float stock_base(const HierView *view, const HierStock *stock, unsigned without) {
    const HierHistory *const near = view->near.history;
    const float trend = near->usual_change * smaller(view->near.distance, near->changes);
    const float pace = hier_between(view, near->pace, view->far.history->pace);
    const float most = without & WITHOUT_ELSEWHERE ? 0 : MOST_PACE * pace * view->near.distance;
    const float following = smaller(larger(stock->largeness * stock->carried_change, -most), most);
    const float share = trend_share(view, without);
    return view->line + share * trend + (1 - share) * following;
}

/* A pair enters the table when its people come, and no lesson shows the years before that. So its
   median is carried back to no more than its peak, its base, or the arrivals who had stayed. Later
   on it may also rise to all that its origin has elsewhere, and to twice the most of these. */
static float ceiling_of(const HierView *view, const HierStock *stock, float base) {
    const float peak = larger(view->near.level + view->near.history->to_highest,
                              view->far.level + view->far.history->to_highest);
    const float own = larger(larger(peak, base), stock->staying);
    if (!view->inner && !view->forward) {
        return own;
    }
    return larger(own, stock->elsewhere_now) + doubling_of(view);
}

/* A pair's own people are its anchors', fewer if its origin had fewer, or its
   arrivals. A later crisis is not among them. The room above reaches halfway between the origin's
   people elsewhere and the panel's largest stock. */
static void set_top(const HierView *view, const HierStock *stock, HierCase *description) {
    const float anchors = larger(view->near.level, view->far.level);
    const float shrinking = smaller(stock->origin_change, 0);
    const float own = larger(larger(anchors, description->base) + shrinking, stock->staying);
    const float origin = larger(own, stock->elsewhere_now);
    const float doubling = doubling_of(view);
    description->own = own;
    description->doubling = doubling;
    description->room = (origin + larger(origin, view->track->highest)) / 2 - own + doubling;
}

static void describe_stock(const HierView *view, unsigned without, const HierStock *stock,
                           HierCase *description, Pen *pen) {
    description->base = stock_base(view, stock, without);
    if (!(without & WITHOUT_CEILINGS)) {
        description->ceiling = ceiling_of(view, stock, description->base);
        set_top(view, stock, description);
    }
    add_size(view, stock, pen);
    if (!(without & WITHOUT_ELSEWHERE)) {
        add_elsewhere(view, stock, pen);
    }
    if (!(without & WITHOUT_ARRIVALS)) {
        add_arrivals(view, stock, pen);
    }
}

/* Where no peer is observed, a shock that all series share is part of the error. It has been seen
   only anchors / reach times, so the interval is wider, about as Student's is. */
static float doubt_of(const HierView *view) {
    const float rarity = smaller(view->reach / (float)view->track->anchor_count, 1);
    /* Otherwise a short series is flattered by its lessons, which cannot reach as far as its gaps,
       and whose hidden cells helped to set its unit. */
    const float flattery = smaller(sqrtf(view->reach) / (float)view->track->anchor_count, 1);
    const float student = hier_is_watched(view, BY_NOTHING) ? 1 + flattery : 1 + 2 * rarity;
    /* The error of a trend that is carried on grows with the distance, and not with its root. Only
     * networks that had much to learn from are too sure of it. */
    const float trend = view->inner || view->track->stocks ? 0 : view->near.history->steadiness;
    const float weight = TREND_DOUBT * view->track->scale->variable->experience * trend;
    const float drift = sqrtf(1 + weight * view->reach / (float)view->track->anchor_count);
    return student * drift * (float)view->track->scale->doubt;
}

void hier_describe(const HierQuery *query, unsigned without, HierCase *description,
                   float features[HIER_FEATURES]) {
    const HierView view = hier_view(query);
    const HierStock stock = view.track->stocks ? hier_stock(&view) : (HierStock){0};
    const float step = step_of(&view);
    const float trend = view.near.history->usual_change * view.near.distance;
    *description =
        (HierCase){view.line + trend_share(&view, without) * trend, sqrtf(view.reach * step),
                   INFINITY, INFINITY, .doubt = doubt_of(&view)};
    memset(features, 0, HIER_FEATURES * sizeof *features);
    Pen pen = {features, description->predictor,
               without & WITHOUT_DAMPING ? 1 : 1 - stock.largeness};
    add_position(&view, step, &pen);
    if (!(without & WITHOUT_HISTORY)) {
        add_history(&view, &pen);
        add_slopes(&view, &pen);
    }
    for (size_t g = 0; g < HIER_GROUPINGS && !(without & WITHOUT_PEERS); g++) {
        add_peers(&view, g, &pen);
    }
    if (view.track->stocks) {
        describe_stock(&view, without, &stock, description, &pen);
    } else {
        feature(&pen, view.track->scale->log_volatility);
    }
}
