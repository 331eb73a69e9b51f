#include "methods/hier/network.h"

#include "base/vector.h"

#include <math.h>
#include <string.h>

enum { WIDTH = NETWORK_WIDTH, LAST = NETWORK_LAYERS - 1 };

_Static_assert((int)NETWORK_BATCH == (int)WIDTH, "the products below are of square matrices");

static size_t layer_outputs(size_t layer) {
    return layer == LAST ? NETWORK_OUTPUTS : WIDTH;
}

/* A matrix that may be read transposed. */
typedef struct {
    const float *start;
    size_t row_step;
    size_t column_step;
} Strided;

/* c = a b, over `depth` columns of a and `columns` of b. BLAS would cost each run its load time,
   and its serial build may not be called from several threads. A tile of ROWS rows by two vectors
   stays in registers, and every width adds in the same order. */
#define MULTIPLY(name, TARGET, LANES, ROWS)                                                        \
    TARGET static void name(Strided a, const float *restrict b, size_t depth, size_t columns,      \
                            float *restrict c) {                                                   \
        typedef float Lanes __attribute__((vector_size((LANES) * sizeof(float)), may_alias));      \
        for (size_t column = 0; column < columns; column += 2 * (LANES)) {                         \
            for (size_t row = 0; row < WIDTH; row += (ROWS)) {                                     \
                Lanes left[ROWS] = {0};                                                            \
                Lanes right[ROWS] = {0};                                                           \
                for (size_t k = 0; k < depth; k++) {                                               \
                    const Lanes *const pair = (const Lanes *)(b + k * WIDTH + column);             \
                    for (size_t i = 0; i < (ROWS); i++) {                                          \
                        const float factor = a.start[(row + i) * a.row_step + k * a.column_step];  \
                        left[i] += factor * pair[0];                                               \
                        right[i] += factor * pair[1];                                              \
                    }                                                                              \
                }                                                                                  \
                for (size_t i = 0; i < (ROWS); i++) {                                              \
                    Lanes *const pair = (Lanes *)(c + (row + i) * WIDTH + column);                 \
                    pair[0] = left[i];                                                             \
                    pair[1] = right[i];                                                            \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

MULTIPLY(multiply_128, , 4, 4)
#ifdef VECTOR_BITS
MULTIPLY(multiply_256, VECTOR_256, 8, 4)
MULTIPLY(multiply_512, VECTOR_512, 16, 8)
#define multiply                                                                                   \
    (VECTOR_BITS == 512 ? multiply_512 : VECTOR_BITS == 256 ? multiply_256 : multiply_128)
#else
#define multiply multiply_128
#endif

void network_start(Random *random, Network *network) {
    memset(network, 0, sizeof *network);
    const double range = sqrt(3.0 / WIDTH);
    for (size_t layer = 0; layer < LAST; layer++) {
        for (size_t i = 0; i < WIDTH; i++) {
            for (size_t j = 0; j < WIDTH; j++) {
                network->weight[layer][i][j] = (float)(range * (2 * random_uniform(random) - 1));
            }
        }
    }
}

VECTOR_CLONES static void forward_layer(const Network *restrict network, size_t layer,
                                        NetworkBatch *restrict batch) {
    const size_t outputs = layer_outputs(layer);
    const float least = layer == LAST ? -INFINITY : 0;
    multiply((Strided){*batch->unit[layer], WIDTH, 1}, *network->weight[layer], WIDTH, outputs,
             *batch->unit[layer + 1]);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < WIDTH; j++) {
            const float sum = batch->unit[layer + 1][row][j] + network->weight[layer][WIDTH][j];
            batch->unit[layer + 1][row][j] = sum > least ? sum : least;
        }
    }
}

void network_forward(const Network *network, NetworkBatch *batch) {
    for (size_t layer = 0; layer < NETWORK_LAYERS; layer++) {
        forward_layer(network, layer, batch);
    }
}

VECTOR_CLONES static void layer_gradient(const NetworkBatch *restrict batch, size_t layer,
                                         NetworkTrainer *restrict trainer) {
    multiply((Strided){*batch->unit[layer], 1, WIDTH}, *trainer->slope.unit[layer + 1],
             NETWORK_BATCH, layer_outputs(layer), *trainer->gradient.weight[layer]);
    float bias[WIDTH] = {0};
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < WIDTH; j++) {
            bias[j] += trainer->slope.unit[layer + 1][row][j];
        }
    }
    memcpy(trainer->gradient.weight[layer][WIDTH], bias, sizeof bias);
}

VECTOR_CLONES static void layer_slopes(const Network *restrict network,
                                       const NetworkBatch *restrict batch, size_t layer,
                                       NetworkTrainer *restrict trainer) {
    const size_t outputs = layer_outputs(layer);
    for (size_t j = 0; j < outputs; j++) {
        for (size_t i = 0; i < WIDTH; i++) {
            trainer->transposed.weight[layer][j][i] = network->weight[layer][i][j];
        }
    }
    multiply((Strided){*trainer->slope.unit[layer + 1], WIDTH, 1},
             *trainer->transposed.weight[layer], outputs, WIDTH, *trainer->slope.unit[layer]);
    for (size_t row = 0; row < NETWORK_BATCH; row++) {
        for (size_t j = 0; j < WIDTH; j++) {
            const float slope = trainer->slope.unit[layer][row][j];
            trainer->slope.unit[layer][row][j] = batch->unit[layer][row][j] > 0 ? slope : 0;
        }
    }
}

void network_backward(const Network *network, const NetworkBatch *batch, NetworkTrainer *trainer) {
    for (size_t layer = LAST; layer > 0; layer--) {
        layer_gradient(batch, layer, trainer);
        layer_slopes(network, batch, layer, trainer);
    }
    layer_gradient(batch, 0, trainer);
}

static const float MOMENTUM_MEMORY = 0.9F;
static const float SQUARE_MEMORY = 0.99F;

/* Added to each gradient, so that those of idle units do not decay into slow subnormal numbers. */
static const float GRADIENT_FLOOR = 1e-15F;

VECTOR_CLONES static void step_layer(float rate, float kept, size_t layer,
                                     Network *restrict network, NetworkTrainer *restrict trainer) {
    for (size_t i = 0; i <= WIDTH; i++) {
        for (size_t j = 0; j < WIDTH; j++) {
            const float gradient = trainer->gradient.weight[layer][i][j] + GRADIENT_FLOOR;
            float *const momentum = &trainer->momentum.weight[layer][i][j];
            float *const square = &trainer->square.weight[layer][i][j];
            *momentum += (1 - MOMENTUM_MEMORY) * (gradient - *momentum);
            *square += (1 - SQUARE_MEMORY) * (gradient * gradient - *square);
            network->weight[layer][i][j] =
                kept * network->weight[layer][i][j] - rate * *momentum / (sqrtf(*square) + 1e-6F);
        }
    }
}

void network_step(float rate, float decay, Network *network, NetworkTrainer *trainer) {
    const float steps = (float)++trainer->steps;
    const float unbiased =
        sqrtf(1 - powf(SQUARE_MEMORY, steps)) / (1 - powf(MOMENTUM_MEMORY, steps));
    for (size_t layer = 0; layer < NETWORK_LAYERS; layer++) {
        step_layer(rate * unbiased, 1 - rate * decay, layer, network, trainer);
    }
}
