/* What a file is, from its first bytes. */
#ifndef LACUNA_IO_IMPORT_SIGNATURE_H
#define LACUNA_IO_IMPORT_SIGNATURE_H

#include "base/text.h"

typedef enum {
    FILE_TEXT,
    FILE_ZIP,
    FILE_PACKED,
    FILE_R,
    FILE_STATA,
    FILE_XLS,
    FILE_MAP,
    FILE_OTHER
} FileKind;

enum { SIGNATURE_BYTES = 32 };

typedef struct {
    FileKind kind;
    const char *refusal; /* of FILE_OTHER: what it is, and the cure */
} Signature;

Signature signature_of(Text head);

#endif
