#include "regress/fit/likelihood.h"

#include "base/vector.h"
#include "stats/dense.h"
#include "stats/elementary.h"
#include "stats/gram.h"

#include <math.h>
#include <string.h>

/* Threads take slabs, whose sums are added in order. */
enum { BLOCK_ROWS = GRAM_ROWS, SLAB_ROWS = 32 * BLOCK_ROWS };

/* Below this chance its square underflows, and a row in doubt is taken at its mean. */
static const double LEAST_CHANCE = 1e-140;

typedef struct {
    size_t first;
    size_t count;
    double *basis; /* a copy of these rows, count by rank */
    double sign[BLOCK_ROWS];
    double t[BLOCK_ROWS]; /* the linear predictor, times the sign of the outcome */
    double loglik[BLOCK_ROWS];
    double slope[BLOCK_ROWS]; /* along t */
    double curvature[BLOCK_ROWS];
} Block;

/* Sums over the draws of F, its density and its bend, at each draw's t, and of the deviations times
 * these. */
typedef struct {
    double cdf[BLOCK_ROWS];
    double density[BLOCK_ROWS];
    double bend[BLOCK_ROWS];
    double cdf_cdf[BLOCK_ROWS];
    double cdf_density[BLOCK_ROWS];
    struct {
        double density[BLOCK_ROWS];
        double cdf_density[BLOCK_ROWS];
    } deviation[UNCERTAIN_MOST_COLUMNS];
} DrawSums;

typedef struct {
    Arena arena;
    Block *block;
    DrawSums *sums;
    double *by_column;
    Derivatives slab;
} Workspace;

bool derivatives_create(size_t rank, Arena *arena, Derivatives *derivatives, Error *error) {
    *derivatives = (Derivatives){.gradient = ARENA_ARRAY(arena, double, rank),
                                 .information = ARENA_ARRAY(arena, double, (rank * rank)),
                                 .lost = ARENA_ARRAY(arena, double, rank)};
    return !arena->failed || error_memory(error);
}

static void derivatives_clear(Derivatives *derivatives, size_t rank) {
    derivatives->loglik = 0;
    memset(derivatives->gradient, 0, rank * sizeof(double));
    memset(derivatives->lost, 0, rank * sizeof(double));
    memset(derivatives->information, 0, rank * rank * sizeof(double));
}

static void derivatives_add(Derivatives *total, const Derivatives *part, size_t rank) {
    total->loglik += part->loglik;
    dense_add_scaled(part->gradient, rank, 1, total->gradient);
    dense_add_scaled(part->lost, rank, 1, total->lost);
    dense_add_scaled(part->information, rank * rank, 1, total->information);
}

/* Adds the block's rows, each times its factor. */
static void add_rows(const Block *block, size_t rank, const double *factor, double *sum) {
    for (size_t k = 0; k < rank; k++) {
        sum[k] += dense_dot(block->basis + k * block->count, factor, block->count);
    }
}

VECTOR_CLONES static void sum_draws(const Likelihood *likelihood, const Block *block,
                                    DrawSums *restrict sums) {
    const Uncertainty *const uncertainty = likelihood->uncertainty;
    const size_t first = block->first - (likelihood->fit->rows - uncertainty->rows);
    const size_t count = block->count;
    memset(sums, 0, offsetof(DrawSums, deviation) + uncertainty->columns * sizeof *sums->deviation);
    for (size_t draw = 0; draw < uncertainty->draws; draw++) {
        double t[BLOCK_ROWS];
        double cdf[BLOCK_ROWS];
        double density[BLOCK_ROWS];
        uncertainty_move(uncertainty, likelihood->fit->coefficient, draw, first, count, t);
        for (size_t i = 0; i < count; i++) {
            t[i] = block->t[i] + block->sign[i] * t[i];
        }
        double bend[BLOCK_ROWS];
        likelihood->fit->link->predict(t, count, cdf, density, bend);
        for (size_t i = 0; i < count; i++) {
            sums->cdf[i] += cdf[i];
            sums->density[i] += density[i];
            sums->bend[i] += bend[i];
            sums->cdf_cdf[i] += cdf[i] * cdf[i];
            sums->cdf_density[i] += cdf[i] * density[i];
        }
        for (size_t k = 0; k < uncertainty->columns; k++) {
            const double *const deviation = uncertainty_deviation(uncertainty, k, draw) + first;
            for (size_t i = 0; i < count; i++) {
                sums->deviation[k].density[i] += density[i] * deviation[i];
                sums->deviation[k].cdf_density[i] += cdf[i] * density[i] * deviation[i];
            }
        }
    }
}

static bool is_mixed(const DrawSums *sums, size_t i) {
    return sums->cdf[i] > LEAST_CHANCE && sums->density[i] > 0;
}

/* The score is a ratio of two means over M draws, so it is biased. With s_m a draw's own score and
   w_m = F_m / sum F, the bias is -M / (M - 1) sum w_m^2 (s_m - s). */
static void add_lost_score(const Likelihood *likelihood, Workspace *work) {
    const Uncertainty *const uncertainty = likelihood->uncertainty;
    const Regression *const fit = likelihood->fit;
    const Block *const block = work->block;
    const DrawSums *const sums = work->sums;
    const double draws = (double)uncertainty->draws;
    double along_row[BLOCK_ROWS] = {0};
    memset(work->by_column, 0, fit->columns * sizeof(double));
    for (size_t i = 0; i < block->count; i++) {
        if (!is_mixed(sums, i)) {
            continue;
        }
        const double scale = block->sign[i] * draws / (draws - 1) / (sums->cdf[i] * sums->cdf[i]);
        const double squares = sums->cdf_cdf[i] / sums->cdf[i];
        along_row[i] = scale * (sums->cdf_density[i] - squares * sums->density[i]);
        for (size_t k = 0; k < uncertainty->columns; k++) {
            work->by_column[uncertainty->column[k]] +=
                scale *
                (sums->deviation[k].cdf_density[i] - squares * sums->deviation[k].density[i]);
        }
    }
    double *const by_basis = work->by_column + fit->columns;
    regression_to_basis(fit, work->by_column, by_basis);
    dense_add_scaled(by_basis, fit->qr.rank, 1, work->slab.lost);
    add_rows(block, fit->qr.rank, along_row, work->slab.lost);
}

/* The gradient of mean F(x_m b) is mean(F'_m) times the mean of x_m weighted by F'_m. So the
   row acts as a plain one that stands at that weighted mean. */
static void shift_basis(const Likelihood *likelihood, Workspace *work) {
    const Uncertainty *const uncertainty = likelihood->uncertainty;
    const Regression *const fit = likelihood->fit;
    const Block *const block = work->block;
    double *const direction = work->by_column + fit->columns;
    for (size_t k = 0; k < uncertainty->columns; k++) {
        double shift[BLOCK_ROWS];
        for (size_t i = 0; i < block->count; i++) {
            shift[i] = is_mixed(work->sums, i)
                           ? work->sums->deviation[k].density[i] / work->sums->density[i]
                           : 0;
        }
        memset(work->by_column, 0, fit->columns * sizeof(double));
        work->by_column[uncertainty->column[k]] = 1;
        regression_to_basis(fit, work->by_column, direction);
        for (size_t j = 0; j < fit->qr.rank; j++) {
            dense_add_scaled(shift, block->count, direction[j], block->basis + j * block->count);
        }
    }
    for (size_t k = 0; likelihood->settles && k < fit->qr.rank; k++) {
        memcpy(fit->basis + k * fit->rows + block->first, block->basis + k * block->count,
               block->count * sizeof(double));
    }
}

static void mix_draws(const Likelihood *likelihood, Workspace *work) {
    Block *const block = work->block;
    const DrawSums *const sums = work->sums;
    sum_draws(likelihood, block, work->sums);
    for (size_t i = 0; i < block->count; i++) {
        if (is_mixed(sums, i)) {
            const double slope = sums->density[i] / sums->cdf[i];
            block->loglik[i] = math_log(sums->cdf[i] / (double)likelihood->uncertainty->draws);
            block->slope[i] = slope;
            block->curvature[i] = fmax(slope * slope - sums->bend[i] / sums->cdf[i], 0);
        }
    }
    if (likelihood->settles) {
        add_lost_score(likelihood, work);
    }
    shift_basis(likelihood, work);
}

VECTOR_CLONES static void add_block(Regression *fit, const Block *block, Derivatives *slab) {
    const size_t count = block->count;
    double *const score = fit->score + block->first;
    for (size_t i = 0; i < count; i++) {
        score[i] = block->sign[i] * block->slope[i];
        fit->weight[block->first + i] = block->curvature[i];
    }
    slab->loglik += dense_sum(block->loglik, count);
    add_rows(block, fit->qr.rank, score, slab->gradient);
    gram_add((Matrix){block->basis, count, fit->qr.rank}, block->curvature, slab->information);
}

static void evaluate_block(const Likelihood *likelihood, const double *position, Block *block) {
    const Regression *const fit = likelihood->fit;
    regression_copy_basis(fit, block->first, block->count, block->basis);
    linear_predictor((Matrix){block->basis, block->count, fit->qr.rank}, position, 0, block->count,
                     block->t);
    for (size_t i = 0; i < block->count; i++) {
        block->sign[i] = 2 * likelihood->y[block->first + i] - 1;
        block->t[i] *= block->sign[i];
    }
    fit->link->log_chance(block->t, block->count, block->loglik, block->slope, block->curvature);
    for (size_t i = 0; likelihood->copies[0] * likelihood->copies[1] > 1 && i < block->count; i++) {
        const double copies = likelihood->copies[block->sign[i] > 0];
        block->loglik[i] *= copies;
        block->slope[i] *= copies;
        block->curvature[i] *= copies;
    }
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void evaluate_slab(const Likelihood *likelihood, const double *position, size_t first,
                          Workspace *work) {
    const size_t known = likelihood->fit->rows - likelihood->uncertainty->rows;
    const size_t end = least(first + SLAB_ROWS, likelihood->fit->rows);
    Block *const block = work->block;
    derivatives_clear(&work->slab, likelihood->fit->qr.rank);
    for (block->first = first; block->first < end; block->first += block->count) {
        const bool in_doubt = block->first >= known;
        block->count = least(BLOCK_ROWS, (in_doubt ? end : least(end, known)) - block->first);
        evaluate_block(likelihood, position, block);
        if (in_doubt) {
            mix_draws(likelihood, work);
        }
        add_block(likelihood->fit, block, &work->slab);
    }
}

static bool workspace_create(const Likelihood *likelihood, Workspace *work) {
    const Regression *const fit = likelihood->fit;
    Error ignored;
    work->block = ARENA_ARRAY(&work->arena, Block, 1);
    work->sums = ARENA_ARRAY(&work->arena, DrawSums, likelihood->uncertainty->rows > 0);
    work->by_column = ARENA_ARRAY(&work->arena, double, 2 * fit->columns);
    double *const basis = ARENA_ARRAY(&work->arena, double, (BLOCK_ROWS * fit->qr.rank));
    if (!derivatives_create(fit->qr.rank, &work->arena, &work->slab, &ignored)) {
        return false;
    }
    work->block->basis = basis;
    return true;
}

bool likelihood_evaluate(const Likelihood *likelihood, const double *position, Derivatives *total,
                         Error *error) {
    const size_t rank = likelihood->fit->qr.rank;
    const size_t slabs = (likelihood->fit->rows + SLAB_ROWS - 1) / SLAB_ROWS;
    bool ok = true;
    derivatives_clear(total, rank);
#pragma omp parallel if (likelihood->fit->rows * rank * rank > 20000000) reduction(&& : ok)
    {
        Workspace work = {0};
        ok = workspace_create(likelihood, &work);
#pragma omp for ordered schedule(dynamic)
        for (size_t slab = 0; slab < slabs; slab++) {
            if (ok) {
                evaluate_slab(likelihood, position, slab * SLAB_ROWS, &work);
#pragma omp ordered
                derivatives_add(total, &work.slab, rank);
            }
        }
        arena_free(&work.arena);
    }
    return ok || error_memory(error);
}
