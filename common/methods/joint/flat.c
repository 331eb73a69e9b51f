/* No value was seen inside a censored range, so nothing shows that the fitted scale holds there.
   Where the range has two ends, a cell's distribution is mixed with a flat one. */
#include "methods/joint/model.h"

#include "stats/normal.h"

enum { HALVINGS = 6 };
static const double MOST_FLAT = 0.9;
static const double TAIL = 0.05; /* on each side of a distribution's reach */

static const Domain *domain_of(const Model *model, size_t cell) {
    return &model->problem.domains[cell % model->problem.variables];
}

static const Scaling *scaling_of(const Model *model, size_t cell) {
    return &model->scalings[cell % model->problem.variables];
}

static Range range_of(const Model *model, size_t cell) {
    return domain_latent_range(domain_of(model, cell), problem_said(&model->problem, cell));
}

static double point_in(Range range, double share) {
    return range.least + share * (range.most - range.least);
}

/* A truncated normal's distribution function, from the tail in which it is accurate. */
typedef struct {
    double mean;
    double slope;
    double start;
    double mass; /* negative in the upper tail; 0 if it underflows */
} Ranks;

static Ranks ranks_of(Truncated normal) {
    const double slope = (normal.range.least > normal.mean ? -1 : 1) / normal.sd;
    const double start = normal_cdf(slope * (normal.range.least - normal.mean));
    return (Ranks){normal.mean, slope, start,
                   normal_cdf(slope * (normal.range.most - normal.mean)) - start};
}

static double rank_in(Ranks ranks, double latent) {
    return math_clamp((normal_cdf(ranks.slope * (latent - ranks.mean)) - ranks.start) / ranks.mass,
                      0, 1);
}

/* A cell that its neighbours pin to a small part of the range depends little on the scale. */
static double find_weight(const Model *model, size_t cell) {
    const Range range = range_of(model, cell);
    const double width = range.most - range.least;
    if (!joint_is_enclosed(model, cell % model->problem.variables,
                           problem_said(&model->problem, cell)) ||
        width <= 0 || domain_is_dichotomy(domain_of(model, cell))) {
        return 0;
    }
    const Scaling *const scaling = scaling_of(model, cell);
    const Truncated normal = joint_truncated(model, cell);
    const double reach =
        transformation_undo(&scaling->transformation, truncated_quantile(normal, 1 - TAIL)) -
        transformation_undo(&scaling->transformation, truncated_quantile(normal, TAIL));
    return reach > 0 && fabs(ranks_of(normal).mass) > 0
               ? MOST_FLAT * scaling->censored * fmin(reach / width, 1)
               : 0;
}

bool flat_find_weights(Model *model, Arena *arena) {
    const Problem *const problem = &model->problem;
    if (problem->said == NULL) {
        return true;
    }
    const size_t cells = problem->units * problem->periods * problem->variables;
    model->flat = ARENA_ARRAY(arena, double, cells);
    for (size_t cell = 0; model->flat != NULL && cell < cells; cell++) {
        model->flat[cell] = problem_is_censored(problem, cell) ? find_weight(model, cell) : 0;
    }
    return !arena->failed;
}

/* Below the quantile lie a share s of the flat part and p of the normal one, where
   weight s + (1 - weight) p = probability. Halving brackets s, and p places the value inside. */
double flat_mixed_quantile(const Model *model, size_t cell, Truncated normal, double probability) {
    const double weight = flat_weight(model, cell);
    if (weight == 0) {
        return truncated_quantile(normal, probability);
    }
    const Transformation *const scale = &scaling_of(model, cell)->transformation;
    const Range range = range_of(model, cell);
    const Ranks ranks = ranks_of(normal);
    Range shares = {fmax(1 - (1 - probability) / weight, 0), fmin(probability / weight, 1)};
    for (size_t step = 0; step < HALVINGS; step++) {
        const double share = point_in(shares, 0.5);
        const double latent = transformation_apply(scale, point_in(range, share));
        if (weight * share + (1 - weight) * rank_in(ranks, latent) < probability) {
            shares.least = share;
        } else {
            shares.most = share;
        }
    }
    const double rank = (probability - weight * point_in(shares, 0.5)) / (1 - weight);
    const Range latents = {transformation_apply(scale, point_in(range, shares.least)),
                           transformation_apply(scale, point_in(range, shares.most))};
    return range_clamp(latents, truncated_quantile(normal, rank));
}

/* One lot serves a whole series, and a cell keeps its rank, so paths stay smooth. */
void flat_redraw(const Model *model, DrawKey key, size_t cell, double latent, double *value) {
    const double weight = flat_weight(model, cell);
    if (weight == 0) {
        return;
    }
    Random random = random_start(key.seed, "joint flat", key.replicate, key.draw,
                                 key.part << 32 | grid_series_of(&model->grid, cell));
    if (random_uniform(&random) < weight) {
        const double rank = rank_in(ranks_of(joint_truncated(model, cell)), latent);
        *value = domain_keep(domain_of(model, cell), problem_said(&model->problem, cell),
                             point_in(range_of(model, cell), rank));
    }
}
