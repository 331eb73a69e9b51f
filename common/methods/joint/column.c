#include "methods/joint/joint.h"
#include "methods/joint/model.h"

struct JointColumn {
    Model model;
};

const JointColumn *joint_column_fit(const JointCells *cells, Arena *arena, Error *error) {
    JointColumn *const column = ARENA_ARRAY(arena, JointColumn, 1);
    const Problem problem = {cells->units, cells->periods, 1, cells->season, cells->value,
                             cells->said,  cells->domain};
    const bool ok = column != NULL ? joint_fit(&problem, NULL, arena, &column->model, error)
                                   : error_memory(error);
    return ok ? column : NULL;
}

void joint_column_summarize(const JointColumn *column, double level, double *value, double *lower,
                            double *upper) {
    joint_summarize(&column->model, level, value, lower, upper);
}

bool joint_column_draw(const JointColumn *column, DrawKey key, double *value, Error *error) {
    return joint_draw(&column->model, key, value, error);
}
