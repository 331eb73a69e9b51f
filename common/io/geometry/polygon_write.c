#include "io/geometry/polygon_write.h"

#include "frame/number.h"

#include <ctype.h>

static void add_word(Buffer *out, const char *word) {
    buffer_add_byte(out, ' ');
    for (const char *at = *word != '\0' ? word : "_"; *at != '\0'; at++) {
        buffer_add_byte(out, (char)(isspace((unsigned char)*at) ? '_' : *at));
    }
}

static bool finish(bool ok, Writer *writer, Buffer *out, Error *error) {
    ok = ok && writer_drain(writer, out, error);
    buffer_free(out);
    return ok;
}

bool polygons_write_gal(const Polygons *polygons, const Weights *weights, const char *layer,
                        const char *field, Writer *writer, Error *error) {
    Buffer out = {0};
    buffer_printf(&out, "0 %zu", polygons->units);
    add_word(&out, layer);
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
    return finish(ok, writer, &out, error);
}

bool polygons_write_outlines(const Polygons *polygons, Writer *writer, Error *error) {
    Buffer out = {0};
    buffer_add_string(&out, "id\tring\thole\tx\ty\n");
    bool ok = true;
    for (uint32_t r = 0; ok && r < polygons->first_ring[polygons->units]; r++) {
        const Ring ring = polygons->rings[r];
        for (size_t i = ring.first; i < ring.first + ring.count; i++) {
            buffer_add(&out, polygons->ids[ring.unit]);
            buffer_add_byte(&out, '\t');
            buffer_add_integer(&out, r + 1);
            buffer_add_string(&out, ring.hole ? "\t1\t" : "\t0\t");
            buffer_add_number(&out, polygons->points[i].x);
            buffer_add_byte(&out, '\t');
            buffer_add_number(&out, polygons->points[i].y);
            buffer_add_byte(&out, '\n');
        }
        ok = writer_spill(writer, &out, error);
    }
    return finish(ok, writer, &out, error);
}
