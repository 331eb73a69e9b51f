#include "variable/share.h"

#include "variable/transformation.h"

/* As parts of the top. */
static const double IN_SIGHT = 0.7;
static const double NEAR_TOP = 0.8;
static const double AT_TOP = 0.9;

static const double CROWD = 0.03; /* of the values */
static const double LARGE_CROWD = 0.12;
static const double FIRM_EVIDENCE = 3; /* in log-likelihood */

static int word_says(Text word) {
    static const char *const parts[] = {"pct",      "percent", "percentage", "share",
                                        "literacy", "turnout", "coverage",   "prevalence"};
    static const char *const ratios[] = {"gdp",     "gni",    "trade", "openness", "exports",
                                         "imports", "debt",   "gross", "index",    "cpi",
                                         "price",   "growth", "change"};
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

/* A share's steps shrink towards its top, as on a logit scale, and a ratio's grow with it. */
static bool behaves_as_share(const Domain *share, const Observations *seen, bool likely) {
    double steps[FORM_LOGIT + 1];
    for (ScaleForm form = FORM_LINEAR; form <= FORM_LOGIT; form++) {
        steps[form] = transformation_fit(form, share, seen->values, seen->count, seen->pairs,
                                         seen->pair_count);
    }
    if (steps[FORM_LOG] > fmax(steps[FORM_LINEAR], steps[FORM_LOGIT]) + FIRM_EVIDENCE) {
        return false;
    }
    return likely || (steps[FORM_LOGIT] > steps[FORM_LOG] + FIRM_EVIDENCE &&
                      steps[FORM_LOGIT] > steps[FORM_LINEAR] - FIRM_EVIDENCE);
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
    /* A tail thins out. Values that do not, and yet stop short of the top, have met a wall. */
    const double near = count_from(seen, NEAR_TOP * top);
    const double at = count_from(seen, AT_TOP * top);
    if (at >= near - at && at >= LARGE_CROWD * count) {
        return true;
    }
    /* Counts below 100 are common, and few of them are large. */
    const bool crowded = near >= (whole ? LARGE_CROWD : CROWD) * count && (many || at > 0);
    const Domain share = {KIND_SHARE, {0, top}, whole};
    return (crowded || !whole) && behaves_as_share(&share, seen, crowded || (top == 1 && many));
}
