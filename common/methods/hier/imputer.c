#include "methods/hier/imputer.h"

#include "methods/hier/censored.h"
#include "methods/hier/copula.h"
#include "methods/hier/hosts.h"
#include "methods/hier/predict.h"
#include "methods/hier/unseen.h"
#include "stats/normal.h"

enum { MOST_NOTES = 5, SERIES_FOR_THREADS = 1000 };
static const double LARGEST_VALUE = 1e100;

/* What `fill` leaves for `draw`. */
typedef struct {
    HierFit fit;
    HierUnseenSet unseen;
    const HierCensored *censored;
    HierQuantiles *quantiles; /* by cell of the tracks */
    float *scores;            /* likewise */
    float common[HIER_KEYED_GROUPINGS];
} Filling;

static double logit_of(double probability) {
    return math_log(probability / (1 - probability));
}

static void set_cell(ImputeJob *job, const HierSeries *series, const HierScale *scale, size_t cell,
                     double value, Range limits) {
    const size_t row = job->panel->row[series->first + cell];
    limits = domain_open(&scale->variable->domain, hier_cell_range(series, cell), limits);
    impute_cell(job, series->first + cell, value, "hier");
    job->fill.lower[row] = limits.least;
    job->fill.upper[row] = limits.most;
}

static void fill_track(ImputeJob *job, const HierTrack *track, double level) {
    const Filling *const filling = job->model;
    const HierSeries *const series = track->series;
    const double logit = logit_of((1 + level) / 2);
    for (size_t cell = 0; cell < series->cells; cell++) {
        if (panel_is_gap(job->panel, series->first + cell)) {
            const HierQuantiles *const quantiles = &filling->quantiles[track->first + cell];
            const double median = hier_cell_value(series, track->scale, cell, quantiles, 0);
            const double lower = hier_cell_value(series, track->scale, cell, quantiles, -logit);
            const double upper = hier_cell_value(series, track->scale, cell, quantiles, logit);
            set_cell(job, series, track->scale, cell, median,
                     (Range){hier_stray(track, cell, quantiles, lower, (1 - level) / 2),
                             hier_stray(track, cell, quantiles, upper, (1 + level) / 2)});
        }
    }
}

static void fill_unseen(ImputeJob *job, const HierUnseen *unseen, double logit) {
    const HierUnseenSet *const set = &((const Filling *)job->model)->unseen;
    const bool flat = hier_unseen_is_flat(set, unseen, logit);
    double value = 0;
    Range limits = {0};
    for (size_t cell = 0; cell < unseen->series->cells; cell++) {
        if (cell == 0 || !flat) {
            value = hier_unseen_value(set, unseen, cell, 0);
            limits = (Range){hier_unseen_value(set, unseen, cell, -logit),
                             hier_unseen_value(set, unseen, cell, logit)};
        }
        if (panel_is_gap(job->panel, unseen->series->first + cell)) {
            set_cell(job, unseen->series, &unseen->scale, cell, value, limits);
        }
    }
}

static void fill_cells(ImputeJob *job, double level) {
    const Filling *const filling = job->model;
    const size_t count = filling->fit.panel.seen.count;
    const double logit = logit_of((1 + level) / 2);
#pragma omp parallel for schedule(dynamic, 128) if (count > SERIES_FOR_THREADS)
    for (size_t s = 0; s < count; s++) {
        fill_track(job, &filling->fit.tracks.tracks[s], level);
    }
#pragma omp parallel for schedule(dynamic, 128) if (count > SERIES_FOR_THREADS)
    for (size_t s = 0; s < filling->unseen.count; s++) {
        fill_unseen(job, &filling->unseen.list[s], logit);
    }
}

static bool check_values(const Cells *cells, Bounds bounds, Error *error) {
    const Table *const table = cells->table;
    for (size_t row = 0; row < table->rows; row++) {
        const double value = cells->value[row];
        const bool reported = cells->kind[row] == CELL_REPORTED;
        if (reported && fabs(value) > LARGEST_VALUE) {
            return error_set(error, "%s: has values beyond %g; give them in a larger unit",
                             table->header->source, LARGEST_VALUE);
        }
        if (bounds.given && (reported || cells->kind[row] == CELL_MISSING)) {
            const Range range = cells_range(cells, row);
            const Observations cell = {&value, &range.least, &range.most, 1, .bounds = bounds};
            if (domain_first_outside(&cell) == 0) {
                const Text text = table_field(table, row, cells->columns.value);
                return table_error(table, row, cells->columns.value, error, DOMAIN_OUTSIDE_MESSAGE,
                                   TEXT_ARGS(text), bounds.range.least, bounds.range.most);
            }
        }
    }
    return true;
}

/* Says which limits the data suggested. */
static void note_domains(const ImputeJob *job, const HierScales *scales) {
    size_t told = 0;
    for (size_t v = 0; v < scales->groups.count && told < MOST_NOTES; v++) {
        const HierVariable *const variable = &scales->variables[v];
        domain_note(&variable->domain, variable->name, "--bounds ", false, job->notes);
        told += isfinite(variable->domain.range.most) ? 1 : 0;
    }
}

static bool predict(const HierImputer *imputer, ImputeJob *job, Filling *filling, Error *error) {
    const HierFit *const fit = &filling->fit;
    const size_t cells = hier_extent(fit->panel.seen).cells;
    filling->quantiles = ARENA_ARRAY(job->arena, HierQuantiles, cells);
    filling->scores = ARENA_ARRAY(job->arena, float, job->draws > 0 ? cells : 0);
    const bool counts = job->panel->cells.columns.counts;
    if (job->arena->failed || (counts && !hier_unseen_fit(fit, job->arena, &filling->unseen))) {
        return error_memory(error);
    }
    job->model = filling;
    hier_predict(&fit->model, fit->tracks.tracks, fit->panel.seen.count, filling->quantiles);
    if (fit->panel.stocks && !hier_hosts_apply(fit, job->panel, filling->quantiles)) {
        return error_memory(error);
    }
    fill_cells(job, imputer->level);
    if (job->draws > 0) {
        hier_common_shares(&fit->tracks, filling->common);
    }
    note_domains(job, &fit->scales);
    filling->censored = hier_censored_fill(fit, job, error);
    return filling->censored != NULL;
}

bool hier_fill(void *state, ImputeJob *job, Error *error) {
    HierImputer *const imputer = state;
    Filling *const filling = ARENA_ARRAY(job->arena, Filling, 1);
    if (filling == NULL) {
        return error_memory(error);
    }
    HierFit *const fit = &filling->fit;
    if (!check_values(&job->panel->cells, imputer->settings.bounds, error) ||
        !hier_panel_read(job->panel, NULL, &imputer->settings, job->arena, &fit->panel, error)) {
        return false;
    }
    return fit->panel.seen.count == 0 ||
           (hier_fit(job, &imputer->settings, &imputer->prior, fit, error) &&
            predict(imputer, job, filling, error));
}

static void draw_track(ImputeJob *job, const HierCopula *copula, const HierTrack *track) {
    const Filling *const filling = job->model;
    const HierSeries *const series = track->series;
    const HierQuantiles *const quantiles = filling->quantiles + track->first;
    float *const scores = filling->scores + track->first;
    hier_copula_scores(copula, track, scores);
    for (size_t cell = 0; cell < series->cells; cell++) {
        if (panel_is_gap(job->panel, series->first + cell)) {
            const double probability = normal_cdf(scores[cell]);
            const double value = hier_cell_value(series, track->scale, cell, &quantiles[cell],
                                                 logit_of(probability));
            impute_cell(job, series->first + cell,
                        hier_stray(track, cell, &quantiles[cell], value, probability), "hier");
        }
    }
}

/* Nothing is known of such a series' level, so all its cells are drawn at one probability. */
static void draw_unseen(ImputeJob *job, uint64_t draw, const HierUnseen *unseen) {
    const Filling *const filling = job->model;
    const HierSeries *const series = unseen->series;
    Random random = random_start(job->seed, "hier unseen", job->replicate, draw, series->key);
    const double logit = logit_of(random_uniform(&random));
    const bool flat = hier_unseen_is_flat(&filling->unseen, unseen, logit);
    double value = 0;
    for (size_t cell = 0; cell < series->cells; cell++) {
        if (cell == 0 || !flat) {
            value = hier_unseen_value(&filling->unseen, unseen, cell, logit);
        }
        impute_cell(job, series->first + cell, value, "hier");
    }
}

bool hier_draw(void *state, ImputeJob *job, uint64_t draw, Error *error) {
    (void)state;
    const Filling *const filling = job->model;
    if (filling == NULL) {
        return true;
    }
    const HierFit *const fit = &filling->fit;
    Arena arena = {0};
    HierCopula copula = {job->seed, job->replicate, draw, filling->common, &fit->tracks.peers};
    const bool ok = hier_copula_start(&copula, &arena);
    const size_t count = ok ? fit->panel.seen.count : 0;
#pragma omp parallel for schedule(dynamic, 128) if (count > SERIES_FOR_THREADS)
    for (size_t s = 0; s < count; s++) {
        draw_track(job, &copula, &fit->tracks.tracks[s]);
    }
#pragma omp parallel for schedule(dynamic, 128) if (count > SERIES_FOR_THREADS)
    for (size_t s = 0; s < filling->unseen.count; s++) {
        draw_unseen(job, draw, &filling->unseen.list[s]);
    }
    arena_free(&arena);
    return ok ? hier_censored_draw(fit, filling->censored, draw, job, error) : error_memory(error);
}
