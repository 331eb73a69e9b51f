/* A neural network with one hidden layer of rectified units, fitted by Adam. Every sum is taken in
   one order, so its results are the same on every machine and for any number of threads. */
#ifndef LACUNA_METHODS_HIER_NETWORK_H
#define LACUNA_METHODS_HIER_NETWORK_H

#include "stats/random.h"

enum { NETWORK_BATCH = 64, NETWORK_INPUTS = 52, NETWORK_HIDDEN = 32, NETWORK_OUTPUTS = 32 };

/* The last row of each matrix holds the biases. */
typedef struct {
    _Alignas(64) float hidden[NETWORK_INPUTS + 1][NETWORK_HIDDEN];
    float output[NETWORK_HIDDEN + 1][NETWORK_OUTPUTS];
} Network;

typedef struct {
    _Alignas(64) float input[NETWORK_BATCH][NETWORK_INPUTS];
} NetworkInputs;

/* The units' values for a batch, or the slopes of a loss by them. */
typedef struct {
    _Alignas(64) float hidden[NETWORK_BATCH][NETWORK_HIDDEN];
    float output[NETWORK_BATCH][NETWORK_OUTPUTS];
} NetworkUnits;

/* Starts from all zeros. */
typedef struct {
    Network momentum;
    Network square;
    float forgotten; /* 1 - the weight that `square` still gives to its start */
} Adam;

/* The outputs of a new network are all 0. */
void network_start(Random *random, Network *network);
void network_forward(const Network *network, const NetworkInputs *inputs, NetworkUnits *units);
/* From slopes->output and the forward pass, the slopes by the hidden units and by the weights. */
void network_backward(const Network *network, const NetworkInputs *inputs,
                      const NetworkUnits *units, NetworkUnits *slopes, Network *gradient);
/* One step down the gradient. All weights but the outputs' biases also shrink by the share
   rate * decay, which draws the model towards a linear one. */
void network_step(const Network *gradient, float rate, float decay, Adam *adam, Network *network);

#endif
