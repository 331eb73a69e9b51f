/* GDAL and libarchive take longer to load than a small job takes to run, so no tool links them. The
   code that calls each is a module, which is loaded when a file turns out to need it. */
#ifndef LACUNA_IO_IMPORT_MODULE_H
#define LACUNA_IO_IMPORT_MODULE_H

#include "base/error.h"

/* A module exports one thing: a table of its functions, called `lacuna_module`. */
#define MODULE_EXPORT __attribute__((visibility("default")))

typedef struct {
    const char *name;    /* as in lacuna-NAME.so */
    const char *library; /* as users know it */
} Module;

/* That table, or NULL. `file` and `format` are for the message. */
const void *module_load(Module module, const char *file, const char *format, Error *error);

#endif
