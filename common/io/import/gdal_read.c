#include "io/import/gdal_read.h"

#include "frame/limits.h"
#include "frame/number.h"
#include "io/import/choice.h"
#include "io/import/gdal_lazy.h"
#include "io/import/gdal_open.h"
#include "io/text/comma.h"

#include <sys/stat.h>
#include <time.h>

/* GDAL spells a date as 2015/12/31, perhaps with a time. False if the cell is not one. */
static bool add_sheet_date(const char *cell, Buffer *text) {
    struct tm at = {0};
    const bool clock = strchr(cell, ' ') != NULL;
    const char *const end = strptime(cell, clock ? "%Y/%m/%d %H:%M:%S" : "%Y/%m/%d", &at);
    if (end == NULL || *end != '\0') {
        return false;
    }
    const time_t seconds = timegm(&at);
    if (seconds % SECONDS_A_DAY == 0) {
        buffer_add_date(text, (double)seconds / SECONDS_A_DAY);
    } else {
        buffer_add_time(text, (double)seconds);
    }
    return true;
}

static void add_sheet_cell(const char *cell, Buffer *text) {
    enum { SURE_DIGITS = 15, DATE_LENGTH = 10 };
    const Text written = text_of(cell);
    double number = 0;
    if (written.length >= DATE_LENGTH && cell[4] == '/' && add_sheet_date(cell, text)) {
        return;
    }
    if (written.length > SURE_DIGITS && strchr(cell, '.') != NULL &&
        number_parse(written, &number)) {
        /* Excel stores 0.1 as 0.10000000000000001. */
        buffer_add_exact(text, number);
    } else if (strpbrk(cell, "\"\t\r\n") == NULL) {
        buffer_add(text, written);
    } else {
        buffer_add_quoted(text, written);
    }
}

static bool add_sheet(OGRLayerH sheet, const char *name, Buffer *text, Error *error) {
    const int columns = OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(sheet));
    OGRFeatureH row = NULL;
    while (text->length <= LIMIT_TABLE_BYTES && (row = OGR_L_GetNextFeature(sheet)) != NULL) {
        for (int column = 0; column < columns; column++) {
            add_sheet_cell(OGR_F_GetFieldAsString(row, column), text);
            buffer_add_byte(text, column + 1 < columns ? '\t' : '\n');
        }
        OGR_F_Destroy(row);
    }
    if (!gdal_check(name, error)) {
        error_append(error, "; save the sheet as CSV");
        return false;
    }
    return table_check_size(name, text->length, 0, 0, error) &&
           (!text->failed || error_memory(error));
}

/* GDAL lists no empty sheet of an xlsx file. */
static bool choose_layer(GDALDatasetH file, const char *wanted, const char *name, OGRLayerH *layer,
                         Error *error) {
    Choice layers = {0};
    size_t index = 0;
    for (int i = 0; i < GDALDatasetGetLayerCount(file); i++) {
        choice_offer(&layers, OGR_L_GetName(GDALDatasetGetLayer(file, i)));
    }
    if (!choice_make(&layers, wanted, name, &index, error)) {
        return false;
    }
    *layer = GDALDatasetGetLayer(file, (int)index);
    return true;
}

bool gdal_read_workbook(Text bytes, const char *name, const char *wanted, Buffer *text,
                        Error *error) {
    /* GDAL goes by the extension. An OpenDocument file names its type first, unpacked. */
    const bool ods = memmem(bytes.start, bytes.length < 100 ? bytes.length : 100, "mimetype", 8);
    const char *const path = ods ? "/vsimem/workbook.ods" : "/vsimem/workbook.xlsx";
    const char *const drivers[] = {"XLSX", "ODS", NULL};
    if (!gdal_start(name, error)) {
        return false;
    }
    /* The header and the style of numbers are for our reader to find, as in any other text. */
    CPLSetConfigOption(ods ? "OGR_ODS_HEADERS" : "OGR_XLSX_HEADERS", "DISABLE");
    CPLSetConfigOption(ods ? "OGR_ODS_FIELD_TYPES" : "OGR_XLSX_FIELD_TYPES", "STRING");
    VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)bytes.start, bytes.length, FALSE));
    GDALDatasetH file = GDALOpenEx(path, GDAL_OF_VECTOR, drivers, NULL, NULL);
    OGRLayerH sheet = NULL;
    const bool ok =
        (file != NULL || error_set(error, "%s: the workbook is damaged; save it again", name)) &&
        choose_layer(file, wanted, name, &sheet, error) && add_sheet(sheet, name, text, error);
    if (file != NULL) {
        GDALClose(file);
    }
    VSIUnlink(path);
    return ok;
}

static VariableType variable_type(OGRFieldType type) {
    return type == OFTInteger || type == OFTInteger64 || type == OFTReal ? VARIABLE_NUMBER
                                                                         : VARIABLE_TEXT;
}

bool gdal_read_attributes(OGRLayerH layer, const char *path, Dataset *dataset, Error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(layer);
    const int columns = OGR_FD_GetFieldCount(fields);
    if (!dataset_begin(dataset, path, 0, (size_t)columns, error)) {
        return false;
    }
    for (int column = 0; column < columns; column++) {
        OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, column);
        dataset_name(dataset, (size_t)column, OGR_Fld_GetNameRef(field));
        dataset->variables[column].type = variable_type(OGR_Fld_GetType(field));
    }
    OGR_L_SetIgnoredFields(layer, (const char *[]){"OGR_GEOMETRY", NULL});
    OGRFeatureH feature = NULL;
    for (bool fits = true; fits && (feature = OGR_L_GetNextFeature(layer)) != NULL;) {
        for (int column = 0; column < columns; column++) {
            gdal_add_field(feature, column, &dataset->table.text);
            fits = dataset_end_field(dataset, (size_t)column);
        }
        OGR_F_Destroy(feature);
    }
    return gdal_check(path, error) && dataset_finish(dataset, error);
}

bool gdal_read_map(const char *path, const char *wanted, Dataset *dataset, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return error_set(error, "%s: a map is read from its file, not from a pipe", path);
    }
    if (!gdal_start(path, error)) {
        return false;
    }
    MapFile map = {0};
    bool ok = false;
    if (EQUAL(CPLGetExtension(path), "dbf")) {
        map.dataset = gdal_open(path, NULL, error);
        ok = map.dataset != NULL && choose_layer(map.dataset, NULL, path, &map.layer, error);
    } else {
        ok = map_file_open(path, wanted, &map, error);
    }
    ok = ok && gdal_read_attributes(map.layer, path, dataset, error);
    map_file_close(&map);
    return ok;
}
