#include "io/import/archive.h"

#include "frame/limits.h"
#include "frame/table.h"

#include <math.h>
#include <stdlib.h>

static ZipKind kind_told_by(const char *member) {
    static const char *const maps[] = {".shp", ".gpkg", ".geojson"};
    const char *const dot = strrchr(member, '.');
    for (size_t i = 0; dot != NULL && i < COUNT_OF(maps); i++) {
        if (text_equal_folded(text_of(dot), text_of(maps[i]))) {
            return ZIP_MAP;
        }
    }
    if (strcmp(member, "xl/workbook.xml") == 0) {
        return ZIP_XLSX;
    }
    return strcmp(member, "content.xml") == 0 ? ZIP_ODS : ZIP_OF_FILES;
}

bool zip_open(Text bytes, const char *name, Zip *zip, Error *error) {
    *zip = (Zip){bytes, name, .module = archive_module(name, "a zip or an .xlsx workbook", error)};
    double size = 0;
    if (zip->module == NULL || !zip->module->list(bytes, name, &zip->names, &size, error)) {
        return false;
    }
    const size_t count = text_count(buffer_text(&zip->names), '\0');
    zip->members = calloc(count + 1, sizeof *zip->members);
    if (zip->members == NULL) {
        return error_memory(error);
    }
    const char *member = buffer_text(&zip->names).start;
    for (size_t i = 0; i < count; i++, member += strlen(member) + 1) {
        zip->members[i] = member;
        zip->kind = zip->kind == ZIP_OF_FILES ? kind_told_by(member) : zip->kind;
    }
    zip->count = count;
    if (zip_find(zip, "xl/workbook.bin") != NO_MEMBER) {
        return error_set(error, "%s: this is an .xlsb workbook; save it as .xlsx or CSV", name);
    }
    const bool workbook = zip->kind == ZIP_XLSX || zip->kind == ZIP_ODS;
    return !workbook ||
           table_check_size(name, (size_t)fmin(fabs(size), 2.0 * LIMIT_TABLE_BYTES), 0, 0, error);
}

size_t zip_find(const Zip *zip, const char *member) {
    for (size_t i = 0; i < zip->count; i++) {
        if (text_equal_folded(text_of(zip->members[i]), text_of(member))) {
            return i;
        }
    }
    return NO_MEMBER;
}

bool zip_extract(const Zip *zip, size_t index, Buffer *out, Consumer *consumer, Error *error) {
    return zip->module->extract(zip->bytes, zip->name, index, out, consumer, error);
}

void zip_close(Zip *zip) {
    free(zip->members);
    buffer_free(&zip->names);
}
