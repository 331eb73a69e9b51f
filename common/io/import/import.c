#include "io/import/import.h"

#include "io/import/archive.h"
#include "io/import/choice.h"
#include "io/import/excel.h"
#include "io/import/gdal_module.h"
#include "io/import/rdata.h"
#include "io/import/signature.h"
#include "io/import/stata.h"

#include <sys/stat.h>

/* A file within a file: an .rda in a zip is packed again. */
enum { MOST_WRAPPINGS = 3 };

typedef struct {
    Importer importer;
    const char *name;
    int wrappings;
    Reader **reader; /* takes text that is not within another file; or NULL */
} Layer;

static bool read_layer(Layer layer, Source *source, Dataset *dataset, Error *error);

static bool read_inner(Layer layer, const Buffer *bytes, Dataset *dataset, Error *error) {
    if (++layer.wrappings > MOST_WRAPPINGS) {
        return error_set(error, "%s: packed too many times over; unpack it first", layer.name);
    }
    Source *const source = source_open_memory(buffer_text(bytes), layer.name, error);
    return source != NULL && read_layer(layer, source, dataset, error);
}

static bool read_map(Layer layer, Dataset *dataset, Error *error) {
    if (!layer.importer.maps || layer.wrappings > 0) {
        return error_set(error,
                         "%s: a map, JSON or XML, not a table; convert-table reads a map's "
                         "attributes from its own file",
                         layer.name);
    }
    struct stat status;
    if (stat(layer.name, &status) != 0 || !S_ISREG(status.st_mode)) {
        return error_set(error, "%s: a map is read from its file, not from a pipe", layer.name);
    }
    const GdalModule *const gdal = gdal_module(layer.name, "a map", error);
    MapFile *const map = gdal != NULL ? gdal->open(layer.name, layer.importer.wanted, error) : NULL;
    if (map == NULL) {
        return false;
    }
    const bool ok = gdal->read_attributes(map, dataset, error);
    gdal->close(map);
    return ok;
}

static bool read_cells(Layer layer, Text bytes, const Zip *zip, SheetText *sheet, Error *error) {
    const char *const wanted = layer.importer.wanted;
    if (zip == NULL) {
        return xls_read(bytes, layer.name, wanted, sheet, error);
    }
    if (zip->kind == ZIP_XLSX) {
        return xlsx_read(zip, wanted, sheet, error);
    }
    const GdalModule *const gdal = gdal_module(layer.name, "an .ods workbook", error);
    return gdal != NULL && gdal->read_ods(bytes, layer.name, wanted, &sheet->lines, error);
}

/* `zip` is NULL for an .xls. */
static bool read_workbook(Layer layer, Text bytes, const Zip *zip, Dataset *dataset, Error *error) {
    SheetText sheet = {0};
    bool ok = read_cells(layer, bytes, zip, &sheet, error);
    if (layer.importer.cells != NULL) {
        *layer.importer.cells = sheet.lines;
        return ok;
    }
    ok = ok && table_parse(buffer_text(&sheet.lines), layer.name, &dataset->table, error);
    for (size_t column = 0; ok && column < dataset->table.columns; column++) {
        dataset->table.column[column].settled |= sheet.settled;
    }
    buffer_free(&sheet.lines);
    return ok;
}

static bool read_member(Layer layer, const Zip *zip, Dataset *dataset, Error *error) {
    Choice files = {0};
    for (size_t i = 0; i < zip->count; i++) {
        choice_offer(&files, text_of(zip->members[i]));
    }
    /* A name goes to the first file that has a choice to make. */
    const bool chooses = files.count > 1 || choice_starts_with(&files, layer.importer.wanted);
    size_t index = 0;
    if (!choice_make(&files, chooses ? layer.importer.wanted : NULL, layer.name, &index, error)) {
        return false;
    }
    Buffer member = {0};
    Buffer name = {0};
    buffer_printf(&name, "%s, %s", layer.name, zip->members[index]);
    layer.name = name.bytes;
    layer.importer.wanted = chooses ? NULL : layer.importer.wanted;
    const bool ok = (!name.failed || error_memory(error)) &&
                    zip_extract(zip, index, &member, NULL, error) &&
                    read_inner(layer, &member, dataset, error);
    buffer_free(&member);
    buffer_free(&name);
    return ok;
}

static bool read_zip(Layer layer, Text bytes, Dataset *dataset, Error *error) {
    Zip zip;
    bool ok = zip_open(bytes, layer.name, &zip, error);
    if (ok && zip.kind == ZIP_OF_FILES) {
        ok = read_member(layer, &zip, dataset, error);
    } else if (ok) {
        ok = zip.kind == ZIP_MAP ? read_map(layer, dataset, error)
                                 : read_workbook(layer, bytes, &zip, dataset, error);
    }
    zip_close(&zip);
    return ok;
}

static bool read_packed(Layer layer, Text bytes, Dataset *dataset, Error *error) {
    Buffer inner = {0};
    const ArchiveModule *const archive = archive_module(layer.name, "bzip2, xz or zstd", error);
    const bool ok = archive != NULL && archive->unpack(bytes, layer.name, &inner, error) &&
                    read_inner(layer, &inner, dataset, error);
    buffer_free(&inner);
    return ok;
}

static bool read_binary(Layer layer, FileKind kind, Text bytes, Dataset *dataset, Error *error) {
    switch (kind) {
    case FILE_ZIP:
        return read_zip(layer, bytes, dataset, error);
    case FILE_PACKED:
        return read_packed(layer, bytes, dataset, error);
    case FILE_XLS:
        return read_workbook(layer, bytes, NULL, dataset, error);
    case FILE_R:
        return rdata_read(bytes, layer.name, layer.importer.wanted, dataset, error);
    default:
        return stata_read(bytes, layer.name, dataset, error);
    }
}

static bool read_layer(Layer layer, Source *source, Dataset *dataset, Error *error) {
    Text head = text_of("");
    bool ok = source_peek(source, SIGNATURE_BYTES, &head, error);
    const Signature signature = signature_of(head);
    if (ok && signature.kind == FILE_OTHER) {
        ok = error_set(error, "%s: this is %s", layer.name, signature.refusal);
    }

    if (ok && layer.importer.wanted != NULL &&
        (signature.kind == FILE_TEXT || signature.kind == FILE_STATA)) {
        ok = error_set(error, "%s: is one table, with no name; leave out --table", layer.name);
    }
    if (ok && signature.kind == FILE_TEXT) {
        return layer.reader != NULL && layer.wrappings == 0
                   ? (*layer.reader = reader_open_source(source, error)) != NULL
                   : table_read_source(source, &dataset->table, error);
    }
    Buffer bytes = {0};
    if (ok && signature.kind == FILE_MAP) {
        ok = read_map(layer, dataset, error);
    } else if (ok) {
        ok = source_read_all(source, &bytes, error) &&
             read_binary(layer, signature.kind, buffer_text(&bytes), dataset, error);
    }
    buffer_free(&bytes);
    source_close(source);
    return ok;
}

bool import_open(const char *path, Importer importer, Reader **reader, Dataset *dataset,
                 Error *error) {
    *dataset = (Dataset){0};
    Source *const source = source_open(path, error);
    return source != NULL &&
           read_layer((Layer){importer, source_name(source), 0, reader}, source, dataset, error);
}

bool import_bytes(Text bytes, const char *name, Dataset *dataset, Error *error) {
    *dataset = (Dataset){0};
    Source *const source = source_open_memory(bytes, name, error);
    return source != NULL && read_layer((Layer){.name = name}, source, dataset, error);
}

bool import_table(const char *path, Table *table, Error *error) {
    Dataset dataset;
    const bool ok = import_open(path, (Importer){0}, NULL, &dataset, error);
    *table = dataset.table;
    return ok;
}
