#include "methods/hier/series.h"

#include <float.h>

/* Knees tried, each a quarter of the one before, from several times the largest value down. */
enum { KNEES = 16, KNEE_SAMPLE_CELLS = 20000 };
/* Values whose range is below this share of their size would be lost in single precision. */
static const double NARROW_RANGE = 1e-3;

HierExtent hier_extent(HierSample sample) {
    HierExtent extent = {.least = INFINITY, .most = -INFINITY};
    for (size_t s = 0; s < sample.count; s++) {
        extent.cells += sample.series[s].cells;
        for (size_t cell = 0; cell < sample.series[s].cells; cell++) {
            const double value = sample.series[s].observed[cell];
            extent.observed += isnan(value) ? 0 : 1;
            extent.least = value < extent.least ? value : extent.least;
            extent.most = value > extent.most ? value : extent.most;
        }
    }
    return extent;
}

typedef struct {
    double count;
    double change;      /* the sum of absolute changes of level, per root of the time they took */
    double log_stretch; /* the sum of ln(d value / d level) */
} Steps;

/* Of every `stride`-th series. */
static Steps measure_steps(HierSample sample, size_t stride, const HierScale *scale) {
    Steps steps = {0};
    for (size_t s = 0; s < sample.count; s += stride) {
        const HierSeries *const series = &sample.series[s];
        double last_level = NAN;
        double last_time = NAN;
        for (size_t cell = 0; cell < series->cells; cell++) {
            if (isnan(series->observed[cell])) {
                continue;
            }
            const double level = hier_level(scale, series->observed[cell]);
            const double time = hier_time(series, cell) / scale->period;
            if (!isnan(last_level) && level != last_level) {
                steps.count++;
                steps.change += fabs(level - last_level) / sqrt(time - last_time);
                steps.log_stretch += log(scale->knee) + (fabs(level) + fabs(last_level)) / 2;
            }
            last_level = level;
            last_time = time;
        }
    }
    return steps;
}

/* As Box and Cox choose a power: the knee under which the changes are likeliest, here as draws
   from one Laplace distribution. */
static double likeliest_knee(HierSample sample, size_t stride, HierScale scale, double largest) {
    double best_knee = largest;
    double best_cost = INFINITY;
    for (int i = 0; i < KNEES; i++) {
        scale.knee = ldexp(largest, 2 - 2 * i);
        const Steps steps = measure_steps(sample, stride, &scale);
        if (steps.count > 0) {
            const double cost = log(steps.change / steps.count) + steps.log_stretch / steps.count;
            if (cost < best_cost) {
                best_cost = cost;
                best_knee = scale.knee;
            }
        }
    }
    return best_knee;
}

HierScale hier_scale_fit(HierSample sample, bool counts) {
    HierScale scale = {.knee = 1, .step = 1, .start = INFINITY};
    double span = 0;
    size_t steps = 0;
    for (size_t s = 0; s < sample.count; s++) {
        const HierSeries *const series = &sample.series[s];
        scale.start = fmin(scale.start, hier_time(series, 0));
        span += hier_time(series, series->cells - 1) - hier_time(series, 0);
        steps += series->cells - 1;
    }
    scale.period = steps > 0 ? span / (double)steps : 1;
    const size_t stride = 1 + steps / KNEE_SAMPLE_CELLS;
    const HierExtent extent = hier_extent(sample);
    if (!counts) {
        const double range = extent.most - extent.least;
        scale.origin = range < NARROW_RANGE * fabs(extent.least) ? extent.least - range : 0;
        const double largest =
            fmax(fmax(extent.most - scale.origin, scale.origin - extent.least), DBL_MIN);
        scale.knee = likeliest_knee(sample, stride, scale, largest);
    }
    const Steps seen = measure_steps(sample, stride, &scale);
    scale.step = seen.count > 0 ? seen.change / seen.count : 1;
    scale.top = hier_level(&scale, 2 * extent.most - extent.least);
    return scale;
}
