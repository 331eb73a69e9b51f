#include "methods/spatial/trend/forest.h"

#include "base/arena.h"
#include "stats/random.h"

#include <math.h>

/* A pair of trees splits the units between them. A grove is one thread's work. */
enum { GROVES = 4, PAIRS_PER_GROVE = 4, THREADED_UNITS = 2000 };
/* A node of more than LEAF units takes the best of TRIES random cuts. */
enum { LEAF = 7, TRIES = 4, MOST_DEPTH = 40 };

typedef struct {
    uint32_t *unit;
    size_t count;
} Bunch;

typedef struct {
    const Features *features;
    const double *y;
    Random random;
    double *sum; /* of each unit's predictions */
    uint32_t *learners;
    uint32_t *riders;
    uint32_t *order;
} Grove;

typedef struct {
    const float *feature;
    float cut;
    double gain;
    double left_sum;
} Split;

/* Cuts a random feature midway between two random units. */
static Split propose(Grove *grove, Bunch learners) {
    const uint64_t bits = random_bits(&grove->random);
    const size_t feature = (bits & 0xFFFFU) * grove->features->count >> 16U;
    const size_t one = (bits >> 16U & 0xFFFFFFU) * learners.count >> 24U;
    const size_t other = (bits >> 40U) * learners.count >> 24U;
    Split split = {grove->features->values + feature * grove->features->units};
    split.cut = (split.feature[learners.unit[one]] + split.feature[learners.unit[other]]) / 2;
    return split;
}

/* All tries are summed in one pass. The gain is 0 if none parts the units. */
static Split best_split(Grove *grove, Bunch learners, double sum) {
    Split tries[TRIES];
    for (size_t turn = 0; turn < TRIES; turn++) {
        tries[turn] = propose(grove, learners);
    }
    size_t left[TRIES] = {0};
    double left_sum[TRIES] = {0};
    for (const uint32_t *unit = learners.unit; unit < learners.unit + learners.count; unit++) {
        const double addend[2] = {0, grove->y[*unit]};
        for (size_t turn = 0; turn < TRIES; turn++) {
            const size_t below = tries[turn].feature[*unit] <= tries[turn].cut;
            left[turn] += below;
            left_sum[turn] += addend[below];
        }
    }
    const double count = (double)learners.count;
    size_t best = 0;
    for (size_t turn = 0; turn < TRIES; turn++) {
        const double excess = left_sum[turn] * count - sum * (double)left[turn];
        const double pairs = (double)(left[turn] * (learners.count - left[turn]));
        tries[turn].left_sum = left_sum[turn];
        tries[turn].gain = pairs > 0 ? excess * excess / pairs : 0;
        best = tries[turn].gain > tries[best].gain ? turn : best;
    }
    return tries[best];
}

/* Leaves the units below the cut in the bunch, and gives the others. */
static Bunch part(Bunch *bunch, Split split) {
    size_t left = 0;
    for (size_t i = 0; i < bunch->count; i++) {
        const uint32_t unit = bunch->unit[i];
        bunch->unit[i] = bunch->unit[left];
        bunch->unit[left] = unit;
        left += split.feature[unit] <= split.cut;
    }
    const Bunch right = {bunch->unit + left, bunch->count - left};
    bunch->count = left;
    return right;
}

/* Riders go down the tree as it grows, so it need not be stored. */
static void grow(Grove *grove, Bunch learners, Bunch riders, double sum, int depth) {
    const bool splits = learners.count > LEAF && riders.count > 0 && depth < MOST_DEPTH;
    const Split best = splits ? best_split(grove, learners, sum) : (Split){0};
    if (!splits || !(best.gain > 0)) {
        const double mean = sum / (double)learners.count;
        for (size_t i = 0; i < riders.count; i++) {
            grove->sum[riders.unit[i]] += mean;
        }
        return;
    }
    const Bunch right_learners = part(&learners, best);
    const Bunch right_riders = part(&riders, best);
    grow(grove, learners, riders, best.left_sum, depth + 1);
    grow(grove, right_learners, right_riders, sum - best.left_sum, depth + 1);
}

static void plant(Grove *grove, size_t first, size_t end) {
    Bunch learners = {grove->learners, 0};
    Bunch riders = {grove->riders, 0};
    double sum = 0;
    for (size_t i = 0; i < grove->features->units; i++) {
        if (first <= i && i < end) {
            learners.unit[learners.count++] = grove->order[i];
            sum += grove->y[grove->order[i]];
        } else {
            riders.unit[riders.count++] = grove->order[i];
        }
    }
    grow(grove, learners, riders, sum, 0);
}

static void plant_grove(Grove *grove) {
    size_t observed = 0;
    size_t hole = grove->features->units;
    for (uint32_t unit = 0; unit < grove->features->units; unit++) {
        grove->order[isnan(grove->y[unit]) ? --hole : observed++] = unit;
    }
    for (int pair = 0; pair < PAIRS_PER_GROVE; pair++) {
        random_shuffle(&grove->random, grove->order, observed);
        plant(grove, 0, observed / 2);
        plant(grove, observed / 2, observed);
    }
}

bool forest_predict(const Features *features, const double *y, double *prediction, Error *error) {
    const size_t units = features->units;
    Arena scratch = {0};
    Grove groves[GROVES];
    for (size_t g = 0; g < GROVES; g++) {
        groves[g] = (Grove){.features = features,
                            .y = y,
                            .random = random_start(0, "forest", 0, 0, g),
                            .sum = ARENA_ARRAY(&scratch, double, units),
                            .learners = ARENA_ARRAY(&scratch, uint32_t, units),
                            .riders = ARENA_ARRAY(&scratch, uint32_t, units),
                            .order = ARENA_ARRAY(&scratch, uint32_t, units)};
    }
    const bool ok = !scratch.failed;
    if (ok) {
#pragma omp parallel for schedule(static) if (units >= THREADED_UNITS)
        for (size_t g = 0; g < GROVES; g++) {
            plant_grove(&groves[g]);
        }
    }
    for (size_t i = 0; ok && i < units; i++) {
        double sum = 0;
        for (size_t g = 0; g < GROVES; g++) {
            sum += groves[g].sum[i];
        }
        prediction[i] = sum / (GROVES * PAIRS_PER_GROVE * (isnan(y[i]) ? 2 : 1));
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}
