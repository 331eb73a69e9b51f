#include "methods/reconcile/learn.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <math.h>
#include <string.h>

enum { MOST_LESSONS = 20000, MOST_STEPS = 30, MOST_HALVINGS = 8 };

/* The means of the coefficients' normal priors, on which a small table falls back. They are
   from UNHCR's release of 2025. */
static const Coefficients START[DIRECTIONS] = {
    [BACKWARD] = {.size = {-0.04, -0.01, 0.01, -0.02, 0.07,  -0.03, 0.05,  0.04,
                           0.07,  0.02,  0.03, 0.67,  0.39,  0.06,  -0.42, -1.66,
                           0.52,  -0.12, 0.42, 0.85,  -0.04, -0.08, 0.34},
                  .gap = {-2.67, 0.68, -1.17, 0,     -0.48, 0.26,  -0.41,
                          -0.16, 0.73, 0.06,  -1.15, -2.73, -0.40, 0.19,
                          -1.07, 0.54, -2.33, 2.02,  -0.27, -6.62, -0.57}},
    [FORWARD] = {.size = {0.02, -0.05, 0,     0.04, 0.09, -0.01, 0.13,  0.11,
                          0.01, 0.19,  -0.01, 0.61, 0.18, 0.03,  -0.28, -1.67,
                          0.72, -0.11, 0.25,  0.87, 0.71, -0.01, 0.34},
                 .gap = {-3.22, 0.96,  -1.02, 0.12, -0.26, 0.97,  -0.32, -0.44, -1.74, -0.25, -0.65,
                         -1.47, -0.04, 0.67,  0,    0.29,  -3.84, 0.96,  -0.62, -6.55, -0.54}}};
/* Tables differ most in how many people go uncounted, so that prior is weaker. */
static const double PRIOR_PRECISION = 40;
static const double UNCOUNTED_PRECISION = 3;
/* A count that has fallen to this share of the report is "few or none". */
static const double FEW_SHARE = 0.02;

static double predictor(const double *coefficients, const double *features, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += coefficients[i] * features[i];
    }
    return sum;
}

static void set_scaled(double *to, double factor, const double *features, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = factor * features[i];
    }
}

/* Some counts are repeated for years, and a scale of 0 would fit them infinitely well. At the
   largest, the 90% interval spans a factor of 80 on either side. */
static const double LEAST_SCALE = 0.02;
static const double SCALE_RANGE = 1.5;

SizeForecast forecast_size(const double *coefficients, const Features *features) {
    const double logit = predictor(coefficients + AT_SCALE, features->scale, SCALE_FEATURES);
    return (SizeForecast){.change = predictor(coefficients, features->centre, CENTRE_FEATURES),
                          .scale = LEAST_SCALE + SCALE_RANGE * math_logistic(logit)};
}

static double chance(const double *coefficients, const double *features, size_t count) {
    return math_logistic(math_clamp(predictor(coefficients, features, count), -20, 20));
}

GapForecast forecast_gap(const double *coefficients, const Features *features) {
    return (GapForecast){
        .nobody = chance(coefficients, features->nobody, NOBODY_FEATURES),
        .listed = chance(coefficients + AT_LISTED, features->listed, LISTED_FEATURES),
        .room = features->room,
        .unnamed =
            features->room * chance(coefficients + AT_UNNAMED, features->unnamed, UNNAMED_FEATURES),
        .uncounted = math_logistic(math_clamp(
            predictor(coefficients + AT_UNCOUNTED, features->uncounted, UNCOUNTED_FEATURES) +
                features->spell,
            -20, 20))};
}

/* The information of a t with n = 2 degrees of freedom is (n + 1) / (n + 3) / scale^2 for its
   centre, and 2 n / (n + 3) for the logarithm of its scale. */
void score_size(const double *coefficients, const Lesson *lesson, LessonScore *score) {
    const Features *const features = &lesson->features;
    const SizeForecast forecast = forecast_size(coefficients, features);
    const double z = (lesson->change - forecast.change) / forecast.scale;
    const double weight = 3 / (2 + z * z);
    const double free_part = forecast.scale - LEAST_SCALE;
    const double slope =
        free_part * (1 - free_part / SCALE_RANGE) / forecast.scale; /* of ln(scale) */
    *score = (LessonScore){.value = math_log(weight * sqrt(weight) / forecast.scale), .roots = 2};
    set_scaled(score->gradient, weight * z / forecast.scale, features->centre, CENTRE_FEATURES);
    set_scaled(score->gradient + AT_SCALE, (weight * z * z - 1) * slope, features->scale,
               SCALE_FEATURES);
    set_scaled(score->root[0], sqrt(0.6) / forecast.scale, features->centre, CENTRE_FEATURES);
    set_scaled(score->root[1] + AT_SCALE, sqrt(0.8) * slope, features->scale, SCALE_FEATURES);
}

/* A stock is reported with the chance (1 - nobody) (1 - uncounted) (1 - unnamed), a few people with
   the chance nobody listed (1 - unnamed), and otherwise there is a gap. */
void score_gap(const double *coefficients, const Lesson *lesson, LessonScore *score) {
    const Features *const features = &lesson->features;
    const GapForecast f = forecast_gap(coefficients, features);
    const double stock = (1 - f.nobody) * (1 - f.uncounted) * (1 - f.unnamed);
    const double few = f.nobody * f.listed * (1 - f.unnamed);
    const double chances[FINDINGS] = {stock, few, 1 - stock - few};
    const double unnamed =
        f.unnamed > 0 ? f.unnamed * (1 - f.unnamed / features->room) / (1 - f.unnamed) : 0;
    /* The derivatives of those chances by the logits of nobody, listed, unnamed and uncounted. */
    double by[FINDINGS][4] = {{-stock * f.nobody, 0, -stock * unnamed, -stock * f.uncounted},
                              {few * (1 - f.nobody), few * (1 - f.listed), -few * unnamed, 0}};
    for (size_t logit = 0; logit < 4; logit++) {
        by[FOUND_GAP][logit] = -by[FOUND_STOCK][logit] - by[FOUND_FEW][logit];
    }
    for (Finding finding = 0; finding < FINDINGS; finding++) {
        double *const root = score->root[finding];
        const double weight = 1 / sqrt(chances[finding]);
        set_scaled(root, weight * by[finding][0], features->nobody, NOBODY_FEATURES);
        set_scaled(root + AT_LISTED, weight * by[finding][1], features->listed, LISTED_FEATURES);
        set_scaled(root + AT_UNNAMED, weight * by[finding][2], features->unnamed, UNNAMED_FEATURES);
        set_scaled(root + AT_UNCOUNTED, weight * by[finding][3], features->uncounted,
                   UNCOUNTED_FEATURES);
    }
    score->value = math_log(chances[lesson->found]);
    score->roots = FINDINGS;
    set_scaled(score->gradient, 1 / sqrt(chances[lesson->found]), score->root[lesson->found],
               GAP_COEFFICIENTS);
}

typedef struct {
    void (*score)(const double *coefficients, const Lesson *lesson, LessonScore *score);
    size_t size;
    size_t first_weak; /* the coefficients from here on have the weaker prior */
    const double *start;
    const Lesson *lessons;
    size_t count;
} Regression;

typedef struct {
    double value;
    double gradient[MOST_COEFFICIENTS];
    double information[MOST_COEFFICIENTS * MOST_COEFFICIENTS]; /* its upper triangle */
} Posterior;

static void add_outer_product(const double *root, size_t size, double *information) {
    for (size_t column = 0; column < size; column++) {
        for (size_t row = 0; root[column] != 0 && row <= column; row++) {
            information[column * size + row] += root[row] * root[column];
        }
    }
}

static void evaluate(const Regression *regression, const double *coefficients,
                     Posterior *posterior) {
    const size_t size = regression->size;
    *posterior = (Posterior){0};
    for (size_t i = 0; i < size; i++) {
        const double deviation = coefficients[i] - regression->start[i];
        const double precision = i < regression->first_weak ? PRIOR_PRECISION : UNCOUNTED_PRECISION;
        posterior->value -= precision * deviation * deviation / 2;
        posterior->gradient[i] = -precision * deviation;
        posterior->information[i * size + i] = precision;
    }
    for (size_t lesson = 0; lesson < regression->count; lesson++) {
        LessonScore score;
        regression->score(coefficients, &regression->lessons[lesson], &score);
        posterior->value += score.value;
        for (size_t i = 0; i < size; i++) {
            posterior->gradient[i] += score.gradient[i];
        }
        for (size_t i = 0; i < score.roots; i++) {
            add_outer_product(score.root[i], size, posterior->information);
        }
    }
}

/* Fisher scoring to the posterior's mode, halving any step that loses. */
static void fit(const Regression *regression, double *coefficients) {
    const size_t size = regression->size;
    const double negligible_gain = 0.2;
    Posterior here;
    evaluate(regression, coefficients, &here);
    for (size_t steps = 0; steps < MOST_STEPS && dense_cholesky(here.information, size); steps++) {
        double step[MOST_COEFFICIENTS];
        double trial[MOST_COEFFICIENTS];
        Posterior there;
        memcpy(step, here.gradient, sizeof step);
        dense_cholesky_solve(here.information, size, step);
        if (predictor(step, here.gradient, size) / 2 < negligible_gain) {
            return;
        }
        size_t halvings = 0;
        do {
            for (size_t i = 0; i < size; i++) {
                trial[i] = coefficients[i] + step[i];
                step[i] /= 2;
            }
            evaluate(regression, trial, &there);
        } while (!(there.value > here.value) && ++halvings < MOST_HALVINGS);
        if (halvings == MOST_HALVINGS) {
            return;
        }
        memcpy(coefficients, trial, size * sizeof *trial);
        here = there;
    }
}

static const size_t DISTANCES[] = {1, 2, 3, 5, 7, 10, 15, 22, 33};
enum { DISTANCE_COUNT = sizeof DISTANCES / sizeof *DISTANCES };

/* Large stocks are rare and hold most of the people, so they are studied more often. */
static double interest(double count) {
    return math_pow(1 + count, 0.55);
}

/* Lessons with a count fill the array from its start, and empty ones from its end. */
typedef struct {
    Lesson *lessons;
    size_t counted;
    size_t empty;
    double rate; /* a lesson's chance of being taken, over its interest */
    double due;  /* the systematic sample's running total */
} Syllabus;

static void study_report(const Evidence *evidence, size_t slot, Direction direction,
                         Syllabus *syllabus) {
    const Stocks *const stocks = evidence->stocks;
    const size_t pair = slot / stocks->periods;
    const size_t period = slot % stocks->periods;
    const size_t room = direction == BACKWARD ? period : stocks->periods - 1 - period;
    const double share = syllabus->rate * interest(stocks->count[slot]);
    for (size_t i = 0; i < DISTANCE_COUNT && DISTANCES[i] <= room; i++) {
        const size_t target = direction == BACKWARD ? period - DISTANCES[i] : period + DISTANCES[i];
        const size_t there = stocks_slot(stocks, pair, target);
        if (stocks->kind[there] == SLOT_OUTSIDE ||
            !stocks_year(stocks, stocks->host[pair], target)->reporting) {
            continue;
        }
        syllabus->due += share < 1 ? share : 1;
        if (syllabus->due < 1 || syllabus->counted + syllabus->empty == MOST_LESSONS) {
            continue;
        }
        syllabus->due--;
        const Anchor anchor = anchor_at(stocks, pair, period, direction);
        const bool gap = stocks->kind[there] == SLOT_GAP;
        const bool empty = gap || stocks->count[there] <= FEW_SHARE * anchor.count;
        Lesson *const lesson =
            &syllabus->lessons[empty ? MOST_LESSONS - ++syllabus->empty : syllabus->counted++];
        features_find(evidence, &anchor, target, &lesson->features);
        lesson->found = gap ? FOUND_GAP : empty ? FOUND_FEW : FOUND_STOCK;
        lesson->change = empty ? 0 : math_log(1.0 + stocks->count[there]) - anchor.logarithm;
    }
}

static void choose_lessons(const Evidence *evidence, Direction direction, Syllabus *syllabus) {
    const Stocks *const stocks = evidence->stocks;
    const size_t slots = stocks->pairs * stocks->periods;
    double total = 1;
    for (size_t slot = 0; slot < slots; slot++) {
        total += stocks->kind[slot] == SLOT_REPORTED ? interest(stocks->count[slot]) : 0;
    }
    syllabus->rate = MOST_LESSONS / (total * DISTANCE_COUNT);
    for (size_t slot = 0; slot < slots; slot++) {
        if (stocks->kind[slot] == SLOT_REPORTED) {
            study_report(evidence, slot, direction, syllabus);
        }
    }
    memmove(syllabus->lessons + syllabus->counted,
            syllabus->lessons + MOST_LESSONS - syllabus->empty, syllabus->empty * sizeof(Lesson));
}

bool learn(const Evidence *evidence, const Constants *constants, Direction direction,
           Coefficients *coefficients) {
    *coefficients = START[direction];
    if (constants->learning == 0) {
        return true;
    }
    Arena arena = {0};
    Syllabus syllabus = {.lessons = ARENA_ARRAY(&arena, Lesson, MOST_LESSONS)};
    if (arena.failed) {
        return false;
    }
    choose_lessons(evidence, direction, &syllabus);
    fit(&(Regression){score_size, SIZE_COEFFICIENTS, SIZE_COEFFICIENTS, START[direction].size,
                      syllabus.lessons, syllabus.counted},
        coefficients->size);
    fit(&(Regression){score_gap, GAP_COEFFICIENTS, AT_UNCOUNTED, START[direction].gap,
                      syllabus.lessons, syllabus.counted + syllabus.empty},
        coefficients->gap);
    arena_free(&arena);
    return true;
}
