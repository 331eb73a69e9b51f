/* Kinds, bounds and censored cells on known cases; scales on data made on them; and the truncated
   normal against quadrature. */
#include "frame/censored.h"
#include "variable/indicators.h"
#include "variable/transformation.h"
#include "variable/truncated.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SAMPLE = 400 };

static void assert_range(Range range, double least, double most) {
    assert_true(range.least == least && range.most == most);
}

static void censored_cells_say_their_range(void **state) {
    (void)state;
    static const struct {
        const char *text;
        Range range;
    } cases[] = {
        {"<10", {-INFINITY, 9}},     {"< 10", {-INFINITY, 9}},  {"<=9", {-INFINITY, 9}},
        {"\u22649", {-INFINITY, 9}}, {"1-4", {1, 4}},           {"1\u20134", {1, 4}},
        {"1 to 4", {1, 4}},          {">500", {501, INFINITY}}, {"500+", {500, INFINITY}},
        {"-5--1", {-5, -1}},         {"1e-3-1", {1e-3, 1}},     {"Under 5", {-INFINITY, 4}}};
    Censored cell;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(censored_parse(text_of(cases[i].text), '.', &cell));
        assert_range(censored_range(cell, true), cases[i].range.least, cases[i].range.most);
    }
    assert_true(censored_parse(text_of("<0.5"), '.', &cell));
    assert_true(censored_range(cell, false).most < 0.5 &&
                censored_range(cell, false).most > 0.4999);
    static const char *const others[] = {"", "-4", "1e-3", "4-1", "2020-01-02", "<", "+", "<<1"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(censored_parse(text_of(others[i]), '.', &cell));
    }
    assert_true(censored_is_word(text_of("Suppressed")) && censored_is_word(text_of("[c]")));
    assert_false(censored_is_word(text_of("France")));
}

static Domain domain_of(const double *values, size_t count) {
    return domain_find(&(Observations){.values = values, .count = count});
}

static void kinds_follow_from_the_data(void **state) {
    (void)state;
    Random random = random_start(1, "test", 0, 0, 0);
    double polity[SAMPLE];
    double counts[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++) {
        polity[i] = (double)random_below(&random, 20) - 9;
        counts[i] = floor(2 * random_gamma(&random, 1));
    }
    assert_range(domain_of(polity, SAMPLE).range, -10, 10);
    assert_int_equal(domain_of(counts, SAMPLE).kind, KIND_COUNT);
    assert_int_equal(domain_of((double[]){0, 1, NAN, 1}, 4).kind, KIND_BINARY);
    assert_range(domain_of((double[]){70, 75, 80, 85, 90, 95, 99}, 7).range, 0, 100);
    assert_range(domain_of((double[]){100, 102, 104, 106}, 4).range, 0, INFINITY);
    assert_range(domain_of((double[]){2.5, -1}, 2).range, -INFINITY, INFINITY);
    assert_false(domain_of((double[]){5, 5, 5, 5}, 4).whole);

    const Domain count = domain_of(counts, SAMPLE);
    assert_true(domain_keep(&count, (Range){-INFINITY, 9}, 12.2) == 9);
    assert_true(domain_keep(&count, RANGE_ALL, 3.6) == 4);
    assert_range(domain_latent_range(&count, (Range){-INFINITY, 9}), -0.5, 9.5);
}

static void bounds_overrule_the_data(void **state) {
    (void)state;
    static Error error;
    const char *const columns[] = {"a", "b", "c"};
    Bounds bounds[3];
    assert_true(bounds_parse_columns((const char *[]){"b=-1:", "none", "c=0:5"}, 3, columns, 3,
                                     bounds, &error));
    Observations seen = {.values = (double[]){0, 1, 7}, .count = 2, .bounds = bounds[0]};
    assert_int_equal(domain_find(&seen).kind, KIND_REAL);
    seen.bounds = bounds[1];
    assert_range(domain_find(&seen).range, -1, INFINITY);
    seen = (Observations){.values = (double[]){0, 7, 1}, .count = 3, .bounds = bounds[2]};
    assert_int_equal(domain_first_outside(&seen), 1);
    assert_false(bounds_parse("5:1", bounds, &error));
    assert_false(bounds_parse_columns((const char *[]){"d=0:1"}, 1, columns, 3, bounds, &error));
}

static void the_scale_that_made_the_data_is_chosen(void **state) {
    (void)state;
    const Domain domain = {KIND_STATED, {0, 1000}, false};
    const Range latent[] = {{100, 900}, {2, 30}, {-2, 6.5}, {-5, 5}};
    for (ScaleForm form = FORM_LINEAR; form <= FORM_LOGIT; form++) {
        const Transformation truth = transformation_of(form, &domain, NULL, 0);
        const double width = latent[form].most - latent[form].least;
        Random random = random_start(1, "test", 0, 0, form);
        double values[10 * SAMPLE];
        ValuePair pairs[5 * SAMPLE];
        for (uint32_t i = 0; i < COUNT_OF(pairs); i++) {
            const double level = latent[form].least + width * random_uniform(&random);
            pairs[i] = (ValuePair){2 * i, 2 * i + 1};
            values[2 * i] = transformation_undo(&truth, level);
            values[2 * i + 1] =
                transformation_undo(&truth, level + 0.005 * width * random_normal(&random));
            assert_true(fabs(transformation_apply(&truth, values[2 * i]) - level) < 1e-9);
        }
        assert_int_equal(
            transformation_choose(&domain, values, COUNT_OF(values), pairs, COUNT_OF(pairs)).form,
            form);
    }
}

static void truncated_normal_matches_quadrature(void **state) {
    (void)state;
    enum { STEPS = 100000 };
    static const Range ranges[] = {{-INFINITY, INFINITY}, {0, INFINITY}, {-1, 4},
                                   {-INFINITY, -99},      {120, 120.1},  {2, 2.00001},
                                   {9, INFINITY}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        const Truncated normal = {1, 2, ranges[i]};
        const double mode = range_clamp(ranges[i], 1);
        const double reach = 80 / (4 + fabs(mode - 1));
        const Range span = range_within(ranges[i], (Range){mode - reach, mode + reach});
        const double step = (span.most - span.least) / STEPS;
        const double quantile = truncated_quantile(normal, 0.3);
        double sums[4] = {0};
        for (size_t j = 0; j < STEPS; j++) {
            const double x = span.least + ((double)j + 0.5) * step;
            const double density = exp(((mode - 1) * (mode - 1) - (x - 1) * (x - 1)) / 8);
            sums[0] += density;
            sums[1] += density * (x - mode);
            sums[2] += density * (x - mode) * (x - mode);
            sums[3] += x < quantile ? density : 0;
        }
        const TruncatedMoments moments = truncated_moments(normal);
        const double shift = sums[1] / sums[0];
        const double variance = sums[2] / sums[0] - shift * shift;
        const double log_mass =
            log(sums[0] * step / sqrt(8 * acos(-1))) - (mode - 1) * (mode - 1) / 8;
        assert_true(fabs(moments.mean - mode - shift) < 1e-4 * sqrt(variance));
        assert_true(fabs(moments.variance / variance - 1) < 1e-4);
        assert_true(fabs(moments.log_mass - log_mass) < 1e-5);
        assert_true(fabs(sums[3] / sums[0] - 0.3) < 1e-3);
    }
}

static void indicators_are_told_from_countries(void **state) {
    (void)state;
    enum { COUNTRIES = 20, SERIES = 2 * COUNTRIES };
    Range spans[SERIES];
    uint32_t country[SERIES];
    uint32_t indicator[SERIES];
    for (uint32_t s = 0; s < SERIES; s++) {
        country[s] = s / 2;
        indicator[s] = s % 2;
        const double size = (1 + country[s]) * (indicator[s] == 0 ? 1e10 : 4);
        spans[s] = (Range){size / 2, size};
    }
    Arena arena = {0};
    assert_true(key_names_variables("key", spans, indicator, SERIES, 2, &arena));
    assert_false(key_names_variables("key", spans, country, SERIES, COUNTRIES, &arena));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(censored_cells_say_their_range),
                                       cmocka_unit_test(kinds_follow_from_the_data),
                                       cmocka_unit_test(bounds_overrule_the_data),
                                       cmocka_unit_test(the_scale_that_made_the_data_is_chosen),
                                       cmocka_unit_test(truncated_normal_matches_quadrature),
                                       cmocka_unit_test(indicators_are_told_from_countries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
