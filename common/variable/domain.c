#include "variable/domain.h"

#include "variable/codes.h"
#include "variable/share.h"

enum {
    LEAST_FOR_WHOLE = 10, /* fewer round numbers than this may be chance */
    LEAST_FOR_SCALE = 6,
    LONGEST_SCALE = 20, /* -10 to 10 */
    POLITY_END = 10,
    USES_OF_A_STEP = 3, /* on average, the values of a scale recur this often */
};
static const double CROWD = 0.03; /* the share of values at an end that shows it to be one */
static const double HEAP = 0.15;
static const double NEAR_TOP = 0.8;

typedef struct {
    size_t count;
    Range span; /* of the values, and of the finite ends of censored cells */
    bool whole;
    bool censored;
} Summary;

static Range cell_range(const Observations *seen, size_t i) {
    return seen->least != NULL ? (Range){seen->least[i], seen->most[i]} : RANGE_ALL;
}

static void widen(Range *span, double value) {
    if (isfinite(value)) {
        span->least = value < span->least ? value : span->least;
        span->most = value > span->most ? value : span->most;
    }
}

static Summary summarize(const Observations *seen) {
    Summary summary = {.span = {INFINITY, -INFINITY}, .whole = true};
    for (size_t i = 0; i < seen->count; i++) {
        const double value = seen->values[i];
        if (!isnan(value)) {
            summary.count++;
            summary.whole = summary.whole && value == floor(value);
            widen(&summary.span, value);
        } else if (range_is_limited(cell_range(seen, i))) {
            summary.censored = true;
            widen(&summary.span, seen->least[i]);
            widen(&summary.span, seen->most[i]);
        }
    }
    return summary;
}

static size_t count_from(const Observations *seen, double least) {
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        count += seen->values[i] >= least;
    }
    return count;
}

/* Small counts also have few values, but start at 0 and thin out towards their largest. */
static bool is_short_scale(const Observations *seen, const Summary *summary) {
    const Range span = summary->span;
    const double steps = span.most - span.least;
    if (!summary->whole || summary->censored || summary->count < LEAST_FOR_WHOLE || steps < 1 ||
        steps > LONGEST_SCALE || span.most > LONGEST_SCALE || span.least < -POLITY_END ||
        (double)summary->count < USES_OF_A_STEP * steps) {
        return false;
    }
    const size_t at_top = count_from(seen, span.most);
    if (span.least > 1) {
        /* Nobody chose the bottom of the scale, so only a heap at its top shows it. */
        return span.most <= POLITY_END && summary->count >= LEAST_FOR_RANGE &&
               (double)at_top >= HEAP * (double)summary->count;
    }
    const bool crowded =
        at_top >= USES_OF_A_STEP && (double)at_top >= CROWD * (double)summary->count;
    return crowded || (span.least != 0 && span.most <= POLITY_END);
}

/* Few values suffice for a scale like Polity's, on which a unit stays put: one that comes near 10
   with both signs and has a repeat, or that rests at 10 or -10. */
static bool is_scale_to_ten(const Observations *seen, const Summary *summary) {
    const Range span = summary->span;
    const double reach = fmax(-span.least, span.most);
    if (!summary->whole || summary->censored || span.least == span.most || reach > POLITY_END ||
        reach < NEAR_TOP * POLITY_END) {
        return false;
    }
    size_t at_ends = 0;
    for (size_t i = 0; i < seen->count; i++) {
        at_ends += fabs(seen->values[i]) == POLITY_END;
    }
    bool repeats = false;
    for (int step = -POLITY_END; step <= POLITY_END; step++) {
        repeats = repeats || count_from(seen, step) - count_from(seen, step + 1) > 1;
    }
    return (span.least < 0 && span.most > 0 && repeats && summary->count >= LEAST_FOR_SCALE) ||
           (at_ends >= USES_OF_A_STEP && (double)at_ends >= CROWD * (double)summary->count);
}

/* A scale that runs through 0 is taken to reach equally far on both sides, and to 10 if it comes
 * near. */
static Range scale_range(Range span) {
    if (span.least < 0 && span.most > 0 && span.most <= POLITY_END) {
        const double reach = fmax(-span.least, span.most);
        return reach >= NEAR_TOP * POLITY_END ? (Range){-POLITY_END, POLITY_END}
                                              : (Range){-reach, reach};
    }
    return (Range){span.least > 1 ? 0 : span.least, span.most};
}

static Domain domain_of_data(const Observations *seen, const Summary *summary) {
    const Range span = summary->span;
    const Range from_zero = {0, INFINITY};
    if (seen->counts) {
        return (Domain){summary->whole ? KIND_COUNT : KIND_POSITIVE, from_zero, summary->whole};
    }
    if (span.least > span.most) {
        return (Domain){KIND_REAL, RANGE_ALL, false};
    }
    if (summary->whole && !summary->censored && span.least >= 0 && span.most <= 1) {
        return (Domain){KIND_BINARY, {0, 1}, true};
    }
    Domain coded = {KIND_CODES, span, summary->whole};
    if (!summary->censored && codes_find(seen, &coded)) {
        return coded;
    }
    if (is_short_scale(seen, summary)) {
        return (Domain){KIND_ORDINAL, scale_range(span), true};
    }
    if (is_scale_to_ten(seen, summary)) {
        return (Domain){KIND_ORDINAL, {span.least < 0 ? -POLITY_END : 0, POLITY_END}, true};
    }
    const bool whole = summary->whole && (summary->count >= LEAST_FOR_WHOLE ||
                                          (summary->censored && span.least < span.most));
    if (span.least < 0) {
        return (Domain){KIND_REAL, RANGE_ALL, whole};
    }
    if (share_ends_at(1, seen, span.most, false)) {
        return (Domain){KIND_SHARE, {0, 1}, false};
    }
    if (share_ends_at(100, seen, span.most, whole)) {
        return (Domain){KIND_SHARE, {0, 100}, whole};
    }
    return (Domain){whole ? KIND_COUNT : KIND_POSITIVE, from_zero, whole};
}

static Domain domain_within_bounds(const Observations *seen) {
    const Summary summary = summarize(seen);
    const Domain found = domain_of_data(seen, &summary);
    if (!seen->bounds.given) {
        return found;
    }
    const Range range = seen->bounds.range;
    if (!range_is_limited(range)) {
        return (Domain){KIND_REAL, RANGE_ALL, false};
    }
    const bool whole_ends = range.least == floor(range.least) && range.most == floor(range.most);
    return (Domain){KIND_STATED, range, found.whole && whole_ends};
}

Domain domain_find(const Observations *seen) {
    Domain domain = domain_within_bounds(seen);
    double step = INFINITY;
    for (size_t i = 0; !domain.whole && i < seen->count; i++) {
        const double value = seen->values[i];
        const double distance = fmin(value - domain.range.least, domain.range.most - value);
        step = distance > 0 && distance < step ? distance : step;
    }
    domain.step = isfinite(step) ? step : 0;
    return domain;
}

size_t domain_first_outside(const Observations *seen) {
    const Range bounds = seen->bounds.range;
    for (size_t i = 0; seen->bounds.given && i < seen->count; i++) {
        const double value = seen->values[i];
        const Range cell = isnan(value) ? cell_range(seen, i) : (Range){value, value};
        if (cell.most < bounds.least || cell.least > bounds.most) {
            return i;
        }
    }
    return seen->count;
}

void domain_note(const Domain *domain, const char *column, const char *option, bool tell_floor,
                 const Observer *observer) {
    const Range range = domain->range;
    if (domain->kind == KIND_BINARY) {
        observer_note(observer, "'%s' has only 0 and 1, and is filled with these (%snone frees it)",
                      column, option);
    } else if (domain->kind == KIND_ORDINAL) {
        observer_note(observer,
                      "'%s' looks like a scale of whole numbers from %g to %g, and is kept to it "
                      "(%sLOW:HIGH or none changes that)",
                      column, range.least, range.most, option);
    } else if (domain->kind == KIND_CODES) {
        observer_note(
            observer,
            "'%s' has only %zu values, from %g to %g, and is filled with these (%snone frees it)",
            column, domain->code_count, range.least, range.most, option);
    } else if (domain->kind == KIND_SHARE) {
        observer_note(observer,
                      "'%s' looks like a share, and is kept between 0 and %g (%sLOW:HIGH or none "
                      "changes that)",
                      column, range.most, option);
    } else if (tell_floor && (domain->kind == KIND_POSITIVE || domain->kind == KIND_COUNT)) {
        observer_note(observer, "'%s' is never negative, and is kept so (%snone frees it)", column,
                      option);
    }
}

Range domain_support(const Domain *domain, const double *values, size_t count) {
    Range support = domain->whole ? RANGE_ALL : domain->range;
    for (size_t i = 0; i < count; i++) {
        support.least = values[i] <= support.least ? -INFINITY : support.least;
        support.most = values[i] >= support.most ? INFINITY : support.most;
    }
    return support;
}

Range domain_cell_range(const Domain *domain, Range cell) {
    const Range range = range_within(cell, domain->range);
    const Range steps = {ceil(range.least), floor(range.most)};
    return domain->whole && steps.least <= steps.most ? steps : range;
}

double domain_keep(const Domain *domain, Range cell, double value) {
    if (domain->kind == KIND_CODES) {
        return domain->codes[codes_nearest(domain, value)];
    }
    /* Adding 0 turns -0 into 0. */
    return range_clamp(domain_cell_range(domain, cell), domain->whole ? rint(value) : value) + 0.0;
}

static double step_from(const Domain *domain, Range cell, double value, double sign) {
    if (domain->kind == KIND_CODES) {
        const double rank = (double)codes_nearest(domain, value) + sign;
        return domain->codes[(size_t)range_clamp((Range){0, (double)domain->code_count - 1}, rank)];
    }
    const bool at_end = value == domain->range.least || value == domain->range.most;
    return domain_keep(domain, cell, value + sign * (domain->whole ? 1 : at_end * domain->step));
}

Range domain_open(const Domain *domain, Range cell, Range limits) {
    if (limits.least < limits.most || domain_is_dichotomy(domain)) {
        return limits;
    }
    return (Range){step_from(domain, cell, limits.least, -1),
                   step_from(domain, cell, limits.most, 1)};
}

double domain_stray(const Domain *domain, Range cell, double median, double quantile,
                    double probability, double tail) {
    if (quantile != median || fmin(probability, 1 - probability) >= tail) {
        return quantile;
    }
    return step_from(domain, cell, median, probability < 0.5 ? -1 : 1);
}

Range domain_latent_range(const Domain *domain, Range cell) {
    const Range range = domain_cell_range(domain, cell);
    const double half_step = domain->whole ? 0.5 : 0;
    return (Range){range.least - half_step, range.most + half_step};
}
