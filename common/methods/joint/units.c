/* The table of the units' levels, and of all else that describes them. */
#include "methods/joint/model.h"

enum { MOST_DUMMIES = 30, LEAST_GROUP = 2 };

/* A partition with many groups describes units by their groups' means. */
static size_t partition_columns(const Problem *problem, const Partition *partition) {
    if (problem->units < LEAST_GROUP * partition->count) {
        return 0;
    }
    return partition->count <= MOST_DUMMIES ? partition->count : problem->variables;
}

/* For each variable, the mean of the other units of the group, shrunk towards that of all. */
static void add_group_means(const Levels *levels, const Partition *partition, size_t first,
                            Arena *arena) {
    for (size_t p = 0; p < levels->targets; p++) {
        double *const sums = ARENA_ARRAY(arena, double, 2 * (partition->count + 1));
        if (sums == NULL) {
            return;
        }
        double *const all = sums + 2 * partition->count;
        for (size_t unit = 0; unit < levels->rows; unit++) {
            const double own = levels->value[unit * levels->columns + p];
            double *const group = sums + 2 * (size_t)partition->group[unit];
            if (!isnan(own)) {
                group[0] += own;
                group[1]++;
                all[0] += own;
                all[1]++;
            }
        }
        for (size_t unit = 0; unit < levels->rows; unit++) {
            double *const row = levels->value + unit * levels->columns;
            const double *const group = sums + 2 * (size_t)partition->group[unit];
            const double others = group[0] - (isnan(row[p]) ? 0 : row[p]);
            row[first + p] = (others + all[0] / all[1]) / (group[1] + isnan(row[p]));
        }
    }
}

static StandIn level_of(const Model *model, size_t series) {
    const Grid *const grid = &model->grid;
    double level = grid->value[series];
    if (grid->periods > 1) {
        level = grid->centre[series] + grid->size[series] * model->conditional.offset[series];
    }
    return isnan(level) ? model->level_said[series] : (StandIn){level, INFINITY};
}

static void describe_units(const Model *model, const Levels *levels, Arena *arena) {
    const Problem *const problem = &model->problem;
    const size_t variables = problem->variables;
    for (size_t unit = 0; unit < problem->units; unit++) {
        double *const row = levels->value + unit * levels->columns;
        double *const certainty = levels->certainty + unit * levels->columns;
        for (size_t j = 0; j < problem->trait_count; j++) {
            row[variables + j] = problem->traits[j * problem->units + unit];
        }
        for (size_t j = 0; j < levels->columns; j++) {
            const StandIn plain = {row[j], isnan(row[j]) ? 0 : INFINITY};
            const StandIn said = j < variables ? level_of(model, unit * variables + j) : plain;
            row[j] = said.value;
            certainty[j] = said.certainty;
        }
    }
    size_t first = variables + problem->trait_count;
    for (size_t i = 0; i < problem->partition_count; i++) {
        const Partition *const partition = &problem->partitions[i];
        if (partition_columns(problem, partition) == 0) {
            continue;
        }
        if (partition->count > MOST_DUMMIES) {
            add_group_means(levels, partition, first, arena);
        } else {
            for (size_t unit = 0; unit < problem->units; unit++) {
                levels->value[unit * levels->columns + first + partition->group[unit]] = 1;
            }
        }
        first += partition_columns(problem, partition);
    }
}

bool joint_fit_levels(Model *model, Arena *arena, Error *error) {
    const Problem *const problem = &model->problem;
    Levels *const levels = &model->levels;
    *levels =
        (Levels){problem->units, problem->variables + problem->trait_count, problem->variables};
    for (size_t i = 0; i < problem->partition_count; i++) {
        levels->columns += partition_columns(problem, &problem->partitions[i]);
    }
    levels->value = ARENA_ARRAY(arena, double, levels->rows * levels->columns);
    levels->certainty = ARENA_ARRAY(arena, double, levels->rows * levels->columns);
    model->level = ARENA_ARRAY(arena, Student, problem->units * problem->variables);
    double *const work = ARENA_ARRAY(arena, double, levels_room(levels));
    bool *const logged = ARENA_ARRAY(arena, bool, problem->variables);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t p = 0; p < problem->variables; p++) {
        const Scaling *const scaling = &model->scalings[p];
        logged[p] = scaling->transformation.form == FORM_LOG && scaling->censored == 0;
    }
    levels->logged = logged;
    describe_units(model, levels, arena);
    if (!levels_fit(levels, arena)) {
        return error_memory(error);
    }
    for (size_t series = 0; series < problem->units * problem->variables; series++) {
        const size_t first = series / problem->variables * levels->columns;
        const size_t p = series % problem->variables;
        if (levels->certainty[first + p] < INFINITY) {
            model->level[series] = levels_predict(levels, levels->value + first, p, NULL, work);
        }
    }
    return true;
}
