/* With y = ln(1 + count), a cell's size is fitted by least squares on a constant, on the geometric
   mean of its host's and its origin's sums of y in that period, and on the mean y of its host's
   neighbours. The limit's y is a multiple of that size. */
#include "methods/spatial/fill/unreported.h"

#include "stats/dense.h"
#include "stats/elementary.h"
#include "stats/order.h"
#include "variable/unreported.h"

enum { BY_CONSTANT, BY_MARGINS, BY_NEIGHBORS, PREDICTORS };
/* Gives a predictor that is always 0, or always the same, a slope. */
static const double RIDGE = 1e-6;

typedef struct {
    double people;
    double logs;
} Margin;

typedef struct {
    const Job *job;
    size_t periods;
    Margin *of_host;   /* by host and period */
    Margin *of_origin; /* by origin and period */
    double *map;       /* the y of the origin in hand, by host and period */
    double *logs;      /* by row */
} Flows;

static size_t host_period(const Flows *flows, uint32_t row) {
    const Placement *const placement = &flows->job->placement;
    return placement->unit[row] * flows->periods + placement->panel.row_period[row];
}

static size_t origin_period(const Flows *flows, uint32_t row) {
    const Placement *const placement = &flows->job->placement;
    return placement->by.level[row] * flows->periods + placement->panel.row_period[row];
}

/* A range counts as its least value, and a hole as NAN. */
static double count_of(const Job *job, uint32_t row) {
    return outcome_is_censored(&job->outcome, row) ? fmax(job->outcome.least[row], 0)
                                                   : job->outcome.value[row];
}

/* Gives the rows of the blank pairs the limit 1, and says whether there are any. */
static bool mark_blanks(const Job *job, Rows rows) {
    const uint32_t *const pair = job->placement.panel.unit.level;
    bool any = false;
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        bool blank = true;
        for (; end < rows.count && pair[rows.index[end]] == pair[rows.index[first]]; end++) {
            const uint32_t row = rows.index[end];
            blank = blank && job_is_gap(job, row) && isnan(count_of(job, row));
        }
        for (size_t i = first; blank && i < end; i++) {
            job->unreported[rows.index[i]] = 1;
        }
        any = any || blank;
    }
    return any;
}

/* Lists the counts, and gives their number. */
static size_t add_margins(const Flows *flows, Rows rows, double *counts) {
    size_t count = 0;
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        const double people = count_of(flows->job, *row);
        if (!isnan(people)) {
            counts[count++] = people;
            flows->logs[*row] = math_log1p(people);
            Margin *const sides[] = {&flows->of_host[host_period(flows, *row)],
                                     &flows->of_origin[origin_period(flows, *row)]};
            for (size_t side = 0; side < COUNT_OF(sides); side++) {
                sides[side]->people += people;
                sides[side]->logs += flows->logs[*row];
            }
        }
    }
    return count;
}

static void find_predictors(const Flows *flows, uint32_t row, double *x) {
    const Job *const job = flows->job;
    const Weights *const weights = &job->plan->map.weights;
    const uint32_t host = job->placement.unit[row];
    const double own = flows->logs[row];
    x[BY_CONSTANT] = 1;
    x[BY_MARGINS] = sqrt((flows->of_host[host_period(flows, row)].logs - own) *
                         (flows->of_origin[origin_period(flows, row)].logs - own));
    x[BY_NEIGHBORS] = 0;
    const double *const then = flows->map + job->placement.panel.row_period[row];
    for (size_t p = host < weights->units ? weights->first[host] : 0;
         host < weights->units && p < weights->first[host + 1]; p++) {
        x[BY_NEIGHBORS] += weights->weight[p] * then[weights->neighbor[p] * flows->periods];
    }
}

/* `x` is by row, and is set for the counts and the blank pairs. */
static void list_predictors(const Flows *flows, Rows rows, double *x) {
    const uint32_t *const end = rows.index + rows.count;
    for (const uint32_t *row = rows.index; row < end; row++) {
        flows->map[host_period(flows, *row)] = flows->logs[*row];
    }
    for (const uint32_t *row = rows.index; row < end; row++) {
        if (flows->job->unreported[*row] > 0 || !isnan(count_of(flows->job, *row))) {
            find_predictors(flows, *row, x + (size_t)*row * PREDICTORS);
        }
    }
    for (const uint32_t *row = rows.index; row < end; row++) {
        flows->map[host_period(flows, *row)] = 0;
    }
}

static void regress(const Flows *flows, Rows rows, const double *x, double *beta) {
    double gram[PREDICTORS * PREDICTORS] = {0};
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        const double *const own = x + (size_t)*row * PREDICTORS;
        for (size_t j = 0; !isnan(count_of(flows->job, *row)) && j < PREDICTORS; j++) {
            dense_add_scaled(own, j + 1, own[j], gram + j * PREDICTORS);
            beta[j] += own[j] * flows->logs[*row];
        }
    }
    for (size_t j = 0; j < PREDICTORS; j++) {
        gram[j * PREDICTORS + j] += RIDGE * (1 + gram[j * PREDICTORS + j]);
    }
    if (dense_cholesky(gram, PREDICTORS)) {
        dense_cholesky_solve(gram, PREDICTORS, beta);
    }
}

/* It is at least that of one person. */
static double size_of(const double *x, uint32_t row, const double *beta) {
    const double size = dense_dot(x + (size_t)row * PREDICTORS, beta, PREDICTORS);
    return size > MATH_LN2 ? size : MATH_LN2;
}

/* A limit that is large among all counts passes neither what its host has from other origins, nor
   what its origin has in other hosts. */
static void set_limits(const Flows *flows, Rows rows, const double *x, double *counts,
                       size_t count) {
    const Job *const job = flows->job;
    const double large = order_quantile(counts, count, MATCHED_LEVEL);
    double beta[PREDICTORS] = {0};
    regress(flows, rows, x, beta);
    double *ratio = counts;
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        if (!isnan(count_of(job, *row))) {
            *ratio++ = flows->logs[*row] / size_of(x, *row, beta);
        }
    }
    const double multiple = order_quantile(counts, count, MATCHED_LEVEL);
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        if (job->unreported[*row] > 0) {
            const double limit = math_exp(multiple * size_of(x, *row, beta)) - 1;
            const double elsewhere = fmin(flows->of_host[host_period(flows, *row)].people,
                                          flows->of_origin[origin_period(flows, *row)].people);
            job->unreported[*row] = fmax(fmin(limit, fmax(elsewhere, large)), 1);
        }
    }
}

bool unreported_read(Job *job, Error *error) {
    const Placement *const placement = &job->placement;
    Table *const table = &job->part->table;
    if (job->rules.time == NO_COLUMN || !job->rules.cells.counts ||
        job->outcome.family != FAMILY_GAUSSIAN || job->plan->options->totals != NULL ||
        panel_host_part(table->header, placement->panel.unit.columns) == NO_COLUMN) {
        return true;
    }
    const Rows rows = {placement->rows.member, placement->rows.first[placement->by.levels]};
    job->unreported = ARENA_ARRAY(&table->arena, double, table->rows);
    if (job->unreported == NULL || !mark_blanks(job, rows)) {
        return job->unreported != NULL || error_memory(error);
    }
    Arena scratch = {0};
    const size_t periods = placement->panel.period_count;
    const Flows flows = {job,
                         periods,
                         ARENA_ARRAY(&scratch, Margin, (placement->units * periods)),
                         ARENA_ARRAY(&scratch, Margin, (placement->by.levels * periods)),
                         ARENA_ARRAY(&scratch, double, (placement->units * periods)),
                         ARENA_ARRAY(&scratch, double, table->rows)};
    double *const x = ARENA_ARRAY(&scratch, double, (PREDICTORS * table->rows));
    double *const counts = ARENA_ARRAY(&scratch, double, rows.count);
    const bool ok = !scratch.failed || error_memory(error);
    const size_t count = ok ? add_margins(&flows, rows, counts) : 0;
    if (count > 0) {
        for (size_t origin = 0; origin < placement->by.levels; origin++) {
            list_predictors(&flows, job_rows(job, origin), x);
        }
        set_limits(&flows, rows, x, counts, count);
    }
    arena_free(&scratch);
    return ok;
}

/* All cells of a pair are drawn at one probability. */
static void draw_blanks(const Job *job, size_t group, size_t draw, double *values) {
    const Factor *const pairs = &job->placement.panel.unit;
    const Rows rows = job_rows(job, group);
    uint32_t pair = NO_LEVEL;
    double share = 0;
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        if (job->unreported[*row] == 0) {
            continue;
        }
        if (pair != pairs->level[*row]) {
            pair = pairs->level[*row];
            Random random = job_random(job, group, draw, factor_hash(pairs, pair));
            share = unreported_share_of_upper(random_uniform(&random));
        }
        values[job->slot[*row]] = share > 0 ? rint(share * job->unreported[*row]) : 0;
    }
}

void unreported_fill(const Job *job, size_t group, GroupResult *result) {
    if (job->unreported == NULL) {
        return;
    }
    for (size_t draw = 0; draw < job->draws; draw++) {
        draw_blanks(job, group, draw, result->draws + draw * result->gaps);
    }
    const Rows rows = job_rows(job, group);
    const double share = unreported_share_of_upper((1 + job->fill.level) / 2);
    for (const uint32_t *row = rows.index; job->draws == 0 && row < rows.index + rows.count;
         row++) {
        if (job->unreported[*row] > 0) {
            job->fill.status[*row] = "spatial";
            job->fill.value[*row] = job->fill.lower[*row] = 0;
            job->fill.upper[*row] = fmax(rint(share * job->unreported[*row]), 1);
        }
    }
}
