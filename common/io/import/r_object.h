/* R's serialization ("R Internals", section 1.8), read in place. Any object can be passed over, so
   a workspace may hold fits and functions beside its data. */
#ifndef LACUNA_IO_IMPORT_R_OBJECT_H
#define LACUNA_IO_IMPORT_R_OBJECT_H

#include "io/import/bytes.h"

#include <math.h>

/* The low byte of an object's first word. */
typedef enum {
    R_SYMBOL = 1,
    R_PAIR = 2,
    R_STRING = 9,
    R_LOGICALS = 10,
    R_INTEGERS = 13,
    R_REALS = 14,
    R_STRINGS = 16,
    R_LIST = 19,
    R_NIL = 254
} RType;

/* Its other bits. */
enum {
    R_IS_OBJECT = 1 << 8,
    R_HAS_ATTRIBUTES = 1 << 9,
    R_HAS_TAG = 1 << 10,
    R_IS_LATIN1 = 1 << 14,
    R_IS_UTF8 = 1 << 15,
    R_IS_ASCII = 1 << 18
};

#define R_NA INT32_MIN

typedef struct {
    Text bytes;
    Text encoding;     /* of text that is not marked; empty if the file does not say */
    bool workspace;    /* the root is a list of pairs, each tagged with an object's name */
    Buffer references; /* a Text for each object that others may refer to: a symbol's name */
    bool checked;      /* the whole file has been passed over once */
    bool damaged;
    size_t depth;
} RFile;

/* A view of an object. Its offsets are into the file. */
typedef struct {
    unsigned type;
    size_t length;
    size_t elements;   /* of a vector; the first pair of a list of pairs */
    size_t attributes; /* a list of pairs; 0 if there are none */
    Text name;         /* of a symbol */
    bool sequence;     /* the elements are not stored: they are first + step * index */
    double first;
    double step;
    bool spelled; /* numbers that stand for their text, as from as.character(1:9) */
} RObject;

/* Checks the whole file, so that nothing below can fail. Free `references` afterwards. */
bool r_open(Text bytes, RFile *file, RObject *root);

/* The object at that offset, which moves past it. */
RObject r_take(RFile *file, size_t *at);
/* The same for an element of R_STRINGS. NA is empty. */
Text r_take_string(RFile *file, size_t *at, uint32_t *flags);
/* How far that moves. */
static inline size_t r_string_bytes(const RFile *file, size_t at) {
    const uint32_t length = big_32(file->bytes.start + at + sizeof(uint32_t));
    return 2 * sizeof(uint32_t) + (length == UINT32_MAX ? 0 : length);
}
/* The same as r_take, for a list of pairs. False at its end. */
bool r_take_pair(RFile *file, size_t *at, Text *tag, RObject *value);

/* Of type R_NIL if there is none. */
RObject r_attribute(RFile *file, const RObject *object, const char *name);
bool r_inherits(RFile *file, const RObject *object, const char *class_name);

static inline bool r_holds_numbers(const RObject *object) {
    return object->type == R_LOGICALS || object->type == R_INTEGERS || object->type == R_REALS;
}

/* An element of such a vector. NA is NAN. */
static inline double r_number(const RFile *file, const RObject *vector, size_t index) {
    const char *const elements = file->bytes.start + vector->elements;
    if (vector->sequence) {
        return vector->first + vector->step * (double)index;
    }
    if (vector->type == R_REALS) {
        return double_of_bits(big_64(elements + index * sizeof(double)));
    }
    const int32_t value = (int32_t)big_32(elements + index * sizeof(int32_t));
    return value == R_NA ? NAN : (double)value;
}

#endif
