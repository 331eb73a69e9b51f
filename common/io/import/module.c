#include "io/import/module.h"

#include <dlfcn.h>
#include <stdio.h>

/* The tools' run path leads from their own folder to ../lib/lacuna. */
#ifdef __APPLE__
#define RUN_PATH "@rpath/"
#else
#define RUN_PATH ""
#endif

const void *module_load(Module module, const char *file, const char *format, Error *error) {
    char name[64];
    snprintf(name, sizeof name, RUN_PATH "lacuna-%s.so", module.name);
    void *const handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    const void *const functions = handle != NULL ? dlsym(handle, "lacuna_module") : NULL;
    if (functions == NULL) {
        error_format(error, false,
                     "%s: %s needs %s, which this build of lacuna lacks; install it and run make "
                     "again (%s)",
                     file, format, module.library, dlerror());
    }
    return functions;
}
