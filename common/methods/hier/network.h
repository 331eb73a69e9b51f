/* A small neural network: two hidden layers of rectified units, fitted by Adam. It works on one
   batch at a time and on one thread, so its results never depend on how work is shared out. */
#ifndef LACUNA_METHODS_HIER_NETWORK_H
#define LACUNA_METHODS_HIER_NETWORK_H

#include "stats/random.h"

enum { NETWORK_BATCH = 64, NETWORK_WIDTH = 64, NETWORK_OUTPUTS = 32, NETWORK_LAYERS = 3 };

/* The last row of a layer's weights holds its biases. */
typedef struct {
    _Alignas(64) float weight[NETWORK_LAYERS][NETWORK_WIDTH + 1][NETWORK_WIDTH];
} Network;

/* unit[0] is the input, and the first NETWORK_OUTPUTS columns of the last layer the output. */
typedef struct {
    _Alignas(64) float unit[NETWORK_LAYERS + 1][NETWORK_BATCH][NETWORK_WIDTH];
} NetworkBatch;

/* Start from all zeros. */
typedef struct {
    NetworkBatch slope; /* of the loss; the caller sets the last layer's */
    Network gradient;
    Network momentum;
    Network square;
    Network transposed;
    size_t steps;
} NetworkTrainer;

/* The outputs of a new network are all 0. */
void network_start(Random *random, Network *network);
void network_forward(const Network *network, NetworkBatch *batch);
/* Sets trainer->gradient from the slopes of the outputs of the batch's last forward pass. */
void network_backward(const Network *network, const NetworkBatch *batch, NetworkTrainer *trainer);
/* One step down trainer->gradient, with weights shrunk by the share rate * decay. */
void network_step(float rate, float decay, Network *network, NetworkTrainer *trainer);

#endif
