#include "io/import/r_object.h"

/* The types that are only passed over. */
enum {
    R_CLOSURE = 3,
    R_ENVIRONMENT = 4,
    R_PROMISE = 5,
    R_CALL = 6,
    R_SPECIAL = 7,
    R_BUILT_IN = 8,
    R_COMPLEXES = 15,
    R_DOTS = 17,
    R_EXPRESSIONS = 20,
    R_BYTE_CODE = 21,
    R_POINTER = 22,
    R_WEAK_REFERENCE = 23,
    R_BYTES = 24,
    R_S4 = 25,
    R_COMPACT = 238, /* ALTREP */
    R_CODE_PAIR_WITH_ATTRIBUTES = 239,
    R_CODE_CALL_WITH_ATTRIBUTES = 240,
    R_BASE_ENVIRONMENT = 241,
    R_EMPTY_ENVIRONMENT = 242,
    R_CODE_REFERENCE = 243,
    R_CODE_DEFINITION = 244,
    R_PERSISTENT = 247,
    R_PACKAGE = 248,
    R_NAMESPACE = 249,
    R_BASE_NAMESPACE = 250,
    R_MISSING_ARGUMENT = 251,
    R_UNBOUND = 252,
    R_GLOBAL_ENVIRONMENT = 253,
    R_REFERENCE = 255
};

/* Keeps the stack under a megabyte or so. */
enum { MOST_DEPTH = 2000 };

static Text take_bytes(RFile *file, size_t *at, size_t count) {
    file->damaged |= count > file->bytes.length - *at;
    if (file->damaged) {
        return text_of("");
    }
    *at += count;
    return (Text){file->bytes.start + *at - count, count};
}

static uint32_t take_word(RFile *file, size_t *at) {
    const Text word = take_bytes(file, at, sizeof(uint32_t));
    return word.length > 0 ? big_32(word.start) : R_NIL;
}

static unsigned type_at(RFile *file, size_t at) {
    return take_word(file, &at) & 0xFFU;
}

Text r_take_string(RFile *file, size_t *at, uint32_t *flags) {
    *flags = take_word(file, at);
    file->damaged |= (*flags & (0xFFU | R_HAS_ATTRIBUTES)) != R_STRING;
    const uint32_t length = take_word(file, at);
    return take_bytes(file, at, length == UINT32_MAX ? 0 : length);
}

static void skip_objects(RFile *file, size_t *at, size_t count) {
    for (size_t i = 0; i < count && !file->damaged; i++) {
        r_take(file, at);
    }
}

static void skip_strings(RFile *file, size_t *at, size_t count) {
    uint32_t flags = 0;
    for (size_t i = 0; i < count && !file->damaged; i++) {
        r_take_string(file, at, &flags);
    }
}

static void remember(RFile *file, Text name) {
    if (!file->checked) {
        buffer_add(&file->references, (Text){(const char *)&name, sizeof name});
    }
}

static Text recall(RFile *file, size_t number) {
    file->damaged |= number == 0 || number > file->references.length / sizeof(Text);
    return file->damaged ? text_of("") : ((const Text *)file->references.bytes)[number - 1];
}

static bool is_pair(unsigned type) {
    return type == R_PAIR || type == R_CALL || type == R_CLOSURE || type == R_PROMISE ||
           type == R_DOTS;
}

bool r_take_pair(RFile *file, size_t *at, Text *tag, RObject *value) {
    if (*at == 0 || !is_pair(type_at(file, *at))) {
        return false;
    }
    const uint32_t flags = take_word(file, at);
    skip_objects(file, at, (flags & R_HAS_ATTRIBUTES) != 0);
    *tag = flags & R_HAS_TAG ? r_take(file, at).name : text_of("");
    *value = r_take(file, at);
    return true;
}

static void skip_pairs(RFile *file, size_t *at) {
    Text tag;
    RObject value;
    while (r_take_pair(file, at, &tag, &value)) {
    }
    r_take(file, at);
}

static bool descend(RFile *file) {
    file->damaged |= ++file->depth > MOST_DEPTH;
    return !file->damaged;
}

static void skip_byte_code(RFile *file, size_t *at);

/* Byte code has a way of its own to share the calls among its constants. */
static void skip_constant(RFile *file, size_t *at) {
    for (bool more = descend(file); more && !file->damaged;) {
        uint32_t type = take_word(file, at);
        if (type == R_CODE_DEFINITION) {
            take_word(file, at);
            type = take_word(file, at);
        }
        const bool attributes =
            type == R_CODE_PAIR_WITH_ATTRIBUTES || type == R_CODE_CALL_WITH_ATTRIBUTES;
        more = attributes || type == R_PAIR || type == R_CALL;
        if (more) {
            skip_objects(file, at, attributes ? 2 : 1);
            skip_constant(file, at);
        } else if (type == R_CODE_REFERENCE) {
            take_word(file, at);
        } else if (type == R_BYTE_CODE) {
            skip_byte_code(file, at);
        } else {
            r_take(file, at);
        }
    }
    file->depth--;
}

static void skip_byte_code(RFile *file, size_t *at) {
    r_take(file, at);
    for (size_t left = take_word(file, at); left > 0 && !file->damaged; left--) {
        skip_constant(file, at);
    }
}

/* One of R's own compact vectors becomes a view of what it stands for. */
static RObject take_compact(RFile *file, size_t *at) {
    RObject about = {0};
    Text tag;
    if (r_take_pair(file, at, &tag, &about)) {
        skip_pairs(file, at);
    }
    RObject state = {R_NIL};
    if (r_take_pair(file, at, &tag, &state)) {
        skip_pairs(file, at);
    } else {
        state = r_take(file, at);
    }
    RObject vector = {R_COMPACT};
    if (text_starts_with(about.name, "compact_") && state.type == R_REALS && state.length == 3) {
        const double length = r_number(file, &state, 0);
        vector = (RObject){text_is(about.name, "compact_intseq") ? R_INTEGERS : R_REALS,
                           length >= 0 && length < 0x1p52 ? (size_t)length : 0, .sequence = true,
                           .first = r_number(file, &state, 1), .step = r_number(file, &state, 2)};
    } else if (text_starts_with(about.name, "wrap_") || text_is(about.name, "deferred_string")) {
        vector = state;
        vector.spelled |= text_is(about.name, "deferred_string");
    }
    vector.attributes = *at;
    r_take(file, at);
    return vector;
}

static size_t element_bytes(unsigned type) {
    switch (type) {
    case R_LOGICALS:
    case R_INTEGERS:
        return sizeof(int32_t);
    case R_REALS:
        return sizeof(double);
    case R_COMPLEXES:
        return 2 * sizeof(double);
    case R_BYTES:
    case R_SPECIAL:
    case R_BUILT_IN:
        return 1;
    default:
        return 0;
    }
}

static void take_vector(RFile *file, size_t *at, RObject *vector) {
    vector->length = take_word(file, at);
    vector->elements = *at;
    if (vector->type == R_STRINGS) {
        skip_strings(file, at, vector->length);
    } else if (vector->type == R_LIST || vector->type == R_EXPRESSIONS) {
        skip_objects(file, at, vector->length);
    } else {
        file->damaged |= element_bytes(vector->type) == 0;
        take_bytes(file, at, vector->length * element_bytes(vector->type));
    }
}

/* All but the attributes. */
static RObject take_body(RFile *file, size_t *at, uint32_t flags) {
    RObject object = {flags & 0xFFU};
    switch (object.type) {
    case R_NIL:
    case R_BASE_ENVIRONMENT:
    case R_EMPTY_ENVIRONMENT:
    case R_BASE_NAMESPACE:
    case R_MISSING_ARGUMENT:
    case R_UNBOUND:
    case R_GLOBAL_ENVIRONMENT:
    case R_S4:
        break;
    case R_SYMBOL:
        object.name = r_take_string(file, at, &flags);
        remember(file, object.name);
        break;
    case R_REFERENCE:
        object.name = recall(file, flags >> 8U != 0 ? flags >> 8U : take_word(file, at));
        break;
    case R_PERSISTENT:
    case R_PACKAGE:
    case R_NAMESPACE:
        take_word(file, at);
        skip_strings(file, at, take_word(file, at));
        remember(file, text_of(""));
        break;
    case R_ENVIRONMENT: /* whether it is locked; its parent, frame, hash table and attributes */
        take_word(file, at);
        remember(file, text_of(""));
        skip_objects(file, at, 4);
        break;
    case R_POINTER:
    case R_WEAK_REFERENCE:
        remember(file, text_of(""));
        skip_objects(file, at, object.type == R_POINTER ? 2 : 0);
        break;
    case R_BYTE_CODE:
        take_word(file, at);
        skip_byte_code(file, at);
        break;
    case R_COMPACT:
        return take_compact(file, at);
    default:
        take_vector(file, at, &object);
    }
    return object;
}

RObject r_take(RFile *file, size_t *at) {
    RObject object = {descend(file) ? type_at(file, *at) : R_NIL, .elements = *at};
    uint32_t flags = 0;
    if (is_pair(object.type)) {
        skip_pairs(file, at);
    } else if (object.type == R_STRING) {
        r_take_string(file, at, &flags);
    } else if (!file->damaged) {
        flags = take_word(file, at);
        const bool own = object.type < R_COMPACT && object.type != R_ENVIRONMENT;
        object = take_body(file, at, flags);
        if (own && (flags & R_HAS_ATTRIBUTES)) {
            object.attributes = *at;
            r_take(file, at);
        }
    }
    file->depth--;
    return file->damaged ? (RObject){R_NIL} : object;
}

bool r_open(Text bytes, RFile *file, RObject *root) {
    *file = (RFile){bytes, text_of(""), .workspace = text_starts_with(bytes, "RDX")};
    size_t at = 0;
    take_bytes(file, &at, strlen(file->workspace ? "RDX3\nX\n" : "X\n"));
    const uint32_t version = take_word(file, &at);
    take_bytes(file, &at, 2 * sizeof(uint32_t)); /* the R that wrote it, and the least to read it */
    if (version == 3) {
        file->encoding = take_bytes(file, &at, take_word(file, &at));
    }
    file->damaged |= version != 2 && version != 3;
    *root = r_take(file, &at);
    file->checked = true;
    return !file->damaged;
}

RObject r_attribute(RFile *file, const RObject *object, const char *name) {
    Text tag;
    RObject value;
    for (size_t at = object->attributes; r_take_pair(file, &at, &tag, &value);) {
        if (text_is(tag, name)) {
            return value;
        }
    }
    return (RObject){R_NIL};
}

bool r_inherits(RFile *file, const RObject *object, const char *class_name) {
    const RObject classes = r_attribute(file, object, "class");
    size_t at = classes.elements;
    uint32_t flags = 0;
    for (size_t i = 0; classes.type == R_STRINGS && i < classes.length; i++) {
        if (text_is(r_take_string(file, &at, &flags), class_name)) {
            return true;
        }
    }
    return false;
}
