/* What all panel imputers share. A new method is one function, `fill`. */
#ifndef LACUNA_PANEL_IMPUTE_H
#define LACUNA_PANEL_IMPUTE_H

#include "panel/panel.h"

/* One replicate and draw to fill. */
typedef struct {
    const Panel *panel;
    const Panel *context; /* the same in every job, or NULL; its periods are its own */
    const bool *shadowed; /* by series of the context: the stream has it, so it must not be read */
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;            /* of the input */
    size_t draws;             /* how often `draw` will be called */
    Arena *arena;             /* freed after the job */
    const Observer *observer; /* for progress: NULL unless this job is the whole stream */
    const Observer *notes;    /* for what is said once: NULL unless this job is the first */
    Fill fill;                /* the result, by row: see impute_cell */
    void *model;              /* the method's own, from `fill` to `draw` */
} ImputeJob;

/* Jobs may run on several threads at once, so a method locks what it changes in `state`. Within a
   job it spreads series over threads with OpenMP. */
typedef struct {
    const char *name;
    const char *unobserved_status; /* of counts set to 0 for want of any value; NULL for `name` */
    void *state;
    const Table *context; /* or NULL */
    double level;         /* if positive, it sets fill.lower and fill.upper, with this level */
    size_t draws;         /* that the user asked for */
    bool separate;        /* each series is filled from itself alone, so a job may be a piece */
    bool check_totals;    /* say when the result exceeds what hosts reported in total */
    /* Optional, once, before any job; the context may be NULL. The arena outlives all jobs. */
    bool (*prepare)(void *state, const Panel *context, Arena *arena, Error *error);
    /* Gaps that it leaves in a series with no observed value become 0 if the values are counts. */
    bool (*fill)(void *state, ImputeJob *job, Error *error);
    /* Optional. Replaces fill.value by a draw, after `fill`: for each of 1..draws or, in a stream
       that has draws already, once with the input's number. */
    bool (*draw)(void *state, ImputeJob *job, uint64_t draw, Error *error);
} Imputer;

/* Sets a cell if it is a gap, and leaves it alone if not. */
static inline void impute_cell(ImputeJob *job, size_t cell, double value, const char *status) {
    if (panel_is_gap(job->panel, cell) && !isnan(value)) {
        job->fill.value[job->panel->row[cell]] = value;
        job->fill.status[job->panel->row[cell]] = status;
    }
}

bool impute_stream(const Run *run, const Imputer *imputer, Error *error);

#endif
