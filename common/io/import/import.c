#include "io/import/import.h"

#include "io/import/archive.h"
#include "io/import/gdal_read.h"
#include "io/import/rdata.h"
#include "io/import/signature.h"
#include "io/import/stata.h"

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
    return gdal_read_map(layer.name, layer.importer.wanted, dataset, error);
}

static bool read_workbook(Layer layer, Text bytes, Dataset *dataset, Error *error) {
    Buffer text = {0};
    const bool ok = gdal_read_workbook(bytes, layer.name, layer.importer.wanted, &text, error) &&
                    table_parse(buffer_text(&text), layer.name, &dataset->table, error);
    buffer_free(&text);
    return ok;
}

static bool read_member(Layer layer, Text bytes, Choice *files, Dataset *dataset, Error *error) {
    Buffer member = {0};
    Buffer name = {0};
    size_t index = 0;
    /* A name goes to the first file that has a choice to make. */
    const bool chooses = files->count > 1 || choice_starts_with(files, layer.importer.wanted);
    buffer_printf(&name, "%s, ", layer.name);
    bool ok =
        choice_make(files, chooses ? layer.importer.wanted : NULL, layer.name, &index, error) &&
        zip_extract(bytes, layer.name, index, &member, &name, error);
    buffer_add_byte(&name, '\0');
    layer.name = name.bytes;
    layer.importer.wanted = chooses ? NULL : layer.importer.wanted;
    ok = ok && (!name.failed || error_memory(error)) && read_inner(layer, &member, dataset, error);
    buffer_free(&member);
    buffer_free(&name);
    return ok;
}

static bool read_zip(Layer layer, Text bytes, Dataset *dataset, Error *error) {
    Choice files = {0};
    ZipKind kind = ZIP_OF_FILES;
    bool ok = zip_list(bytes, layer.name, &files, &kind, error);
    if (ok && kind == ZIP_OF_FILES) {
        ok = read_member(layer, bytes, &files, dataset, error);
    } else if (ok) {
        ok = kind == ZIP_MAP ? read_map(layer, dataset, error)
                             : read_workbook(layer, bytes, dataset, error);
    }
    buffer_free(&files.names);
    return ok;
}

static bool read_packed(Layer layer, Text bytes, Dataset *dataset, Error *error) {
    Buffer inner = {0};
    const bool ok = packed_extract(bytes, layer.name, &inner, error) &&
                    read_inner(layer, &inner, dataset, error);
    buffer_free(&inner);
    return ok;
}

static bool read_binary(Layer layer, FileKind kind, Buffer *file, Dataset *dataset, Error *error) {
    const Text bytes = buffer_text(file);
    switch (kind) {
    case FILE_ZIP:
        return read_zip(layer, bytes, dataset, error);
    case FILE_PACKED:
        return read_packed(layer, bytes, dataset, error);
    case FILE_R:
        return rdata_read(file, layer.name, layer.importer.wanted, dataset, error);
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
             read_binary(layer, signature.kind, &bytes, dataset, error);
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

bool import_table(const char *path, Table *table, Error *error) {
    Dataset dataset;
    const bool ok = import_open(path, (Importer){0}, NULL, &dataset, error);
    *table = dataset.table;
    return ok;
}
