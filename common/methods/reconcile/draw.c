/* A draw from the posterior. */
#include "methods/reconcile/year.h"
#include "stats/random.h"

typedef struct {
    DrawKey key;
    const Estimates *estimates;
} Drawing;

static float draw_uniform(DrawKey key, uint64_t series) {
    Random random = random_start(key.seed, "reconcile", key.replicate, key.draw, series);
    return within((float)random_uniform(&random), 1e-7F, 1 - 1e-7F);
}

/* A draw keeps its rank along a gap, so its uniform is keyed by the gap and not by the year. */
static void draw_uniforms(const Stocks *stocks, const Claims *claims, DrawKey key, uint64_t host,
                          Year *year) {
    for (size_t gap = 0; gap < LANES * blocks_for(claims->count); gap++) {
        const ClaimBlock *const block = &claims->blocks[gap / LANES];
        const size_t lane = gap % LANES;
        year->people[gap / LANES][lane] =
            gap < claims->count
                ? draw_uniform(key, stocks->key[block->pair[lane]] + block->since[lane])
                : 0;
    }
    for (size_t part = 0; part < claims->majors; part++) {
        year->uniform[FOR_PARTS + part][0] =
            year->people[claims->major[part] / LANES][claims->major[part] % LANES];
    }
    year->uniform[FOR_TOTAL][0] = draw_uniform(key, host + FOR_TOTAL);
    year->uniform[FOR_NODE][0] = draw_uniform(key, host + FOR_NODE);
    year->uniform[FOR_SOLE][0] = draw_uniform(key, host + FOR_SOLE);
    year->uniform[FOR_PARTS + claims->majors][0] = draw_uniform(key, host + FOR_PARTS);
}

/* Rounding the running sum of the counted people keeps their total. */
static bool draw_host(const Model *model, size_t host, Year *year, const void *context) {
    const Drawing *const drawing = context;
    const Stocks *const stocks = model->stocks;
    year->samples = 1;
    for (size_t t = 0; t < stocks->periods; t++) {
        const Claims *const claims = &model->claims[host * stocks->periods + t];
        if (claims->count == 0) {
            continue;
        }
        draw_uniforms(stocks, claims, drawing->key, ~stocks->key[stocks->first_pair[host]], year);
        year_sample(model, host * stocks->periods + t, year);
        double running = 0;
        double placed = 0;
        for (size_t gap = 0; gap < claims->count; gap++) {
            const size_t slot = stocks_slot(stocks, claims_pair(claims, gap), t);
            const float people = year->people[gap / LANES][gap % LANES];
            const double before = placed;
            running += (double)larger(people, 0) * year->factor[0];
            placed = floor(math_clamp(running, 0, year->total[0]) + 0.5);
            drawing->estimates->value[slot] = people < 0 ? -people : placed - before;
            drawing->estimates->unbounded[slot] = people < 0;
        }
    }
    return true;
}

bool model_draw(const Model *model, DrawKey key, const Estimates *estimates) {
    return year_for_each_host(model, draw_host, &(Drawing){key, estimates});
}
