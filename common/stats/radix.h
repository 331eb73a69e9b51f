/* Sorting in time linear in the count. */
#ifndef LACUNA_STATS_RADIX_H
#define LACUNA_STATS_RADIX_H

#include "base/error.h"

#include <stdint.h>
#include <string.h>

/* Reorders the items by rising key, and the keys with them. Ties keep their order. */
bool radix_sort(uint64_t *keys, uint32_t *items, size_t count, Error *error);

/* A key that rises with the number, and is equal for equal numbers. */
static inline uint64_t radix_key(double number) {
    const uint64_t sign = UINT64_C(1) << 63U;
    uint64_t bits = 0;
    number += 0.0; /* turns -0 into 0 */
    memcpy(&bits, &number, sizeof bits);
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

static inline double radix_number(uint64_t key) {
    const uint64_t sign = UINT64_C(1) << 63U;
    const uint64_t bits = (key & sign) != 0 ? key ^ sign : ~key;
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

#endif
