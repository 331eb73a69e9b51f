#include "methods/hier/learn.h"

#include "methods/hier/check.h"
#include "methods/hier/lessons.h"

enum {
    ROUND = 32, /* batches that are prepared at once, and then shown to every member */
    WARMING_STEPS = 20,
    MOST_STEPS = 2000,
    LESSONS_PER_CELL = 5,
    EXTRA_LESSONS_PER_CELL = 100, /* for a small panel, up to the next number */
    MOST_EXTRA_LESSONS = 30000,
    CHECKS_PER_CELL = 4,
    MOST_CHECK_BATCHES = 64,
    LEAST_CELLS_TO_ADAPT = 500,
    CELLS_FOR_THREADS = 2000,
};

static const float LEARNING_RATE = 0.012F;
static const float ADAPTING_RATE = 0.004F;
static const float DECAY = 0.05F;
/* A small panel's weights decay faster: by this over its cells and 50 more. */
static const float SMALL_PANEL_DECAY = 500;

typedef struct {
    HierLessons lessons;
    HierModel *model;
    const Observer *observer;
    HierClass classes[ROUND];
    Adam adam[HIER_MEMBERS];
    HierCheck checks[MOST_CHECK_BATCHES * NETWORK_BATCH];
    double scratch[MOST_CHECK_BATCHES * NETWORK_BATCH];
} Course;

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t batches_for(size_t lessons, size_t most) {
    return fewer((lessons + NETWORK_BATCH - 1) / NETWORK_BATCH, most);
}

/* Half of the lessons have the shapes of the real gaps, and all of the checks. */
static void draw_lessons(const Course *course, bool checking, size_t number, HierQuery *queries,
                         HierClass *class) {
    Random random = random_start(0, checking ? "hier checks" : "hier lessons", 0, 0, number);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        const bool like_gaps = checking || row < NETWORK_BATCH / 2;
        const HierLesson lesson =
            hier_lesson_draw(&course->lessons, like_gaps, HIER_MEMBERS, &random);
        queries[row] = lesson.query;
        class->truth[row] = lesson.truth;
        class->fold[row] = lesson.fold;
    }
}

static void prepare_round(Course *course, bool checking, size_t first, size_t count) {
#pragma omp parallel for if (course->lessons.cells > CELLS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        HierQuery queries[NETWORK_BATCH];
        draw_lessons(course, checking, first + i, queries, &course->classes[i]);
        hier_batch_load(course->model, queries, NETWORK_BATCH, &course->classes[i].batch);
    }
}

/* Each feature's mean and standard deviation. One that never varies is ignored. */
static void fit_standards(Course *course) {
    HierModel *const model = course->model;
    const size_t batches = batches_for(course->lessons.cells, ROUND);
    const double count = (double)(batches * NETWORK_BATCH);
    double sum[HIER_FEATURES] = {0};
    double square[HIER_FEATURES] = {0};
    for (size_t number = 0; number < batches; number++) {
        HierQuery queries[NETWORK_BATCH];
        draw_lessons(course, false, number, queries, course->classes);
        for (size_t row = 0; row < NETWORK_BATCH; row++) {
            HierCase description;
            float features[HIER_FEATURES];
            hier_describe(&queries[row], model->without, &description, features);
            for (size_t i = 0; i < HIER_FEATURES; i++) {
                sum[i] += features[i];
                square[i] += (double)features[i] * features[i];
            }
        }
    }
    for (size_t i = 0; i < HIER_FEATURES; i++) {
        const double mean = sum[i] / count;
        const double variance = square[i] / count - mean * mean;
        const bool used = variance > 1e-6 && !(model->without & WITHOUT_NETWORK);
        model->centre[i] = (float)mean;
        model->gain[i] = used ? (float)(1 / sqrt(variance)) : 0;
    }
}

/* A lesson's loss is divided by the root of its spread: without that, the noisiest series would do
   nearly all the teaching. */
static void teach_class(const HierClass *class, size_t member, float rate, float decay,
                        Course *course) {
    float weight[NETWORK_BATCH];
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        weight[row] = (float)(class->fold[row] != member) / sqrtf(class->batch.cases[row].spread);
    }
    Network gradient;
    Network *const network = &course->model->members[member];
    hier_batch_gradient(network, &class->batch, class->truth, weight, &gradient);
    network_step(&gradient, rate, decay, &course->adam[member], network);
}

/* The rate rises over the first steps, while Adam knows little, and then falls to 0. False if the
   work was cancelled. */
static bool teach(Course *course, size_t lessons, float rate, float decay) {
    const size_t steps = batches_for(lessons, MOST_STEPS);
    for (size_t first = 0; first < steps; first += ROUND) {
        const size_t count = fewer(steps - first, ROUND);
        prepare_round(course, false, first, count);
#pragma omp parallel for if (course->lessons.cells > CELLS_FOR_THREADS)
        for (size_t member = 0; member < HIER_MEMBERS; member++) {
            for (size_t step = first; step < first + count; step++) {
                const float ramp =
                    smaller((float)(step + 1) / WARMING_STEPS, 1 - (float)step / (float)steps);
                teach_class(&course->classes[step - first], member, rate * ramp, decay, course);
            }
        }
        if (!observer_progress(course->observer, "steps", first + count, steps)) {
            return false;
        }
    }
    return true;
}

static void check(Course *course) {
    const size_t cells = course->lessons.cells;
    const size_t batches = batches_for(CHECKS_PER_CELL * cells, MOST_CHECK_BATCHES);
    for (size_t first = 0; first < batches; first += ROUND) {
        const size_t count = fewer(batches - first, ROUND);
        prepare_round(course, true, first, count);
        for (size_t i = 0; i < count; i++) {
            hier_examine(course->model, &course->classes[i],
                         course->checks + (first + i) * NETWORK_BATCH);
        }
    }
    hier_calibrate(course->checks, batches * NETWORK_BATCH, cells, course->scratch, course->model);
}

static bool run_course(Course *course, bool adapting) {
    const size_t cells = course->lessons.cells;
    size_t lessons = LESSONS_PER_CELL * cells;
    float decay = DECAY;
    if (!adapting) {
        fit_standards(course);
        lessons += fewer(EXTRA_LESSONS_PER_CELL * cells, MOST_EXTRA_LESSONS);
        decay += SMALL_PANEL_DECAY / (float)(cells + 50);
    }
    if (!teach(course, lessons, adapting ? ADAPTING_RATE : LEARNING_RATE, decay)) {
        return false;
    }
    if (!(course->model->without & WITHOUT_CHECKS)) {
        check(course);
    }
    return true;
}

static void start_model(unsigned without, HierModel *model) {
    *model = (HierModel){.trust = 1, .widening = 1, .headroom = 1, .without = without};
    for (size_t member = 0; member < HIER_MEMBERS; member++) {
        Random random = random_start(0, "hier start", 0, 0, member);
        network_start(&random, &model->members[member]);
    }
}

bool hier_learn(const HierTracks *tracks, const HierModel *prior, unsigned without,
                const Observer *observer, HierModel *model, Error *error) {
    if (prior != NULL) {
        *model = *prior;
    } else {
        start_model(without, model);
    }
    Arena arena = {0};
    Course *const course = ARENA_ARRAY(&arena, Course, 1);
    bool ok = (course != NULL && hier_lessons_build(tracks, &arena, &course->lessons)) ||
              error_memory(error);
    if (ok && course->lessons.cells >= (prior != NULL ? LEAST_CELLS_TO_ADAPT : 1)) {
        course->model = model;
        course->observer = observer;
        ok = run_course(course, prior != NULL) || error_cancelled(error);
    }
    arena_free(&arena);
    return ok;
}
