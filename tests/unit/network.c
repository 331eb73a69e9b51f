#include "methods/hier/network.h"
#include "stats/gauss.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Network network;
static NetworkBatch batch;
static NetworkTrainer trainer;

static void fill_inputs(Random *random) {
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t i = 0; i < NETWORK_WIDTH; i++) {
            batch.unit[0][row][i] = (float)random_normal(random);
        }
    }
}

/* The sum of the outputs times their slopes, by plain loops in double precision. */
static double plain_loss(void) {
    double loss = 0;
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        double unit[NETWORK_LAYERS + 1][NETWORK_WIDTH];
        for (size_t i = 0; i < NETWORK_WIDTH; i++) {
            unit[0][i] = batch.unit[0][row][i];
        }
        for (size_t layer = 0; layer < NETWORK_LAYERS; layer++) {
            for (size_t j = 0; j < NETWORK_WIDTH; j++) {
                double sum = network.weight[layer][NETWORK_WIDTH][j];
                for (size_t i = 0; i < NETWORK_WIDTH; i++) {
                    sum += unit[layer][i] * network.weight[layer][i][j];
                }
                unit[layer + 1][j] = layer + 1 < NETWORK_LAYERS ? fmax(sum, 0) : sum;
            }
        }
        for (size_t j = 0; j < NETWORK_OUTPUTS; j++) {
            loss += unit[NETWORK_LAYERS][j] * trainer.slope.unit[NETWORK_LAYERS][row][j];
        }
    }
    return loss;
}

static void gradient_equals_finite_differences(void **state) {
    (void)state;
    Random random = random_start(1, "test", 0, 0, 0);
    network_start(&random, &network);
    fill_inputs(&random);
    for (size_t i = 0; i < NETWORK_WIDTH; i++) {
        for (size_t j = 0; j < NETWORK_OUTPUTS; j++) {
            network.weight[NETWORK_LAYERS - 1][i][j] = (float)random_normal(&random) / 8;
            trainer.slope.unit[NETWORK_LAYERS][i][j] = (float)random_normal(&random);
        }
    }
    network_forward(&network, &batch);
    network_backward(&network, &batch, &trainer);
    for (size_t trial = 0; trial < 30; trial++) {
        const size_t layer = trial % NETWORK_LAYERS;
        const size_t i = trial < 6 ? NETWORK_WIDTH : random_below(&random, NETWORK_WIDTH);
        const size_t j = random_below(&random, NETWORK_OUTPUTS);
        const float weight = network.weight[layer][i][j];
        const double before = plain_loss();
        network.weight[layer][i][j] += 1e-6F;
        const double slope = (plain_loss() - before) / (network.weight[layer][i][j] - weight);
        network.weight[layer][i][j] = weight;
        assert_true(fabs(slope - trainer.gradient.weight[layer][i][j]) < 1e-3);
    }
}

static void it_learns_an_absolute_value(void **state) {
    (void)state;
    static const NetworkTrainer FRESH;
    Random random = random_start(2, "test", 0, 0, 0);
    trainer = FRESH;
    network_start(&random, &network);
    double squares = 0;
    for (int step = 0; step < 500; step++) {
        fill_inputs(&random);
        network_forward(&network, &batch);
        squares = 0;
        for (size_t row = 0; row < NETWORK_BATCH; row++) {
            const float error = batch.unit[NETWORK_LAYERS][row][0] - fabsf(batch.unit[0][row][3]);
            trainer.slope.unit[NETWORK_LAYERS][row][0] = error;
            squares += error * error / NETWORK_BATCH;
        }
        network_backward(&network, &batch, &trainer);
        network_step(0.004F, 0.05F, &network, &trainer);
    }
    /* No linear function gets below the variance, 1 - 2 / pi. */
    assert_true(squares < 0.02);
}

static void half_widths_equal_the_tables(void **state) {
    (void)state;
    assert_true(fabs(gauss_half_width(0.5) - 0.6744897502) < 1e-9);
    assert_true(fabs(gauss_half_width(0.9) - 1.644853627) < 1e-9);
    assert_true(fabs(gauss_half_width(0.999) - 3.290526731) < 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gradient_equals_finite_differences),
                                       cmocka_unit_test(it_learns_an_absolute_value),
                                       cmocka_unit_test(half_widths_equal_the_tables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
