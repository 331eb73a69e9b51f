#include "methods/hier/network.h"

#include "base/vector.h"

#include <math.h>
#include <string.h>

enum { TILE_ROWS = 4, TILE_COLUMNS = 32 };

/* Adam's memories of the gradient and of its square (Kingma and Ba 2015). */
static const float MOMENTUM_MEMORY = 0.9F;
static const float SQUARE_MEMORY = 0.99F;

/* A matrix that may be read transposed. */
typedef struct {
    const float *start;
    size_t rows;
    size_t columns;
    size_t row_step;
    size_t column_step;
} Strided;

/* c = a b + bias, where b and c have `width` columns and `bias` may be NULL. A tile stays in
   registers. */
ALWAYS_INLINE void multiply(Strided a, const float *restrict b, const float *restrict bias,
                            size_t width, float *restrict c) {
    for (size_t column = 0; column < width; column += TILE_COLUMNS) {
        for (size_t row = 0; row < a.rows; row += TILE_ROWS) {
            float tile[TILE_ROWS][TILE_COLUMNS];
            for (size_t i = 0; i < TILE_ROWS; i++) {
                for (size_t j = 0; j < TILE_COLUMNS; j++) {
                    tile[i][j] = bias != NULL ? bias[column + j] : 0;
                }
            }
            for (size_t k = 0; k < a.columns; k++) {
                const float *const line = b + k * width + column;
#pragma GCC unroll 4
                for (size_t i = 0; i < TILE_ROWS; i++) {
                    const float factor = a.start[(row + i) * a.row_step + k * a.column_step];
#pragma omp simd
                    for (size_t j = 0; j < TILE_COLUMNS; j++) {
                        tile[i][j] += factor * line[j];
                    }
                }
            }
            for (size_t i = 0; i < TILE_ROWS; i++) {
                memcpy(c + (row + i) * width + column, tile[i], sizeof tile[i]);
            }
        }
    }
}

ALWAYS_INLINE Strided by_rows(const void *batch, size_t width) {
    return (Strided){batch, NETWORK_BATCH, width, width, 1};
}

ALWAYS_INLINE Strided by_columns(const void *batch, size_t width) {
    return (Strided){batch, width, NETWORK_BATCH, 1, width};
}

ALWAYS_INLINE void sum_rows(const float *restrict batch, size_t width, float *restrict sums) {
    memset(sums, 0, width * sizeof *sums);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < width; j++) {
            sums[j] += batch[row * width + j];
        }
    }
}

void network_start(Random *random, Network *network) {
    memset(network, 0, sizeof *network);
    const double range = sqrt(3.0 / NETWORK_INPUTS);
    for (size_t i = 0; i < NETWORK_INPUTS; i++) {
        for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
            network->hidden[i][j] = (float)(range * (2 * random_uniform(random) - 1));
        }
    }
}

VECTOR_CLONES void network_forward(const Network *network, const NetworkInputs *inputs,
                                   NetworkUnits *units) {
    multiply(by_rows(inputs, NETWORK_INPUTS), (const float *)network->hidden,
             network->hidden[NETWORK_INPUTS], NETWORK_HIDDEN, (float *)units->hidden);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
            units->hidden[row][j] = units->hidden[row][j] > 0 ? units->hidden[row][j] : 0;
        }
    }
    multiply(by_rows(units->hidden, NETWORK_HIDDEN), (const float *)network->output,
             network->output[NETWORK_HIDDEN], NETWORK_OUTPUTS, (float *)units->output);
}

VECTOR_CLONES void network_backward(const Network *network, const NetworkInputs *inputs,
                                    const NetworkUnits *units, NetworkUnits *slopes,
                                    Network *gradient) {
    _Alignas(64) float transposed[NETWORK_OUTPUTS][NETWORK_HIDDEN];
    for (size_t j = 0; j < NETWORK_OUTPUTS; j++) {
        for (size_t i = 0; i < NETWORK_HIDDEN; i++) {
            transposed[j][i] = network->output[i][j];
        }
    }
    multiply(by_rows(slopes->output, NETWORK_OUTPUTS), (const float *)transposed, NULL,
             NETWORK_HIDDEN, (float *)slopes->hidden);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < NETWORK_HIDDEN; j++) {
            slopes->hidden[row][j] = units->hidden[row][j] > 0 ? slopes->hidden[row][j] : 0;
        }
    }
    multiply(by_columns(units->hidden, NETWORK_HIDDEN), (const float *)slopes->output, NULL,
             NETWORK_OUTPUTS, (float *)gradient->output);
    sum_rows((const float *)slopes->output, NETWORK_OUTPUTS, gradient->output[NETWORK_HIDDEN]);
    multiply(by_columns(inputs, NETWORK_INPUTS), (const float *)slopes->hidden, NULL,
             NETWORK_HIDDEN, (float *)gradient->hidden);
    sum_rows((const float *)slopes->hidden, NETWORK_HIDDEN, gradient->hidden[NETWORK_INPUTS]);
}

/* Moves the weights first..first+count-1, counting through both matrices. */
ALWAYS_INLINE void step_weights(size_t first, size_t count, const Network *gradient, float rate,
                                float decay, Adam *adam, Network *network) {
    const float *restrict const slope = (const float *)gradient + first;
    float *restrict const momentum = (float *)&adam->momentum + first;
    float *restrict const square = (float *)&adam->square + first;
    float *restrict const weight = (float *)network + first;
    const float unbiased = rate * sqrtf(adam->forgotten);
    /* Numbers near underflow are slow, so a slope of 0 is taken to be merely tiny. */
    const float tiny = 1e-12F;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        momentum[i] += (1 - MOMENTUM_MEMORY) * (slope[i] + tiny - momentum[i]);
        square[i] += (1 - SQUARE_MEMORY) * (slope[i] * slope[i] + tiny - square[i]);
        weight[i] -= unbiased * momentum[i] / sqrtf(square[i]) + rate * decay * weight[i];
    }
}

VECTOR_CLONES void network_step(const Network *gradient, float rate, float decay, Adam *adam,
                                Network *network) {
    const size_t weights = sizeof *network / sizeof(float) - NETWORK_OUTPUTS;
    adam->forgotten += (1 - SQUARE_MEMORY) * (1 - adam->forgotten);
    step_weights(0, weights, gradient, rate, decay, adam, network);
    step_weights(weights, NETWORK_OUTPUTS, gradient, rate, 0, adam, network);
}
