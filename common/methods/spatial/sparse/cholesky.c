/* A left-looking supernodal factor (Ng and Peyton 1993). Each finished supernode waits in the list
   of the next row that it has, and updates that row's supernode when its turn comes. */
#include "methods/spatial/sparse/cholesky.h"

#include "stats/elementary.h"

#include <stdlib.h>
#include <string.h>

/* Updates go in tiles of this many columns and rows, which stay in registers. */
enum { TILE_COLUMNS = 4, TILE_ROWS = 8 };

struct Cholesky {
    Pattern pattern;
    Pencil pencil;
    double *value;   /* with room for a tile to read past the end */
    double *inverse; /* of the diagonal */
    double *work;
    double *lanes;     /* room for thin_log_determinants, or NULL */
    uint32_t *waiting; /* by row: the first supernode in its list */
    uint32_t *next;    /* by supernode, which goes by its first column */
    uint32_t *reached; /* by supernode: the place among its rows of the one that it waits for */
    uint32_t *place;   /* by row: its place among those of the supernode in hand */
    bool factored;     /* at these: */
    double a;
    double b;
    Arena arena;
};

static bool prepare(Cholesky *cholesky, Error *error) {
    Arena *const arena = &cholesky->arena;
    const size_t size = cholesky->pencil.size;
    Pattern pattern;
    if (!pattern_find(&cholesky->pencil, arena, &pattern, error)) {
        return false;
    }
    cholesky->pattern = pattern;
    cholesky->value = ARENA_ARRAY(arena, double, pattern.first[size] + TILE_ROWS);
    cholesky->inverse = ARENA_ARRAY(arena, double, size);
    cholesky->work = ARENA_ARRAY(arena, double, (TILE_ROWS * size));
    cholesky->waiting = ARENA_ARRAY(arena, uint32_t, size);
    cholesky->next = ARENA_ARRAY(arena, uint32_t, size);
    cholesky->reached = ARENA_ARRAY(arena, uint32_t, size);
    cholesky->place = ARENA_ARRAY(arena, uint32_t, size);
    return !arena->failed || error_memory(error);
}

/* Takes the pencil over. */
static Cholesky *create(Pencil *pencil, bool built, Error *error) {
    Cholesky *const cholesky = built ? calloc(1, sizeof *cholesky) : NULL;
    if (cholesky == NULL) {
        buffer_free(&pencil->entries);
        (void)(built && error_memory(error));
        return NULL;
    }
    cholesky->pencil = *pencil;
    if (!prepare(cholesky, error)) {
        cholesky_free(cholesky);
        return NULL;
    }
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
        buffer_free(&cholesky->pencil.entries);
        arena_free(&cholesky->arena);
        free(cholesky);
    }
}

static void evaluate(Cholesky *cholesky, double a, double b) {
    const PencilEntry *const entries = pencil_entries(&cholesky->pencil);
    memset(cholesky->value, 0, cholesky->pattern.first[cholesky->pattern.size] * sizeof(double));
    for (size_t p = 0; p < cholesky->pencil.count; p++) {
        cholesky->value[cholesky->pattern.entry[p]] = (entries[p].row == entries[p].column) +
                                                      a * entries[p].linear +
                                                      b * entries[p].quadratic;
    }
}

/* The first `width` columns of a supernode, whose rows are counted from its first. */
typedef struct {
    const double *value;
    const uint32_t *rows;
    size_t length;
    size_t width;
} Block;

ALWAYS_INLINE Block block_at(const Cholesky *cholesky, size_t column, size_t width) {
    const Pattern *const pattern = &cholesky->pattern;
    return (Block){cholesky->value + pattern->first[column], pattern->rows[column],
                   pattern_length(pattern, column), width};
}

/* The column of the supernode in hand, placed so that a row's `place` finds its entry. */
ALWAYS_INLINE double *target_column(const Cholesky *cholesky, uint32_t column) {
    return cholesky->value + cholesky->pattern.first[column] - cholesky->place[column];
}

ALWAYS_INLINE void update_tile(const Cholesky *cholesky, Block block, size_t first, size_t end,
                               size_t top) {
    double sum[TILE_COLUMNS][TILE_ROWS] = {{0}};
    const double *column = block.value;
    for (size_t k = 0; k < block.width; k++) {
        for (size_t j = 0; j < TILE_COLUMNS; j++) {
#pragma omp simd
            for (size_t i = 0; i < TILE_ROWS; i++) {
                sum[j][i] += column[first + j] * column[top + i];
            }
        }
        column += block.length - k - 1;
    }
    const size_t bottom = top + TILE_ROWS < block.length ? top + TILE_ROWS : block.length;
    for (size_t j = first; j < end && j < first + TILE_COLUMNS; j++) {
        double *const target = target_column(cholesky, block.rows[j]);
        for (size_t i = top > j ? top : j; i < bottom; i++) {
            target[cholesky->place[block.rows[i]]] -= sum[j - first][i - top];
        }
    }
}

/* Takes the block's products off the columns that are its rows first..end-1. */
ALWAYS_INLINE void update(const Cholesky *cholesky, Block block, size_t first, size_t end) {
    if (block.width == 1) {
        for (size_t j = first; j < end; j++) {
            double *const target = target_column(cholesky, block.rows[j]);
            for (size_t i = j; i < block.length; i++) {
                target[cholesky->place[block.rows[i]]] -= block.value[j] * block.value[i];
            }
        }
        return;
    }
    for (size_t top = first; top < block.length; top += TILE_ROWS) {
        for (size_t j = first; j < end && j < top + TILE_ROWS; j += TILE_COLUMNS) {
            update_tile(cholesky, block, j, end, top);
        }
    }
}

ALWAYS_INLINE void enlist(const Cholesky *cholesky, uint32_t supernode, size_t reached) {
    if (reached < pattern_length(&cholesky->pattern, supernode)) {
        const uint32_t row = cholesky->pattern.rows[supernode][reached];
        cholesky->reached[supernode] = (uint32_t)reached;
        cholesky->next[supernode] = cholesky->waiting[row];
        cholesky->waiting[row] = supernode;
    }
}

ALWAYS_INLINE void take_updates(const Cholesky *cholesky, uint32_t row, uint32_t end) {
    for (uint32_t from = cholesky->waiting[row]; from != NO_UNIT;) {
        const uint32_t next = cholesky->next[from];
        const Block block = block_at(cholesky, from, cholesky->pattern.end[from] - from);
        size_t past = cholesky->reached[from];
        while (past < block.length && block.rows[past] < end) {
            past++;
        }
        update(cholesky, block, cholesky->reached[from], past);
        enlist(cholesky, from, past);
        from = next;
    }
}

/* A dense factor of a few columns, which have had all other updates. */
ALWAYS_INLINE bool finish_columns(const Cholesky *cholesky, size_t first, size_t end) {
    for (size_t j = first; j < end; j++) {
        double *const column = cholesky->value + cholesky->pattern.first[j];
        const size_t length = pattern_length(&cholesky->pattern, j);
        for (size_t k = first; k < j; k++) {
            const double *const earlier = cholesky->value + cholesky->pattern.first[k] + j - k;
            const double factor = earlier[0];
            for (size_t i = 0; i < length; i++) {
                column[i] -= factor * earlier[i];
            }
        }
        if (!(column[0] > 0)) {
            return false;
        }
        const double inverse = cholesky->inverse[j] = 1 / sqrt(column[0]);
        for (size_t i = 0; i < length; i++) {
            column[i] *= inverse;
        }
    }
    return true;
}

VECTOR_CLONES static bool factor(const Cholesky *cholesky) {
    const Pattern *const pattern = &cholesky->pattern;
    const size_t stride = 2 * (size_t)TILE_COLUMNS;
    memset(cholesky->waiting, 0xFF, pattern->size * sizeof(uint32_t));
    for (uint32_t first = 0; first < pattern->size; first = pattern->end[first]) {
        const uint32_t end = pattern->end[first];
        for (uint32_t i = 0; i < pattern_length(pattern, first); i++) {
            cholesky->place[pattern->rows[first][i]] = i;
        }
        for (uint32_t row = first; row < end; row++) {
            take_updates(cholesky, row, end);
        }
        for (size_t j = first; j < end; j += stride) {
            const size_t past = j + stride < end ? j + stride : end;
            if (j > first) {
                update(cholesky, block_at(cholesky, first, j - first), j - first, past - first);
            }
            if (!finish_columns(cholesky, j, past)) {
                return false;
            }
        }
        enlist(cholesky, first, end - first);
    }
    return true;
}

static bool refuse_singular(double a, Error *error) {
    return error_set(error, "I - rho W is singular to working precision at rho = %g", a);
}

bool cholesky_factor(Cholesky *cholesky, double a, double b, Error *error) {
    if (cholesky->factored && cholesky->a == a && cholesky->b == b) {
        return true;
    }
    evaluate(cholesky, a, b);
    cholesky->factored = factor(cholesky);
    cholesky->a = a;
    cholesky->b = b;
    return cholesky->factored || refuse_singular(a, error);
}

/* A logarithm costs many products, so it is taken only when the product nears the end of range. */
double cholesky_log_determinant(const Cholesky *cholesky) {
    double logarithm = 0;
    double product = 1;
    for (size_t j = 0; j < cholesky->pattern.size; j++) {
        product *= cholesky->inverse[j];
        if (product < 1e-200 || product > 1e200) {
            logarithm += math_log(product);
            product = 1;
        }
    }
    return -2 * (logarithm + math_log(product));
}

bool cholesky_log_determinants(Cholesky *cholesky, const double *a, double *logarithms,
                               Error *error) {
    const Pattern *const pattern = &cholesky->pattern;
    if (!pattern_is_thin(pattern)) {
        const bool ok = cholesky_factor(cholesky, a[0], a[0] * a[0], error);
        for (size_t lane = 0; lane < THIN_LANES; lane++) {
            logarithms[lane] = ok && lane == 0 ? cholesky_log_determinant(cholesky) : NAN;
        }
        return ok;
    }
    if (cholesky->lanes == NULL) {
        cholesky->lanes =
            ARENA_ARRAY(&cholesky->arena, double, (THIN_LANES * pattern->first[pattern->size]));
    }
    if (cholesky->lanes == NULL) {
        return error_memory(error);
    }
    thin_log_determinants(&cholesky->pencil, pattern, a, cholesky->lanes, logarithms);
    return isfinite(logarithms[0]) || refuse_singular(a[0], error);
}

ALWAYS_INLINE void subtract(const double *x, double scale, size_t lanes, double *restrict y) {
#pragma omp simd
    for (size_t c = 0; c < lanes; c++) {
        y[c] -= scale * x[c];
    }
}

/* Columns are solved side by side, in rows of `lanes` in the work. */
ALWAYS_INLINE void solve(const Cholesky *cholesky, SolveKind kind, double *x, size_t columns,
                         size_t lanes, double *work) {
    const Pattern *const pattern = &cholesky->pattern;
    for (size_t c = 0; c < columns; c++) {
        for (size_t i = 0; i < pattern->size; i++) {
            work[i * lanes + c] =
                x[c * pattern->size + (kind == SOLVE_BACKWARD ? i : pattern->order[i])];
        }
    }
    for (size_t j = 0; kind != SOLVE_BACKWARD && j < pattern->size; j++) {
        const Block column = block_at(cholesky, j, 1);
        double solved[TILE_ROWS];
        for (size_t c = 0; c < lanes; c++) {
            solved[c] = work[j * lanes + c] * cholesky->inverse[j];
        }
        memcpy(work + j * lanes, solved, lanes * sizeof *solved);
        for (size_t i = 1; i < column.length; i++) {
            subtract(solved, column.value[i], lanes, work + column.rows[i] * lanes);
        }
    }
    for (size_t j = pattern->size; kind != SOLVE_FORWARD && j-- > 0;) {
        const Block column = block_at(cholesky, j, 1);
        double rest[TILE_ROWS];
        memcpy(rest, work + j * lanes, lanes * sizeof *rest);
        for (size_t i = column.length; --i > 0;) {
            subtract(work + column.rows[i] * lanes, column.value[i], lanes, rest);
        }
        for (size_t c = 0; c < lanes; c++) {
            rest[c] *= cholesky->inverse[j];
        }
        memcpy(work + j * lanes, rest, lanes * sizeof *rest);
    }
    for (size_t c = 0; c < columns; c++) {
        for (size_t i = 0; i < pattern->size; i++) {
            x[c * pattern->size + (kind == SOLVE_FORWARD ? i : pattern->order[i])] =
                work[i * lanes + c];
        }
    }
}

VECTOR_CLONES static void solve_all(const Cholesky *cholesky, SolveKind kind, double *x,
                                    size_t columns, double *work) {
    const size_t size = cholesky->pattern.size;
    for (size_t done = 0; done < columns; done += TILE_ROWS) {
        const size_t left = columns - done;
        if (left == 1) {
            solve(cholesky, kind, x + done * size, 1, 1, work);
        } else {
            /* Spare lanes must hold nothing that would slow the arithmetic. */
            memset(work, 0, TILE_ROWS * size * sizeof *work);
            solve(cholesky, kind, x + done * size, left < TILE_ROWS ? left : TILE_ROWS, TILE_ROWS,
                  work);
        }
    }
}

void cholesky_solve(Cholesky *cholesky, SolveKind kind, double *x, size_t columns) {
    solve_all(cholesky, kind, x, columns, cholesky->work);
}

bool cholesky_solve_shared(const Cholesky *cholesky, double *x, size_t columns, Error *error) {
    double *const work = malloc((TILE_ROWS * cholesky->pattern.size + 1) * sizeof *work);
    const bool ok = work != NULL;
    if (ok) {
        solve_all(cholesky, SOLVE_WHOLE, x, columns, work);
    }
    free(work);
    return ok || error_memory(error);
}

/* Takahashi's equations, from the last column back: with M = L D L', the entries of Z = M^-1 on
   L's pattern are Z[S,j] = -Z[S,S] L[S,j] and Z[j,j] = 1/D[j] - L[S,j]' Z[S,j], where S is the
   pattern of column j. `dense` and `sum` are scratch, and `dense` starts as 0. */
static void invert_column(const Cholesky *cholesky, size_t j, double *inverse, double *dense,
                          double *sum) {
    const Pattern *const pattern = &cholesky->pattern;
    const Block column = block_at(cholesky, j, 1);
    for (size_t i = 1; i < column.length; i++) {
        dense[column.rows[i]] = column.value[i] * cholesky->inverse[j];
        sum[column.rows[i]] = 0;
    }
    for (size_t i = 1; i < column.length; i++) {
        const uint32_t k = column.rows[i];
        const double *const known = inverse + pattern->first[k];
        const uint32_t *const rows = pattern->rows[k];
        const double own = dense[k];
        double dot = known[0] * own;
        for (size_t q = 1; q < pattern_length(pattern, k); q++) {
            dot += known[q] * dense[rows[q]];
            sum[rows[q]] += known[q] * own;
        }
        sum[k] += dot;
    }
    double *const found = inverse + pattern->first[j];
    found[0] = cholesky->inverse[j] * cholesky->inverse[j];
    for (size_t i = 1; i < column.length; i++) {
        found[0] += dense[column.rows[i]] * sum[column.rows[i]];
        found[i] = -sum[column.rows[i]];
        dense[column.rows[i]] = 0;
    }
}

bool cholesky_inverse_diagonal(const Cholesky *cholesky, double *diagonal, Error *error) {
    const Pattern *const pattern = &cholesky->pattern;
    double *const dense = calloc(pattern->size + pattern->first[pattern->size] + 1, sizeof *dense);
    if (dense == NULL) {
        return error_memory(error);
    }
    double *const inverse = dense + pattern->size;
    for (size_t j = pattern->size; j-- > 0;) {
        invert_column(cholesky, j, inverse, dense, diagonal);
    }
    for (size_t j = 0; j < pattern->size; j++) {
        diagonal[pattern->order[j]] = inverse[pattern->first[j]];
    }
    free(dense);
    return true;
}
