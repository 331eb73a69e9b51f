#include "methods/spatial/cholesky.h"

#include "methods/spatial/pencil.h"

#include <cholmod.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A factor of this many entries takes about 8 GB. */
static const double LIMIT_FACTOR_ENTRIES = 8e8;

/* For solving; CHOLMOD sizes its parts as it needs them. */
typedef struct {
    cholmod_dense *given;
    cholmod_dense *solution;
    cholmod_dense *work;
    cholmod_dense *extra;
} Workspace;

/* CHOLMOD would permute and transpose the matrix anew for each factoring, which on a sparse map
   costs as much as the factoring. So it is given P M P' in the triangle that it works on. */
struct Cholesky {
    size_t size;
    int *order;    /* P: row i of the factor is row order[i] of the pencil */
    int *diagonal; /* where each column has it */
    double *linear;
    double *quadratic;
    Arena arena;
    cholmod_common common;
    cholmod_sparse matrix;
    cholmod_factor *factor;
    bool factored; /* at these: */
    double a;
    double b;
    Workspace workspace;
};

static void start(cholmod_common *common) {
    cholmod_start(common);
    common->print = 0;
    common->final_ll = true;
    common->grow2 = 0;
    /* Each supernode costs several OpenMP regions, so fewer and larger ones pay for their zeros. */
    common->nrelax[0] = 32;
    common->nrelax[1] = 64;
    common->nrelax[2] = 96;
}

static void finish(Workspace *workspace, cholmod_common *common) {
    cholmod_free_dense(&workspace->given, common);
    cholmod_free_dense(&workspace->solution, common);
    cholmod_free_dense(&workspace->work, common);
    cholmod_free_dense(&workspace->extra, common);
    cholmod_finish(common);
}

static bool analyze(const Pencil *pencil, Cholesky *cholesky) {
    const PencilEntry *const entries = pencil_entries(pencil);
    int *const first = cholesky->matrix.p;
    int *const row = cholesky->matrix.i;
    for (size_t p = 0; p < pencil->count; p++) {
        row[p] = (int)entries[p].row;
        first[entries[p].column + 1] = (int)p + 1;
    }
    /* METIS draws on the C library's random numbers, which threads share; AMD is repeatable. */
    cholesky->common.nmethods = 1;
    cholesky->common.method[0].ordering = CHOLMOD_AMD;
    cholesky->factor = cholmod_analyze(&cholesky->matrix, &cholesky->common);
    return cholesky->factor != NULL && cholesky->common.lnz <= LIMIT_FACTOR_ENTRIES;
}

/* Takes the permutation out of the factor and into the matrix. `place` is scratch. */
static void permute(const Pencil *pencil, uint32_t *place, Cholesky *cholesky) {
    int *const order = cholesky->factor->Perm;
    for (int i = 0; i < (int)pencil->size; i++) {
        cholesky->order[i] = order[i];
        place[order[i]] = (uint32_t)i;
        order[i] = i;
    }
    cholesky->factor->ordering = CHOLMOD_NATURAL;
    const bool lower = cholesky->factor->is_super;
    cholesky->matrix.stype = lower ? -1 : 1;

    PencilEntry *const entries = pencil_entries(pencil);
    int *const first = memset(cholesky->matrix.p, 0, (pencil->size + 2) * sizeof(int));
    int *const row = cholesky->matrix.i;
    for (size_t p = 0; p < pencil->count; p++) {
        const uint32_t i = place[entries[p].row];
        const uint32_t j = place[entries[p].column];
        entries[p].row = (i > j) == lower ? i : j;
        entries[p].column = (i > j) == lower ? j : i;
        first[entries[p].column + 2]++;
    }
    for (size_t j = 2; j < pencil->size + 2; j++) {
        first[j] += first[j - 1];
    }
    for (size_t p = 0; p < pencil->count; p++) {
        const int at = first[entries[p].column + 1]++;
        row[at] = (int)entries[p].row;
        if (entries[p].row == entries[p].column) {
            cholesky->diagonal[row[at]] = at;
        }
        cholesky->linear[at] = entries[p].linear;
        cholesky->quadratic[at] = entries[p].quadratic;
    }
}

static bool prepare(const Pencil *pencil, Cholesky *cholesky, Error *error) {
    Arena *const arena = &cholesky->arena;
    cholesky->size = pencil->size;
    cholesky->order = ARENA_ARRAY(arena, int, pencil->size);
    cholesky->diagonal = ARENA_ARRAY(arena, int, pencil->size);
    cholesky->linear = ARENA_ARRAY(arena, double, pencil->count);
    cholesky->quadratic = ARENA_ARRAY(arena, double, pencil->count);
    cholesky->matrix = (cholmod_sparse){.nrow = pencil->size,
                                        .ncol = pencil->size,
                                        .nzmax = pencil->count,
                                        .p = ARENA_ARRAY(arena, int, pencil->size + 2),
                                        .i = ARENA_ARRAY(arena, int, pencil->count),
                                        .x = ARENA_ARRAY(arena, double, pencil->count),
                                        .stype = 1,
                                        .itype = CHOLMOD_INT,
                                        .xtype = CHOLMOD_REAL,
                                        .dtype = CHOLMOD_DOUBLE,
                                        .packed = true};
    uint32_t *const place = ARENA_ARRAY(arena, uint32_t, pencil->size);
    if (arena->failed) {
        return error_memory(error);
    }
    if (!analyze(pencil, cholesky)) {
        return error_set(error, "the map is too large or too tangled to factor in memory; give "
                                "each unit fewer neighbours, or fit parts of it with --by");
    }
    permute(pencil, place, cholesky);
    return true;
}

/* Takes the pencil over. */
static Cholesky *create(Pencil *pencil, bool built, Error *error) {
    Cholesky *cholesky = built ? calloc(1, sizeof *cholesky) : NULL;
    if (cholesky != NULL) {
        start(&cholesky->common);
        if (!prepare(pencil, cholesky, error)) {
            cholesky_free(cholesky);
            cholesky = NULL;
        }
    } else if (built) {
        (void)error_memory(error);
    }
    buffer_free(&pencil->entries);
    return cholesky;
}

Cholesky *cholesky_of_similar(const Weights *weights, Error *error) {
    Pencil pencil;
    return create(&pencil, pencil_similar(weights, &pencil, error), error);
}

Cholesky *cholesky_of_precision(const Weights *weights, const Weights *transpose,
                                const uint32_t *units, size_t count, Error *error) {
    Pencil pencil;
    return create(&pencil, pencil_precision(weights, transpose, units, count, &pencil, error),
                  error);
}

void cholesky_free(Cholesky *cholesky) {
    if (cholesky != NULL) {
        cholmod_free_factor(&cholesky->factor, &cholesky->common);
        finish(&cholesky->workspace, &cholesky->common);
        arena_free(&cholesky->arena);
        free(cholesky);
    }
}

static void evaluate(Cholesky *cholesky, double a, double b) {
    double *const values = cholesky->matrix.x;
    for (size_t p = 0; p < cholesky->matrix.nzmax; p++) {
        values[p] = a * cholesky->linear[p] + b * cholesky->quadratic[p];
    }
    for (size_t j = 0; j < cholesky->size; j++) {
        values[cholesky->diagonal[j]] += 1;
    }
}

/* Only a supernodal factor calls BLAS, and the serial OpenBLAS is not safe for two threads at once.
   CHOLMOD would also ask for four threads in its smallest loops, whatever the user allows. */
static void factor_supernodal(Cholesky *cholesky) {
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
#pragma omp critical(blas)
    cholmod_factorize(&cholesky->matrix, cholesky->factor, &cholesky->common);
    omp_set_max_active_levels(levels);
}

bool cholesky_factor(Cholesky *cholesky, double a, double b, Error *error) {
    if (cholesky->factored && cholesky->a == a && cholesky->b == b) {
        return true;
    }
    evaluate(cholesky, a, b);
    if (cholesky->factor->is_super) {
        factor_supernodal(cholesky);
    } else {
        cholmod_factorize(&cholesky->matrix, cholesky->factor, &cholesky->common);
    }
    cholesky->factored = cholesky->common.status == CHOLMOD_OK;
    cholesky->a = a;
    cholesky->b = b;
    if (cholesky->common.status == CHOLMOD_NOT_POSDEF) {
        return error_set(error, "I - rho W is singular to working precision at rho = %g", a);
    }
    return cholesky->common.status >= CHOLMOD_OK || error_memory(error);
}

/* A logarithm costs many products, so it is taken only when the product nears the end of range. */
typedef struct {
    double logarithm;
    double product;
} LogSum;

static inline void log_sum_add(LogSum *sum, double value) {
    sum->product *= value;
    if (sum->product < 1e-200 || sum->product > 1e200) {
        sum->logarithm += log(sum->product);
        sum->product = 1;
    }
}

double cholesky_log_determinant(const Cholesky *cholesky) {
    const cholmod_factor *const factor = cholesky->factor;
    const double *const values = factor->x;
    LogSum sum = {0, 1};
    if (factor->is_super) {
        const int *const first_column = factor->super;
        const int *const first_row = factor->pi;
        const int *const first_value = factor->px;
        for (size_t s = 0; s < factor->nsuper; s++) {
            const int rows = first_row[s + 1] - first_row[s];
            for (int j = 0; j < first_column[s + 1] - first_column[s]; j++) {
                log_sum_add(&sum, values[first_value[s] + j * (rows + 1)]);
            }
        }
    } else {
        const int *const first = factor->p;
        for (size_t j = 0; j < factor->n; j++) {
            log_sum_add(&sum, values[first[j]]);
        }
    }
    return 2 * (sum.logarithm + log(sum.product));
}

static bool substitute(const Cholesky *cholesky, SolveKind kind, Workspace *workspace,
                       cholmod_common *common) {
    static const int systems[] = {
        [SOLVE_WHOLE] = CHOLMOD_LDLt, [SOLVE_FORWARD] = CHOLMOD_L, [SOLVE_BACKWARD] = CHOLMOD_Lt};
    return cholmod_solve2(systems[kind], cholesky->factor, workspace->given, NULL,
                          &workspace->solution, NULL, &workspace->work, &workspace->extra, common);
}

static bool solve(const Cholesky *cholesky, SolveKind kind, double *x, size_t columns,
                  Workspace *workspace, cholmod_common *common) {
    const size_t size = cholesky->size;
    const int *const order = cholesky->order;
    if (cholmod_ensure_dense(&workspace->given, size, columns, size, CHOLMOD_REAL, common) ==
        NULL) {
        return false;
    }
    double *const given = workspace->given->x;
    for (size_t start = 0; start < columns * size; start += size) {
        for (size_t i = 0; i < size; i++) {
            given[start + i] = x[start + (kind == SOLVE_BACKWARD ? i : (size_t)order[i])];
        }
    }
    bool ok = false;
    if (cholesky->factor->is_super) {
#pragma omp critical(blas)
        ok = substitute(cholesky, kind, workspace, common);
    } else {
        ok = substitute(cholesky, kind, workspace, common);
    }
    if (!ok) {
        return false;
    }
    const double *const solution = workspace->solution->x;
    for (size_t start = 0; start < columns * size; start += size) {
        for (size_t i = 0; i < size; i++) {
            x[start + (kind == SOLVE_FORWARD ? i : (size_t)order[i])] = solution[start + i];
        }
    }
    return true;
}

bool cholesky_solve(Cholesky *cholesky, SolveKind kind, double *x, size_t columns, Error *error) {
    return columns == 0 ||
           solve(cholesky, kind, x, columns, &cholesky->workspace, &cholesky->common) ||
           error_memory(error);
}

bool cholesky_solve_shared(const Cholesky *cholesky, double *x, size_t columns, Error *error) {
    cholmod_common common;
    Workspace workspace = {0};
    start(&common);
    const bool ok = solve(cholesky, SOLVE_WHOLE, x, columns, &workspace, &common);
    finish(&workspace, &common);
    return ok || error_memory(error);
}

/* Takahashi's equations, from the last column back: with M = L D L', the entries of Z = M^-1 on
   L's pattern are Z[S,j] = -Z[S,S] L[S,j] and Z[j,j] = 1/D[j] - L[S,j]' Z[S,j], where S is the
   pattern of column j. They replace L. `dense` and `sum` are scratch, and `dense` starts as 0. */
static void invert_on_pattern(cholmod_factor *factor, double *dense, double *sum) {
    const int *const first = factor->p;
    const int *const length = factor->nz;
    const int *const row = factor->i;
    double *const value = factor->x;
    for (size_t j = factor->n; j-- > 0;) {
        const int end = first[j] + length[j];
        for (int p = first[j] + 1; p < end; p++) {
            dense[row[p]] = value[p];
            sum[row[p]] = 0;
        }
        for (int p = first[j] + 1; p < end; p++) {
            const int k = row[p];
            double dot = value[first[k]] * value[p];
            for (int q = first[k] + 1; q < first[k] + length[k]; q++) {
                dot += value[q] * dense[row[q]];
                sum[row[q]] += value[q] * value[p];
            }
            sum[k] += dot;
        }
        double diagonal = 1 / value[first[j]];
        for (int p = first[j] + 1; p < end; p++) {
            diagonal += value[p] * sum[row[p]];
            value[p] = -sum[row[p]];
            dense[row[p]] = 0;
        }
        value[first[j]] = diagonal;
    }
}

bool cholesky_inverse_diagonal(Cholesky *cholesky, double *diagonal, Error *error) {
    const size_t size = cholesky->size;
    cholmod_factor *copy = cholmod_copy_factor(cholesky->factor, &cholesky->common);
    double *const dense = calloc(size + 1, sizeof(double));
    const bool ok =
        copy != NULL && dense != NULL &&
        cholmod_change_factor(CHOLMOD_REAL, false, false, true, true, copy, &cholesky->common);
    if (ok) {
        invert_on_pattern(copy, dense, diagonal);
        const int *const first = copy->p;
        const double *const value = copy->x;
        for (size_t j = 0; j < size; j++) {
            diagonal[cholesky->order[j]] = value[first[j]];
        }
    }
    free(dense);
    cholmod_free_factor(&copy, &cholesky->common);
    return ok || error_memory(error);
}
