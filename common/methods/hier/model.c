#include "methods/hier/model.h"

#include "base/vector.h"

enum { GAPS = HIER_KNOTS - 1 };

_Static_assert((int)HIER_FEATURES == (int)NETWORK_WIDTH, "an input for each feature");
_Static_assert(HIER_PREDICTORS + GAPS == NETWORK_OUTPUTS, "an output for each weight and gap");

static const float KNOT_PROBABILITY[HIER_KNOTS] = {0.01F, 0.05F,  0.125F, 0.3F, 0.5F,
                                                   0.7F,  0.875F, 0.95F,  0.99F};
static const float KNOT_SCORE[HIER_KNOTS] = {-2.326348F, -1.644854F, -1.150349F, -0.524401F, 0,
                                             0.524401F,  1.150349F,  1.644854F,  2.326348F};
/* The gaps between those quantiles of a Laplace distribution: what an untaught network gives. */
static const float LAPLACE_GAP[GAPS] = {1.609F, 0.916F, 0.875F, 0.511F,
                                        0.511F, 0.875F, 0.916F, 1.609F};
/* Many predictors overlap, so each weight must move more slowly than a gap. */
static const float WEIGHT_PER_OUTPUT = 0.3F;
static const float LEAST_WIDTH = 0.02F;
/* Lessons are cells that someone saw fit to report, so they overstate how large a small series was
   long ago. The median, and the knots above it, stay within these multiples of the series' peak. */
static const double MEDIAN_PEAKS = 3;
static const double TAIL_PEAKS = 100;

double hier_quantile(const HierQuantiles *quantiles, double score) {
    size_t k = 0;
    while (k < GAPS - 1 && score > KNOT_SCORE[k + 1]) {
        k++;
    }
    const double share = (score - KNOT_SCORE[k]) / (KNOT_SCORE[k + 1] - KNOT_SCORE[k]);
    const double level = quantiles->knot[k] + share * (quantiles->knot[k + 1] - quantiles->knot[k]);
    return share > 1 && level > quantiles->most ? quantiles->most : level;
}

/* A network's outputs, read. */
typedef struct {
    float correction;
    float gap[GAPS];
    float gap_slope[GAPS]; /* by the output */
} Head;

ALWAYS_INLINE Head head_of(const HierCase *description, const float *output) {
    Head head;
    float correction = 0;
#pragma omp simd reduction(+ : correction)
    for (size_t i = 0; i < HIER_PREDICTORS; i++) {
        correction += output[i] * description->predictor[i];
    }
    head.correction = WEIGHT_PER_OUTPUT * correction;
    for (size_t k = 0; k < GAPS; k++) {
        /* exp(2 asinh(x / 2)): positive like exp(x), but it cannot explode. */
        const float half = output[HIER_PREDICTORS + k] / 2;
        const float root = sqrtf(half * half + 1);
        head.gap[k] = (k < HIER_MEDIAN ? description->spread : description->spread_above) *
                      LAPLACE_GAP[k] * (half + root) * (half + root);
        head.gap_slope[k] = head.gap[k] / root;
    }
    return head;
}

ALWAYS_INLINE HierQuantiles quantiles_of(float median, const float *gap, float widening) {
    HierQuantiles quantiles;
    quantiles.most = INFINITY;
    quantiles.knot[HIER_MEDIAN] = median;
    for (size_t k = HIER_MEDIAN; k < GAPS; k++) {
        quantiles.knot[k + 1] = quantiles.knot[k] + widening * gap[k];
        quantiles.knot[GAPS - 1 - k] = quantiles.knot[GAPS - k] - widening * gap[GAPS - 1 - k];
    }
    return quantiles;
}

/* Scores are squashed into (-4, 4), so that an unheard-of series is treated as an extreme one. */
VECTOR_CLONES static void standardise(const HierModel *restrict model, HierBatch *restrict batch) {
    for (size_t row = 0; row < batch->count; row++) {
        float *const features = batch->units.unit[0][row];
        for (size_t i = 0; i < HIER_FEATURES; i++) {
            const float score = (features[i] - model->centre[i]) * model->gain[i];
            features[i] = score / (1 + fabsf(score) / 4);
        }
    }
}

void hier_batch_load(const HierModel *model, const HierQuery *queries, size_t count,
                     HierBatch *batch) {
    batch->count = count;
    for (size_t row = 0; row < count; row++) {
        hier_prefetch(&queries[row]);
    }
    for (size_t row = 0; row < count; row++) {
        hier_describe(&queries[row], &model->scale, &batch->cases[row], batch->units.unit[0][row]);
    }
    standardise(model, batch);
}

ALWAYS_INLINE float at_most(float level, float most) {
    return level < most ? level : most;
}

VECTOR_CLONES static void read_outputs(const HierModel *model, const HierBatch *batch,
                                       HierQuantiles *quantiles) {
    const float median_room = (float)(log(MEDIAN_PEAKS) / model->scale.step);
    const float tail_room = (float)(log(TAIL_PEAKS) / model->scale.step);
    for (size_t row = 0; row < batch->count; row++) {
        const HierCase *const description = &batch->cases[row];
        const Head head = head_of(description, batch->units.unit[NETWORK_LAYERS][row]);
        const float median = description->base + model->trust * head.correction;
        quantiles[row] = quantiles_of(at_most(median, description->peak + median_room), head.gap,
                                      model->widening);
        quantiles[row].most = description->peak + tail_room;
        for (size_t k = HIER_MEDIAN + 1; k < HIER_KNOTS; k++) {
            quantiles[row].knot[k] = at_most(quantiles[row].knot[k], quantiles[row].most);
        }
    }
}

void hier_batch_predict(const HierModel *model, size_t member, HierBatch *batch,
                        HierQuantiles *quantiles) {
    network_forward(&model->members[member], &batch->units);
    read_outputs(model, batch, quantiles);
}

/* The loss is the sum of the knots' pinball losses, over the root of the predicted width: without
   that, the noisiest series would do nearly all the teaching. */
VECTOR_CLONES static void set_slopes(const HierBatch *restrict batch, const float *restrict truth,
                                     NetworkBatch *restrict slopes) {
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        const HierCase *const description = &batch->cases[row];
        const Head head = head_of(description, batch->units.unit[NETWORK_LAYERS][row]);
        const HierQuantiles quantiles =
            quantiles_of(description->base + head.correction, head.gap, 1);
        const float weight =
            1 / sqrtf(quantiles.knot[HIER_HIGH] - quantiles.knot[HIER_LOW] + LEAST_WIDTH);
        float pull[HIER_KNOTS];
        float total = 0;
        for (size_t k = 0; k < HIER_KNOTS; k++) {
            pull[k] = weight * ((float)(quantiles.knot[k] > truth[row]) - KNOT_PROBABILITY[k]);
            total += pull[k];
        }
        float *const slope = slopes->unit[NETWORK_LAYERS][row];
        for (size_t i = 0; i < HIER_PREDICTORS; i++) {
            slope[i] = WEIGHT_PER_OUTPUT * total * description->predictor[i];
        }
        float below = 0;
        float above = 0;
        for (size_t k = 0; k < HIER_MEDIAN; k++) {
            below += pull[k];
            above += pull[GAPS - k];
            slope[HIER_PREDICTORS + k] = -below * head.gap_slope[k];
            slope[HIER_PREDICTORS + GAPS - 1 - k] = above * head.gap_slope[GAPS - 1 - k];
        }
    }
}

void hier_batch_gradient(const Network *member, const float *truth, HierBatch *batch,
                         NetworkTrainer *trainer) {
    network_forward(member, &batch->units);
    set_slopes(batch, truth, &trainer->slope);
    network_backward(member, &batch->units, trainer);
}
