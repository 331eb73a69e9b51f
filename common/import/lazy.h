/* Libraries that take longer to load than a small job takes to run. They are not linked, but loaded
   when a file turns out to need them. */
#ifndef LACUNA_IMPORT_LAZY_H
#define LACUNA_IMPORT_LAZY_H

#include "base/error.h"

/* Says whether the library is there. `file` names what needs the library, for the message. */
bool lazy_load(const char *library, const char *file, Error *error);

void *lazy_find(const char *library, const char *function);

/* Stands for a function of the library, with its own type. */
#define LAZY(library, function)                                                                    \
    __extension__({                                                                                \
        static void *_Atomic lazy_address;                                                         \
        (__typeof__(function) *)(lazy_address != NULL                                              \
                                     ? lazy_address                                                \
                                     : (lazy_address = lazy_find(library, #function)));            \
    })

#endif
