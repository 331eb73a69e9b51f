#include "methods/hier/scale.h"

#include "methods/hier/season.h"
#include "stats/elementary.h"

/* Where no value ever changes, a step is taken to be this share of the value. */
static const double STEP_OF_CONSTANT = 0.1;
/* A constant among series that change has at least this share of that step, whatever their size. */
static const double LEAST_STEP_SHARE = 0.01;
/* The variance of the logarithm of one absolute change, pi^2 / 6 for a Laplace distribution. */
static const double LOG_STEP_VARIANCE = 1.645;
static const double MANY_CHANGES = 30;

double hier_level(const HierScale *scale, size_t cell, double value) {
    const double season = scale->season != NULL ? scale->season[cell] : 0;
    const double latent = transformation_apply(&scale->variable->transformation, value);
    return (latent - season - scale->centre) / scale->unit;
}

static double latent_of(const HierScale *scale, size_t cell, double level) {
    return level * scale->unit + scale->centre + (scale->season != NULL ? scale->season[cell] : 0);
}

double hier_quantile_value(const HierScale *scale, size_t cell, double median, double level) {
    const HierVariable *const variable = scale->variable;
    const double latent = transformation_rein(variable->ceiling, latent_of(scale, cell, median),
                                              latent_of(scale, cell, level));
    return transformation_undo_tamely(&variable->transformation, variable->ceiling, latent);
}

double hier_value(const HierScale *scale, size_t cell, double level) {
    return hier_quantile_value(scale, cell, level, level);
}

/* The series of one variable, and room for all their cells. */
typedef struct {
    HierSample sample;
    const uint32_t *members;
    size_t count;
    size_t cells;
    HierScale *scales; /* of the whole sample */
} Family;

static void tally_changes(const double *values, const ValuePair *pairs, size_t pair_count,
                          HierVariable *variable) {
    for (size_t i = 0; i < pair_count; i++) {
        const double before = values[pairs[i].first];
        const bool between = i + 1 < pair_count && pairs[i + 1].first == pairs[i].second &&
                             values[pairs[i + 1].second] == before;
        for (size_t inner = 0; inner <= between; inner++) {
            HierTally *const tally =
                &variable->changes[inner][before > variable->domain.range.least];
            tally->trials++;
            tally->events += values[pairs[i].second] != before;
        }
    }
}

static bool choose_transformation(const Family *family, const HierScaling *scaling,
                                  HierVariable *variable) {
    Arena arena = {0};
    double *const values = ARENA_ARRAY(&arena, double, family->cells);
    double *const least = ARENA_ARRAY(&arena, double, family->cells);
    double *const most = ARENA_ARRAY(&arena, double, family->cells);
    ValuePair *const pairs = ARENA_ARRAY(&arena, ValuePair, family->cells);
    uint32_t count = 0;
    size_t pair_count = 0;
    for (size_t m = 0; m < family->count && !arena.failed; m++) {
        const HierSeries *const series = &family->sample.series[family->members[m]];
        const uint32_t first = count;
        for (size_t cell = 0; cell < series->cells; cell++) {
            const Range range = hier_cell_range(series, cell);
            if (!isnan(series->observed[cell]) || range_is_limited(range)) {
                if (count > first) {
                    pairs[pair_count++] = (ValuePair){count - 1, count};
                }
                least[count] = range.least;
                most[count] = range.most;
                values[count++] = series->observed[cell];
            }
        }
    }
    const bool ok = !arena.failed;
    if (ok) {
        variable->domain =
            domain_find(&(Observations){values, least, most, count, scaling->counts,
                                        scaling->bounds, variable->name, pairs, pair_count});
        variable->transformation =
            scaling->stocks
                ? (Transformation){FORM_LOG, -1, INFINITY}
                : transformation_choose(&variable->domain, values, count, pairs, pair_count);
        variable->ceiling = scaling->stocks
                                ? INFINITY
                                : transformation_ceiling(&variable->transformation, values, count);
        const ScaleForm form = variable->transformation.form;
        variable->support = form == FORM_LINEAR || form == FORM_ROOT
                                ? domain_support(&variable->domain, values, count)
                                : RANGE_ALL;
        if (domain_is_dichotomy(&variable->domain)) {
            tally_changes(values, pairs, pair_count, variable);
        }
    }
    arena_free(&arena);
    return ok;
}

typedef struct {
    double sum; /* of the absolute changes that are not 0, each over the root of its time */
    double count;
    double last; /* level */
} Steps;

static Steps measure_steps(const HierSeries *series, const HierScale *scale, double period) {
    Steps steps = {.last = NAN};
    double last_time = NAN;
    for (size_t cell = 0; cell < series->cells; cell++) {
        if (!isnan(series->observed[cell])) {
            const double level = hier_level(scale, cell, series->observed[cell]);
            const double time = hier_time(series, cell) / period;
            if (!isnan(steps.last) && level != steps.last) {
                steps.sum += fabs(level - steps.last) / sqrt(time - last_time);
                steps.count++;
            }
            steps.last = level;
            last_time = time;
        }
    }
    return steps;
}

/* What moves a constant by a tenth, and a whole number by at least 1. */
static double step_of_constant(const HierVariable *variable, double level) {
    const Transformation *const transformation = &variable->transformation;
    const double value = isnan(level) ? 0 : transformation_undo(transformation, level);
    const bool by_units = variable->domain.whole || value == 0;
    const double step = fmax(STEP_OF_CONSTANT * fabs(value), by_units ? 1 : 0) *
                        transformation_slope(transformation, value);
    return isfinite(step) && step > 0 ? step : 1;
}

static double log_step(Steps steps) {
    return math_log(steps.sum / steps.count);
}

/* The variance of the series' true log steps around `mean`, by the method of moments. */
static double variance_between(const Steps *steps, size_t count, double mean) {
    double sum = 0;
    double series = 0;
    for (size_t m = 0; m < count; m++) {
        if (steps[m].count > 0) {
            const double deviation = log_step(steps[m]) - mean;
            sum += deviation * deviation - LOG_STEP_VARIANCE / steps[m].count;
            series++;
        }
    }
    return sum > 0 ? sum / series : 0;
}

/* Stocks share one unit, since their size matters. Any other series gets its own mean step, drawn
   towards the variable's by empirical Bayes, so that none is measured by far larger ones. */
static void choose_units(const Family *family, const HierScaling *scaling, Steps *steps,
                         HierVariable *variable) {
    double logarithms = 0;
    double count = 0;
    for (size_t m = 0; m < family->count; m++) {
        const size_t s = family->members[m];
        steps[m] = measure_steps(&family->sample.series[s], &family->scales[s], scaling->period);
        if (steps[m].count > 0) {
            logarithms += steps[m].count * log_step(steps[m]);
            count += steps[m].count;
        }
    }
    variable->step =
        count > 0 ? math_exp(logarithms / count) : step_of_constant(variable, steps[0].last);
    variable->experience = (float)(count / (count + MANY_CHANGES));
    const double mean = math_log(variable->step);
    const double between = scaling->stocks ? 0 : variance_between(steps, family->count, mean);
    for (size_t m = 0; m < family->count; m++) {
        HierScale *const scale = &family->scales[family->members[m]];
        if (between > 0 && steps[m].count > 0) {
            const double own = between / (between + LOG_STEP_VARIANCE / steps[m].count);
            scale->log_volatility = (float)(own * (log_step(steps[m]) - mean));
        }
        scale->unit = variable->step * math_exp(scale->log_volatility);
        if (!scaling->stocks && !isnan(steps[m].last)) {
            scale->centre = steps[m].last;
        }
        if (!scaling->stocks && steps[m].count == 0 && scale->centre != 0) {
            scale->unit =
                fmax(scale->unit, LEAST_STEP_SHARE * step_of_constant(variable, scale->centre));
        }
    }
}

static bool fit_variable(const Family *family, const HierScaling *scaling, Arena *arena,
                         HierVariable *variable) {
    Steps *const steps = ARENA_ARRAY(arena, Steps, family->count);
    if (steps == NULL || !choose_transformation(family, scaling, variable)) {
        return false;
    }
    for (size_t m = 0; m < family->count; m++) {
        family->scales[family->members[m]] = (HierScale){variable, .unit = 1, .doubt = 1};
    }
    if (scaling->season > 1 && !hier_seasons_fit(family->sample, family->members, family->count,
                                                 scaling, arena, family->scales)) {
        return false;
    }
    choose_units(family, scaling, steps, variable);
    return true;
}

bool hier_scales_fit(HierSample sample, const HierScaling *scaling, Arena *arena,
                     HierScales *scales) {
    const HierGroups groups = hier_groups(sample, BY_VARIABLE, arena);
    *scales = (HierScales){ARENA_ARRAY(arena, HierScale, sample.count), groups,
                           ARENA_ARRAY(arena, HierVariable, groups.count)};
    Grouping families;
    bool ok = hier_group_members(sample, BY_VARIABLE, groups, arena, &families);
    for (size_t v = 0; ok && v < groups.count; v++) {
        Family family = {sample, families.member + families.first[v],
                         families.first[v + 1] - families.first[v], 0, scales->scales};
        for (size_t m = 0; m < family.count; m++) {
            family.cells += sample.series[family.members[m]].cells;
        }
        const char *const name = sample.series[family.members[0]].variable;
        scales->variables[v].name = name != NULL ? name : scaling->column;
        ok = fit_variable(&family, scaling, arena, &scales->variables[v]);
    }
    return ok;
}
