#include "methods/reconcile/ceiling.h"

/* A report counts in full until it is this many periods further away than the other. */
static const float HEAD_START = 3;

/* A small stock may be many times its sign, but a large one is hard to overlook. */
ALWAYS_INLINE float uncounted_ceiling(float sign, float multiple, float bulk) {
    return sign + multiple * sign / sqrtf(1 + multiple * sign / bulk);
}

/* The larger of two reports, moved towards the smaller if that is much nearer in time. */
ALWAYS_INLINE float larger_report(const Anchors *last, const Anchors *next, float time,
                                  size_t lane) {
    const bool falls = last->count[lane] > next->count[lane];
    const float since = time - last->at.time[lane];
    const float until = fabsf(next->at.time[lane] - time);
    const float weight =
        smaller((HEAD_START + (falls ? until : since)) / (falls ? since : until), 1);
    const float low = 1 + smaller(last->count[lane], next->count[lane]);
    const float high = 1 + larger(last->count[lane], next->count[lane]);
    return low * math_expf(weight * math_logf(high / low)) - 1;
}

/* After a report, a pair may grow by its arrivals, and as its origin's stock elsewhere does. */
VECTOR_CLONES static void after_a_report(const Gaps *restrict gaps, const Constants *constants,
                                         const float *restrict expected,
                                         Ceilings *restrict ceilings) {
    const float multiple = (float)constants->ceiling;
    const bool trailing = gaps->position == TRAILING;
    const float unfaded = trailing ? 0 : INFINITY;
    const float bulk = (float)constants->bulk;
    const Moments *const now = &gaps->targets.at;
    const Anchors *const last = &gaps->anchors[FORWARD];
    const Anchors *const next = trailing ? last : &gaps->anchors[BACKWARD];
    FOR_LANES(i) {
        const float sign =
            larger(FEW_MOST + expected[i], larger_report(last, next, now->time[i], i));
        const float came = now->came[i] - last->at.came[i];
        const float least =
            smaller(now->filled[i], smaller(last->at.filled[i], next->at.filled[i]));
        const float more = now->filled[i] - least;
        const float rise =
            smaller(more, multiple * sign * smaller(more / (FEW_MOST + least), multiple));

        /* Nothing vouches for people after the last report, so that sign fades. */
        const float left = math_expf(LOG_RETENTION * (now->time[i] - last->at.time[i]));
        const float faded = multiple * FEW_MOST + came + left * (multiple * last->count[i] + rise);
        ceilings->counted[i] = multiple * sign + came + rise;
        ceilings->uncounted[i] =
            smaller(uncounted_ceiling(sign, multiple, bulk) + came + rise, faded + unfaded);
        ceilings->traced[i] = ceilings->uncounted[i];
    }
}

/* A first report is no sign of earlier people as far as arrivals account for it, unless they may
   have come unrecorded. If it arrived in its own period, others must have been reported. */
VECTOR_CLONES static void before_any_report(const Gaps *restrict gaps, const Constants *constants,
                                            const float *restrict expected,
                                            Ceilings *restrict ceilings) {
    const float multiple = (float)constants->remnant;
    const float bulk = (float)constants->bulk;
    const Moments *const now = &gaps->targets.at;
    const Anchors *const first = &gaps->anchors[BACKWARD];
    FOR_LANES(i) {
        const float sign = larger(FEW_MOST + expected[i], first->count[i]);
        const float explained = smaller(first->at.came[i] / (1 + first->count[i]), 1);
        const float fresh = smaller(first->arrivals[i] / (1 + first->count[i]), 1);
        /* Arrivals were not all recorded if the records are young, or fall short of the total. */
        const float total = gaps->targets.residual[i] + gaps->targets.named[i];
        const float unrecorded = larger(math_expf(3 * LOG_RETENTION * gaps->recorded[i]),
                                        1 - gaps->admitted[i] / (total + 1e-9F));
        const float peers = fresh * now->reported[i] + (1 - fresh) * now->filled[i];
        const float older = smaller(unrecorded * sign, larger(peers, total - gaps->admitted[i]));
        const float own = FEW_MOST + (1 - explained) * sign + explained * older;

        /* The pair may also have had a like of its origin's stock elsewhere, as far as those
           people have had time to leave. */
        const float gone = 1 - math_expf(LOG_RETENTION * (first->at.time[i] - now->time[i]));
        const float most =
            multiple * (float)constants->ceiling * own * (1 - explained * (1 - unrecorded)) * gone;
        ceilings->counted[i] = multiple * own + smaller(peers, most) + now->came[i];
        ceilings->uncounted[i] =
            uncounted_ceiling(larger(own, (2 * fresh - 1) * sign), multiple, bulk) + now->came[i];
        ceilings->traced[i] = uncounted_ceiling(own, multiple, bulk) + now->came[i];
    }
}

void ceilings_find(const Gaps *gaps, const Constants *constants, const Lanes expected,
                   Ceilings *ceilings) {
    if (gaps->position == LEADING) {
        before_any_report(gaps, constants, expected, ceilings);
    } else {
        after_a_report(gaps, constants, expected, ceilings);
    }
}
