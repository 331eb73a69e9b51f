#include "io/modules/gdal/layer.h"

#include "frame/calendar.h"
#include "frame/number.h"
#include "io/import/choice.h"
#include "io/import/moment.h"
#include "io/text/comma.h"

/* GDAL spells a date as 2015/12/31, perhaps with a time. False if the cell is not one. */
static bool add_sheet_date(Text cell, Buffer *text) {
    char iso[MOMENT_BYTES] = "";
    double seconds = 0;
    if (cell.length < strlen("2015/12/31") || cell.length >= sizeof iso || cell.start[4] != '/') {
        return false;
    }
    for (size_t i = 0; i < cell.length; i++) {
        iso[i] = (char)(cell.start[i] == '/' ? '-' : cell.start[i]);
    }
    if (moment_read(VARIABLE_CLOCK, text_of(iso), &seconds)) {
        buffer_add_moment(text, seconds);
        return true;
    }
    const bool date = moment_read(VARIABLE_DATE, text_of(iso), &seconds);
    buffer_add_string(text, date ? iso : "");
    return date;
}

static void add_sheet_cell(const char *cell, Buffer *text) {
    enum { SURE_DIGITS = 15 };
    const Text written = text_of(cell);
    double number = 0;
    if (written.length > SURE_DIGITS && strchr(cell, '.') != NULL &&
        number_parse(written, &number)) {
        /* 0.1 may be stored as 0.10000000000000001. */
        buffer_add_exact(text, number);
    } else if (strpbrk(cell, "\"\t\r\n") != NULL) {
        buffer_add_quoted(text, written);
    } else if (!add_sheet_date(written, text)) {
        buffer_add(text, written);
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

static bool add_chosen_sheet(GDALDatasetH file, const char *name, const char *wanted, Buffer *text,
                             Error *error) {
    Choice sheets = {.prefers_data = true};
    size_t index = 0;
    for (int i = 0; i < GDALDatasetGetLayerCount(file); i++) {
        choice_offer(&sheets, text_of(OGR_L_GetName(GDALDatasetGetLayer(file, i))));
    }
    return choice_make(&sheets, wanted, name, &index, error) &&
           add_sheet(GDALDatasetGetLayer(file, (int)index), name, text, error);
}

bool gdal_read_ods(Text bytes, const char *name, const char *wanted, Buffer *text, Error *error) {
    const char *const path = "/vsimem/workbook.ods";
    gdal_start();
    /* The header and the style of numbers are for our reader to find, as in any other text. */
    CPLSetConfigOption("OGR_ODS_HEADERS", "DISABLE");
    CPLSetConfigOption("OGR_ODS_FIELD_TYPES", "STRING");
    VSIFCloseL(VSIFileFromMemBuffer(path, (GByte *)bytes.start, bytes.length, FALSE));
    GDALDatasetH file = GDALOpenEx(path, GDAL_OF_VECTOR, (const char *[]){"ODS", NULL}, NULL, NULL);
    const bool ok = file != NULL
                        ? add_chosen_sheet(file, name, wanted, text, error)
                        : error_set(error, "%s: the workbook is damaged; save it again", name);
    if (file != NULL) {
        GDALClose(file);
    }
    VSIUnlink(path);
    return ok;
}

static void add_date(OGRFeatureH feature, int field, Column *column) {
    Date date = {0};
    int clock[4];
    OGR_F_GetFieldAsDateTime(feature, field, &date.year, &date.month, &date.day, &clock[0],
                             &clock[1], &clock[2], &clock[3]);
    column_add_cell(column, text_of(CPLSPrintf("%04d-%02d-%02d", date.year, date.month, date.day)));
}

void gdal_add_field(OGRFeatureH feature, int field, Column *column) {
    if (field == FIELD_FEATURE_ID) {
        column_add_cell(column, text_of(CPLSPrintf(CPL_FRMT_GIB, OGR_F_GetFID(feature))));
        return;
    }
    const OGRFieldType type = OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, field));
    if (!OGR_F_IsFieldSetAndNotNull(feature, field)) {
        column_add_cell(column, text_of(""));
    } else if (type == OFTReal) {
        column_add(column, column_enter_exact(column, OGR_F_GetFieldAsDouble(feature, field)), 1);
    } else if (type == OFTDate) {
        add_date(feature, field, column);
    } else {
        column_add_cell(column, text_of(OGR_F_GetFieldAsString(feature, field)));
    }
}

static VariableType variable_type(OGRFieldType type) {
    if (type == OFTInteger || type == OFTInteger64 || type == OFTReal) {
        return VARIABLE_NUMBER;
    }
    return type == OFTDate ? VARIABLE_DATE : VARIABLE_TEXT;
}

bool gdal_read_attributes(const MapFile *map, Dataset *dataset, Error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(map->layer);
    const int columns = OGR_FD_GetFieldCount(fields);
    if (!dataset_begin(dataset, map->path, 0, (size_t)columns, error)) {
        return false;
    }
    for (int column = 0; column < columns; column++) {
        OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, column);
        dataset_name(dataset, (size_t)column, text_of(OGR_Fld_GetNameRef(field)));
        dataset->variables[column].type = variable_type(OGR_Fld_GetType(field));
        dataset->variables[column].integer64 = OGR_Fld_GetType(field) == OFTInteger64;
    }
    OGR_L_SetIgnoredFields(map->layer, (const char *[]){"OGR_GEOMETRY", NULL});
    OGR_L_ResetReading(map->layer);
    OGRFeatureH feature = NULL;
    while (dataset_fits(dataset) && (feature = OGR_L_GetNextFeature(map->layer)) != NULL) {
        for (int column = 0; column < columns; column++) {
            gdal_add_field(feature, column, &dataset->table.column[column]);
        }
        OGR_F_Destroy(feature);
    }
    return gdal_check(map->path, error) && dataset_finish(dataset, error);
}
