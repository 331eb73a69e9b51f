/* impute-joint's algebra against dense formulas, and its draws against its intervals. */
#include "methods/joint/model.h"
#include "stats/dense.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Error error;

static void band_algebra_matches_dense(void **state) {
    (void)state;
    enum { COLUMNS = 11 };
    static const size_t shapes[][2] = {{1, 1}, {7, 7}, {50, 3}, {37, 20}, {130, 17}, {75, 75}};
    Random random = random_start(1, "test", 0, 0, 0);
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        Arena arena = {0};
        const size_t n = shapes[s][0];
        const Band band = band_create(n, shapes[s][1], &arena);
        const Band inverse = band_create(n, shapes[s][1], &arena);
        double *const dense = ARENA_ARRAY(&arena, double, (n * n));
        double *const x = ARENA_ARRAY(&arena, double, (n * COLUMNS));
        double *const y = ARENA_ARRAY(&arena, double, (n * COLUMNS));
        for (size_t i = 0; i < n; i++) {
            for (size_t j = i; j < band_end(band, i); j++) {
                const double value = i == j ? (double)band.width : random_uniform(&random) - 0.5;
                band_row(band, i)[j] = band_row(band, j)[i] = value;
                dense[i * n + j] = dense[j * n + i] = value;
            }
        }
        for (size_t i = 0; i < n * COLUMNS; i++) {
            x[i] = random_normal(&random);
        }
        band_times(band, x, COLUMNS, y);
        band_factor(band);
        band_solve(band, y, COLUMNS);
        for (size_t i = 0; i < n * COLUMNS; i++) {
            assert_true(fabs(x[i] - y[i]) < 1e-12);
        }
        band_invert(band, inverse);
        assert_true(dense_cholesky(dense, n));
        dense_cholesky_invert(dense, n);
        for (size_t i = 0; i < n; i++) {
            for (size_t j = band_first(band, i); j < band_end(band, i); j++) {
                assert_true(fabs(band_row(inverse, i)[j] - dense[i * n + j]) < 1e-13);
            }
        }
        arena_free(&arena);
    }
}

static Process random_process(const Timing *timing, Random *random, Arena *arena) {
    const Process process = process_create(timing, arena);
    for (size_t k = 0; k < timing->kernel_count; k++) {
        for (size_t draw = 0; draw <= timing->variables; draw++) {
            const double x[] = {random_normal(random), random_normal(random)};
            band_add_gram(process.component[k], x, 1, 0.1);
        }
    }
    return process;
}

static double *ones(size_t count, Arena *arena) {
    double *const values = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = 1;
    }
    return values;
}

/* Two variables, with gaps in three cells of ten, in one whole period and in the last two. */
static Grid random_grid(size_t units, size_t periods, Random *random, Arena *arena) {
    const size_t cells = units * periods * 2;
    Grid grid = {units,
                 periods,
                 2,
                 4,
                 ones(cells, arena),
                 ones(cells, arena),
                 .centre = ones(2 * units, arena),
                 .volatility = ones(2 * units, arena),
                 .weight = ones(units, arena),
                 .span = ARENA_ARRAY(arena, Stretch, units)};
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t t = cell / 2 % periods;
        const bool gap = random_uniform(random) < 0.3 || t == 3 || t + 2 >= periods;
        grid.value[cell] = gap ? 0 : random_normal(random);
        grid.certainty[cell] = gap ? 0 : INFINITY;
        grid.span[cell / 2 / periods] = (Stretch){0, periods};
    }
    assert_true(grid_add_layer(&grid, ARENA_ARRAY(arena, uint32_t, units), 1, arena, &error));
    return grid;
}

static double covariance(const Grid *grid, const Timing *timing, const Fit *fit, size_t a,
                         size_t b) {
    const size_t s = a / 2 % grid->periods;
    const size_t t = b / 2 % grid->periods;
    const Process *const processes[] = {&fit->layers[0], &fit->units};
    const size_t shared = a / grid_unit_cells(grid) == b / grid_unit_cells(grid) ? 2 : 1;
    double sum = 0;
    for (size_t i = 0; i < shared; i++) {
        sum += a % 2 == b % 2 ? LEVEL_VARIANCE + (s == t ? NUGGET : 0) : 0;
        for (size_t k = 0; k < timing->kernel_count; k++) {
            sum += timing->kernel[k][s > t ? s - t : t - s] *
                   band_row(processes[i]->component[k], a % 2)[b % 2];
        }
    }
    return sum;
}

/* The average errors of the means, in standard deviations, and of the variances, as ratios, beside
   K_ho K_oo^-1 y and K_hh - K_ho K_oo^-1 K_oh over all cells of all units. */
static void compare_with_dense(size_t units, size_t periods, size_t window, double tolerance) {
    Arena arena = {0};
    Random random = random_start(1, "test", 0, 0, periods);
    const Grid grid = random_grid(units, periods, &random, &arena);
    const Timing exact = timing_create(&grid, &arena);
    Timing timing = exact;
    timing.window = window;
    assert_int_equal(exact.window, periods);
    const Fit fit = {random_process(&timing, &random, &arena),
                     {random_process(&timing, &random, &arena)}};
    TimeEffects effects;
    Conditional ours;
    assert_true(time_effects_find(&grid, &timing, &fit, &arena, &effects));
    assert_true(conditional_find(&grid, &timing, &fit, &effects, &arena, &ours));

    const size_t cells = units * grid_unit_cells(&grid);
    size_t *const known = ARENA_ARRAY(&arena, size_t, cells);
    double *const y = ones(cells, &arena);
    double *const with = ones(cells, &arena);
    double *const factor = ones(cells * cells, &arena);
    size_t n = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        known[n] = cell;
        y[n] = grid.value[cell];
        n += grid.certainty[cell] > 0;
    }
    for (size_t i = 0; i < n * n; i++) {
        factor[i] = covariance(&grid, &exact, &fit, known[i / n], known[i % n]);
    }
    assert_true(dense_cholesky(factor, n));
    dense_forward_substitute(factor, n, n, y);
    double mean_errors = 0;
    double variance_errors = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (grid.certainty[cell] > 0) {
            continue;
        }
        for (size_t i = 0; i < n; i++) {
            with[i] = covariance(&grid, &exact, &fit, cell, known[i]);
        }
        dense_forward_substitute(factor, n, n, with);
        const double variance =
            covariance(&grid, &exact, &fit, cell, cell) - dense_dot(with, with, n);
        mean_errors += fabs(ours.mean[cell] - dense_dot(with, y, n)) / sqrt(variance);
        variance_errors +=
            fabs((ours.own_variance[cell] + ours.shared_variance[cell]) / variance - 1);
    }
    assert_true(mean_errors / (double)(cells - n) < tolerance);
    assert_true(variance_errors / (double)(cells - n) < tolerance);
    arena_free(&arena);
}

static void conditionals_equal_dense_formulas(void **state) {
    (void)state;
    compare_with_dense(5, 14, 14, 1e-9);
    compare_with_dense(2, 45, 45, 1e-9);
}

static void windows_come_close_to_dense_formulas(void **state) {
    (void)state;
    compare_with_dense(3, 110, 40, 0.1);
}

enum { UNITS = 30, PERIODS = 12, CELLS = UNITS * PERIODS * 2 };

/* Two random walks that move together, with an empty series, a censored cell and gaps. */
static Problem walks(double *value, Range *said) {
    static const Domain domains[] = {{KIND_REAL, {-INFINITY, INFINITY}},
                                     {KIND_REAL, {-INFINITY, INFINITY}}};
    Random random = random_start(2, "test", 0, 0, 0);
    double walk = 0;
    for (size_t cell = 0; cell < CELLS; cell += 2) {
        walk = cell / 2 % PERIODS == 0 ? 3 * random_normal(&random) : walk + random_normal(&random);
        value[cell] = cell / 2 < PERIODS || random_uniform(&random) < 0.2 ? NAN : walk;
        value[cell + 1] =
            cell / 2 % PERIODS == PERIODS - 1 ? NAN : walk + 0.5 * random_normal(&random);
        said[cell] =
            isnan(value[cell]) && cell > CELLS / 2 ? (Range){walk - 0.2, INFINITY} : RANGE_ALL;
        said[cell + 1] = RANGE_ALL;
    }
    return (Problem){UNITS, PERIODS, 2, 1, value, said, domains};
}

static void draws_follow_the_intervals(void **state) {
    (void)state;
    enum { DRAWS = 300 };
    static double value[CELLS];
    static Range said[CELLS];
    static double out[4][CELLS];
    static double counts[3][CELLS];
    const Problem problem = walks(value, said);
    Arena arena = {0};
    Model model;
    assert_true(joint_fit(&problem, NULL, &arena, &model, &error));
    joint_summarize(&model, 0.9, out[0], out[1], out[2]);
    for (uint64_t draw = 1; draw <= DRAWS; draw++) {
        assert_true(joint_draw(&model, (DrawKey){1, 0, draw}, out[3], &error));
        for (size_t cell = 0; cell < CELLS; cell++) {
            assert_true(!isnan(value[cell]) || out[3][cell] >= said[cell].least);
            for (size_t i = 0; i < COUNT_OF(counts); i++) {
                counts[i][cell] += out[3][cell] < out[i][cell];
            }
        }
    }
    static const double wanted[] = {0.5, 0.05, 0.95};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        for (size_t cell = 0; cell < CELLS; cell++) {
            assert_true(!isnan(value[cell]) ||
                        fabs(counts[i][cell] / DRAWS - wanted[i]) < (i == 0 ? 0.12 : 0.07));
        }
    }
    arena_free(&arena);
}

static double odd_value(size_t kind, size_t unit, size_t t, double earlier, Random *random) {
    const double noise = random_normal(random);
    const double values[] = {noise,
                             5,
                             (double)unit,
                             (double)t,
                             noise > 0.5 ? 1 : 0,
                             exp(8 * noise),
                             noise > 1 ? floor(1e6 * noise) : 0,
                             fmin(100, 95 + 5 * noise),
                             isnan(earlier) ? 0 : earlier,
                             1e15 + (double)t};
    return values[kind % COUNT_OF(values)];
}

/* Constants, copies, trends and wild values, in tables as small as one row. */
static void odd_tables_get_ordered_values_of_their_kind(void **state) {
    (void)state;
    enum { MOST = 8 * 9 * 4 };
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = random_start(seed, "test", 0, 0, 0);
        double value[MOST];
        double column[MOST];
        Domain domains[4];
        const uint32_t groups[] = {0, 0, 1, 1, 0, 1, 0, 1};
        const Partition halves = {groups, 2};
        Problem problem = {1 + random_below(&random, 8),
                           1 + random_below(&random, 9),
                           1 + random_below(&random, 4),
                           1 + seed % 3,
                           value,
                           NULL,
                           domains,
                           &halves,
                           seed % 2};
        const size_t rows = problem.units * problem.periods;
        const double gaps = 0.9 * random_uniform(&random);
        for (size_t p = 0; p < problem.variables; p++) {
            const size_t kind = random_below(&random, 100);
            const size_t kept = random_below(&random, rows);
            for (size_t row = 0, cell = p; row < rows; row++, cell += problem.variables) {
                column[row] = odd_value(kind, row / problem.periods, row % problem.periods,
                                        p > 0 ? value[cell - 1] : 1, &random);
                column[row] = value[cell] =
                    row != kept && random_uniform(&random) < gaps ? NAN : column[row];
            }
            domains[p] = domain_find(&(Observations){.values = column, .count = rows});
        }
        Arena arena = {0};
        Model model;
        double out[4][MOST];
        assert_true(joint_fit(&problem, NULL, &arena, &model, &error));
        joint_summarize(&model, 0.9, out[0], out[1], out[2]);
        assert_true(joint_draw(&model, (DrawKey){seed}, out[3], &error));
        for (size_t cell = 0; cell < rows * problem.variables; cell++) {
            const Domain *const domain = &domains[cell % problem.variables];
            for (size_t i = 0; isnan(value[cell]) && i < COUNT_OF(out); i++) {
                assert_true(fabs(out[i][cell]) < 1e18 &&
                            out[i][cell] == domain_keep(domain, RANGE_ALL, out[i][cell]));
                assert_true(out[1][cell] <= out[0][cell] && out[0][cell] <= out[2][cell]);
            }
        }
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(band_algebra_matches_dense),
        cmocka_unit_test(conditionals_equal_dense_formulas),
        cmocka_unit_test(windows_come_close_to_dense_formulas),
        cmocka_unit_test(draws_follow_the_intervals),
        cmocka_unit_test(odd_tables_get_ordered_values_of_their_kind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
