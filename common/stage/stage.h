/* The guard around a user's own method: what it may see, and what it must give back. */
#ifndef LACUNA_STAGE_STAGE_H
#define LACUNA_STAGE_STAGE_H

#include "call/operation.h"

/* The stream without `truth` and with `replicate`, and the context without the stream's series. */
extern const Operation STAGE_INPUT;
/* The stream with its gaps filled from what the method returned, which must have every row once,
   every reported value as it was, and no gap. */
extern const Operation STAGE_CHECK;

#endif
