#include "methods/hier/fit.h"

#include "methods/hier/learn.h"

#include <stdlib.h>

/* The context without one set of shadowed series. Its model is learned when first wanted. */
struct HierPrior {
    Arena arena;
    bool *shadowed;
    HierPanel panel;
    size_t observed;
    HierFit *fit;
};

typedef struct {
    const ImputeJob *job;
    HierScaling scaling;
    const HierSettings *settings;
    size_t observed; /* cells of the stream */
    Error *error;
} Request;

static bool learn_afresh(const Request *request, HierSample sample, Arena *arena, HierFit *fit) {
    HierScaling scaling = request->scaling;
    scaling.period = hier_period(sample);
    if (arena->failed || !hier_scales_fit(sample, &scaling, arena, &fit->scales) ||
        !hier_tracks_build(sample, fit->scales.scales, &scaling, NULL, arena, &fit->tracks)) {
        return error_memory(request->error);
    }
    return hier_learn(&fit->tracks, NULL, request->settings->without, request->job->observer,
                      &fit->model, request->error);
}

/* Counts of people keep the context's scale. Other series are scaled together with the context's,
   which may show more of their kind. */
static bool adapt(const Request *request, const HierPrior *prior, HierFit *fit) {
    Arena *const arena = request->job->arena;
    const HierSample sample = fit->panel.seen;
    HierScaling scaling = request->scaling;
    scaling.period = prior->fit->tracks.tracks->period;
    const HierSample both =
        scaling.stocks ? sample : hier_sample_join(sample, prior->panel.seen, arena);
    if (arena->failed || !hier_scales_fit(both, &scaling, arena, &fit->scales)) {
        return error_memory(request->error);
    }
    for (size_t s = 0; scaling.stocks && s < sample.count; s++) {
        fit->scales.scales[s].unit = prior->fit->scales.scales->unit;
    }
    if (!hier_tracks_build(sample, fit->scales.scales, &scaling, &prior->fit->tracks.peers, arena,
                           &fit->tracks)) {
        return error_memory(request->error);
    }
    return hier_learn(&fit->tracks, &prior->fit->model, request->settings->without,
                      request->job->observer, &fit->model, request->error);
}

static bool prior_read(const Request *request, HierPrior *prior) {
    const ImputeJob *const job = request->job;
    prior->shadowed = ARENA_ARRAY(&prior->arena, bool, job->context->series_count);
    if (prior->shadowed == NULL) {
        return error_memory(request->error);
    }
    memcpy(prior->shadowed, job->shadowed, job->context->series_count * sizeof(bool));
    if (!hier_panel_read(job->context, job->shadowed, request->settings, &prior->arena,
                         &prior->panel, request->error)) {
        return false;
    }
    prior->observed = hier_extent(prior->panel.seen).observed;
    return true;
}

/* Does nothing unless the context is larger than the stream. */
static bool prior_learn(const Request *request, HierPrior *prior) {
    if (prior->fit != NULL || prior->observed <= request->observed) {
        return true;
    }
    HierFit *const fit = ARENA_ARRAY(&prior->arena, HierFit, 1);
    if (!learn_afresh(request, prior->panel.seen, &prior->arena, fit)) {
        return false;
    }
    prior->fit = fit;
    return true;
}

static HierPrior *prior_create(const Request *request) {
    HierPrior *const prior = calloc(1, sizeof *prior);
    if (prior == NULL ? error_memory(request->error) : prior_read(request, prior)) {
        return prior;
    }
    hier_prior_free(prior);
    return NULL;
}

/* The shared prior if it lacks the same series as this job's, else a new one. NULL on failure. */
static HierPrior *prior_find(const Request *request, HierPrior **shared) {
    const ImputeJob *const job = request->job;
    bool ok = true;
    bool fits = false;
#pragma omp critical(hier_prior)
    {
        if (*shared == NULL) {
            *shared = prior_create(request);
        }
        fits = *shared != NULL && memcmp((*shared)->shadowed, job->shadowed,
                                         job->context->series_count * sizeof(bool)) == 0;
        ok = *shared != NULL && (!fits || prior_learn(request, *shared));
    }
    if (!ok || fits) {
        return ok ? *shared : NULL;
    }
    HierPrior *const own = prior_create(request);
    if (own == NULL || prior_learn(request, own)) {
        return own;
    }
    hier_prior_free(own);
    return NULL;
}

/* A context that is larger than the stream is learned once, and its model adapted to each
   replicate. A smaller one is learned together with the stream. */
bool hier_fit(const ImputeJob *job, const HierSettings *settings, HierPrior **prior, HierFit *fit,
              Error *error) {
    const HierSample sample = fit->panel.seen;
    const Cells *const cells = &job->panel->cells;
    const HierScaling scaling = {cells->columns.counts, fit->panel.stocks, settings->bounds,
                                 settings->season > 0 ? settings->season : panel_season(job->panel),
                                 cells->table->header->names[cells->columns.value]};
    const Request request = {job, scaling, settings, hier_extent(sample).observed, error};
    fit->season = scaling.season;
    if (job->context == NULL) {
        return learn_afresh(&request, sample, job->arena, fit);
    }
    HierPrior *const found = prior_find(&request, prior);
    if (found == NULL) {
        return false;
    }
    HierPanel context;
    const bool ok =
        found->observed > request.observed
            ? adapt(&request, found, fit)
            : hier_panel_read(job->context, job->shadowed, settings, job->arena, &context, error) &&
                  learn_afresh(&request, hier_sample_join(sample, context.seen, job->arena),
                               job->arena, fit);
    if (found != *prior) {
        hier_prior_free(found);
    }
    return ok;
}

void hier_prior_free(HierPrior *prior) {
    if (prior != NULL) {
        arena_free(&prior->arena);
        free(prior);
    }
}
