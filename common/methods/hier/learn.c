#include "methods/hier/learn.h"

#include "methods/hier/lessons.h"

enum {
    SCALING_BATCHES = 32,
    MOST_CHECK_BATCHES = 32, /* for each member */
    LARGE_PANEL_CELLS = 20000,
    LARGE_PANEL_MEMBERS = 2,
    SMALL_PANEL_MEMBERS = 4,
    LEAST_CELLS_TO_ADAPT = 500,
    TRUST_STEPS = 4
};

typedef struct {
    double passes; /* over the observed cells */
    size_t most_steps;
    float rate;
} Schedule;

static const Schedule LEARNING = {.passes = 5, .most_steps = 2500, .rate = 0.004F};
static const Schedule ADAPTING = {.passes = 5, .most_steps = 1000, .rate = 0.002F};
static const float WEIGHT_DECAY = 0.05F;

/* What the members' work shares. */
typedef struct {
    HierLessons lessons;
    Schedule schedule;
    uint64_t seed;
    uint64_t replicate;
} Course;

/* A lesson that a member has not learned from, in levels from the straight line. */
typedef struct {
    float truth;
    float median;
    float below; /* from the median to each end of the 90% interval */
    float above;
} Check;

typedef struct {
    Check checks[MOST_CHECK_BATCHES * NETWORK_BATCH];
    size_t check_count;
} Desk;

static size_t batches_for(double lessons, size_t most) {
    return (size_t)fmin(ceil(lessons / NETWORK_BATCH), (double)most);
}

static void fit_scaling(const Course *course, HierModel *model) {
    const HierShare share = {0, hier_lessons_size(&course->lessons, (HierShare){0, false}) == 0};
    const size_t count =
        NETWORK_BATCH * batches_for((double)course->lessons.cells, SCALING_BATCHES);
    Random random = random_start(course->seed, "hier scaling", course->replicate, 0, 0);
    double mean[HIER_FEATURES] = {0};
    double square[HIER_FEATURES] = {0};
    HierQuery queries[NETWORK_BATCH];
    for (size_t lesson = 0; lesson < count; lesson++) {
        if (lesson % NETWORK_BATCH == 0) {
            float truth[NETWORK_BATCH];
            hier_lessons_draw(&course->lessons, share, &random, queries, truth);
        }
        HierCase description;
        float features[HIER_FEATURES];
        hier_describe(&queries[lesson % NETWORK_BATCH], &model->scale, &description, features);
        for (size_t i = 0; i < HIER_FEATURES; i++) {
            mean[i] += features[i] / (double)count;
            square[i] += (double)features[i] * features[i] / (double)count;
        }
    }
    for (size_t i = 0; i < HIER_FEATURES; i++) {
        model->centre[i] = (float)mean[i];
        model->gain[i] = (float)(1 / sqrt(fmax(square[i] - mean[i] * mean[i], 1e-3)));
    }
}

/* The rate rises over the first steps, while Adam knows little, and then falls to 0. */
static void teach(const Course *course, size_t member, HierModel *model, HierBatch *batch) {
    const HierShare share = {member, false};
    if (hier_lessons_size(&course->lessons, share) == 0) {
        return;
    }
    const Schedule schedule = course->schedule;
    const size_t steps =
        batches_for(schedule.passes * (double)course->lessons.cells, schedule.most_steps);
    NetworkTrainer trainer = {0};
    Random random = random_start(course->seed, "hier lessons", course->replicate, 0, member);
    for (size_t step = 0; step < steps; step++) {
        HierQuery queries[NETWORK_BATCH];
        float truth[NETWORK_BATCH];
        hier_lessons_draw(&course->lessons, share, &random, queries, truth);
        hier_batch_load(model, queries, NETWORK_BATCH, batch);
        hier_batch_gradient(&model->members[member], truth, batch, &trainer);
        const float ramp = fminf((float)(step + 1) / 20, 1 - (float)step / (float)steps);
        network_step(schedule.rate * ramp, WEIGHT_DECAY, &model->members[member], &trainer);
    }
}

static void examine(const Course *course, size_t member, const HierModel *model, HierBatch *batch,
                    Desk *desk) {
    const HierShare share = {member, true};
    const size_t batches =
        batches_for(2 * (double)hier_lessons_size(&course->lessons, share), MOST_CHECK_BATCHES);
    Random random = random_start(course->seed, "hier checks", course->replicate, 0, member);
    for (size_t done = 0; done < batches; done++) {
        HierQuery queries[NETWORK_BATCH];
        float truth[NETWORK_BATCH];
        HierQuantiles quantiles[NETWORK_BATCH];
        hier_lessons_draw(&course->lessons, share, &random, queries, truth);
        hier_batch_load(model, queries, NETWORK_BATCH, batch);
        hier_batch_predict(model, member, batch, quantiles);
        for (size_t i = 0; i < NETWORK_BATCH; i++) {
            const float base = batch->cases[i].base;
            const float *const knot = quantiles[i].knot;
            desk->checks[desk->check_count++] =
                (Check){truth[i] - base, knot[HIER_MEDIAN] - base,
                        knot[HIER_MEDIAN] - knot[HIER_LOW], knot[HIER_HIGH] - knot[HIER_MEDIAN]};
        }
    }
}

/* The share of the corrections that gives the least absolute error. */
static float best_trust(const Desk *desks, size_t members) {
    double errors[TRUST_STEPS + 1] = {0};
    for (size_t member = 0; member < members; member++) {
        for (size_t i = 0; i < desks[member].check_count; i++) {
            const Check check = desks[member].checks[i];
            for (size_t step = 0; step <= TRUST_STEPS; step++) {
                errors[step] += fabsf(check.truth - check.median * (float)step / TRUST_STEPS);
            }
        }
    }
    size_t best = 0;
    for (size_t step = 1; step <= TRUST_STEPS; step++) {
        best = errors[step] < errors[best] ? step : best;
    }
    return (float)best / TRUST_STEPS;
}

static double covered_share(const Desk *desks, size_t members, float trust, float widening) {
    size_t covered = 0;
    size_t count = 0;
    for (size_t member = 0; member < members; member++) {
        for (size_t i = 0; i < desks[member].check_count; i++, count++) {
            const Check check = desks[member].checks[i];
            const float miss = check.truth - trust * check.median;
            covered += miss >= -widening * check.below && miss <= widening * check.above;
        }
    }
    return count > 0 ? (double)covered / (double)count : 0.9;
}

/* The factor that makes 90% intervals cover 90%, by bisection of its logarithm. It is drawn towards
   1 when few cells were held out. */
static float best_widening(const Desk *desks, size_t members, float trust, size_t cells) {
    float logarithm = 0;
    for (int halving = 0; halving < 9; halving++) {
        const double covered = covered_share(desks, members, trust, expf(logarithm));
        logarithm += ldexpf((float)((covered < 0.9) - (covered > 0.9)), -halving);
    }
    const float held_out = (float)(cells * members) / HIER_FOLDS;
    return expf(logarithm * held_out / (held_out + 10));
}

static bool run_course(const Course *course, HierModel *model) {
    Arena arena = {0};
    Desk *const desks = ARENA_ARRAY(&arena, Desk, model->member_count);
    if (arena.failed) {
        return false;
    }
    model->trust = 1;
    model->widening = 1;
#pragma omp parallel for schedule(dynamic) if (course->lessons.cells > 500)
    for (size_t member = 0; member < model->member_count; member++) {
        HierBatch batch = {0};
        teach(course, member, model, &batch);
        examine(course, member, model, &batch, &desks[member]);
    }
    model->trust = best_trust(desks, model->member_count);
    model->widening =
        best_widening(desks, model->member_count, model->trust, course->lessons.cells);
    arena_free(&arena);
    return true;
}

bool hier_learn(const HierTracks *tracks, const HierScale *scale, uint64_t seed, uint64_t replicate,
                Arena *arena, HierModel *model) {
    Course course = {.schedule = LEARNING, .seed = seed, .replicate = replicate};
    if (!hier_lessons_build(tracks, scale, arena, &course.lessons)) {
        return false;
    }
    const size_t members =
        course.lessons.cells > LARGE_PANEL_CELLS ? LARGE_PANEL_MEMBERS : SMALL_PANEL_MEMBERS;
    *model = (HierModel){
        .scale = *scale, .members = ARENA_ARRAY(arena, Network, members), .member_count = members};
    if (arena->failed) {
        return false;
    }
    for (size_t member = 0; member < members; member++) {
        Random random = random_start(seed, "hier start", replicate, 0, member);
        network_start(&random, &model->members[member]);
    }
    hier_common_shares(tracks, model->common);
    fit_scaling(&course, model);
    return run_course(&course, model);
}

bool hier_adapt(const HierTracks *tracks, const HierModel *prior, uint64_t seed, uint64_t replicate,
                Arena *arena, HierModel *model) {
    Course course = {.schedule = ADAPTING, .seed = seed, .replicate = replicate};
    *model = *prior;
    model->members = ARENA_ARRAY(arena, Network, prior->member_count);
    if (!hier_lessons_build(tracks, &prior->scale, arena, &course.lessons)) {
        return false;
    }
    for (size_t member = 0; member < prior->member_count; member++) {
        model->members[member] = prior->members[member];
    }
    return course.lessons.cells < LEAST_CELLS_TO_ADAPT || run_course(&course, model);
}
