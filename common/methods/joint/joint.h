/* impute-joint: fills several columns of a panel from each other and from time. */
#ifndef LACUNA_METHODS_JOINT_JOINT_H
#define LACUNA_METHODS_JOINT_JOINT_H

#include "call/operation.h"

extern const Operation IMPUTE_JOINT;

#endif
