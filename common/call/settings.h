/* An operation's own and shared options as one list, and setting them from text. */
#ifndef LACUNA_CALL_SETTINGS_H
#define LACUNA_CALL_SETTINGS_H

#include "call/operation.h"

enum { MOST_OPTIONS = 64 };

typedef struct {
    Option option;
    void *target;
    const char *text; /* what was given last, such as a file's name; NULL if nothing was */
} Setting;

/* It must stay where it is, since settings point into it. */
typedef struct {
    const Operation *operation;
    void *options; /* the operation's own struct */
    Run run;
    size_t seed;
    size_t threads;
    Setting items[MOST_OPTIONS];
    size_t count;
    Arena arena; /* holds the options and copies of their text; the caller frees it */
} Settings;

bool settings_start(Settings *settings, const Operation *operation, Error *error);
/* Adds options whose offsets count from `base`, but none whose name is there already. */
void settings_add(Settings *settings, const Option *options, void *base);
/* A dash and an underscore are the same. An unknown name is an error that suggests the nearest. */
Setting *settings_find(Settings *settings, Text name, Error *error);
/* Of a file or a condition it keeps only the text. */
bool settings_assign(Settings *settings, Setting *setting, Text value, Error *error);
/* Checks that the required options are given, and completes the Run. */
bool settings_finish(Settings *settings, Error *error);

#endif
