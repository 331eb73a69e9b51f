#include "methods/reconcile/lattice.h"

#include <string.h>

/* Batcher's merge exchange, which is Knuth's algorithm 5.2.2M. Without a list, it only counts. */
static size_t list_comparisons(size_t count, Comparison *list) {
    size_t top = 1;
    while (2 * top < count) {
        top *= 2;
    }
    size_t length = 0;
    for (size_t p = top; p > 0; p /= 2) {
        for (size_t q = top, r = 0, d = p; q >= p; d = q - p, q /= 2, r = p) {
            for (size_t i = 0; i + d < count; i++) {
                if ((i & p) == r && list != NULL) {
                    list[length] = (Comparison){(uint16_t)i, (uint16_t)(i + d)};
                }
                length += (i & p) == r;
            }
        }
    }
    return length;
}

/* From the last comparison back, keeps those that can reach a rank. */
static bool build_network(Arena *arena, Lattice *lattice) {
    const size_t length = list_comparisons(lattice->samples, NULL);
    Comparison *const list = ARENA_ARRAY(arena, Comparison, length);
    if (list == NULL) {
        return false;
    }
    list_comparisons(lattice->samples, list);
    bool needed[MOST_SAMPLES] = {false};
    for (Quantile quantile = 0; quantile < QUANTILES; quantile++) {
        needed[lattice->rank[quantile]] = true;
    }
    lattice->network = list + length;
    for (size_t i = length; i-- > 0;) {
        if (needed[list[i].low] || needed[list[i].high]) {
            needed[list[i].low] = needed[list[i].high] = true;
            *--lattice->network = list[i];
            lattice->comparisons++;
        }
    }
    return true;
}

bool lattice_build(size_t samples, size_t generator, double level, Arena *arena, Lattice *lattice) {
    const size_t tail = (size_t)((1 - level) / 2 * (double)samples);
    *lattice = (Lattice){.samples = samples,
                         .rank = {tail, samples / 2, samples - 1 - tail},
                         .of_gaps = ARENA_ARRAY(arena, Lanes, 2 * samples)};
    size_t stride = 1;
    for (size_t d = 0; samples > 0 && !arena->failed && d < COUNT_OF(lattice->uniform) + LANES;
         d++) {
        for (size_t n = 0; n < samples; n++) {
            const float uniform =
                ((float)((n * stride + 7 * d * d) % samples) + 0.5F) / (float)samples;
            if (d < COUNT_OF(lattice->uniform)) {
                lattice->uniform[d][n] = uniform;
            } else {
                lattice->of_gaps[n][d % LANES] = lattice->of_gaps[samples + n][d % LANES] = uniform;
            }
        }
        stride = stride * generator % samples;
    }
    return !arena->failed && build_network(arena, lattice);
}

bool lattice_build_exact(double level, Arena *arena, Lattice *lattice) {
    const double p[QUANTILES] = {(1 - level) / 2, 0.5, (1 + level) / 2};
    *lattice = (Lattice){.samples = QUANTILES,
                         .rank = {LOWER, MEDIAN, UPPER},
                         .of_gaps = ARENA_ARRAY(arena, Lanes, 2 * QUANTILES)};
    for (size_t n = 0; !arena->failed && n < 2 * QUANTILES; n++) {
        FOR_LANES(i) {
            lattice->of_gaps[n][i] = (float)p[n % QUANTILES];
        }
    }
    return !arena->failed;
}

void lattice_fill(const Lattice *lattice, const Claims *claims, Year *year) {
    const size_t samples = year->samples = lattice->samples;
    for (size_t d = 0; d <= FOR_PARTS + claims->majors; d++) {
        memcpy(year->uniform[d], lattice->uniform[d], samples * sizeof(float));
    }
    /* A multiple of QUANTILES leaves the exact samples in order. */
    for (size_t block = 0; block < blocks_for(claims->count); block++) {
        memcpy(year->people + block * samples, lattice->of_gaps + 5 * QUANTILES * block % samples,
               samples * sizeof(Lanes));
    }
}

ALWAYS_INLINE void put_in_order(float *restrict low, float *restrict high) {
    FOR_LANES(i) {
        const float least = smaller(low[i], high[i]);
        high[i] = larger(high[i], low[i]);
        low[i] = least;
    }
}

VECTOR_CLONES static void compare_all(const Comparison *network, size_t count, Lanes *samples) {
    for (size_t i = 0; i < count; i++) {
        put_in_order(samples[network[i].low], samples[network[i].high]);
    }
}

void lattice_select(const Lattice *lattice, Lanes *samples) {
    compare_all(lattice->network, lattice->comparisons, samples);
}
