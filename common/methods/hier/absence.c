#include "methods/hier/absence.h"

#include "methods/hier/stock.h"
#include "stats/elementary.h"

/* Fewer hosts do not show whether an origin has people abroad. Among fewer origins, a year without
   any report may simply come before their exodus. */
enum { MANY_STATES = 10 };
/* So many people are no exodus, and so many are one. */
static const float HANDFUL = 10;
static const float EXODUS = 1000;
/* A pair with this share of its report counts as having nobody. */
static const float FEW_SHARE = 0.02F;
/* A large stock is hard to overlook, so its gap multiplies the odds of nobody by up to this. */
static const float OVERLOOKED = 4;

/* A logistic regression on UNHCR's release of 2025, which tests/peers/hier-absence.R repeats. */
typedef struct {
    float constant, distance, size, fall, alone;
} Coefficients;

static const Coefficients BACKWARD = {-0.88F, 0.85F, -0.33F, -0.68F, 2.34F};
static const Coefficients FORWARD = {-1.38F, 0.72F, -0.31F, -0.55F, 3.12F};

/* The origin's people in other hosts. Those on a line between two reports need some report beside
   them. */
static float abroad_at(const HierTrack *track, size_t cell) {
    return track->path[cell].watched >> BY_ORIGIN & 1U ? track->path[cell].elsewhere : 0;
}

static float chance_at(const HierPair *pair, HierAnchor anchor, size_t cell) {
    const HierTrack *const track = pair->track;
    const HierGroups *const states = pair->peers->groups;
    const bool published = (track->path[cell].watched >> BY_NOTHING & 1U) ||
                           (cell < anchor.cell && states[BY_ORIGIN].count < MANY_STATES);
    const float then = abroad_at(track, anchor.cell);
    const float now = published ? abroad_at(track, cell) : then;
    /* A change in the other hosts says little where this pair dwarfs them. */
    const float few = HANDFUL + FEW_SHARE * anchor.value;
    const float fall = smaller(math_logf((now + few) / (then + few)), 0);
    const float alone =
        states[BY_HOST].count < MANY_STATES ? 0 : anchor.value / (1 + anchor.value + 3 * now);
    const Coefficients b = cell < anchor.cell ? BACKWARD : FORWARD;
    const float logit =
        b.constant + b.distance * math_logf(hier_distance(track, anchor.cell, cell)) +
        b.size * anchor.level * (float)track->scale->unit + b.fall * fall + b.alone * alone;
    const float surprise = published ? 1 + (OVERLOOKED - 1) * hier_largeness(anchor.value) : 1;
    const float chance = surprise / (surprise + math_expf(-logit));

    /* A residual that could hold the people explains their gap, unless no host has heard of them.
       Earlier arrivals show that the pair had begun. */
    const float residual = (float)pair->residuals[track->series->period[cell]];
    const float room = residual / (1 + residual + 0.1F * anchor.value);
    const float unheard = HANDFUL / (HANDFUL + now) * then / (then + EXODUS);
    const HierArrivals *const arrivals = track->series->arrivals;
    const float begun = arrivals != NULL && cell < anchor.cell ? arrivals[cell].staying : 0;
    return chance * (1 - room * (1 - unheard)) * few / (few + begun);
}

/* A stock that has ended does not come back, so the chance never falls on the way from a report. A
   report counts for little if it is itself few, beside that across the gap. */
static void walk_from(const HierPair *pair, HierAnchor anchor, ptrdiff_t step, float across,
                      HierQuantiles *quantiles) {
    const HierTrack *const track = pair->track;
    const float weight = (1 + anchor.value) / (1 + anchor.value + FEW_SHARE * across);
    float chance = 0;
    for (ptrdiff_t cell = (ptrdiff_t)anchor.cell + step;
         cell >= 0 && cell < (ptrdiff_t)track->series->cells && isnan(track->levels[cell]);
         cell += step) {
        chance = larger(chance, chance_at(pair, anchor, (size_t)cell));
        quantiles[cell].nobody *= 1 - weight * (1 - chance);
    }
}

/* Between two reports, the people of both must be absent. */
void hier_absence(const HierPair *pair, HierQuantiles *quantiles) {
    const HierTrack *const track = pair->track;
    const HierAnchor *const anchors = track->anchors;
    for (size_t cell = 0; cell < track->series->cells; cell++) {
        quantiles[cell].nobody = isnan(track->levels[cell]) ? 1.0F : 0.0F;
    }
    for (size_t a = 0; a < track->anchor_count; a++) {
        const float before = a > 0 ? anchors[a - 1].value : 0;
        const float after = a + 1 < track->anchor_count ? anchors[a + 1].value : 0;
        walk_from(pair, anchors[a], -1, before, quantiles);
        walk_from(pair, anchors[a], 1, after, quantiles);
    }
}
