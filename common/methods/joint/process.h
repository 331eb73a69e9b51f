/* The Gaussian process of one unit, or of one group's time effects. Its covariance is the sum over
   k of K_k (x) B_k, with fixed kernels K_k in time, plus a diffuse level for each variable. */
#ifndef LACUNA_METHODS_JOINT_PROCESS_H
#define LACUNA_METHODS_JOINT_PROCESS_H

#include "methods/joint/band.h"
#include "methods/joint/grid.h"

typedef enum {
    KERNEL_NOISE,
    KERNEL_WALK,
    KERNEL_ECHO,
    KERNEL_SWING,
    KERNEL_DRIFT,
    KERNEL_TREND,
    KERNEL_LINE,
    KERNEL_LASTING_SEASON, /* from here on only if there is a season */
    KERNEL_SMOOTH_SEASON,
    KERNEL_PASSING_SEASON,
    MOST_KERNELS
} Kernel;

/* In units of the variance within series. It must dwarf the slow kernels' own variances, or the
   likelihood would count these against them. */
#define LEVEL_VARIANCE 1e4
#define NUGGET 1e-6 /* keeps the covariance well conditioned */

/* A long series is taken to be Markov in half-windows: its precision is the sum of those of windows
   that overlap by half, less those of the overlaps. */
typedef struct {
    size_t periods;
    size_t variables;
    size_t window;       /* periods; all of them if the series are short */
    size_t window_count; /* of windows that cover the periods with little overlap */
    size_t kernel_count;
    double *kernel[MOST_KERNELS]; /* by lag */
} Timing;

Timing timing_create(const Grid *grid, Arena *arena);
/* One of the `window_count`. */
Stretch timing_window(const Timing *timing, size_t index);

/* The terms of that sum: even ones are added, and odd ones subtracted. */
size_t timing_term_count(const Timing *timing);
Stretch timing_term(const Timing *timing, size_t index);

/* The matrices B_k. */
typedef struct {
    Band component[MOST_KERNELS];
} Process;

Process process_create(const Timing *timing, Arena *arena);
/* The precision of `length` periods, at most a window. `precision` and `work` have a window's room;
   the result lies in the first. */
Band process_precision(const Process *process, const Timing *timing, size_t length,
                       double *precision, double *work);
/* A matrix for all periods, and the process's precision added to one. */
Band timing_band(const Timing *timing, Arena *arena);
bool process_add_precision(const Process *process, const Timing *timing, Band whole);

#endif
