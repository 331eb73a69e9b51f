#include "methods/spatial/fill/beside.h"

#include "methods/spatial/outcome/gaps.h"

static const double *values_of(const Job *job, const FilledCovariate *covariate) {
    return job->frame.variables[covariate->variable].values;
}

static bool is_listed(const Job *job, size_t column) {
    bool listed = false;
    for (size_t k = 0; k < job->covariate_count; k++) {
        listed |= job->covariates[k].cells.columns.value == column;
    }
    return listed;
}

static bool list_covariate(Job *job, size_t variable, Error *error) {
    Table *const table = &job->part->table;
    const double *const values = job->frame.variables[variable].values;
    FilledCovariate own = {variable};
    for (size_t row = 0; row < table->rows; row++) {
        own.holes += isnan(values[row]) && job->placement.unit[row] != NO_UNIT;
    }
    CellColumns columns = job->rules.cells;
    columns.value = job->frame.variables[variable].column;
    columns.counts = false;
    cell_columns_prefix(table->header, &columns);
    Error not_numbers;
    if (own.holes == 0 || !cells_read(table, columns, &table->arena, &own.cells, &not_numbers)) {
        return !table->arena.failed || error_memory(error);
    }
    own.domain = domain_find(&(Observations){
        .values = values, .count = table->rows, .name = table->header->names[columns.value]});
    own.slot = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    own.draws = ARENA_ARRAY(&table->arena, double, (own.holes * job->draws));
    if (!fill_create(table->rows, job->draws == 0, &table->arena, &own.fill, error)) {
        return false;
    }
    for (uint32_t row = 0, slot = 0; row < table->rows; row++) {
        own.slot[row] = slot;
        slot += isnan(values[row]) && job->placement.unit[row] != NO_UNIT;
    }
    for (size_t i = 0; i < own.holes * job->draws; i++) {
        own.draws[i] = NAN;
    }
    job->covariates[job->covariate_count++] = own;
    return true;
}

bool beside_read(Job *job, Error *error) {
    const Formula *const formula = job->frame.formula;
    job->covariates =
        ARENA_ARRAY(&job->part->table.arena, FilledCovariate, formula->variable_count);
    bool ok = job->covariates != NULL || error_memory(error);
    for (size_t v = 1; ok && v < formula->variable_count; v++) {
        const FrameVariable *const variable = &job->frame.variables[v];
        if (v != formula->offset && variable->values != NULL && !is_listed(job, variable->column)) {
            ok = list_covariate(job, v, error);
        }
    }
    return ok;
}

bool beside_has_holes(const Job *job, Rows rows) {
    bool any = false;
    for (size_t k = 0; k < job->covariate_count; k++) {
        for (size_t i = 0; i < rows.count; i++) {
            any |= isnan(values_of(job, &job->covariates[k])[rows.index[i]]) != 0;
        }
    }
    return any;
}

typedef struct {
    const Beside *beside;
    Rows rows;
    Design design;
    Sites sites; /* of the outcome */
    Arena arena;
} Work;

static double *add_column(Covariates *covariates, const char *name) {
    covariates->names[covariates->columns] = name;
    return covariates->x + covariates->columns++ * covariates->units;
}

/* As it came, or as it has been drawn since. */
static void gather(const Work *work, const FilledCovariate *covariate, double *x) {
    const Job *const job = work->beside->job;
    const double *const draws = covariate->draws + work->beside->draw * covariate->holes;
    for (size_t i = 0; i < work->rows.count; i++) {
        const uint32_t row = work->rows.index[i];
        x[i] = values_of(job, covariate)[row];
        x[i] = isnan(x[i]) && job->draws > 0 ? draws[covariate->slot[row]] : x[i];
    }
}

/* A constant, the outcome, the formula's columns that need no such covariate, and the others. */
static void list_regressors(const Work *work, size_t own, Covariates *regressors) {
    const Job *const job = work->beside->job;
    const Design *const design = &work->design;
    const size_t bytes = design->rows * sizeof(double);
    double *const ones = add_column(regressors, "_cons");
    for (size_t i = 0; i < design->rows; i++) {
        ones[i] = 1;
    }
    memcpy(add_column(regressors, "outcome"), work->sites.value, bytes);
    for (size_t j = 0; j < design->columns; j++) {
        bool usable = design->column[j].term.order > 0;
        for (size_t k = 0; k < job->covariate_count; k++) {
            usable = usable && !design_depends(design, j, job->covariates[k].variable);
        }
        if (usable) {
            memcpy(add_column(regressors, design->names[j]), design->x + j * design->rows, bytes);
        }
    }
    for (size_t k = 0; k < job->covariate_count; k++) {
        if (k != own) {
            gather(work, &job->covariates[k], add_column(regressors, "covariate"));
        }
    }
}

static bool take_forecasts(Work *work, const FilledCovariate *covariate, const Forecasts *forecasts,
                           Error *error) {
    const Job *const job = work->beside->job;
    uint32_t *const holes = ARENA_ARRAY(&work->arena, uint32_t, work->rows.count);
    double *const values = ARENA_ARRAY(&work->arena, double, work->rows.count);
    Range *const intervals = ARENA_ARRAY(&work->arena, Range, work->rows.count);
    Gaps gaps = {forecasts, 0, holes};
    for (uint32_t i = 0; holes != NULL && i < work->rows.count; i++) {
        holes[gaps.count] = i;
        gaps.count += isnan(forecasts->outcome->value[i]) && !isnan(forecasts->cavity[i].mean);
    }
    const char *const name = job->part->table.header->names[covariate->cells.columns.value];
    Random random =
        job_random(job, work->beside->group, work->beside->draw, text_hash(text_of(name), 1));
    const bool ok =
        gaps_prepare(&gaps, &work->arena, error) &&
        (job->draws > 0 ? gaps_draw(&gaps, &random, values, error)
                        : gaps_summarise(&gaps, job->fill.level, values, intervals, error));
    for (size_t gap = 0; ok && gap < gaps.count; gap++) {
        const uint32_t row = work->rows.index[holes[gap]];
        covariate->fill.status[row] = "spatial";
        if (job->draws > 0) {
            covariate->draws[work->beside->draw * covariate->holes + covariate->slot[row]] =
                values[gap];
        } else {
            covariate->fill.value[row] = values[gap];
            covariate->fill.lower[row] = intervals[gap].least;
            covariate->fill.upper[row] = intervals[gap].most;
        }
    }
    return ok;
}

static bool fill_covariate(Work *work, size_t own, Error *error) {
    const Beside *const beside = work->beside;
    const FilledCovariate *const covariate = &beside->job->covariates[own];
    const size_t units = work->rows.count;
    const size_t most = work->design.columns + beside->job->covariate_count + 1;
    double *const values = ARENA_ARRAY(&work->arena, double, units);
    BlendInput input = {.outcome = {.units = units, .value = values, .domain = covariate->domain},
                        .covariates = {units, 0, ARENA_ARRAY(&work->arena, double, (most * units)),
                                       0, ARENA_ARRAY(&work->arena, const char *, most)},
                        .geography = beside->geography,
                        .choose_form = true,
                        .is_regressor = true};
    if (work->arena.failed) {
        return error_memory(error);
    }
    gather(work, covariate, values);
    list_regressors(work, own, &input.covariates);
    Error unfit;
    bool ok = true;
    if (beside->line != NULL) {
        Timeline line = *beside->line;
        line.fills_unseen = true;
        line.usual_step = 0;
        line.reach = NULL;
        Series series;
        ok = !series_fit(&input, &line, &series, &unfit) ||
             take_forecasts(work, covariate, &series.forecasts, error);
        series_free(&series);
    } else {
        Blend blend;
        ok = !blend_fit(&input, &blend, &unfit) ||
             take_forecasts(work, covariate, &blend.forecasts, error);
        blend_free(&blend);
    }
    return ok;
}

bool beside_fill(const Beside *beside, Error *error) {
    Work work = {beside, job_rows(beside->job, beside->group)};
    bool ok = design_build(&beside->job->frame, work.rows, &work.arena, &work.design, error) &&
              sites_create(&beside->outcome, &work.arena, &work.sites, error);
    for (size_t k = 0; ok && k < beside->job->covariate_count; k++) {
        ok = fill_covariate(&work, k, error);
    }
    arena_free(&work.arena);
    return ok;
}

void beside_take_draw(const Job *job, size_t draw, Table *out) {
    for (size_t k = 0; k < job->covariate_count; k++) {
        const FilledCovariate *const covariate = &job->covariates[k];
        for (size_t row = 0; row < out->rows; row++) {
            if (covariate->fill.status[row] != NULL) {
                covariate->fill.value[row] =
                    covariate->draws[draw * covariate->holes + covariate->slot[row]];
            }
        }
        fill_values(&covariate->cells, &covariate->fill, out);
    }
}

bool beside_apply(const Job *job, Table *out, Error *error) {
    if (job->draws > 0) {
        beside_take_draw(job, 0, out);
    }
    bool ok = true;
    for (size_t k = 0; ok && k < job->covariate_count; k++) {
        ok = fill_apply(&job->covariates[k].cells, &job->covariates[k].fill, out, error);
    }
    return ok;
}
