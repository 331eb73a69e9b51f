#include "methods/reconcile/host.h"

#include <math.h>

/* Of the 90% interval, on which the uncertainty of a total is worked out. */
static const double INTERVAL_SCORE = 1.644854;
static const double INTERVAL_RANK[TAILS] = {0.05, 0.95};
static const double LEAST_SIGMA = 0.01;
static const double MOST_CORRELATION = 0.95;
static const double UNREST_SIGMAS = 3;
/* Evidence that would move a total by fewer of its standard deviations changes nothing. */
static const double LEAST_MOVE = 0.15;
/* Exempt cells are not in a residual that is this many times too small for them. */
static const double EXEMPT_FACTOR = 3;

typedef bool Test(const Estimate *estimate);

static bool is_bounded(const Estimate *estimate) {
    return !estimate->exempt;
}

static bool is_early(const Estimate *estimate) {
    return estimate->early;
}

/* Puts those that pass first, in their order, and gives their number. */
static size_t bring_forward(HostYear *year, Test *test) {
    size_t passed = 0;
    for (size_t i = 0; i < year->count; i++) {
        if (test(&year->estimates[i])) {
            const Estimate estimate = year->estimates[i];
            year->estimates[i] = year->estimates[passed];
            year->estimates[passed++] = estimate;
        }
    }
    return passed;
}

/* The estimates that may be in the residual, in the order of their series. */
typedef struct {
    Estimate *estimates;
    size_t count;
} Claimants;

static Claimants claimants_of(HostYear *year) {
    double exempt = 0;
    for (size_t i = 0; i < year->count; i++) {
        exempt += year->estimates[i].exempt ? year->estimates[i].centre : 0;
    }
    const bool all = exempt <= EXEMPT_FACTOR * year->residual;
    return (Claimants){year->estimates, all ? year->count : bring_forward(year, is_bounded)};
}

static void describe_total(Claimants now, EvidenceYear *evidence) {
    double sum[TAILS] = {0};
    double squares[TAILS] = {0};
    for (const Estimate *estimate = now.estimates; estimate < now.estimates + now.count;
         estimate++) {
        evidence->median += estimate->centre;
        evidence->ceiling += fmax(estimate->ceiling, estimate->centre);
        for (Tail tail = 0; tail < TAILS && evidence->residual > 0; tail++) {
            const double step =
                (tail == TAIL_UPPER ? 1 : -1) * INTERVAL_SCORE * estimate->sigma[tail];
            const double reach =
                fabs(fmax((1 + estimate->centre) * expf((float)step) - 1, 0) - estimate->centre);
            sum[tail] += reach;
            squares[tail] += reach * reach;
        }
    }
    for (Tail tail = 0; tail < TAILS && sum[TAIL_UPPER] > 0; tail++) {
        const double reach = sqrt((1 - ESTIMATE_CORRELATION) * squares[tail] +
                                  ESTIMATE_CORRELATION * sum[tail] * sum[tail]);
        const double end = evidence->median + (tail == TAIL_UPPER ? reach : -reach);
        evidence->sigma[tail] =
            fmax(fabs(log1p(fmax(end, 0)) - log1p(evidence->median)) / INTERVAL_SCORE, LEAST_SIGMA);
    }
}

static double weight_of(const Estimate *estimate) {
    return (1 + estimate->centre) * (estimate->sigma[TAIL_LOWER] + estimate->sigma[TAIL_UPPER]);
}

static double squared_weights(Claimants claimants) {
    double sum = 0;
    for (size_t i = 0; i < claimants.count; i++) {
        sum += weight_of(&claimants.estimates[i]) * weight_of(&claimants.estimates[i]);
    }
    return sum;
}

/* Within a gap, errors are correlated as those of a random walk from the nearest report. */
static void link_years(Claimants before, Claimants now, EvidenceYear *evidence) {
    double covariance = 0;
    double stayed[2] = {0};
    const Estimate *earlier = before.estimates;
    const Estimate *const end = before.estimates + before.count;
    for (const Estimate *estimate = now.estimates; estimate < now.estimates + now.count;
         estimate++) {
        while (earlier < end && earlier->series < estimate->series) {
            earlier++;
        }
        if (earlier < end && earlier->series == estimate->series) {
            const double nearer = fmin(earlier->distance, estimate->distance);
            covariance += weight_of(earlier) * weight_of(estimate) * sqrt(nearer / (nearer + 1));
            stayed[0] += earlier->centre;
            stayed[1] += estimate->centre;
        }
    }
    const double scale = sqrt(squared_weights(before) * squared_weights(now));
    evidence->correlation = scale > 0 ? fmin(covariance / scale, MOST_CORRELATION) : 0;
    evidence->leaving = evidence[-1].median > 0 ? fmax(1 - stayed[0] / evidence[-1].median, 0) : 1;
    evidence->entering = evidence->median > 0 ? fmax(1 - stayed[1] / evidence->median, 0) : 1;
    /* Without this a steady base would explain a smooth residual better than a smooth stock. */
    const double sigma = evidence->sigma[TAIL_UPPER];
    const double reach =
        fmin(stayed[0], stayed[1]) * exp(INTERVAL_SCORE * sigma) / (1 + evidence->residual);
    evidence->unrest = UNREST_SIGMAS * fmin(reach, 1) * sigma *
                       sqrt(1 - evidence->correlation * evidence->correlation);
}

/* A total keeps its rank: a median goes to the new median, and draws spread as the new distribution
   does. */
static void follow_evidence(Claimants now, const EvidenceYear *evidence, bool is_draw) {
    const double total = estimates_sum(now.estimates, now.count);
    const double rank =
        is_draw ? fmin(fmax(evidence_prior_rank(evidence, total), INTERVAL_RANK[TAIL_LOWER]),
                       INTERVAL_RANK[TAIL_UPPER])
                : 0.5;
    const double median = evidence_quantile(evidence, 0.5);
    const double prior_median = log1p(evidence->median);
    double left[TAILS];
    bool informed =
        fabs(median - prior_median) > LEAST_MOVE * evidence->sigma[median > prior_median];
    for (Tail tail = 0; tail < TAILS; tail++) {
        const double width = evidence_prior_quantile(evidence, INTERVAL_RANK[tail]) - prior_median;
        left[tail] =
            fabs(width) > 1e-9
                ? fmin((evidence_quantile(evidence, INTERVAL_RANK[tail]) - median) / width, 1)
                : 1;
        informed |= left[tail] < 0.5;
    }
    if (!informed) {
        return;
    }
    const double beyond = is_draw ? log1p(total) - evidence_prior_quantile(evidence, rank) : 0;
    const double level = evidence_quantile(evidence, rank) + beyond * left[beyond > 0];
    estimates_move(now.estimates, now.count, fmax(expm1(level), 0));
    if (!is_draw) {
        estimates_narrow(now.estimates, now.count, left[TAIL_LOWER],
                         expm1(evidence_quantile(evidence, INTERVAL_RANK[TAIL_UPPER])));
    }
}

static bool all_whole(const HostYear *year) {
    bool whole = true;
    for (size_t i = 0; i < year->count; i++) {
        whole &= year->estimates[i].value == floor(year->estimates[i].value);
    }
    return whole;
}

/* Values are written with ten digits, whose rounding must not take their sum past the bound. */
static const double WRITTEN_SHARE = 1 - 1e-9;

static void impose_bound(HostYear *year, Test *applies, double bound, bool whole) {
    const size_t bounded = bring_forward(year, applies);
    const double most = whole || bounded == 1 ? bound : bound * WRITTEN_SHARE;
    if (estimates_sum(year->estimates, bounded) > bound) {
        estimates_move(year->estimates, bounded, most);
    }
    if (whole) {
        estimates_round(year->estimates, bounded, bound);
        estimates_round(year->estimates + bounded, year->count - bounded, INFINITY);
    }
    for (size_t i = 0; i < bounded; i++) {
        for (Tail tail = 0; tail < TAILS; tail++) {
            double *const end = &year->estimates[i].bound[tail];
            *end = *end > bound ? bound : *end;
        }
    }
}

static size_t gather_evidence(HostYear *years, size_t count, EvidenceYear *evidence) {
    size_t reporting = 0;
    Claimants before = {0};
    for (HostYear *year = years; year < years + count; year++) {
        if (year->reported) {
            const Claimants now = claimants_of(year);
            evidence[reporting] = (EvidenceYear){.time = year->time, .residual = year->residual};
            describe_total(now, &evidence[reporting]);
            if (reporting > 0 && (year->residual > 0 || evidence[reporting - 1].residual > 0)) {
                link_years(before, now, &evidence[reporting]);
            }
            before = now;
            reporting++;
        }
    }
    evidence_weigh(evidence, reporting);
    return reporting;
}

/* `evidence` has an entry for each of the `reporting` years, or is NULL. */
static void settle_years(HostYear *years, size_t count, bool is_draw, const EvidenceYear *evidence,
                         size_t reporting) {
    double next_residual = INFINITY;
    for (size_t t = count; t-- > 0;) {
        HostYear *const year = &years[t];
        const bool whole = all_whole(year);
        if (year->reported) {
            next_residual = year->residual;
            if (evidence != NULL && evidence[--reporting].cells > 0) {
                follow_evidence(claimants_of(year), &evidence[reporting], is_draw);
            }
        }
        impose_bound(year, year->reported ? is_bounded : is_early, next_residual, whole);
    }
}

void reconcile_host(HostYear *years, size_t count, bool is_draw, EvidenceYear *evidence) {
    settle_years(years, count, is_draw, evidence, gather_evidence(years, count, evidence));
}

void reconcile_host_again(HostYear *years, size_t count) {
    settle_years(years, count, false, NULL, 0);
}
