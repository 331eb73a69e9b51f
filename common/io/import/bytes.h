/* Numbers in binary files, whatever the processor's byte order. */
#ifndef LACUNA_IO_IMPORT_BYTES_H
#define LACUNA_IO_IMPORT_BYTES_H

#include "base/buffer.h"

static inline uint16_t little_16(const char *at) {
    const unsigned char *const bytes = (const unsigned char *)at;
    return (uint16_t)(bytes[0] | (unsigned)bytes[1] << 8U);
}

static inline uint32_t little_32(const char *at) {
    return little_16(at) | (uint32_t)little_16(at + 2) << 16U;
}

static inline uint64_t little_64(const char *at) {
    return little_32(at) | (uint64_t)little_32(at + 4) << 32U;
}

static inline uint32_t big_32(const char *at) {
    return __builtin_bswap32(little_32(at));
}

static inline uint64_t big_64(const char *at) {
    return __builtin_bswap64(little_64(at));
}

static inline double double_of_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of_double(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The lowest `count` bytes of the value. */
static inline char *put_little(char *out, uint64_t value, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i] = (char)(value >> (8 * i));
    }
    return out + count;
}

static inline void buffer_add_little(Buffer *buffer, uint64_t value, size_t count) {
    if (buffer_reserve(buffer, count)) {
        buffer_end_at(buffer, put_little(buffer_end(buffer), value, count));
    }
}

static inline void buffer_add_big(Buffer *buffer, uint64_t value, size_t count) {
    buffer_add_little(buffer, __builtin_bswap64(value << (64 - 8 * count)), count);
}

#endif
