/* Libraries that take longer to load than a small job takes to run. They are not linked, but loaded
   when a file turns out to need them. */
#ifndef LACUNA_IO_IMPORT_LAZY_H
#define LACUNA_IO_IMPORT_LAZY_H

#include "base/error.h"

/* Says whether the library is there. `file` names what needs the library, for the message. */
bool lazy_load(const char *library, const char *file, Error *error);

/* Looks a function up once, and keeps its address in `known`. */
void *lazy_find(const char *library, const char *function, void *_Atomic *known);

/* Stands for a function of the library, with its own type. */
#define LAZY(library, function)                                                                    \
    __extension__({                                                                                \
        static void *_Atomic known;                                                                \
        (__typeof__(function) *)lazy_find(library, #function, &known);                             \
    })

#endif
