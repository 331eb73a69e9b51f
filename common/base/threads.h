/* What the code asks of OpenMP besides its pragmas. Without OpenMP there is one thread. */
#ifndef LACUNA_BASE_THREADS_H
#define LACUNA_BASE_THREADS_H

#include <stddef.h>

/* How many threads a parallel region that starts here would get. */
size_t threads_available(void);
/* This thread's place in its region, from 0. */
size_t threads_index(void);
/* Limits the regions that the calling thread starts from now on. Other threads are unaffected. */
void threads_limit(size_t count);
/* Seconds since some fixed moment. */
double threads_clock(void);

#endif
