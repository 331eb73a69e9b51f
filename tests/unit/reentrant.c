/* Threads that call the library at once, on one table, get what a lone call gets. `make test
   SANITIZE=thread WITHOUT=openmp ONLY=reentrant` has ThreadSanitizer watch them. */
#include "lacuna.h"

#include "base/text.h"
#include "stats/random.h"

#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { HOSTS = 6, ORIGINS = 5, YEARS = 12, ROWS = HOSTS * ORIGINS * YEARS, THREADS = 2 };

typedef struct {
    const char *operation;
    const char *options[3][2];
    bool takes_filled; /* its input is the result of the step before */
} Step;

static const Step STEPS[] = {
    {"impute-interp"},
    {"aggregate", {{"by", "year"}}, true},
    {"impute-lasso"},
    {"impute-hier", {{"draws", "2"}}},
    {"reconcile", .takes_filled = true},
    {"impute-joint", {{"unit", "host,origin"}, {"value", "value,x"}}},
    {"impute-spatial", {{"formula", "value ~ year"}, {"coords", "x,north"}}},
    {"probit-replicate", {{"formula", "event ~ x"}, {"cluster", "host"}}},
    {"mask", {{"scheme", "mcar"}}},
    {"impute-zero", .takes_filled = true},
    {"score", .takes_filled = true},
};

typedef struct {
    const lacuna_table *panel;
    uint64_t hash; /* of all the results */
    char failure[300];
} Work;

static lacuna_table *make_panel(void) {
    static const char *const NAMES[] = {"host", "origin", "year", "value", "x", "north", "event"};
    static double columns[COUNT_OF(NAMES)][ROWS];
    const char *status[ROWS];
    Random random = random_start(1, "reentrant", 0, 0, 0);
    for (size_t row = 0; row < ROWS; row++) {
        const size_t host = row / YEARS / ORIGINS, origin = row / YEARS % ORIGINS;
        const bool gap = origin > 2 && random_uniform(&random) < 0.2;
        columns[0][row] = (double)(host + 1);
        columns[1][row] = origin == 0 ? 9999 : (double)(origin + 100);
        status[row] = gap ? "missing" : "reported";
        status[row] = origin == 0 ? "residual" : status[row];
        columns[2][row] = (double)(2000 + row % YEARS);
        columns[3][row] = gap ? NAN : (double)(100 * origin + random_below(&random, 50));
        columns[4][row] = random_normal(&random);
        columns[5][row] = random_normal(&random);
        columns[6][row] = columns[4][row] > columns[5][row];
    }
    lacuna_table *const table = lacuna_table_new("panel", ROWS);
    for (size_t j = 0; j < COUNT_OF(NAMES); j++) {
        assert_true(lacuna_table_add_numbers(table, NAMES[j], columns[j]));
    }
    assert_true(lacuna_table_add_text(table, "status", status));
    return table;
}

static uint64_t hash_table(const lacuna_table *table, uint64_t hash) {
    for (size_t column = 0; column < lacuna_table_columns(table); column++) {
        for (size_t row = 0; row < lacuna_table_rows(table); row++) {
            const lacuna_text field = lacuna_table_text(table, row, column);
            hash = text_hash((Text){field.start, field.length}, hash);
        }
    }
    return hash;
}

static void *run_steps(void *argument) {
    Work *const work = argument;
    lacuna_call *calls[COUNT_OF(STEPS)] = {0};
    const lacuna_table *result = work->panel;
    for (size_t i = 0; result != NULL && i < COUNT_OF(STEPS); i++) {
        const Step *const step = &STEPS[i];
        calls[i] = lacuna_call_new(step->operation);
        for (size_t k = 0; calls[i] != NULL && step->options[k][0] != NULL; k++) {
            lacuna_call_set(calls[i], step->options[k][0], step->options[k][1]);
        }
        if (calls[i] == NULL) {
            snprintf(work->failure, sizeof work->failure, "there is no %s", step->operation);
            break;
        }
        result = lacuna_call_run(calls[i], step->takes_filled ? result : work->panel);
        if (result == NULL) {
            snprintf(work->failure, sizeof work->failure, "%s: %s", step->operation,
                     lacuna_call_error(calls[i]).message);
        } else {
            work->hash = hash_table(result, work->hash);
        }
    }
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        lacuna_call_free(calls[i]);
    }
    return NULL;
}

static void threads_get_what_a_lone_call_gets(void **state) {
    (void)state;
    lacuna_table *const panel = make_panel();
    pthread_t threads[THREADS];
    Work works[THREADS], alone = {.panel = panel};
    /* The threads go first, so that they would meet in anything that is set up on first use. */
    for (size_t i = 0; i < THREADS; i++) {
        works[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, run_steps, &works[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    run_steps(&alone);
    lacuna_table_free(panel);
    assert_string_equal(alone.failure, "");
    for (size_t i = 0; i < THREADS; i++) {
        assert_string_equal(works[i].failure, "");
        assert_true(works[i].hash == alone.hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_get_what_a_lone_call_gets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
