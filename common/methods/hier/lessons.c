#include "methods/hier/lessons.h"

enum { TARGETS_PER_CELL = 3, MOST_TARGETS = 1 << 19, MOST_SHAPES = 4096, SERIES_PER_FOLD = 6 };

static bool can_hide(const HierTrack *track, size_t anchor) {
    return track->anchor_count > 1 && !isnan(track->series->observed[track->anchors[anchor].cell]);
}

/* Large counts are rare and hold most of the people, so their series weigh more. */
static double weight_of(const HierTrack *track) {
    if (!track->stocks) {
        return 1;
    }
    double sum = 0;
    for (size_t a = 0; a < track->anchor_count; a++) {
        sum += track->anchors[a].level;
    }
    const double size = sum * track->scale->unit / (double)track->anchor_count / HIER_MODEST_SIZE;
    return 1 + size * size * size;
}

/* Systematic sampling: a cell is listed each time that the running weight passes a whole number. */
static void list_targets(double per_weight, size_t most, HierLessons *lessons) {
    double running = 0.5;
    for (uint32_t s = 0; s < lessons->tracks->count; s++) {
        const HierTrack *const track = &lessons->tracks->tracks[s];
        const double weight = per_weight * weight_of(track);
        for (uint32_t a = 0; a < track->anchor_count; a++) {
            running += can_hide(track, a) ? weight : 0;
            while (lessons->target_count < most && (double)lessons->target_count + 1 <= running) {
                lessons->targets[lessons->target_count++] = (HierTarget){s, a};
            }
        }
    }
}

static HierShape shape_of(HierQuery gap) {
    const HierTrack *const track = gap.track;
    HierShape shape = {.blind = ~track->path[gap.cell].watched & ((1U << HIER_GROUPINGS) - 1)};
    if (gap.before != NO_ANCHOR) {
        shape.before = (uint32_t)gap.cell - track->anchors[gap.before].cell;
    }
    if (gap.after != NO_ANCHOR) {
        shape.after = track->anchors[gap.after].cell - (uint32_t)gap.cell;
    }
    const size_t anchor = shape.before > 0 ? gap.cell - shape.before : gap.cell + shape.after;
    const size_t grouping = shape.blind == 1U << BY_ORIGIN ? BY_ORIGIN : BY_HOST;
    shape.sighted = fabsf(hier_peer_change(track, anchor, gap.cell, grouping, PEER_EVIDENCE)) /
                    (float)(shape.before > 0 ? shape.before : shape.after);
    return shape;
}

static void list_shapes(size_t gaps, HierLessons *lessons) {
    size_t passed = 0;
    const size_t count = gaps < MOST_SHAPES ? gaps : MOST_SHAPES;
    for (size_t s = 0; s < lessons->tracks->count; s++) {
        const HierTrack *const track = &lessons->tracks->tracks[s];
        for (size_t cell = 0, next = 0; cell < track->series->cells; cell++) {
            if (!isnan(track->levels[cell])) {
                next++;
            } else if (++passed * count >= (lessons->shape_count + 1) * gaps) {
                lessons->shapes[lessons->shape_count++] =
                    shape_of(hier_gap_query(track, cell, next));
            }
        }
    }
}

bool hier_lessons_build(const HierTracks *tracks, Arena *arena, HierLessons *lessons) {
    *lessons = (HierLessons){tracks};
    double total = 0;
    size_t gaps = 0;
    for (size_t s = 0; s < tracks->count; s++) {
        const HierTrack *const track = &tracks->tracks[s];
        size_t cells = 0;
        for (size_t a = 0; a < track->anchor_count; a++) {
            cells += can_hide(track, a);
        }
        lessons->cells += cells;
        total += (double)cells * weight_of(track);
        gaps += track->series->cells - track->anchor_count;
    }
    const size_t wanted = TARGETS_PER_CELL * lessons->cells;
    const size_t count = wanted < MOST_TARGETS ? wanted : MOST_TARGETS;
    lessons->targets = ARENA_ARRAY(arena, HierTarget, count);
    lessons->shapes = ARENA_ARRAY(arena, HierShape, MOST_SHAPES);
    if (arena->failed) {
        return false;
    }
    if (count > 0) {
        list_targets((double)count / total, count, lessons);
        list_shapes(gaps, lessons);
    }
    return true;
}

/* A half of the random shapes are inside a series, and a quarter at each end. Short gaps are the
   commoner. */
static HierShape random_shape(const HierTrack *track, size_t anchor, uint64_t bits) {
    const uint32_t cell = track->anchors[anchor].cell;
    const uint32_t room[] = {cell - track->anchors[0].cell,
                             track->anchors[track->anchor_count - 1].cell - cell};
    const uint64_t kind = bits & 3;
    uint32_t reach[2];
    for (size_t side = 0; side < 2; side++) {
        const float uniform = (float)(uint16_t)(bits >> (16 * (side + 1))) / 65536;
        const float share =
            kind < 2 ? uniform * sqrtf(uniform) : uniform * uniform * uniform * uniform;
        reach[side] = kind == side ? 0 : 1 + (uint32_t)(share * (float)room[side]);
    }
    return (HierShape){reach[0], reach[1]};
}

/* The first anchor that is at least `cells` away in the direction `step`, or else the furthest. */
static size_t anchor_beyond(const HierTrack *track, size_t anchor, bool later, uint32_t cells) {
    const size_t room = later ? track->anchor_count - 1 - anchor : anchor;
    const uint32_t cell = track->anchors[anchor].cell;
    size_t away = cells < room ? cells : room;
    while (away > 1 && (later ? track->anchors[anchor + away - 1].cell - cell
                              : cell - track->anchors[anchor - away + 1].cell) >= cells) {
        away--;
    }
    if (away == 0) {
        return NO_ANCHOR;
    }
    return later ? anchor + away : anchor - away;
}

static HierQuery hide_around(const HierTrack *track, size_t anchor, HierShape shape) {
    HierQuery query = {track, track->anchors[anchor].cell,
                       anchor_beyond(track, anchor, false, shape.before),
                       anchor_beyond(track, anchor, true, shape.after), shape.blind};
    if (query.before == NO_ANCHOR && query.after == NO_ANCHOR) {
        query.before = anchor_beyond(track, anchor, false, shape.after);
        query.after = anchor_beyond(track, anchor, true, shape.before);
    }
    const size_t from = track->anchors[query.before != NO_ANCHOR ? query.before : query.after].cell;
    const float way = (float)query.cell - (float)from;
    query.sighted = (size_t)((ptrdiff_t)from + (ptrdiff_t)(shape.sighted * way));
    return query;
}

/* Folds are sets of series. They are stretches of time where there are few series, and where no
   peer is seen, since it is then the period's common shock that must be new to the model. */
static size_t fold_of(const HierLessons *lessons, HierTarget target, const HierQuery *query,
                      size_t folds) {
    const size_t stretch = target.anchor * folds / query->track->anchor_count;
    if (query->blind >> BY_NOTHING & 1U) {
        return stretch;
    }
    const bool few = lessons->tracks->count < SERIES_PER_FOLD * folds;
    return (target.track + (few ? stretch : 0)) % folds;
}

HierLesson hier_lesson_draw(const HierLessons *lessons, bool like_gaps, size_t folds,
                            Random *random) {
    const HierTarget target = lessons->targets[random_below(random, lessons->target_count)];
    const HierTrack *const track = &lessons->tracks->tracks[target.track];
    const HierShape shape = like_gaps && lessons->shape_count > 0
                                ? lessons->shapes[random_below(random, lessons->shape_count)]
                                : random_shape(track, target.anchor, random_bits(random));
    const HierQuery query = hide_around(track, target.anchor, shape);
    return (HierLesson){query, track->anchors[target.anchor].level,
                        fold_of(lessons, target, &query, folds)};
}
