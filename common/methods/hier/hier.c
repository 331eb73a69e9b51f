#include "methods/hier/hier.h"

#include "methods/hier/copula.h"
#include "methods/hier/learn.h"
#include "methods/hier/sample.h"
#include "stats/gauss.h"

#include <stdlib.h>

static const double LARGEST_VALUE = 1e100;

/* The context without one set of shadowed series. Its model is learned when first wanted. */
struct HierPrior {
    Arena arena;
    bool *shadowed;
    HierSample sample;
    HierExtent extent;
    bool learned;
    HierTracks tracks;
    HierModel model;
};

/* What `fill` leaves for `draw`. */
typedef struct {
    HierTracks tracks; /* the stream's come first */
    size_t track_count;
    HierModel model;
    HierExtent extent;
    HierQuantiles *quantiles; /* by unobserved cell of the tracks, then member; only for draws */
    size_t *first_gap;        /* of each track, in those */
    size_t *first_cell;       /* of each track, in `scores` */
    float *scores;
} Fitted;

static bool prior_start(const ImputeJob *job, HierPrior *prior) {
    prior->shadowed = ARENA_ARRAY(&prior->arena, bool, job->context->series_count);
    if (!hier_sample_extend(job->context, job->shadowed, &prior->arena, &prior->sample)) {
        return false;
    }
    memcpy(prior->shadowed, job->shadowed, job->context->series_count * sizeof(bool));
    prior->extent = hier_extent(prior->sample);
    return true;
}

static bool prior_is_larger(const HierPrior *prior, HierExtent stream) {
    return prior->extent.observed > stream.observed;
}

static bool prior_learn(const ImputeJob *job, HierExtent stream, HierPrior *prior) {
    if (prior->learned || !prior_is_larger(prior, stream)) {
        return !prior->arena.failed;
    }
    const HierScale scale = hier_scale_fit(prior->sample, job->panel->cells.columns.counts);
    prior->learned =
        hier_tracks_build(prior->sample, &scale, NULL, &prior->arena, &prior->tracks) &&
        hier_learn(&prior->tracks, &scale, job->seed, 0, &prior->arena, &prior->model);
    return prior->learned;
}

/* The shared prior if it lacks the same series as this job's; else `spare`. NULL without memory. */
static const HierPrior *find_prior(HierImputer *imputer, const ImputeJob *job, HierExtent stream,
                                   HierPrior *spare) {
    bool ok = true;
    bool shared = false;
#pragma omp critical(hier_prior)
    {
        if (imputer->prior == NULL) {
            imputer->prior = calloc(1, sizeof *imputer->prior);
            ok = imputer->prior != NULL && prior_start(job, imputer->prior);
        }
        ok = ok && !imputer->prior->arena.failed;
        shared = ok && memcmp(imputer->prior->shadowed, job->shadowed,
                              job->context->series_count * sizeof(bool)) == 0;
        ok = ok && (!shared || prior_learn(job, stream, imputer->prior));
    }
    if (!ok || shared) {
        return ok ? imputer->prior : NULL;
    }
    return prior_start(job, spare) && prior_learn(job, stream, spare) ? spare : NULL;
}

static bool learn_afresh(const ImputeJob *job, HierSample sample, Fitted *fitted) {
    const HierScale scale = hier_scale_fit(sample, job->panel->cells.columns.counts);
    return hier_tracks_build(sample, &scale, NULL, job->arena, &fitted->tracks) &&
           hier_learn(&fitted->tracks, &scale, job->seed, job->replicate, job->arena,
                      &fitted->model);
}

/* A context that is larger than the stream is learned once, and its model adapted to each
   replicate. A smaller one is learned together with the stream. */
static bool learn_with_context(HierImputer *imputer, const ImputeJob *job, HierSample sample,
                               Fitted *fitted) {
    HierPrior spare = {0};
    const HierPrior *const prior = find_prior(imputer, job, fitted->extent, &spare);
    bool ok = prior != NULL;
    if (ok && prior_is_larger(prior, fitted->extent)) {
        ok = hier_tracks_build(sample, &prior->model.scale, &prior->tracks.peers, job->arena,
                               &fitted->tracks) &&
             hier_adapt(&fitted->tracks, &prior->model, job->seed, job->replicate, job->arena,
                        &fitted->model);
    } else if (ok) {
        ok = hier_sample_extend(job->context, job->shadowed, job->arena, &sample) &&
             learn_afresh(job, sample, fitted);
    }
    if (ok) {
        fitted->extent.least = fmin(fitted->extent.least, prior->extent.least);
        fitted->extent.most = fmax(fitted->extent.most, prior->extent.most);
    }
    arena_free(&spare.arena);
    return ok;
}

/* Levels have single precision, so digits past the seventh are noise. */
static double without_noise(double value) {
    const double unit = pow(10, floor(log10(fabs(value))) - 6);
    return isnormal(unit) ? rint(value / unit) * unit : value;
}

/* The tails are heavy, so no value may lie further from the observed ones than their whole range,
   nor change a sign that all of them have. */
static double value_at(const Fitted *fitted, bool counts, double level) {
    const HierExtent seen = fitted->extent;
    const double range = seen.most - seen.least;
    const double least = counts            ? 0
                         : seen.least >= 0 ? fmax(seen.least / 2, seen.least - range)
                                           : seen.least - range;
    const double most = seen.most < 0 ? fmin(seen.most / 2, seen.most + range) : seen.most + range;
    const double value = hier_value(&fitted->model.scale, level);
    const double bounded = value < least ? least : value > most ? most : value;
    const double origin = fitted->model.scale.origin;
    return counts ? bounded : origin + without_noise(bounded - origin);
}

static void set_cell(ImputeJob *job, const HierQuery *query, const HierQuantiles *quantiles,
                     double score) {
    const Fitted *const fitted = job->model;
    const bool counts = job->panel->cells.columns.counts;
    double value = value_at(fitted, counts, quantiles->knot[HIER_MEDIAN]);
    double lower = value_at(fitted, counts, hier_quantile(quantiles, -score));
    double upper = value_at(fitted, counts, hier_quantile(quantiles, score));
    if (counts) {
        value = rint(value);
        lower = fmin(ceil(lower), value);
        upper = fmax(floor(upper), value);
    }
    const size_t cell = query->track->series->first + query->cell;
    if (panel_is_gap(job->panel, cell)) {
        impute_cell(job, cell, value, "hier");
        job->fill.lower[job->panel->row[cell]] = lower;
        job->fill.upper[job->panel->row[cell]] = upper;
    }
}

/* `first` is the place of the first query among all unobserved cells. */
static void predict_batch(ImputeJob *job, const HierQuery *queries, size_t count, size_t first,
                          double score, HierBatch *batch) {
    const Fitted *const fitted = job->model;
    const size_t members = fitted->model.member_count;
    HierQuantiles mean[NETWORK_BATCH] = {0};
    hier_batch_load(&fitted->model, queries, count, batch);
    for (size_t member = 0; member < members; member++) {
        HierQuantiles own[NETWORK_BATCH];
        hier_batch_predict(&fitted->model, member, batch, own);
        for (size_t i = 0; i < count; i++) {
            for (size_t k = 0; k < HIER_KNOTS; k++) {
                mean[i].knot[k] += own[i].knot[k] / (float)members;
            }
            mean[i].most = own[i].most;
            if (fitted->quantiles != NULL) {
                fitted->quantiles[(first + i) * members + member] = own[i];
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        set_cell(job, &queries[i], &mean[i], score);
    }
}

static void set_redacted(ImputeJob *job, size_t cell, double value) {
    if (panel_is_gap(job->panel, cell)) {
        impute_cell(job, cell, value, "hier");
        job->fill.lower[job->panel->row[cell]] = REDACTED_LEAST;
        job->fill.upper[job->panel->row[cell]] = REDACTED_MOST;
    }
}

/* Gives the number of queries, which it lists in the order of the tracks. */
static size_t list_queries(ImputeJob *job, Fitted *fitted, HierQuery *queries) {
    size_t count = 0;
    size_t cells = 0;
    for (size_t s = 0; s < fitted->track_count; s++) {
        const HierTrack *const track = &fitted->tracks.tracks[s];
        fitted->first_gap[s] = count;
        fitted->first_cell[s] = cells;
        cells += track->series->cells;
        for (size_t cell = 0, next = 0; cell < track->series->cells; cell++) {
            if (isnan(track->levels[cell])) {
                queries[count++] = (HierQuery){track, cell, next > 0 ? next - 1 : NO_ANCHOR,
                                               next < track->anchor_count ? next : NO_ANCHOR};
            } else {
                set_redacted(job, track->series->first + cell, track->series->observed[cell]);
                next++;
            }
        }
    }
    return count;
}

static bool predict(const HierImputer *imputer, ImputeJob *job, HierExtent stream) {
    Fitted *const fitted = job->model;
    const size_t gaps = stream.cells - stream.observed;
    HierQuery *const queries = ARENA_ARRAY(job->arena, HierQuery, gaps);
    fitted->first_gap = ARENA_ARRAY(job->arena, size_t, fitted->track_count);
    fitted->first_cell = ARENA_ARRAY(job->arena, size_t, fitted->track_count);
    if (imputer->draws > 0) {
        fitted->quantiles =
            ARENA_ARRAY(job->arena, HierQuantiles, gaps * fitted->model.member_count);
        fitted->scores = ARENA_ARRAY(job->arena, float, stream.cells);
    }
    if (job->arena->failed) {
        return false;
    }
    const size_t count = list_queries(job, fitted, queries);
    const double score = gauss_half_width(imputer->level);
#pragma omp parallel if (count > 2000)
    {
        HierBatch batch = {0};
#pragma omp for schedule(dynamic, 16)
        for (size_t first = 0; first < count; first += NETWORK_BATCH) {
            const size_t size = count - first < NETWORK_BATCH ? count - first : NETWORK_BATCH;
            predict_batch(job, queries + first, size, first, score, &batch);
        }
    }
    return true;
}

bool hier_fill(void *state, ImputeJob *job, Error *error) {
    HierImputer *const imputer = state;
    HierSample sample = {0};
    Fitted *const fitted = ARENA_ARRAY(job->arena, Fitted, 1);
    if (!hier_sample_extend(job->panel, NULL, job->arena, &sample)) {
        return error_memory(error);
    }
    if (sample.count == 0) {
        return true;
    }
    const HierExtent stream = hier_extent(sample);
    if (fmax(stream.most, -stream.least) > LARGEST_VALUE) {
        return error_set(error, "%s: has values beyond %g; give them in a larger unit",
                         job->panel->cells.table->header->source, LARGEST_VALUE);
    }
    *fitted = (Fitted){.track_count = sample.count, .extent = stream};
    job->model = fitted;
    const bool learned = job->context != NULL ? learn_with_context(imputer, job, sample, fitted)
                                              : learn_afresh(job, sample, fitted);
    return (learned && predict(imputer, job, stream)) || error_memory(error);
}

/* Draws take the members in turn, and so carry the model's own uncertainty. */
static void draw_track(ImputeJob *job, const HierCopula *copula, size_t index) {
    const Fitted *const fitted = job->model;
    const HierTrack *const track = &fitted->tracks.tracks[index];
    const size_t members = fitted->model.member_count;
    const bool counts = job->panel->cells.columns.counts;
    float *const scores = fitted->scores + fitted->first_cell[index];
    hier_copula_scores(copula, track, scores);
    Random random =
        random_start(job->seed, "hier redacted", job->replicate, copula->draw, track->series->key);
    size_t gap = fitted->first_gap[index];
    for (size_t cell = 0; cell < track->series->cells; cell++) {
        const size_t place = track->series->first + cell;
        if (isnan(track->levels[cell])) {
            const HierQuantiles *const quantiles =
                &fitted->quantiles[gap++ * members + copula->draw % members];
            const double value = value_at(fitted, counts, hier_quantile(quantiles, scores[cell]));
            impute_cell(job, place, counts ? rint(value) : value, "hier");
        } else if (panel_is_gap(job->panel, place)) {
            set_redacted(job, place,
                         (double)(REDACTED_LEAST +
                                  random_below(&random, REDACTED_MOST - REDACTED_LEAST + 1)));
        }
    }
}

bool hier_draw(void *state, ImputeJob *job, uint64_t draw, Error *error) {
    (void)state;
    const Fitted *const fitted = job->model;
    if (fitted == NULL) {
        return true;
    }
    Arena arena = {0};
    HierCopula copula = {job->seed, job->replicate, draw, &fitted->model, &fitted->tracks.peers};
    const bool ok = hier_copula_start(&copula, &arena);
    const size_t count = ok ? fitted->track_count : 0;
#pragma omp parallel for schedule(dynamic, 128) if (count > 1000)
    for (size_t s = 0; s < count; s++) {
        draw_track(job, &copula, s);
    }
    arena_free(&arena);
    return ok || error_memory(error);
}

void hier_free(HierImputer *imputer) {
    if (imputer->prior != NULL) {
        arena_free(&imputer->prior->arena);
        free(imputer->prior);
        imputer->prior = NULL;
    }
}
