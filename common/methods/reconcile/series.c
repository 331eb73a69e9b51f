#include "methods/reconcile/series.h"

/* An inner gap is exempt between two counts of at least this, within this factor of each other. */
static const double EXEMPT_LEAST = 100;
static const double EXEMPT_RATIO = 3;
/* Without an interval: the standard deviation of a year's change in ln(1 + count). */
static const double ASSUMED_SIGMA = 0.4;
/* No estimate is taken to be surer than this; upwards, than a walk with the second as its step,
   since even a steady stock can jump. */
static const double LEAST_SIGMA = 0.05;
static const double LEAST_RISE = 0.2;
/* Evidence raises an estimate to at most this many times the pair's largest count, or to the step
   that the residual made at the gap's edge; and never past the second factor times the
   count there. */
static const double LARGEST_FACTOR = 5;
static const double ANCHOR_FACTOR = 20;
/* But where that step matches a large count to a factor of two, the residual is plainly
   the pair's. */
static const double MATCH_LEAST = 1000;
static const double MATCH_FACTOR = 100;
/* A residual below this share of a pair's count does not hold that pair. */
static const double LEAST_RESIDUAL_SHARE = 0.1;

/* The report before or after a stretch of cells. */
typedef struct {
    bool exists;
    size_t cell;
    double count; /* NAN where there is no report, or it is redacted */
    double step;  /* how far the residual rose from the report's year to the stretch */
    size_t reach; /* for how many cells from the report the residual could hold the pair */
} Anchor;

typedef struct {
    Anchor anchor[2];
    double largest; /* count of the whole series */
} Stretch;

static double log_count(double count) {
    return logf((float)(1 + count));
}

/* A random walk from the reports, widened to reach their counts. */
static void assume_sigma(const Anchor anchor[2], Estimate *estimate) {
    const double level = log_count(estimate->centre);
    const double sigma = ASSUMED_SIGMA * sqrt(estimate->distance);
    const double low = log_count(fmin(anchor[0].count, anchor[1].count));
    const double high = log_count(fmax(anchor[0].count, anchor[1].count));
    estimate->sigma[TAIL_LOWER] = fmax(sigma, (level - low) / 2);
    estimate->sigma[TAIL_UPPER] = fmax(sigma, (high - level) / 2);
}

static void read_sigma(const Imputed *imputed, Estimate *estimate) {
    const double low = log_count(estimate->bound[TAIL_LOWER]);
    const double high = log_count(estimate->bound[TAIL_UPPER]);
    const double middle = imputed->is_draw ? (low + high) / 2 : log_count(estimate->value);
    estimate->centre = imputed->is_draw ? fmax(expf((float)middle) - 1, 0) : estimate->value;
    estimate->sigma[TAIL_LOWER] = fmax((middle - low) / imputed->score, LEAST_SIGMA);
    estimate->sigma[TAIL_UPPER] =
        fmax((high - middle) / imputed->score, LEAST_RISE * sqrt(estimate->distance));
}

static bool is_exempt(const Anchor anchor[2]) {
    const double before = anchor[0].count;
    const double after = anchor[1].count;
    return before >= EXEMPT_LEAST && after >= EXEMPT_LEAST && before <= EXEMPT_RATIO * after &&
           after <= EXEMPT_RATIO * before;
}

static double ceiling_from(const Anchor *anchor, double largest) {
    const double count = isnan(anchor->count) ? REDACTED_MOST : anchor->count;
    if (count >= MATCH_LEAST && anchor->step > count / 2 && anchor->step < count * 2) {
        return MATCH_FACTOR * count;
    }
    return fmin(fmax(LARGEST_FACTOR * (1 + largest), anchor->step), ANCHOR_FACTOR * (1 + count));
}

/* A residual is evidence of a pair only if it runs unbroken from one of the pair's reports. */
static void relate_to_reports(const Stretch *stretch, size_t cell, Estimate *estimate) {
    size_t nearest = SIZE_MAX;
    for (const Anchor *anchor = stretch->anchor; anchor < stretch->anchor + 2; anchor++) {
        const size_t distance = cell > anchor->cell ? cell - anchor->cell : anchor->cell - cell;
        nearest = anchor->exists && distance < nearest ? distance : nearest;
        if (anchor->exists && distance <= anchor->reach) {
            estimate->ceiling = fmax(estimate->ceiling, ceiling_from(anchor, stretch->largest));
        }
    }
    estimate->distance = nearest == SIZE_MAX ? 1 : (uint32_t)nearest;
}

static Estimate estimate_of(const Imputed *imputed, size_t cell, const Stretch *stretch) {
    const uint32_t row = imputed->panel->row[cell];
    const double value =
        imputed->panel->cells.value[row] > 0 ? imputed->panel->cells.value[row] : 0;
    Estimate estimate = {.value = value,
                         .centre = value,
                         .ceiling = value,
                         .row = row,
                         .exempt = is_exempt(stretch->anchor),
                         .early = !stretch->anchor[0].exists};
    relate_to_reports(stretch, cell, &estimate);
    for (Tail tail = 0; tail < TAILS; tail++) {
        const double bound = imputed->bound[tail] != NULL ? imputed->bound[tail][row] : NAN;
        estimate.bound[tail] = bound < 0 ? 0 : bound;
    }
    if (estimate.bound[TAIL_LOWER] <= estimate.bound[TAIL_UPPER]) {
        read_sigma(imputed, &estimate);
    } else {
        assume_sigma(stretch->anchor, &estimate);
    }
    return estimate;
}

static bool is_nobody(const Imputed *imputed, size_t row) {
    const double *const upper = imputed->bound[TAIL_UPPER];
    return imputed->panel->cells.value[row] == 0 && !(upper != NULL && upper[row] > 0);
}

static double largest_count(const Panel *panel, size_t series) {
    double largest = 0;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        largest = panel->observed[cell] > largest ? panel->observed[cell] : largest;
    }
    return largest;
}

/* The report at `cell`, with `length` cells of the stretch after it, or before it. */
static Anchor anchor_at(const Panel *panel, size_t cell, bool stretch_follows, size_t length,
                        const HostYear *years) {
    Anchor anchor = {.exists = true, .cell = cell, .count = panel->observed[cell]};
    for (; anchor.reach < length; anchor.reach++) {
        const size_t gap = stretch_follows ? cell + anchor.reach + 1 : cell - anchor.reach - 1;
        const HostYear *const year = &years[panel->period[gap]];
        if (year->reported &&
            (year->residual == 0 || year->residual < LEAST_RESIDUAL_SHARE * anchor.count)) {
            break;
        }
        if (anchor.reach == 0) {
            anchor.step = year->residual - years[panel->period[cell]].residual;
        }
    }
    return anchor;
}

void reconcile_series(const Imputed *imputed, size_t series, HostYear *years) {
    static const Anchor NONE = {.count = NAN};
    const Panel *const panel = imputed->panel;
    const size_t first = panel->first[series];
    const size_t end = panel->first[series + 1];
    const double largest = largest_count(panel, series);
    for (size_t start = first, next = first; start < end; start = ++next) {
        while (next < end && !imputed_is_report(imputed, panel->row[next])) {
            next++;
        }
        const bool anchored = start > first || next < end;
        const Stretch stretch = {
            {start > first ? anchor_at(panel, start - 1, true, next - start, years) : NONE,
             next < end ? anchor_at(panel, next, false, next - start, years) : NONE},
            largest};
        for (size_t cell = start; cell < next; cell++) {
            const size_t row = panel->row[cell];
            if (imputed_is_open(imputed, row) && (anchored || !is_nobody(imputed, row))) {
                HostYear *const year = &years[panel->period[cell]];
                year->estimates[year->count] = estimate_of(imputed, cell, &stretch);
                year->estimates[year->count++].series = (uint32_t)series;
            }
        }
    }
}
