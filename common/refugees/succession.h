/* A state that goes on under a new code, as West Germany (260) does as Germany (255). */
#ifndef LACUNA_REFUGEES_SUCCESSION_H
#define LACUNA_REFUGEES_SUCCESSION_H

#include "base/text.h"

/* The Correlates of War code under which UNHCR's series for this one goes on; else the code itself.
   It walks the table of holders, so call it once for each code and not for each row. */
Text state_successor(Text code);

#endif
