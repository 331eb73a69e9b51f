#include "methods/joint/curves.h"

#include "stats/dense.h"
#include "stats/elementary.h"

enum {
    MOST_INPUTS = 40,
    MOST_CURVED = 8,
    MOST_TERMS = MOST_INPUTS + MOST_CURVED,
    MOST_ROWS = 2000,
    ROWS_A_TERM = 5
};
/* Knots are a standard deviation apart, and closer once a first term has shown a curve. */
enum { FARTHEST_KNOT = 2, FINE_KNOTS = 8 };
static const double FIRM_EVIDENCE = 10; /* for a term, in Laplace's log-likelihood */
static const double LEAST_GAIN = 0.15;  /* of a curve, as a part of the mean absolute error */
static const double LEAST_LEFT = 0.01;  /* of a row's error, after the fit to it */
static const double REACH = 1; /* of a curve past the inputs seen, in standard deviations */
static const double RIDGE = 1e-8;

typedef enum { TERM_CONSTANT, TERM_LINE, TERM_PRODUCT, TERM_BEND, TERM_JUMP } TermKind;

typedef struct {
    TermKind kind;
    size_t first;
    size_t second; /* the same as the first, except in a product of two inputs */
    double knot;
} Term;

/* The inputs in one place, and in a panel those of the period before. */
typedef struct {
    double *now;
    double *before;
} Row;

/* Inputs are the variables on their scales, and then the traits, all in standard units. A panel's
   regressions are on changes, which the units' levels do not disturb. */
struct Curves {
    const Problem *problem;
    size_t inputs;
    double mean[MOST_INPUTS];
    double sd[MOST_INPUTS];
    Row *sample;
    size_t sample_size;

    Row *rows; /* those of the sample that have the target */
    size_t row_count;
    Range seen[MOST_INPUTS]; /* in those rows, and a little beyond */
    Term terms[MOST_TERMS];
    double slopes[MOST_TERMS];
    size_t term_count;
    double *design; /* by term and row */
    double *target;
    double *residual;
};

static void read_inputs(const Curves *curves, size_t place, double *x) {
    const Problem *const problem = curves->problem;
    for (size_t q = 0; q < curves->inputs; q++) {
        const double value =
            q < problem->variables
                ? transformation_apply(&problem->scalings[q].transformation,
                                       problem->value[place * problem->variables + q])
                : problem->traits[(q - problem->variables) * problem->units +
                                  place / problem->periods];
        x[q] = isfinite(value) ? (value - curves->mean[q]) / curves->sd[q] : NAN;
    }
}

static void standardize(Curves *curves, size_t q) {
    double count = 0;
    double squares = 0;
    for (const Row *row = curves->sample; row < curves->sample + curves->sample_size; row++) {
        if (!isnan(row->now[q])) {
            const double deviation = row->now[q] - curves->mean[q];
            curves->mean[q] += deviation / ++count;
            squares += deviation * (row->now[q] - curves->mean[q]);
        }
    }
    curves->sd[q] = squares > 0 ? sqrt(squares / count) : 1;
    for (const Row *row = curves->sample; row < curves->sample + curves->sample_size; row++) {
        row->now[q] = (row->now[q] - curves->mean[q]) / curves->sd[q];
        if (row->before != NULL) {
            row->before[q] = (row->before[q] - curves->mean[q]) / curves->sd[q];
        }
    }
}

Curves *curves_create(const Problem *problem, Arena *arena) {
    const size_t inputs = problem->variables + problem->trait_count;
    if (inputs < 2 || inputs > MOST_INPUTS) {
        return NULL;
    }
    const size_t lag = problem->periods > 1;
    const size_t steps = problem->periods - lag;
    const size_t all = problem->units * steps;
    const size_t size = all < MOST_ROWS ? all : MOST_ROWS;
    Curves *const curves = ARENA_ARRAY(arena, Curves, 1);
    double *const values = ARENA_ARRAY(arena, double, 2 * size * inputs);
    const Curves start = {problem,
                          inputs,
                          .sample = ARENA_ARRAY(arena, Row, size),
                          .sample_size = size,
                          .rows = ARENA_ARRAY(arena, Row, size),
                          .design = ARENA_ARRAY(arena, double, (MOST_TERMS * size)),
                          .target = ARENA_ARRAY(arena, double, size),
                          .residual = ARENA_ARRAY(arena, double, size)};
    if (arena->failed) {
        return NULL;
    }
    *curves = start;
    for (size_t q = 0; q < inputs; q++) {
        curves->sd[q] = 1;
    }
    Random random = random_start(0, "joint curves", 0, 0, 0);
    for (size_t i = 0; i < size; i++) {
        const size_t first = i * all / size;
        const size_t step = first + random_below(&random, (i + 1) * all / size - first);
        const size_t place = step / steps * problem->periods + step % steps + lag;
        Row *const row = &curves->sample[i];
        row->now = values + 2 * i * inputs;
        read_inputs(curves, place, row->now);
        if (lag > 0) {
            row->before = row->now + inputs;
            read_inputs(curves, place - 1, row->before);
        }
    }
    for (size_t q = 0; q < inputs; q++) {
        standardize(curves, q);
    }
    return curves;
}

static double term_at(Term term, const double *x) {
    switch (term.kind) {
    case TERM_PRODUCT:
        return x[term.first] * x[term.second];
    case TERM_BEND:
        return fabs(x[term.first] - term.knot);
    case TERM_JUMP:
        return isnan(x[term.first]) ? NAN : (double)(x[term.first] > term.knot);
    default:
        return x[term.first];
    }
}

static double term_in(Term term, Row row) {
    if (term.kind == TERM_CONSTANT) {
        return 1;
    }
    return term_at(term, row.now) - (row.before != NULL ? term_at(term, row.before) : 0);
}

/* A gap counts as no change, or as the mean. */
static double known_term_in(Term term, Row row) {
    const double value = term_in(term, row);
    return isnan(value) ? 0 : value;
}

static void add_term(Curves *curves, Term term) {
    for (size_t i = 0; i < curves->row_count; i++) {
        curves->design[curves->term_count * curves->row_count + i] =
            known_term_in(term, curves->rows[i]);
    }
    curves->terms[curves->term_count++] = term;
}

static double leverage(const Curves *curves, const double *factor, size_t row) {
    const size_t m = curves->term_count;
    double x[MOST_TERMS];
    for (size_t j = 0; j < m; j++) {
        x[j] = curves->design[j * curves->row_count + row];
    }
    dense_forward_substitute(factor, m, m, x);
    return dense_dot(x, x, m);
}

/* Least squares. It gives the sum of the absolute errors of rows that are left out, so that a few
   outliers prove nothing. Leverage counts twice, since an odd value enters two changes. */
static double regress(Curves *curves) {
    const size_t n = curves->row_count;
    const size_t m = curves->term_count;
    double gram[MOST_TERMS * MOST_TERMS];
    for (size_t j = 0; j < m; j++) {
        const double *const column = curves->design + j * n;
        for (size_t k = 0; k <= j; k++) {
            gram[j * m + k] = dense_dot(column, curves->design + k * n, n);
        }
        gram[j * m + j] += RIDGE * (gram[j * m + j] + 1);
        curves->slopes[j] = dense_dot(column, curves->target, n);
    }
    if (!dense_cholesky(gram, m)) {
        return NAN;
    }
    dense_cholesky_solve(gram, m, curves->slopes);
    memcpy(curves->residual, curves->target, n * sizeof(double));
    dense_add_product(curves->design, n, m, curves->slopes, -1, curves->residual);
    double sum = RIDGE * (double)n; /* an exact relation leaves nothing to explain */
    for (size_t i = 0; i < n; i++) {
        sum += fabs(curves->residual[i]) / fmax(1 - 2 * leverage(curves, gram, i), LEAST_LEFT);
    }
    return sum;
}

/* About the sum of squares that a term would explain, beside the line of its first input. */
static double promise(const Curves *curves, Term term) {
    const double *const line = curves->design + term.first * curves->row_count;
    double with_residual = 0;
    double with_line = 0;
    double squares = 0;
    double line_squares = RIDGE;
    for (size_t i = 0; i < curves->row_count; i++) {
        const double value = known_term_in(term, curves->rows[i]);
        with_residual += value * curves->residual[i];
        with_line += value * line[i];
        squares += value * value;
        line_squares += line[i] * line[i];
    }
    const double own = squares - with_line * with_line / line_squares;
    return with_residual * with_residual / (own + RIDGE * (squares + 1));
}

typedef struct {
    Term term;
    double promise;
} Best;

static void consider(const Curves *curves, Term term, Best *best) {
    const Best own = {term, promise(curves, term)};
    *best = own.promise > best->promise ? own : *best;
}

static Term best_term(const Curves *curves, size_t p) {
    const int knots = curves->term_count > curves->inputs ? FINE_KNOTS : 1;
    Best best = {{TERM_CONSTANT, p, p}};
    for (size_t q = 0; q < curves->inputs; q++) {
        if (q == p) {
            continue;
        }
        for (size_t r = q; r < curves->inputs; r++) {
            if (r != p) {
                consider(curves, (Term){TERM_PRODUCT, q, r}, &best);
            }
        }
        for (int i = -FARTHEST_KNOT * knots; i <= FARTHEST_KNOT * knots; i++) {
            consider(curves, (Term){TERM_BEND, q, q, (double)i / knots}, &best);
            consider(curves, (Term){TERM_JUMP, q, q, (double)i / knots}, &best);
        }
    }
    return best.term;
}

static Range range_seen(const Curves *curves, size_t q) {
    Range seen = {0, 0};
    for (const Row *row = curves->rows; row < curves->rows + curves->row_count; row++) {
        range_extend(&seen, row->now[q]);
    }
    return (Range){seen.least - REACH, seen.most + REACH};
}

static bool has_gaps(const Problem *problem, size_t p) {
    return problem->scalings[p].reported < problem->units * problem->periods;
}

/* Terms are added one by one, after the other inputs' lines. The constant has the target's place.
 */
bool curves_fit(Curves *curves, size_t p) {
    if (domain_is_dichotomy(&curves->problem->domains[p]) || !has_gaps(curves->problem, p)) {
        return false;
    }
    curves->row_count = curves->term_count = 0;
    for (size_t i = 0; i < curves->sample_size; i++) {
        const double value = term_in((Term){TERM_LINE, p, p}, curves->sample[i]);
        if (!isnan(value)) {
            curves->target[curves->row_count] = value;
            curves->rows[curves->row_count++] = curves->sample[i];
        }
    }
    for (size_t q = 0; q < curves->inputs; q++) {
        curves->seen[q] = range_seen(curves, q);
        add_term(curves, (Term){q == p ? TERM_CONSTANT : TERM_LINE, q, q});
    }
    const double straight = regress(curves);
    double error = straight;
    while (curves->term_count < curves->inputs + MOST_CURVED &&
           curves->row_count > ROWS_A_TERM * curves->term_count) {
        add_term(curves, best_term(curves, p));
        const double next = regress(curves);
        if (!((double)curves->row_count * math_log(error / next) > FIRM_EVIDENCE)) {
            curves->term_count--;
            break;
        }
        error = next;
    }
    return error < (1 - LEAST_GAIN) * straight && isfinite(regress(curves));
}

/* The lines of its own inputs are part of a curve, so that it moves as the target does. */
double curves_at(const Curves *curves, size_t place) {
    double x[MOST_INPUTS];
    bool used[MOST_INPUTS] = {false};
    read_inputs(curves, place, x);
    for (size_t q = 0; q < curves->inputs; q++) {
        x[q] = isnan(x[q]) ? NAN : range_clamp(curves->seen[q], x[q]);
    }
    double sum = 0;
    for (size_t j = curves->term_count; j-- > 0;) {
        const Term term = curves->terms[j];
        if (term.kind != TERM_CONSTANT && (term.kind != TERM_LINE || used[term.first])) {
            used[term.first] = used[term.second] = true;
            sum += curves->slopes[j] * term_at(term, x);
        }
    }
    return sum;
}
