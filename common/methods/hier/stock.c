#include "methods/hier/stock.h"

#include "base/vector.h"
#include "stats/elementary.h"

/* Numbers of people, whose logarithms are taken at once. Each of the first three is there for the
   cell, the near anchor and the far one. */
enum { HERE, NEAR, FAR, PLACES };
enum {
    ORIGIN = 0,
    CARRIED = ORIGIN + PLACES,
    STAYING = CARRIED + PLACES,
    OWN = STAYING + PLACES,
    ELSEWHERE,
    BALANCE,
    ELSEWHERE_NOW,
    LANES = 16
};

ALWAYS_INLINE void count_elsewhere(const HierView *view, float *people) {
    const PeerPath *const near = &view->track->path[view->near.cell];
    const PeerPath *const far = &view->track->path[view->far.cell];
    const PeerPath *const here = &view->track->path[view->query->cell];
    float elsewhere = here->elsewhere;
    /* An origin that nobody reports may not have begun, but is not taken to have ended. */
    const bool earlier = !view->inner && !view->forward;
    if (!hier_is_watched(view, earlier ? BY_NOTHING : BY_ORIGIN)) {
        elsewhere = hier_between(view, near->elsewhere, far->elsewhere);
    }
    float carried = here->carried;
    if (hier_is_blind(view, BY_ORIGIN)) {
        carried = view->inner ? hier_between(view, near->carried, far->carried)
                              : view->track->path[view->query->sighted].carried;
    }
    people[ORIGIN + HERE] = people[OWN] + elsewhere;
    people[ORIGIN + NEAR] = people[OWN] + near->elsewhere;
    people[ORIGIN + FAR] = people[OWN] + far->elsewhere;
    people[CARRIED + HERE] = people[OWN] + carried;
    people[CARRIED + NEAR] = people[OWN] + near->carried;
    people[CARRIED + FAR] = people[OWN] + far->carried;
    people[ELSEWHERE] = near->elsewhere;
    people[ELSEWHERE_NOW] = elsewhere;
}

ALWAYS_INLINE void count_arrivals(const HierView *view, float *people) {
    const HierArrivals *const arrivals = view->track->series->arrivals;
    const HierArrivals here = arrivals[view->query->cell];
    people[STAYING + HERE] = here.staying;
    people[STAYING + NEAR] = arrivals[view->near.cell].staying;
    people[STAYING + FAR] = arrivals[view->far.cell].staying;
    people[BALANCE] = larger(view->near.value + (here.all - arrivals[view->near.cell].all), 0);
}

ALWAYS_INLINE float change_of(const HierView *view, const float *levels) {
    return levels[HERE] - hier_between(view, levels[NEAR], levels[FAR]);
}

VECTOR_CLONES HierStock hier_stock(const HierView *view) {
    const bool has_arrivals = view->track->series->arrivals != NULL;
    float people[LANES] = {[OWN] = hier_between(view, view->near.value, view->far.value)};
    count_elsewhere(view, people);
    if (has_arrivals) {
        count_arrivals(view, people);
    }
    const float per_unit = 1 / (float)view->track->scale->unit;
    float levels[LANES];
#pragma omp simd
    for (size_t i = 0; i < LANES; i++) {
        levels[i] = math_logf(1 + people[i]) * per_unit;
    }
    const float periods = (float)view->track->series->period[view->query->cell] + 1;
    return (HierStock){.linear = view->inner ? levels[OWN] - view->line : 0,
                       .largeness = hier_largeness(people[OWN]),
                       .elsewhere = levels[ELSEWHERE],
                       .abroad = smaller((people[ELSEWHERE_NOW] + 1) / (people[ELSEWHERE] + 1), 1),
                       .origin_change = change_of(view, levels + ORIGIN),
                       .carried_change = change_of(view, levels + CARRIED),
                       .staying = levels[STAYING + HERE],
                       .staying_change = change_of(view, levels + STAYING),
                       .explained = smaller(people[STAYING + NEAR] / (view->near.value + 1), 1),
                       .complete =
                           has_arrivals ? 1 - math_expf(periods * math_logf(HIER_STAYING)) : 0,
                       .balance = has_arrivals ? levels[BALANCE] - view->near.level : 0,
                       .elsewhere_now = levels[ELSEWHERE_NOW]};
}
