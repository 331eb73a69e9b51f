/* Notes, progress and errors on standard error. */
#ifndef LACUNA_IO_CLI_MESSAGES_H
#define LACUNA_IO_CLI_MESSAGES_H

#include "base/error.h"

/* Gives the observer that prints under this tool's name. */
const Observer *messages_start(const char *tool);
void messages_print(const char *line);
/* Wipes the progress line. */
void messages_end(void);

#endif
