#include "io/geometry/geometry.h"

#include "frame/number.h"

#include <ctype.h>

static void add_word(Buffer *out, const char *word) {
    buffer_add_byte(out, ' ');
    for (const char *at = *word != '\0' ? word : "_"; *at != '\0'; at++) {
        buffer_add_byte(out, (char)(isspace((unsigned char)*at) ? '_' : *at));
    }
}

bool gal_write(const Shapes *shapes, const Weights *weights, const char *field, Writer *writer,
               Error *error) {
    const Polygons *const polygons = &shapes->polygons;
    Buffer out = {0};
    buffer_printf(&out, "0 %zu", polygons->units);
    add_word(&out, shapes->layer);
    add_word(&out, field);
    buffer_add_byte(&out, '\n');
    bool ok = true;
    for (size_t unit = 0; ok && unit < polygons->units; unit++) {
        buffer_add(&out, polygons->ids[unit]);
        buffer_add_byte(&out, ' ');
        buffer_add_integer(&out, weights->first[unit + 1] - weights->first[unit]);
        buffer_add_byte(&out, '\n');
        for (size_t p = weights->first[unit]; p < weights->first[unit + 1]; p++) {
            if (p > weights->first[unit]) {
                buffer_add_byte(&out, ' ');
            }
            buffer_add(&out, polygons->ids[weights->neighbor[p]]);
        }
        buffer_add_byte(&out, '\n');
        ok = writer_spill(writer, &out, error);
    }
    ok = ok && writer_drain(writer, &out, error);
    buffer_free(&out);
    return ok;
}
