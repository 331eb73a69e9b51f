#include "variable/share.h"

#include "stats/elementary.h"
#include "variable/transformation.h"

/* As parts of the top. */
static const double UPPER_HALF = 0.5;
static const double IN_SIGHT = 0.7;
static const double NEAR_TOP = 0.8;
static const double AT_TOP = 0.9;
static const double CLOSE_TO_TOP = 0.95;

static const double CROWD = 0.03; /* of the values */
static const double LARGE_CROWD = 0.12;
static const double FIRM_EVIDENCE = 3; /* in log-likelihood */
static const double STRONG_EVIDENCE = 20;
static const double FEW_CROSSINGS = 1.5; /* that none of so many happened may be chance */

static int word_says(Text word) {
    static const char *const parts[] = {"pct",         "percent",    "percentage",  "share",
                                        "literacy",    "turnout",    "coverage",    "prevalence",
                                        "anteil",      "prozent",    "pourcentage", "porcentaje",
                                        "porcentagem", "percentuale"};
    static const char *const ratios[] = {"gdp",     "gni",    "trade",  "openness", "exports",
                                         "imports", "debt",   "gross",  "index",    "cpi",
                                         "price",   "growth", "change", "bip",      "pib",
                                         "pil",     "brut",   "bruta",  "brutto",   "indice"};
    int says = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        says += text_equal_folded(word, text_of(parts[i]));
    }
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        says -= text_equal_folded(word, text_of(ratios[i]));
    }
    return says;
}

/* Positive for the name of a part of a whole, and negative for that of a ratio. */
static int name_says(const char *name) {
    int says = 0;
    while (name != NULL && *name != '\0') {
        const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        says += word_says((Text){name, length});
        name += length > 0 ? length : 1;
    }
    return says;
}

/* A censored cell counts by its lower end. */
static double count_from(const Observations *seen, double least) {
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        count += seen->values[i] >= least || (seen->least != NULL && seen->least[i] >= least);
    }
    return (double)count;
}

/* The highest limit of a cell such as >95; NAN if no cell is open above. */
static double top_code(const Observations *seen) {
    double limit = NAN;
    for (size_t i = 0; seen->least != NULL && i < seen->count; i++) {
        if (isnan(seen->values[i]) && isfinite(seen->least[i]) && isinf(seen->most[i])) {
            limit = fmax(limit, seen->least[i]);
        }
    }
    return limit;
}

/* An index passes through 100 in its base year, but only a share stays there. */
static bool rests_at(double top, const Observations *seen) {
    for (size_t i = 0; i < seen->pair_count; i++) {
        if (seen->values[seen->pairs[i].first] == top &&
            seen->values[seen->pairs[i].second] == top) {
            return true;
        }
    }
    return seen->pair_count == 0 && count_from(seen, top) > 1;
}

/* How many of the steps that were taken would have passed the top, were there no wall. Steps in its
   sight are taken to be Laplace's. */
static double crossings_expected(double top, const Observations *seen) {
    double count = 0;
    double rise = 0;
    double size = 0;
    for (size_t i = 0; i < seen->pair_count; i++) {
        const double from = seen->values[seen->pairs[i].first];
        const double step = seen->values[seen->pairs[i].second] - from;
        if (from >= UPPER_HALF * top && !isnan(step)) {
            count++;
            rise += step;
            size += fabs(step);
        }
    }
    double crossings = 0;
    for (size_t i = 0; size > 0 && i < seen->pair_count; i++) {
        const double room = top - seen->values[seen->pairs[i].first];
        crossings += isnan(room) ? 0 : (size + rise) / (2 * size) * math_exp(-room * count / size);
    }
    return crossings;
}

/* The log-likelihood of the steps on each scale. A share's shrink towards its top, as on a logit
   scale, and a ratio's grow with it or stay as they are. */
typedef struct {
    double linear;
    double log;
    double logit;
} Steps;

static double fit_of(ScaleForm form, const Domain *share, const Observations *seen) {
    return transformation_fit(form, share, seen->values, seen->count, seen->pairs,
                              seen->pair_count);
}

/* Values that come at the top without slowing, and have had little chance to pass it, show no wall.
   The choice of a scale allows for a trend, so it sees steady growth even in one short series. */
static bool runs_on(const Domain *share, const Observations *seen, Steps steps) {
    if (seen->pair_count == 0 || crossings_expected(share->range.most, seen) > FEW_CROSSINGS) {
        return false;
    }
    return steps.linear > steps.logit + STRONG_EVIDENCE ||
           (steps.log > fmax(steps.linear, steps.logit) &&
            transformation_choose(share, seen->values, seen->count, seen->pairs, seen->pair_count)
                    .form == FORM_LOG);
}

bool share_ends_at(double top, const Observations *seen, double largest, bool whole) {
    if (largest > top) {
        return false;
    }
    const int named = name_says(seen->name);
    if (rests_at(top, seen) || (named > 0 && top > 1)) {
        return true;
    }
    const double count = count_from(seen, 0);
    const bool many = count >= LEAST_FOR_RANGE;
    if (named < 0 || largest < IN_SIGHT * top) {
        return named >= 0 && top == 1 && many;
    }
    const Domain share = {KIND_SHARE, {0, top}, whole};
    const Steps steps = {fit_of(FORM_LINEAR, &share, seen), fit_of(FORM_LOG, &share, seen),
                         fit_of(FORM_LOGIT, &share, seen)};
    const bool grows = steps.log > fmax(steps.linear, steps.logit) + FIRM_EVIDENCE;
    /* Cells that are open above hide the tail, so their crowd shows no wall. */
    const double limit = top_code(seen);
    if (!isnan(limit) && seen->pair_count == 0) {
        /* With no steps to go by, any values that are cut off would pass for a logit's. */
        return limit >= CLOSE_TO_TOP * top ||
               (limit >= AT_TOP * top && 2 * count_from(seen, IN_SIGHT * top) >= count);
    }
    if (!isnan(limit)) {
        return limit >= AT_TOP * top ? !grows
                                     : steps.logit > fmax(steps.linear, steps.log) + FIRM_EVIDENCE;
    }
    if (runs_on(&share, seen, steps)) {
        return false;
    }
    /* A tail thins out. Values that do not, and yet stop short of the top, have met a wall. */
    const double near = count_from(seen, NEAR_TOP * top);
    const double at = count_from(seen, AT_TOP * top);
    if (at >= near - at && at >= LARGE_CROWD * count) {
        return true;
    }
    /* Counts below 100 are common, and few of them are large. */
    const bool crowded = near >= (whole ? LARGE_CROWD : CROWD) * count && (many || at > 0);
    if ((whole && !crowded) || grows) {
        return false;
    }
    return crowded || (top == 1 && many) ||
           (steps.logit > steps.log + FIRM_EVIDENCE && steps.logit > steps.linear - FIRM_EVIDENCE);
}
