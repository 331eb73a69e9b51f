#include "methods/hier/predict.h"

#include "stats/elementary.h"

enum { TRACKS_AT_ONCE = 128 };

/* Queries that wait for a full batch. */
typedef struct {
    const HierModel *model;
    HierQuantiles *results;
    HierBatch batch;
    HierQuery queries[NETWORK_BATCH];
    size_t count;
} Queue;

static bool is_reported(const HierTrack *track, size_t anchor) {
    return !isnan(track->series->observed[track->anchors[anchor].cell]);
}

static void queue_flush(Queue *queue) {
    HierQuantiles quantiles[NETWORK_BATCH];
    hier_batch_load(queue->model, queue->queries, queue->count, &queue->batch);
    hier_batch_predict(queue->model, &queue->batch, queue->count, quantiles);
    for (size_t i = 0; i < queue->count; i++) {
        const HierTrack *const track = queue->queries[i].track;
        queue->results[track->first + queue->queries[i].cell] = quantiles[i];
    }
    queue->count = 0;
}

static void queue_add(Queue *queue, HierQuery query) {
    queue->queries[queue->count++] = query;
    if (queue->count == NETWORK_BATCH) {
        queue_flush(queue);
    }
}

/* A censored stock is predicted from the nearest reported ones. With none, it is centred on its
   stand-in, and as wide as a walk through the whole series by the variable's steps. */
static void predict_censored(Queue *queue, const HierTrack *track) {
    size_t before = NO_ANCHOR;
    size_t after = 0;
    for (size_t a = 0; a < track->anchor_count; a++) {
        if (is_reported(track, a)) {
            before = a;
            continue;
        }
        while (after < track->anchor_count && (after < a || !is_reported(track, after))) {
            after++;
        }
        const HierQuery query = {track, track->anchors[a].cell, before,
                                 after < track->anchor_count ? after : NO_ANCHOR};
        if (query.before != NO_ANCHOR || query.after != NO_ANCHOR) {
            queue_add(queue, query);
            continue;
        }
        HierQuantiles *const result = &queue->results[track->first + query.cell];
        const float width = sqrtf((float)track->series->cells);
        result->most = INFINITY;
        for (size_t k = 0; k < HIER_KNOTS; k++) {
            result->knot[k] = track->anchors[a].level + ((float)k - HIER_MEDIAN) * width;
        }
    }
}

static void predict_track(Queue *queue, const HierTrack *track) {
    for (size_t cell = 0, next = 0; cell < track->series->cells; cell++) {
        if (isnan(track->levels[cell])) {
            queue_add(queue, hier_gap_query(track, cell, next));
        } else {
            next++;
        }
    }
    if (track->series->censored != NULL) {
        predict_censored(queue, track);
    }
}

void hier_predict(const HierModel *model, const HierTrack *tracks, size_t count,
                  HierQuantiles *quantiles) {
#pragma omp parallel for schedule(dynamic) if (count > TRACKS_AT_ONCE)
    for (size_t first = 0; first < count; first += TRACKS_AT_ONCE) {
        Queue queue = {model, quantiles};
        for (size_t s = first; s < count && s < first + TRACKS_AT_ONCE; s++) {
            predict_track(&queue, &tracks[s]);
        }
        queue_flush(&queue);
    }
}

/* A censored cell that the model finds this likely is half believed to be an outlier, of which
   only its range is known. */
static const double SURPRISE = 0.05;

static double log_unit_of(const HierScale *scale) {
    return scale->variable->transformation.form == FORM_LOG ? scale->unit : 0;
}

/* The quantile of the distribution cut to a range, averaged with that of a uniform one as far as
   the range is a surprise. */
static double censored_value(const HierScale *scale, size_t cell, const HierQuantiles *quantiles,
                             Range range, double logit) {
    const double log_unit = log_unit_of(scale);
    const double probability = math_logistic(logit);
    const double far = 30; /* logits beyond which probabilities would be lost in rounding */
    const double low = math_logistic(math_clamp(
        hier_logit(quantiles, log_unit, hier_level(scale, cell, range.least)), -far, far - 10));
    const double high = math_logistic(math_clamp(
        hier_logit(quantiles, log_unit, hier_level(scale, cell, range.most)), 10 - far, far));
    const double mass = high - low;
    const double cut = low + probability * mass;
    const double level = hier_quantile(quantiles, log_unit, math_log(cut / (1 - cut)));
    const double value = range_clamp(range, hier_value(scale, cell, level));
    const double surprise = SURPRISE / (SURPRISE + mass) * (1 - mass) * (1 - mass);
    if (isfinite(range.least) && isfinite(range.most)) {
        const double uniform = range.least + probability * (range.most - range.least);
        return value + surprise * (uniform - value);
    }
    /* An open range has no uniform distribution. An exponential one with a mean of one step stands
       for it. */
    const bool above = isfinite(range.least);
    const double steps = above ? -math_log1p(-probability) : math_log(probability);
    const double end = hier_level(scale, cell, above ? range.least : range.most);
    return value + surprise * (hier_value(scale, cell, end + steps) - value);
}

/* A distance from an end, in units of the nearest that a value came to it. A line that runs past
   the end bends towards it instead, and the further it bends, the more it may lie anywhere there.
 */
static double bend(double distance, double median, double probability) {
    const double bent = distance < 1 ? 1 / (2 - distance) : distance;
    const double doubt = median < 1 ? 1 - 1 / (2 - median) : 0;
    return bent < 1 ? bent + doubt * (probability - bent) : bent - doubt * (1 - probability);
}

static double within_support(const HierVariable *variable, double value, double median,
                             double logit) {
    const double step = variable->domain.step;
    const double low = variable->support.least;
    const double high = variable->support.most;
    if (fmin(value, median) < low + step) {
        value =
            low + step * bend((value - low) / step, (median - low) / step, math_logistic(logit));
    }
    if (fmax(value, median) > high - step) {
        value = high -
                step * bend((high - value) / step, (high - median) / step, math_logistic(-logit));
    }
    return value;
}

double hier_cell_value(const HierSeries *series, const HierScale *scale, size_t cell,
                       const HierQuantiles *quantiles, double logit) {
    const HierVariable *const variable = scale->variable;
    const Range says = hier_cell_range(series, cell);
    if (range_is_limited(says)) {
        const Range range = domain_latent_range(&variable->domain, says);
        return domain_keep(&variable->domain, says,
                           censored_value(scale, cell, quantiles, range, logit));
    }
    if (quantiles->nobody > 0 && !hier_has_somebody(quantiles, &logit)) {
        return domain_keep(&variable->domain, says, 0);
    }
    const double median = quantiles->knot[HIER_MEDIAN];
    double value = hier_quantile_value(scale, cell, median,
                                       hier_quantile(quantiles, log_unit_of(scale), logit));
    if (range_is_limited(variable->support) && variable->domain.step > 0) {
        value = within_support(variable, value, hier_value(scale, cell, median), logit);
    }
    return domain_keep(&variable->domain, says, value);
}

/* The networks do not see what is rarer than their outer knots, so a dichotomy's rare changes are
   counted. */
static double least_tail(const HierTrack *track, size_t cell, double median) {
    const HierVariable *const variable = track->scale->variable;
    if (!domain_is_dichotomy(&variable->domain)) {
        return unseen_chance((double)track->series->cells);
    }
    const bool inner =
        track->anchors[0].cell < cell && cell < track->anchors[track->anchor_count - 1].cell;
    const HierTally tally = variable->changes[inner][median > variable->domain.range.least];
    const double unseen = unseen_chance(tally.trials);
    return fmin(unseen * (1 + 2 * tally.events), fmax(unseen, HIER_KNOT_PROBABILITY[0]));
}

double hier_stray(const HierTrack *track, size_t cell, const HierQuantiles *quantiles, double value,
                  double probability) {
    const Domain *const domain = &track->scale->variable->domain;
    if (!domain_is_dichotomy(domain) &&
        fmin(probability, 1 - probability) >= least_tail(track, cell, value)) {
        return value;
    }
    const double median = hier_cell_value(track->series, track->scale, cell, quantiles, 0);
    return domain_stray(domain, hier_cell_range(track->series, cell), median, value, probability,
                        least_tail(track, cell, median));
}
