#include "io/import/lazy.h"

#include <dlfcn.h>

bool lazy_load(const char *library, const char *file, Error *error) {
    return dlopen(library, RTLD_LAZY) != NULL ||
           error_set(error, "%s: reading it needs %s: %s", file, library, dlerror());
}

void *lazy_find(const char *library, const char *function, void *_Atomic *known) {
    void *address = *known;
    if (address == NULL) {
        address = dlsym(dlopen(library, RTLD_LAZY), function);
        *known = address;
    }
    return address;
}
