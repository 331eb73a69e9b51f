#include "methods/spatial/lag/peak.h"

#include "stats/elementary.h"
#include <float.h>

static Peak point(const Curve *curve, double t) {
    t = fmax(-curve->limit, fmin(curve->limit, t));
    return (Peak){t, curve->height(t, curve->state), 0};
}

static double rounding(const Curve *curve) {
    return 16 * DBL_EPSILON * (double)curve->terms;
}

static bool is_higher(const Curve *curve, Peak a, Peak b) {
    return a.height > b.height + 100 * rounding(curve);
}

/* Of the parabola through three points. */
static double curvature(Peak low, Peak middle, Peak high) {
    const double rise = (middle.height - low.height) / (middle.at - low.at);
    const double fall = (high.height - middle.height) / (high.at - middle.at);
    return 2 * (rise - fall) / (high.at - low.at);
}

/* Successive parabolas, until one promises next to nothing on a bracket that it can be trusted on.
   Where a parabola's top would barely shrink the bracket, the longer side is cut instead. */
static void narrow(const Curve *curve, Peak low, Peak high, Peak *peak) {
    const double negligible = 0.02;
    const double trusted_drop = 4;
    const double trusted_width = 1;
    for (int turn = 0; turn < 100 && high.at - low.at > 1e-7; turn++) {
        const double left = peak->at - low.at;
        const double right = high.at - peak->at;
        const double bend = curvature(low, *peak, high);
        const double top = (peak->height - low.height) / left / bend - left / 2;
        const bool settled = bend * top * top / 2 < negligible;
        const bool trusted = left + right <= trusted_width &&
                             peak->height - fmin(low.height, high.height) < trusted_drop;
        if (!(bend > 0) || (settled && trusted)) {
            break;
        }
        const double longer = right > left ? right : -left;
        const double cut = copysign(fmin(fabs(longer) / 3, 1 / sqrt(bend)), longer);
        const Peak trial = point(curve, peak->at + (settled ? cut : top));
        if (trial.height > peak->height) {
            *(trial.at > peak->at ? &low : &high) = *peak;
            *peak = trial;
        } else {
            *(trial.at > peak->at ? &high : &low) = trial;
        }
    }
    peak->curvature = fmax(0, curvature(low, *peak, high));
}

static void climb(const Curve *curve, Peak low, Peak high, Peak *peak) {
    double step = (high.at - low.at) / 2;
    while (is_higher(curve, low, *peak) || is_higher(curve, high, *peak)) {
        step *= 2;
        if (high.height >= low.height) {
            low = *peak;
            *peak = high;
            high = point(curve, peak->at + step);
        } else {
            high = *peak;
            *peak = low;
            low = point(curve, peak->at - step);
        }
    }
    /* The last step may have passed over the top on its way to the limit. */
    if (fabs(peak->at) == curve->limit) {
        const Peak inside = point(curve, peak->at * (1 - 1e-3));
        *peak = is_higher(curve, inside, *peak) ? inside : *peak;
    }
    /* The top may also lie midway between two points of one height. */
    const Peak other = low.height > high.height ? low : high;
    if (other.height >= peak->height) {
        const Peak between = point(curve, (other.at + peak->at) / 2);
        *peak = is_higher(curve, between, *peak) ? between : *peak;
    }
    peak->curvature = 0;
    const bool bracketed =
        low.at < peak->at && peak->at < high.at && peak->height > fmax(low.height, high.height);
    if (bracketed) {
        narrow(curve, low, high, peak);
    }
}

void peak_search(const Curve *curve, Peak *peak) {
    enum { POINTS = 6, ZERO = 2 };
    Peak grid[POINTS];
    for (int i = 0; i < POINTS; i++) {
        grid[i] = point(curve, (i - ZERO) / 2.0);
    }
    *peak = grid[ZERO];
    for (int i = 0; i < POINTS; i++) {
        Peak top = grid[i];
        if ((i > 0 && grid[i - 1].height >= top.height) ||
            (i + 1 < POINTS && grid[i + 1].height > top.height)) {
            continue;
        }
        climb(curve, i > 0 ? grid[i - 1] : point(curve, top.at - 0.5),
              i + 1 < POINTS ? grid[i + 1] : point(curve, top.at + 0.5), &top);
        /* On a plateau the answer stays at 0. */
        if (is_higher(curve, top, *peak) || (i == ZERO && top.height >= peak->height)) {
            *peak = top;
        }
    }
}

void peak_climb(const Curve *curve, double step, Peak *peak) {
    *peak = point(curve, peak->at);
    climb(curve, point(curve, peak->at - step), point(curve, peak->at + step), peak);
}

void peak_polish(const Curve *curve, Peak *peak) {
    for (int round = 0; round < 12 && peak->curvature > 0; round++) {
        /* This spacing balances the differences' rounding error against their truncation. */
        const double error = fmin(1, 1 / sqrt(peak->curvature));
        const double spacing = 4 * math_pow(rounding(curve), 1. / 3) * error;
        if (fabs(peak->at) + spacing > curve->limit) {
            return;
        }
        const Peak low = point(curve, peak->at - spacing);
        const Peak high = point(curve, peak->at + spacing);
        const double bend = curvature(low, *peak, high);
        if (!(bend > 0)) {
            return;
        }
        const double step = (high.height - low.height) / (2 * spacing) / bend;
        Peak next = point(curve, peak->at + fmax(-error, fmin(error, step)));
        for (int halving = 0; halving < 4 && is_higher(curve, *peak, next); halving++) {
            next = point(curve, (peak->at + next.at) / 2);
        }
        if (is_higher(curve, *peak, next)) {
            return;
        }
        *peak = (Peak){next.at, next.height, bend};
        if (fabs(step) < spacing / 4) {
            return;
        }
    }
}
