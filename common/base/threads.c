#include "base/threads.h"

#include <time.h>

#ifdef _OPENMP
#include <omp.h>

size_t threads_available(void) {
    if (omp_get_active_level() >= omp_get_max_active_levels()) {
        return 1;
    }
    return (size_t)omp_get_max_threads();
}

size_t threads_index(void) {
    return (size_t)omp_get_thread_num();
}

void threads_limit(size_t count) {
    omp_set_num_threads((int)count);
}

#else

size_t threads_available(void) {
    return 1;
}

size_t threads_index(void) {
    return 0;
}

void threads_limit(size_t count) {
    (void)count;
}

#endif

double threads_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
