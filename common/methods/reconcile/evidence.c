#include "methods/reconcile/evidence.h"

#include "base/text.h"
#include "base/vector.h"
#include "stats/order.h"

#include <math.h>
#include <stdlib.h>

/* Errors follow Student's t with 4 degrees of freedom, scaled to the normal's 90% interval. */
static const double T_PER_SIGMA = 2.131847 / 1.644854;
/* The base moves on the scale ln(BASE_KNEE + people), by a mixture of small steps and jumps. */
static const double BASE_KNEE = 20;
static const double STEP_SCALE = 0.05;
static const double JUMP_SCALE = 1.5;
static const double JUMP_SHARE = 0.15;
/* The chance per year that the gaps' people enter or leave the residual with no pair's doing so. */
static const double LEAST_SWITCH = 0.005;
static const double FAR = 1e6;

ALWAYS_INLINE double error_rank(double score) {
    const double t = score * T_PER_SIGMA;
    const double a = t / sqrt(4 + t * t);
    return 0.5 + a * (0.75 - a * a / 4);
}

static double error_score(double rank) {
    const double root = sqrt(fmax(4 * rank * (1 - rank), 1e-300));
    return copysign(2 * sqrt(fmax(cos(acos(root) / 3) / root - 1, 0)), rank - 0.5) / T_PER_SIGMA;
}

ALWAYS_INLINE double step_rank(double step, double scale, double jump_share) {
    return 0.5 +
           step / 2 *
               ((1 - jump_share) / (scale + fabs(step)) + jump_share / (JUMP_SCALE + fabs(step)));
}

static double score_of(const EvidenceYear *year, double total) {
    const double distance = log1p(total) - log1p(year->median);
    return distance / year->sigma[distance > 0];
}

static double level_at(const EvidenceYear *year, double score) {
    return log1p(year->median) + score * year->sigma[score > 0];
}

double evidence_prior_rank(const EvidenceYear *year, double total) {
    return error_rank(score_of(year, total));
}

double evidence_prior_quantile(const EvidenceYear *year, double rank) {
    return fmax(level_at(year, error_score(rank)), 0);
}

/* Within a cell of the grid the posterior keeps the prior's shape. */
double evidence_quantile(const EvidenceYear *year, double rank) {
    const double outside = year->probability[year->cells];
    double reached = 0;
    double from = 0;
    for (size_t k = 0; k <= year->cells; k++) {
        const double to = k < year->cells ? evidence_prior_rank(year, year->edge[k + 1]) : 1;
        const double mass = outside * (to - from) + (k < year->cells ? year->probability[k] : 0);
        if (reached + mass >= rank && mass > 0) {
            return evidence_prior_quantile(year, from + (to - from) * (rank - reached) / mass);
        }
        reached += mass;
        from = to;
    }
    return evidence_prior_quantile(year, rank);
}

/* The grid is fine where the total is likely, where the base is small, and where the base equals a
   neighbouring year's. */
static void lay_grid(EvidenceYear *year, const double neighbours[2]) {
    static const double SCORES[] = {0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, 8};
    static const double NEAR[] = {0.9, 0.98, 1.02, 1.1};
    enum { BASE_STEPS = 20 };
    _Static_assert(2 * (COUNT_OF(SCORES) + COUNT_OF(NEAR)) + BASE_STEPS + 2 <= EVIDENCE_EDGES,
                   "room");
    year->cells = 0;
    if (year->residual < 1 || year->sigma[TAIL_UPPER] == 0) {
        return;
    }
    double totals[EVIDENCE_EDGES];
    size_t count = 0;
    for (size_t tail = 0; tail < 2; tail++) {
        for (size_t i = 0; i < COUNT_OF(SCORES); i++) {
            totals[count++] = expm1(level_at(year, tail == 0 ? -SCORES[i] : SCORES[i]));
        }
        for (size_t i = 0; i < COUNT_OF(NEAR); i++) {
            totals[count++] = year->residual - neighbours[tail] * NEAR[i];
        }
    }
    for (size_t i = 1; i < BASE_STEPS; i++) {
        totals[count++] = year->residual - BASE_KNEE * expm1(log1p(year->residual / BASE_KNEE) *
                                                             (double)i / BASE_STEPS);
    }
    totals[count++] = year->residual - 0.5;
    qsort(totals, count, sizeof *totals, order_compare);
    const double most = fmin(year->residual, year->ceiling + 1);
    year->edge[0] = 0;
    for (size_t i = 0; i < count; i++) {
        if (totals[i] > year->edge[year->cells] + 0.25 && totals[i] < most - 0.25) {
            year->edge[++year->cells] = totals[i];
        }
    }
    year->edge[++year->cells] = most;
}

/* A year's grid on the scales of the chain. Bases fall as totals rise. */
typedef struct {
    size_t cells;
    double score_edge[EVIDENCE_EDGES];
    double base_edge[EVIDENCE_EDGES];
    double per_person[EVIDENCE_EDGES];
    double score[EVIDENCE_EDGES];
    double base[EVIDENCE_EDGES]; /* of each state */
    double whole[2];             /* the edges of a base that is the whole residual */
} States;

static void states_of(const EvidenceYear *year, States *states) {
    const size_t cells = states->cells = year->cells;
    for (size_t k = 0; cells > 0 && k <= cells; k++) {
        states->score_edge[k] = score_of(year, year->edge[k]);
        states->base_edge[k] = log(BASE_KNEE + year->residual - year->edge[k]);
    }
    for (size_t k = 0; k < cells; k++) {
        states->score[k] = (states->score_edge[k] + states->score_edge[k + 1]) / 2;
        states->base[k] = (states->base_edge[k] + states->base_edge[k + 1]) / 2;
        states->per_person[k] = 1 / (year->edge[k + 1] - year->edge[k]);
    }
    /* What would fall below 0 is 0. */
    states->score_edge[0] = -FAR;
    if (cells == 0 || year->edge[cells] == year->residual) {
        states->base_edge[cells] = -FAR;
    }
    states->base[cells] = log(BASE_KNEE + year->residual);
    states->whole[0] = year->residual < 1 ? -FAR : log(BASE_KNEE + year->residual - 0.5);
    states->whole[1] = log(BASE_KNEE + year->residual + 0.5);
}

/* One state of a year, as the next year sees it. */
typedef struct {
    double base;
    double step_scale;
    double jump_share;
    double score;     /* expected */
    double precision; /* 1 / its standard deviation */
    double inside;    /* the chance that the gaps' people will be in the residual */
} Outlook;

/* The density of the next year's residual together with each of its states. */
VECTOR_CLONES static void transitions(Outlook from, const States *restrict to,
                                      double *restrict weights) {
    double total_rank[EVIDENCE_EDGES];
    double base_rank[EVIDENCE_EDGES];
    const size_t cells = to->cells;
    for (size_t k = 0; k <= cells; k++) {
        total_rank[k] = error_rank((to->score_edge[k] - from.score) * from.precision);
        base_rank[k] = step_rank(to->base_edge[k] - from.base, from.step_scale, from.jump_share);
    }
    for (size_t k = 0; k < cells; k++) {
        weights[k] = from.inside *
                     fabs((total_rank[k + 1] - total_rank[k]) * (base_rank[k] - base_rank[k + 1])) *
                     to->per_person[k];
    }
    weights[cells] =
        (1 - from.inside) * (step_rank(to->whole[1] - from.base, from.step_scale, from.jump_share) -
                             step_rank(to->whole[0] - from.base, from.step_scale, from.jump_share));
}

static Outlook outlook_of(const EvidenceYear *next, const States *from, size_t state) {
    const double periods = fmax(next->time - next[-1].time, 1);
    Outlook outlook = {from->base[state],
                       STEP_SCALE + next->unrest,
                       JUMP_SHARE * periods / (1 + JUMP_SHARE * (periods - 1)),
                       0,
                       1,
                       LEAST_SWITCH + next->entering / 2};
    if (state < from->cells) {
        outlook.score = next->correlation * from->score[state];
        outlook.precision = 1 / sqrt(1 - next->correlation * next->correlation);
        outlook.inside = 1 - LEAST_SWITCH - next->leaving / 2;
    }
    return outlook;
}

static void normalise(double *weights, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        sum += weights[k];
    }
    for (size_t k = 0; k < count; k++) {
        weights[k] = sum > 0 ? weights[k] / sum : k + 1 == count;
    }
}

/* States this unlikely are not followed. */
static const double NEGLIGIBLE = 1e-9;

static void filter_forward(EvidenceYear *years, size_t count) {
    States states[2];
    /* Before the first year nothing is known: the base jumps, from none. */
    states_of(&years[0], &states[0]);
    transitions((Outlook){log(BASE_KNEE), STEP_SCALE, 1, 0, 1, 0.5}, &states[0],
                years[0].probability);
    normalise(years[0].probability, years[0].cells + 1);
    for (size_t t = 1; t < count; t++) {
        const States *const from = &states[(t - 1) % 2];
        EvidenceYear *const year = &years[t];
        states_of(year, &states[t % 2]);
        memset(year->probability, 0, sizeof year->probability);
        for (size_t state = 0; state <= from->cells && year->cells > 0; state++) {
            const double probability = year[-1].probability[state];
            if (probability > NEGLIGIBLE) {
                double weights[EVIDENCE_EDGES] = {0};
                transitions(outlook_of(year, from, state), &states[t % 2], weights);
                for (size_t k = 0; k <= year->cells; k++) {
                    year->probability[k] += probability * weights[k];
                }
            }
        }
        normalise(year->probability, year->cells + 1);
    }
}

static void smooth_backward(EvidenceYear *years, size_t count) {
    States states[2];
    double future[2][EVIDENCE_EDGES] = {0}; /* the likelihood of all later years, by state */
    states_of(&years[count - 1], &states[(count - 1) % 2]);
    for (size_t k = 0; k < EVIDENCE_EDGES; k++) {
        future[(count - 1) % 2][k] = 1;
    }
    for (size_t t = count - 1; t-- > 0;) {
        const States *const to = &states[(t + 1) % 2];
        EvidenceYear *const year = &years[t];
        states_of(year, &states[t % 2]);
        for (size_t state = 0; state <= year->cells; state++) {
            double sum = 0;
            if (year->probability[state] > NEGLIGIBLE) {
                double weights[EVIDENCE_EDGES] = {0};
                transitions(outlook_of(year + 1, &states[t % 2], state), to, weights);
                for (size_t k = 0; k <= to->cells; k++) {
                    sum += weights[k] * future[(t + 1) % 2][k];
                }
            }
            future[t % 2][state] = sum;
            year->probability[state] *= sum;
        }
        normalise(future[t % 2], year->cells + 1);
        normalise(year->probability, year->cells + 1);
    }
}

void evidence_weigh(EvidenceYear *years, size_t count) {
    for (size_t t = 0; t < count; t++) {
        const double neighbours[2] = {t > 0 ? years[t - 1].residual : 0,
                                      t + 1 < count ? years[t + 1].residual : 0};
        lay_grid(&years[t], neighbours);
    }
    if (count > 0) {
        filter_forward(years, count);
        smooth_backward(years, count);
    }
}
