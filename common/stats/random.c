#include "stats/random.h"

#include "base/text.h"
#include "stats/elementary.h"

__extension__ typedef unsigned __int128 Product;

/* Philox 4x64 with ten rounds (Salmon, Moraes, Dror and Shaw 2011). */
static void philox(const uint64_t counter[4], const uint64_t key[2], uint64_t block[4]) {
    uint64_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
    for (uint64_t round = 0; round < 10; round++) {
        const Product first = (Product)a * UINT64_C(0xD2E7470EE14C6C93);
        const Product second = (Product)c * UINT64_C(0xCA5A826395121157);
        a = (uint64_t)(second >> 64U) ^ b ^ (key[0] + round * UINT64_C(0x9E3779B97F4A7C15));
        b = (uint64_t)second;
        c = (uint64_t)(first >> 64U) ^ d ^ (key[1] + round * UINT64_C(0xBB67AE8584CAA73B));
        d = (uint64_t)first;
    }
    block[0] = a, block[1] = b, block[2] = c, block[3] = d;
}

Random random_start(uint64_t seed, const char *purpose, uint64_t replicate, uint64_t draw,
                    uint64_t series) {
    return (Random){.key = {seed, text_hash(text_of(purpose), 0)},
                    .counter = {0, replicate, draw, series}};
}

uint64_t random_bits(Random *random) {
    if (random->unused == 0) {
        philox(random->counter, random->key, random->block);
        random->counter[0]++;
        random->unused = COUNT_OF(random->block);
    }
    return random->block[--random->unused];
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12U) + 0.5) * 0x1p-52;
}

/* The bias of the remainder is below count / 2^64. */
size_t random_below(Random *random, size_t count) {
    return (size_t)(random_bits(random) % count);
}

/* Marsaglia's polar method. */
double random_normal(Random *random) {
    if (random->has_spare) {
        random->has_spare = false;
        return random->spare;
    }
    for (;;) {
        const double u = 2 * random_uniform(random) - 1;
        const double v = 2 * random_uniform(random) - 1;
        const double square = u * u + v * v;
        if (square < 1) {
            const double scale = sqrt(-2 * math_log(square) / square);
            random->spare = v * scale;
            random->has_spare = true;
            return u * scale;
        }
    }
}

/* Marsaglia and Tsang (2000). Below shape 1, gamma(a) = gamma(a + 1) U^(1/a). */
double random_gamma(Random *random, double shape) {
    const double boost = shape < 1 ? math_pow(random_uniform(random), 1 / shape) : 1;
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    for (;;) {
        const double x = random_normal(random);
        const double root = 1 + x / sqrt(9 * d);
        const double v = root * root * root;
        if (v > 0 && math_log(random_uniform(random)) < x * x / 2 + d * (1 - v + math_log(v))) {
            return boost * d * v;
        }
    }
}

void random_shuffle(Random *random, uint32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        const size_t pick = random_below(random, left);
        const uint32_t item = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = item;
    }
}
