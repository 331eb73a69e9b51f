#include "methods/reconcile/year.h"

#include <string.h>

/* "Few or none" is a few in one case out of ten. */
static const float FEW_CHANCE = 0.1F;
/* Parts that fall short of their total are scaled up by a step of the grid at most. */
static const float MOST_FACTOR = 1.3F;

/* A part within this many nodes of the sum has about 60% of it or more. */
enum { SOLE_NODES = 2 };

static Year *allocate(const Stocks *stocks, Arena *arena) {
    size_t pairs = 0;
    double residual = 1;
    for (size_t host = 0; host < stocks->hosts; host++) {
        const size_t own = stocks->first_pair[host + 1] - stocks->first_pair[host];
        pairs = own > pairs ? own : pairs;
        for (size_t t = 0; t < stocks->periods; t++) {
            residual = math_clamp(stocks_year(stocks, host, t)->residual, residual, INFINITY);
        }
    }
    Year *const year = ARENA_ARRAY(arena, Year, 1);
    if (year != NULL) {
        year->people = ARENA_ARRAY(arena, Lanes, blocks_for(pairs) * MOST_SAMPLES);
        year->sum.ways = ARENA_ARRAY(arena, float, MOST_MAJORS *sum_ways(grid_nodes(residual)));
    }
    return arena->failed ? NULL : year;
}

bool year_for_each_host(const Model *model, HostWork *work, const void *context) {
    bool ok = true;
#pragma omp parallel reduction(&& : ok)
    {
        Arena arena = {0};
        Year *const year = allocate(model->stocks, &arena);
#pragma omp for schedule(dynamic)
        for (size_t host = 0; host < model->stocks->hosts; host++) {
            ok = ok && year != NULL && work(model, host, year, context);
        }
        arena_free(&arena);
    }
    return ok;
}

void year_convolve(const Grid *grid, const Claims *claims, double residual, Year *year) {
    Sum *const sum = &year->sum;
    sum->parts = claims->majors + 1;
    sum->nodes = grid_nodes(residual);
    for (size_t part = 0; part < claims->majors; part++) {
        sum->prior[part] = claims_prior(claims, claims->major[part]);
    }
    sum->prior[claims->majors] = claims->pool;
    sum_convolve(grid, sum);
}

/* What each sample's pool means for the minor gaps. */
typedef struct {
    float open[MOST_SAMPLES];  /* the factor on their chances of being counted */
    float error[MOST_SAMPLES]; /* their shared error, in units of each one's scale */
} Pool;

VECTOR_CLONES static void read_pool(const Claims *claims, const float *restrict rank,
                                    size_t samples, Pool *restrict pool) {
    const Prior prior = claims->pool;
    const float per_scale = 1 / claims->minor_scale;
    const float per_chance = 1 / claims->minor_chance;
    for (size_t i = 0; i < samples; i++) {
        const float people =
            size_quantile(prior.size, (2 * rank[i] - 1) * size_cdf(prior.size, prior.top));
        pool->open[i] = rank[i] > 0.5F ? per_chance : 0;
        pool->error[i] = (math_logf(1 + people) - prior.size.centre) * per_scale;
    }
}

/* Short loops, one after another, keep more samples in flight than a long one. */
enum { CHUNK = 16 };

/* A gap's uniform runs through none, a few, the uncounted and the counted, in that order. */
VECTOR_CLONES static void sample_block(const Claims *claims, size_t block, float widening,
                                       const Pool *restrict pool, size_t samples,
                                       Lanes *restrict people, Lanes *restrict sums) {
    const Priors priors = claims->blocks[block].priors;
    Lanes major = {0};
    for (size_t part = 0; part < claims->majors; part++) {
        major[claims->major[part] % LANES] += claims->major[part] / LANES == block ? 1.0F : 0;
    }
    Lanes headroom, most, per_few, per_uncounted;
    FOR_LANES(i) {
        headroom[i] = larger(priors.top[i] - priors.centre[i], 0);
        most[i] = claims->blocks[block].since[i] == 0 ? claims->most_leading : claims->most;
        per_few[i] = FEW_MOST / ((1 - priors.uncounted[i]) * FEW_CHANCE + 1e-20F);
        per_uncounted[i] = priors.uncounted_reach[i] / (priors.uncounted[i] + 1e-20F);
    }
    for (size_t first = 0; first < samples; first += CHUNK) {
        const size_t count = samples - first < CHUNK ? samples - first : CHUNK;
        Lanes outside[CHUNK]; /* the uniform among the people outside the residual, or -1 */
        Lanes centre[CHUNK];
        Lanes size[CHUNK]; /* its rank, then its t, and then itself */
        for (size_t n = 0; n < count; n++) {
            const float open = pool->open[first + n];
            const float error = pool->error[first + n];
            FOR_LANES(i) {
                const float uniform = people[first + n][i];
                const float chance =
                    major[i] > 0 ? 0.5F : smaller(open * priors.counted[i], 1 - 1e-6F);
                const float excess = uniform - (1 - chance);
                const bool counted = excess > 0;
                const float p = (counted ? excess : uniform) / (counted ? chance : 1 - chance);
                const float shared = counted ? (1 - major[i]) * error : 0;
                centre[n][i] = priors.centre[i] + smaller(priors.scale[i] * shared, headroom[i]);
                const float reach = size_cdf((Size){centre[n][i], priors.scale[i]}, priors.top[i]);
                outside[n][i] = counted ? -1 : p;
                size[n][i] =
                    counted ? p * reach : (p - (1 - priors.uncounted[i])) * per_uncounted[i];
            }
        }
        for (size_t n = 0; n < count; n++) {
            FOR_LANES(i) {
                size[n][i] = t2_quantile(size[n][i]) * (outside[n][i] < 0 ? 1 : widening);
            }
        }
        for (size_t n = 0; n < count; n++) {
            FOR_LANES(i) {
                size[n][i] = size_at((Size){centre[n][i], priors.scale[i]}, size[n][i]);
            }
        }
        for (size_t n = 0; n < count; n++) {
            FOR_LANES(i) {
                const float p = outside[n][i];
                const float nobody = 1 - priors.uncounted[i];
                const float few = within((p - nobody * (1 - FEW_CHANCE)) * per_few[i], 0, FEW_MOST);
                const float there =
                    p > nobody ? larger(size[n][i] + 0.5F, FEW_MOST) : few + 0.9999F;
                const float inside = p < 0 ? size[n][i] : 0;
                people[first + n][i] = inside - smaller(floorf(there), most[i]);
                sums[first + n][i] += inside;
            }
        }
    }
}

/* A sum that is mostly one major gap's is often wholly its. The other parts then lie outside it. */
static void leave_to_one(float chance, const int *whole, int taken[][MOST_SAMPLES], Year *year) {
    const size_t parts = year->sum.parts;
    for (size_t n = 0; n < year->samples; n++) {
        size_t sole = parts;
        for (size_t part = 0; year->uniform[FOR_SOLE][n] < chance && part + 1 < parts; part++) {
            sole = taken[part][n] > 0 && taken[part][n] + SOLE_NODES >= whole[n] ? part : sole;
        }
        for (size_t part = 0; sole < parts && part < parts; part++) {
            float *const rank = &year->uniform[FOR_PARTS + part][n];
            *rank -= part != sole && *rank > 0.5F ? 0.5F : 0;
        }
    }
}

/* Draws the total, and splits it among the major gaps and the pool. */
static void split_total(const Model *model, const Claims *claims, const Base *base, Year *year,
                        Pool *pool) {
    const size_t samples = year->samples;
    int whole[MOST_SAMPLES];
    int rest[MOST_SAMPLES];
    int taken[MOST_PARTS][MOST_SAMPLES];
    year_convolve(&model->grid, claims, base->residual, year);
    base_draw_totals(base, year->uniform[FOR_TOTAL], samples, year->total);
    base_draw_nodes(&year->sum.total[0], year->sum.nodes, year->total, year->uniform[FOR_NODE],
                    samples, whole);
    memcpy(rest, whole, samples * sizeof *whole);
    for (size_t part = 0; part <= claims->majors; part++) {
        sum_take(&model->grid, &year->sum, part, samples, rest, year->uniform[FOR_PARTS + part],
                 taken[part]);
    }
    leave_to_one((float)model->constants.sole, whole, taken, year);
    for (size_t part = 0; part < claims->majors; part++) {
        const size_t gap = claims->major[part];
        for (size_t n = 0; n < samples; n++) {
            year->people[gap / LANES * samples + n][gap % LANES] =
                year->uniform[FOR_PARTS + part][n];
        }
    }
    read_pool(claims, year->uniform[FOR_PARTS + claims->majors], samples, pool);
}

void year_sample(const Model *model, size_t at, Year *year) {
    const Claims *const claims = &model->claims[at];
    const Base *const base = model_base(model, at);
    const size_t samples = year->samples;
    Pool pool;
    _Alignas(sizeof(Lanes)) Lanes sums[MOST_SAMPLES];
    memset(sums, 0, samples * sizeof *sums);
    if (base != NULL) {
        split_total(model, claims, base, year, &pool);
    } else {
        for (size_t n = 0; n < samples; n++) {
            year->total[n] = pool.open[n] = pool.error[n] = 0;
        }
    }
    for (size_t block = 0; block < blocks_for(claims->count); block++) {
        sample_block(claims, block, (float)model->constants.widening, &pool, samples,
                     year->people + block * samples, sums);
    }
    for (size_t n = 0; n < samples; n++) {
        year->factor[n] =
            smaller((float)year->total[n] / (lanes_sum(sums[n]) + 1e-9F), MOST_FACTOR);
    }
}
