/* The hierarchical model's gradients against finite differences, its network against plain loops,
   its copula against a Brownian bridge's covariance, and its season against a planted one. */
#include "methods/hier/copula.h"
#include "methods/hier/lessons.h"
#include "methods/hier/model.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SERIES = 12, PERIODS = 48, WEIGHTS = sizeof(Network) / sizeof(float) };

typedef struct {
    Arena arena;
    double times[PERIODS];
    uint32_t period[PERIODS];
    double values[SERIES][PERIODS];
    HierArrivals arrivals[SERIES][PERIODS];
    HierSeries series[SERIES];
    HierScales scales;
    HierTracks tracks;
} Walks;

/* Log-normal random walks of 3 hosts by 4 origins, in which each host shares half of a step's
   variance. */
static void make_walks(Walks *walks) {
    Random random = random_start(1, "walks", 0, 0, 0);
    double shocks[3][PERIODS];
    for (size_t t = 0; t < PERIODS; t++) {
        walks->times[t] = (double)t;
        walks->period[t] = (uint32_t)t;
        for (size_t host = 0; host < 3; host++) {
            shocks[host][t] = random_normal(&random);
        }
    }
    for (size_t s = 0; s < SERIES; s++) {
        double level = 7;
        for (size_t t = 0; t < PERIODS; t++) {
            level += 0.1 * (shocks[s / 4][t] + random_normal(&random));
            walks->values[s][t] = rint(exp(level));
            walks->arrivals[s][t] = (HierArrivals){(float)(90 * t + s), (float)(40 * t + s)};
        }
        walks->series[s] = (HierSeries){s * PERIODS,        PERIODS,       walks->values[s], NULL,
                                        walks->arrivals[s], walks->period, walks->times,     s,
                                        {s / 4, s % 4}};
    }
}

static void track_walks(Walks *walks, HierScaling scaling) {
    const HierSample sample = {walks->series, SERIES};
    assert_true(hier_scales_fit(sample, &scaling, &walks->arena, &walks->scales));
    assert_true(hier_tracks_build(sample, walks->scales.scales, &scaling, NULL, &walks->arena,
                                  &walks->tracks));
}

static const HierScaling STOCKS = {.counts = true, .stocks = true, .period = 1};

static void plain_outputs(const Network *network, const float *input, double *output) {
    double hidden[NETWORK_HIDDEN];
    for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
        hidden[j] = network->hidden[NETWORK_INPUTS][j];
        for (size_t i = 0; i < NETWORK_INPUTS; i++) {
            hidden[j] += (double)input[i] * network->hidden[i][j];
        }
    }
    for (size_t k = 0; k < NETWORK_OUTPUTS; k++) {
        output[k] = network->output[NETWORK_HIDDEN][k];
        for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
            output[k] += fmax(hidden[j], 0) * network->output[j][k];
        }
    }
}

/* The loss as docs/hier.md states it, in double precision. */
static double plain_loss(const Network *network, const HierBatch *batch, const float *truth,
                         const float *weight) {
    double loss = 0;
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        const HierCase *const description = &batch->cases[row];
        double output[NETWORK_OUTPUTS];
        plain_outputs(network, batch->inputs.input[row], output);
        double median = description->base;
        for (size_t i = 0; i < HIER_PREDICTORS; i++) {
            median += 0.3 * output[i] * description->predictor[i];
        }
        double gap[HIER_GAPS];
        for (size_t k = 0; k < HIER_GAPS; k++) {
            const double laplace = log(k == 0 || k == 3 ? 5 : 2);
            gap[k] =
                description->spread * laplace * exp(2 * asinh(output[HIER_PREDICTORS + k] / 2));
        }
        const double knots[] = {median - gap[1] - gap[0], median - gap[1], median, median + gap[2],
                                median + gap[2] + gap[3]};
        for (size_t k = 0; k < HIER_KNOTS; k++) {
            const double miss = truth[row] - knots[k];
            loss += weight[row] * miss * ((double)HIER_KNOT_PROBABILITY[k] - (miss < 0));
        }
    }
    return loss;
}

static void load_lessons(Walks *walks, Random *random, HierBatch *batch, float *truth) {
    static HierModel model;
    HierLessons lessons;
    HierQuery queries[NETWORK_BATCH];
    assert_true(hier_lessons_build(&walks->tracks, &walks->arena, &lessons));
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        const HierLesson lesson = hier_lesson_draw(&lessons, false, HIER_MEMBERS, random);
        queries[row] = lesson.query;
        truth[row] = lesson.truth;
    }
    for (size_t i = 0; i < HIER_FEATURES; i++) {
        model.gain[i] = 0.3F;
    }
    hier_batch_load(&model, queries, NETWORK_BATCH, batch);
}

static void the_gradient_of_the_loss_equals_finite_differences(void **state) {
    (void)state;
    static Walks walks;
    static HierBatch batch;
    static Network network;
    static Network gradient;
    float truth[NETWORK_BATCH];
    float weight[NETWORK_BATCH];
    Random random = random_start(2, "gradient", 0, 0, 0);
    make_walks(&walks);
    track_walks(&walks, STOCKS);
    load_lessons(&walks, &random, &batch, truth);
    float *const weights = (float *)&network;
    for (size_t i = 0; i < WEIGHTS; i++) {
        weights[i] = (float)(0.1 * random_normal(&random));
    }
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        weight[row] = (float)random_uniform(&random);
    }
    hier_batch_gradient(&network, &batch, truth, weight, &gradient);
    size_t steep = 0;
    for (size_t i = 0; i < WEIGHTS; i += 7) {
        /* The step is so small that it passes no kink of the loss. */
        const float start = weights[i];
        const float high = weights[i] = start + 1e-6F;
        const double above = plain_loss(&network, &batch, truth, weight);
        const float low = weights[i] = start - 1e-6F;
        const double slope = (above - plain_loss(&network, &batch, truth, weight)) / (high - low);
        weights[i] = start;
        assert_true(fabs(((float *)&gradient)[i] - slope) < 1e-3 * (1 + fabs(slope)));
        steep += fabs(slope) > 0.1;
    }
    assert_true(steep > WEIGHTS / 7 / 2);
    arena_free(&walks.arena);
}

static void describe_hidden(double hidden_factor, HierCase *description, float *features) {
    static Walks walks;
    make_walks(&walks);
    for (size_t t = 10; t < 20; t++) {
        walks.values[5][t] = rint(walks.values[5][t] * hidden_factor);
    }
    const HierSample sample = {walks.series, SERIES};
    assert_true(hier_scales_fit(sample, &STOCKS, &walks.arena, &walks.scales));
    for (size_t s = 0; s < SERIES; s++) {
        walks.scales.scales[s].unit = 0.1;
    }
    assert_true(
        hier_tracks_build(sample, walks.scales.scales, &STOCKS, NULL, &walks.arena, &walks.tracks));
    hier_describe(&(HierQuery){&walks.tracks.tracks[5], 14, 9, 20}, 0, description, features);
    arena_free(&walks.arena);
}

static void a_lesson_does_not_see_the_cells_that_it_hides(void **state) {
    (void)state;
    HierCase cases[2];
    float features[2][HIER_FEATURES];
    describe_hidden(1, &cases[0], features[0]);
    describe_hidden(0.3, &cases[1], features[1]);
    assert_float_equal(cases[0].base, cases[1].base, 1e-4);
    assert_float_equal(cases[0].spread, cases[1].spread, 1e-4);
    for (size_t i = 0; i < HIER_FEATURES; i++) {
        assert_float_equal(features[0][i], features[1][i], 1e-4);
    }
    for (size_t i = 0; i < HIER_PREDICTORS; i++) {
        assert_float_equal(cases[0].predictor[i], cases[1].predictor[i], 1e-4);
    }
}

static void quantiles_rise_through_their_knots_and_have_an_inverse(void **state) {
    (void)state;
    const HierQuantiles quantiles = {{-3, -0.5F, 0, 1, 4}, 9};
    for (size_t k = 0; k < HIER_KNOTS; k++) {
        const double p = HIER_KNOT_PROBABILITY[k];
        assert_float_equal(hier_quantile(&quantiles, 0.5, log(p / (1 - p))), quantiles.knot[k],
                           1e-5);
    }
    for (int logit = -10; logit <= 10; logit++) {
        const double level = hier_quantile(&quantiles, 0.5, logit);
        assert_true(level > hier_quantile(&quantiles, 0.5, logit - 1));
        assert_float_equal(hier_logit(&quantiles, 0.5, level), logit, 1e-5);
    }
    /* Past the last knot, values rise by equal amounts. */
    double value[3];
    for (size_t i = 0; i < 3; i++) {
        value[i] = exp(0.5 * hier_quantile(&quantiles, 0.5, 4 + (double)i));
    }
    assert_true(fabs(value[2] - 2 * value[1] + value[0]) < 1e-4);
    assert_true(hier_quantile(&quantiles, 0.5, 1000) == 9);
}

/* The covariance of a random walk at s and t, given its values at the ends of their gap. */
static double bridge_covariance(double s, double t) {
    const double early = fmin(s, t);
    const double late = fmax(s, t);
    if (late < 4) {
        return 4 - late;
    }
    return early < 4 ? 0 : (early - 9) * (16 - late) / 7;
}

static void scores_have_the_correlations_of_a_walk_given_its_observations(void **state) {
    (void)state;
    enum { DRAWS = 6000, GAPS = 5 };
    static const size_t cells[GAPS] = {0, 3, 10, 12, 15};
    static Walks walks;
    make_walks(&walks);
    for (size_t t = 0; t < 16; t++) {
        for (size_t s = 0; s < 4 && (t < 4 || t > 9); s++) {
            walks.values[s][t] = NAN;
        }
    }
    track_walks(&walks, STOCKS);
    const float common[] = {0.5F, 0};
    double own[GAPS][GAPS] = {0};
    double across = 0;
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        Arena arena = {0};
        HierCopula copula = {1, 0, draw, common, &walks.tracks.peers};
        float scores[2][PERIODS];
        assert_true(hier_copula_start(&copula, &arena));
        hier_copula_scores(&copula, &walks.tracks.tracks[0], scores[0]);
        hier_copula_scores(&copula, &walks.tracks.tracks[1], scores[1]);
        for (size_t i = 0; i < (size_t)GAPS * GAPS; i++) {
            own[i / GAPS][i % GAPS] += scores[0][cells[i / GAPS]] * scores[0][cells[i % GAPS]];
        }
        across += scores[0][12] * scores[1][12];
        arena_free(&arena);
    }
    for (size_t i = 0; i < (size_t)GAPS * GAPS; i++) {
        const size_t a = cells[i / GAPS];
        const size_t b = cells[i % GAPS];
        const double s = (double)a;
        const double t = (double)b;
        const double expected =
            bridge_covariance(s, t) / sqrt(bridge_covariance(s, s) * bridge_covariance(t, t));
        assert_float_equal(own[i / GAPS][i % GAPS] / DRAWS, expected, 0.06);
    }
    /* The host's shock, and the share of the rest that is the model's error. */
    assert_float_equal(across / DRAWS, 0.5F + 0.3F * 0.5F, 0.06);
    float shares[HIER_KEYED_GROUPINGS];
    hier_common_shares(&walks.tracks, shares);
    assert_true(shares[BY_HOST] > 0.3 && shares[BY_HOST] < 0.6 && shares[BY_ORIGIN] < 0.1);
    arena_free(&walks.arena);
}

static double season_found(double planted) {
    static Walks walks;
    make_walks(&walks);
    for (size_t s = 0; s < SERIES; s++) {
        for (size_t t = 1; t < PERIODS; t += 4) {
            walks.values[s][t] = rint(walks.values[s][t] * exp(planted));
        }
        walks.values[s][s + 3] = NAN;
    }
    track_walks(&walks, (HierScaling){.counts = true, .stocks = true, .season = 4, .period = 1});
    const double *const season = walks.scales.scales[0].season;
    const double found = season[5] - season[4];
    arena_free(&walks.arena);
    return found;
}

static void a_planted_season_is_found_and_no_other(void **state) {
    (void)state;
    assert_float_equal(season_found(0.8), 0.8, 0.06);
    assert_float_equal(season_found(0), 0, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gradient_of_the_loss_equals_finite_differences),
        cmocka_unit_test(a_lesson_does_not_see_the_cells_that_it_hides),
        cmocka_unit_test(quantiles_rise_through_their_knots_and_have_an_inverse),
        cmocka_unit_test(scores_have_the_correlations_of_a_walk_given_its_observations),
        cmocka_unit_test(a_planted_season_is_found_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
