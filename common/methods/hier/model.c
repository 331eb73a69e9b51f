#include "methods/hier/model.h"

#include "base/vector.h"

_Static_assert((int)HIER_FEATURES == (int)NETWORK_INPUTS, "an input for each feature");
_Static_assert(HIER_PREDICTORS + HIER_GAPS == NETWORK_OUTPUTS, "an output for each weight and gap");

/* The gaps between the knots of a Laplace distribution, ln 5 and ln 2: what an untaught network
   gives. */
static const float LAPLACE_GAP[HIER_GAPS] = {1.609438F, 0.693147F, 0.693147F, 1.609438F};
/* Many predictors overlap, so each weight must move more slowly than a gap. */
static const float WEIGHT_PER_OUTPUT = 0.3F;
/* Features are squashed within this many standard deviations, so that an unheard-of series is
   treated as an extreme one. */
static const float LARGEST_SCORE = 4;

/* Each gap is a multiple of (x / 2 + root)^2 = exp(2 asinh(x / 2)), which is positive like exp(x)
   but cannot explode. Its derivative is itself over this root. */
ALWAYS_INLINE float gap_root(float output) {
    return sqrtf(output * output / 4 + 1);
}

ALWAYS_INLINE HierHead head_of(const HierCase *description, const float *output) {
    enum { LANES = 4 };
    float sums[LANES] = {0};
    for (size_t first = 0; first < HIER_PREDICTORS; first += LANES) {
        for (size_t i = 0; i < LANES; i++) {
            sums[i] += output[first + i] * description->predictor[first + i];
        }
    }
    HierHead head = {WEIGHT_PER_OUTPUT * ((sums[0] + sums[1]) + (sums[2] + sums[3]))};
    for (size_t k = 0; k < HIER_GAPS; k++) {
        const float factor =
            output[HIER_PREDICTORS + k] / 2 + gap_root(output[HIER_PREDICTORS + k]);
        head.gap[k] = description->spread * LAPLACE_GAP[k] * factor * factor;
    }
    return head;
}

HierHead hier_head(const HierCase *description, const float output[NETWORK_OUTPUTS]) {
    return head_of(description, output);
}

ALWAYS_INLINE HierQuantiles quantiles_of(float median, const float *gap, float widening) {
    HierQuantiles quantiles = {.most = INFINITY};
    quantiles.knot[HIER_MEDIAN] = median;
    for (size_t k = HIER_MEDIAN; k < HIER_GAPS; k++) {
        const size_t mirror = HIER_GAPS - 1 - k;
        quantiles.knot[k + 1] = quantiles.knot[k] + widening * gap[k];
        quantiles.knot[mirror] = quantiles.knot[mirror + 1] - widening * gap[mirror];
    }
    return quantiles;
}

VECTOR_CLONES static void standardise(const HierModel *restrict model, size_t count,
                                      NetworkInputs *restrict inputs) {
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < HIER_FEATURES; i++) {
            const float score = (inputs->input[row][i] - model->centre[i]) * model->gain[i];
            inputs->input[row][i] = score / (1 + fabsf(score) / LARGEST_SCORE);
        }
    }
}

void hier_batch_load(const HierModel *model, const HierQuery *queries, size_t count,
                     HierBatch *batch) {
    for (size_t row = 0; row < count; row++) {
        hier_describe(&queries[row], model->without, &batch->cases[row], batch->inputs.input[row]);
    }
    standardise(model, count, &batch->inputs);
}

VECTOR_CLONES static void add_outputs(const NetworkUnits *restrict units,
                                      NetworkUnits *restrict mean) {
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < NETWORK_OUTPUTS; j++) {
            mean->output[row][j] += units->output[row][j] / HIER_MEMBERS;
        }
    }
}

void hier_batch_predict(const HierModel *model, const HierBatch *batch, size_t count,
                        HierQuantiles *quantiles) {
    NetworkUnits mean = {0};
    for (size_t member = 0; member < HIER_MEMBERS; member++) {
        NetworkUnits units;
        network_forward(&model->members[member], &batch->inputs, &units);
        add_outputs(&units, &mean);
    }
    for (size_t row = 0; row < count; row++) {
        const HierCase *const description = &batch->cases[row];
        const HierHead head = head_of(description, mean.output[row]);
        const float median =
            smaller(description->base + model->trust * head.correction, description->ceiling);
        const float top = description->doubling +
                          larger(description->own + model->headroom * description->room, median);
        quantiles[row] = quantiles_of(median, head.gap, model->widening * description->doubt);
        quantiles[row].most = top;
        for (size_t k = 0; k < HIER_KNOTS; k++) {
            quantiles[row].knot[k] = smaller(quantiles[row].knot[k], top);
        }
    }
}

VECTOR_CLONES static void set_slopes(const HierBatch *restrict batch,
                                     const NetworkUnits *restrict units, const float *truth,
                                     const float *weight, NetworkUnits *restrict slopes) {
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        const HierCase *const description = &batch->cases[row];
        const HierHead head = head_of(description, units->output[row]);
        const HierQuantiles quantiles =
            quantiles_of(description->base + head.correction, head.gap, 1);
        float pull[HIER_KNOTS];
        float total = 0;
        for (size_t k = 0; k < HIER_KNOTS; k++) {
            pull[k] =
                weight[row] * ((float)(quantiles.knot[k] > truth[row]) - HIER_KNOT_PROBABILITY[k]);
            total += pull[k];
        }
        float *const slope = slopes->output[row];
        for (size_t i = 0; i < HIER_PREDICTORS; i++) {
            slope[i] = WEIGHT_PER_OUTPUT * total * description->predictor[i];
        }
        /* A gap moves every knot that lies beyond it. */
        const float moved[HIER_GAPS] = {-pull[0], -pull[0] - pull[1], pull[3] + pull[4], pull[4]};
        for (size_t k = 0; k < HIER_GAPS; k++) {
            slope[HIER_PREDICTORS + k] =
                moved[k] * head.gap[k] / gap_root(units->output[row][HIER_PREDICTORS + k]);
        }
    }
}

void hier_batch_gradient(const Network *member, const HierBatch *batch, const float *truth,
                         const float *weight, Network *gradient) {
    NetworkUnits units;
    NetworkUnits slopes;
    network_forward(member, &batch->inputs, &units);
    set_slopes(batch, &units, truth, weight, &slopes);
    network_backward(member, &batch->inputs, &units, &slopes, gradient);
}
