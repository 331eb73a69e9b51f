/* The scale on which each variable is modelled. */
#include "methods/joint/model.h"

#include "stats/elementary.h"

enum { EM_ROUNDS = 20, MOST_ROWS = 2000 };
static const double HEAD_START = 1;        /* in log-likelihood */
static const double CENSORED_HEADROOM = 2; /* in logs, where the largest values are hidden */
static const double FEW_AT_FLOOR = 0.05;   /* so many zeros do not upset a logarithm */

static void widen(Range *span, double value) {
    if (isfinite(value)) {
        range_extend(span, value);
    }
}

/* The log-likelihood of a normal on that scale, censored cells included (Tobin 1958), by EM. */
static double censored_fit(const Problem *problem, size_t p, const Transformation *scale) {
    const size_t stride = (1 + problem->units / MOST_ROWS) * problem->variables;
    Truncated normal = {0};
    double fit = 0;
    for (size_t round = 0; round < EM_ROUNDS; round++) {
        double count = 0;
        double sum = 0;
        double squares = 0;
        fit = 0;
        for (size_t cell = p; cell < problem->units * problem->variables; cell += stride) {
            const double value = problem->value[cell];
            TruncatedMoments own = {transformation_apply(scale, value)};
            if (round > 0 && problem_is_censored(problem, cell)) {
                normal.range = transform_range(
                    scale, domain_latent_range(&problem->domains[p], problem->said[cell]));
                own = truncated_moments(normal);
            } else if (isnan(value)) {
                continue;
            } else if (round == EM_ROUNDS - 1) {
                const double z = (own.mean - normal.mean) / normal.sd;
                own.log_mass = math_log(transformation_slope(scale, value) / normal.sd) - z * z / 2;
            }
            const double deviation = own.mean - normal.mean;
            count++;
            sum += deviation;
            squares += deviation * deviation + own.variance;
            fit += own.log_mass;
        }
        normal.mean += sum / count;
        normal.sd = sqrt(squares / count - sum * sum / (count * count));
    }
    return fit;
}

/* Values that are cut off at a top code look less skewed than they are, so the hidden ones must
   count too. The logarithm has the longest tail, and stays unless the data speak against it. */
static Transformation choose_top_coded(const Problem *problem, size_t p, const double *values,
                                       Transformation best) {
    const Domain *const domain = &problem->domains[p];
    double highest = -INFINITY;
    for (ScaleForm form = FORM_LINEAR; form <= FORM_LOG; form++) {
        if (transformation_suits(form, domain)) {
            const Transformation scale = transformation_of(form, domain, values, problem->units);
            const double fit = censored_fit(problem, p, &scale) + (form == FORM_LOG) * HEAD_START;
            best = fit > highest ? scale : best;
            highest = fmax(highest, fit);
        }
    }
    return best;
}

/* `values` and `pairs` have room for one variable. */
static Scaling choose_scaling(const Problem *problem, size_t p, double *values, ValuePair *pairs) {
    const Domain *const domain = &problem->domains[p];
    const size_t count = problem->units * problem->periods;
    double at_floor = 0;
    size_t pair_count = 0;
    size_t reported = 0;
    double censored = 0;
    double open_above = 0;
    Range named = {INFINITY, -INFINITY};
    for (size_t i = 0, last = SIZE_MAX; i < count; i++) {
        values[i] = problem->value[i * problem->variables + p];
        if (isnan(values[i])) {
            const Range said = problem_said(problem, i * problem->variables + p);
            widen(&named, said.least);
            widen(&named, said.most);
            censored += range_is_limited(said);
            open_above += range_is_limited(said) && isinf(fmin(said.most, domain->range.most));
            continue;
        }
        if (last != SIZE_MAX && last / problem->periods == i / problem->periods) {
            pairs[pair_count++] = (ValuePair){(uint32_t)last, (uint32_t)i};
        }
        last = i;
        widen(&named, values[i]);
        reported++;
        at_floor += values[i] <= domain->range.least;
    }
    Transformation chosen = transformation_choose(domain, values, count, pairs, pair_count);
    const double known = fmax(censored + (double)reported, 1);
    const bool top_coded = problem->periods == 1 && open_above > 0;
    if (top_coded) {
        chosen = choose_top_coded(problem, p, values, chosen);
    }
    /* The root wins where small units are more volatile, which their volatilities allow for. */
    if (!top_coded && chosen.form == FORM_ROOT && at_floor <= FEW_AT_FLOOR * known) {
        chosen = transformation_of(FORM_LOG, domain, values, count);
    }
    /* A line wins where a limit hides the large steps. */
    if (!top_coded && chosen.form == FORM_LINEAR && open_above > MANY_CENSORED * known &&
        transformation_suits(FORM_ROOT, domain)) {
        chosen = transformation_of(FORM_ROOT, domain, values, count);
    }
    const double ceiling =
        transformation_ceiling(&chosen, values, count) + (open_above > 0 ? CENSORED_HEADROOM : 0);
    const Range cut = domain_support(domain, values, count);
    return (Scaling){
        chosen,   ceiling,         transform_range(&chosen, cut), named.most - named.least,
        reported, censored / known};
}

Scaling *joint_choose_scalings(const Problem *problem, Arena *arena) {
    Arena scratch = {0};
    Scaling *const scalings = ARENA_ARRAY(arena, Scaling, problem->variables);
    double *const values = ARENA_ARRAY(&scratch, double, problem->units * problem->periods);
    ValuePair *const pairs = ARENA_ARRAY(&scratch, ValuePair, problem->units * problem->periods);
    const bool ok = !scratch.failed && !arena->failed;
    for (size_t p = 0; ok && p < problem->variables; p++) {
        scalings[p] = choose_scaling(problem, p, values, pairs);
    }
    arena_free(&scratch);
    return ok ? scalings : NULL;
}
