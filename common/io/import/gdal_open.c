#include "io/import/gdal_open.h"

#include "frame/number.h"
#include "io/import/dataset.h"
#include "io/import/gdal_lazy.h"
#include "io/text/source.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static CPLHTTPResult *refuse_fetch(const char *address, CSLConstList options,
                                   GDALProgressFunc progress, void *progress_state,
                                   CPLHTTPFetchWriteFunc write, void *write_state, void *state) {
    (void)address, (void)options, (void)progress, (void)progress_state;
    (void)write, (void)write_state, (void)state;
    CPLHTTPResult *const result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("only local files are read");
    return result;
}

/* Some drivers talk to servers, run programs or follow a file's pointers to other sources. */
static bool reads_files_only(GDALDriverH driver) {
    static const char *const others[] = {"OGR_VRT", "HTTP",  "GPSBabel", "ODBC",     "PGeo",
                                         "OGCAPI",  "GMLAS", "OGR_OGDI", "WFS",      "OAPIF",
                                         "CSW",     "MySQL", "NGW",      "PLSCENES", NULL};
    return GDALGetMetadataItem(driver, GDAL_DCAP_VECTOR, NULL) != NULL &&
           GDALGetMetadataItem(driver, GDAL_DMD_CONNECTION_PREFIX, NULL) == NULL &&
           CSLFindString((CSLConstList)others, GDALGetDriverShortName(driver)) < 0;
}

bool gdal_start(const char *path, Error *error) {
    if (!lazy_load(GDAL_LIBRARY, path, error)) {
        return false;
    }
    if (GDALGetDriverCount() > 0) {
        return true;
    }
    CPLSetErrorHandler(CPLQuietErrorHandler);
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    setenv("PROJ_NETWORK", "OFF", 1);
    GDALAllRegister();
    for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
        GDALDriverH driver = GDALGetDriver(i);
        if (!reads_files_only(driver)) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
    return true;
}

bool gdal_check(const char *path, Error *error) {
    const bool failed = CPLGetLastErrorType() >= CE_Failure;
    if (failed) {
        error_format(error, false, "%s: %s", path, CPLGetLastErrorMsg());
    }
    CPLErrorReset();
    return !failed;
}

static bool has_extension(const char *path, const char *extension) {
    return EQUAL(CPLGetExtension(path), extension);
}

/* GDAL wants to seek, so a pipe or a gzip stream is handed over as a file in its memory. */
static char *copy_to_memory(const char *path, Error *error) {
    Source *const source = source_open(path, error);
    if (source == NULL) {
        return NULL;
    }
    Buffer bytes = {0};
    const bool whole = source_read_all(source, &bytes, error);
    source_close(source);
    if (!whole) {
        buffer_free(&bytes);
        return NULL;
    }
    char *const name = CPLStrdup(CPLSPrintf(
        "/vsimem/%s", has_extension(path, "gz") ? CPLGetBasename(path) : CPLGetFilename(path)));
    VSIFCloseL(VSIFileFromMemBuffer(name, (GByte *)bytes.bytes, bytes.length, TRUE));
    return name;
}

/* The name by which GDAL sees the file as a file, and not as an address or as inline text. */
static char *local_name(const char *path, Error *error) {
    if (!gdal_start(path, error)) {
        return NULL;
    }
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && (stat(path, &status) != 0 || access(path, R_OK) != 0)) {
        error_format(error, false, "%s: %s", path, strerror(errno));
        return NULL;
    }
    if (has_extension(path, "gz") || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
        return copy_to_memory(path, error);
    }
    return CPLStrdup(CPLSPrintf("%s%s", path[0] == '/' ? "/." : "./", path));
}

static GDALDatasetH open_name(const char *name, const char *path, const char *const *options,
                              Error *error) {
    /* Else reading a GML file leaves a schema beside it. */
    char **const all = CSLAddString(CSLDuplicate((CSLConstList)options), "@WRITE_GFS=NO");
    CPLErrorReset();
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_VECTOR, NULL, (const char **)all, NULL);
    CSLDestroy(all);
    if (dataset == NULL && strstr(CPLGetLastErrorMsg(), "SHAPE_RESTORE_SHX") != NULL) {
        error_format(error, false,
                     "%s: the .shx file is missing; keep a shapefile's .shp, .shx, "
                     ".dbf and .prj together",
                     path);
    } else if (dataset == NULL && gdal_check(path, error)) {
        error_format(error, false, "%s: damaged, or not in a format of local files that GDAL reads",
                     path);
    }
    CPLErrorReset();
    return dataset;
}

GDALDatasetH gdal_open(const char *path, const char *const *options, Error *error) {
    char *const name = local_name(path, error);
    GDALDatasetH dataset = name != NULL ? open_name(name, path, options, error) : NULL;
    CPLFree(name);
    return dataset;
}

static bool is_map_member(const char *member) {
    static const char *const extensions[] = {"shp",      "gpkg",   "geojson", "json", "geojsonl",
                                             "topojson", "sqlite", "kml",     "gml",  "fgb",
                                             "tab",      "mif",    "gdb",     NULL};
    char *const name = CPLStrdup(CPLCleanTrailingSlash(member));
    /* The zips of macOS hold a hidden twin of each file. */
    const bool found = CPLGetFilename(name)[0] != '.' &&
                       CSLFindString((CSLConstList)extensions, CPLGetExtension(name)) >= 0;
    CPLFree(name);
    return found;
}

/* The maps inside a zip, or else the file itself. */
static char **candidate_names(const char *name) {
    char *const archive =
        CPLStrdup(CPLSPrintf(has_extension(name, "zip") ? "/vsizip/%s" : "/vsizip/{%s}", name));
    char **const members = has_extension(name, "kmz") ? NULL : VSIReadDirRecursive(archive);
    char **names = NULL;
    for (int i = 0; members != NULL && members[i] != NULL; i++) {
        if (is_map_member(members[i])) {
            names = CSLAddString(names, CPLFormFilename(archive, members[i], NULL));
        }
    }
    CSLDestroy(members);
    CPLFree(archive);
    return names != NULL ? names : CSLAddString(NULL, name);
}

typedef struct {
    const char *wanted;
    size_t matches;
    Buffer names;
} LayerSearch;

/* The map takes the dataset over if it holds the first match. */
static void search_layers(GDALDatasetH dataset, LayerSearch *search, MapFile *map) {
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (OGR_L_GetGeomType(layer) == wkbNone) {
            continue;
        }
        const char *const name = OGR_L_GetName(layer);
        buffer_printf(&search->names, "%s%s", search->names.length > 0 ? ", " : "", name);
        if ((search->wanted == NULL || EQUAL(search->wanted, name)) && search->matches++ == 0) {
            map->dataset = dataset;
            map->layer = layer;
        }
    }
    if (map->dataset != dataset) {
        GDALClose(dataset);
    }
}

static bool check_search(const LayerSearch *search, const char *path, Error *error) {
    const Text names = buffer_text(&search->names);
    if (search->matches == 1) {
        return true;
    }
    if (names.length == 0) {
        return error_set(error,
                         "%s: holds no shapes; a map is a shapefile (or its zip), "
                         "GeoPackage, GeoJSON or the like",
                         path);
    }
    if (search->matches == 0) {
        return error_set(error, "%s: no layer '%s'; its layers are %.*s", path, search->wanted,
                         (int)names.length, names.start);
    }
    return error_set(error, "%s: holds several layers; choose with --layer among %.*s", path,
                     (int)names.length, names.start);
}

bool map_file_open(const char *path, const char *layer, MapFile *map, Error *error) {
    *map = (MapFile){.path = path};
    char *const name = local_name(path, error);
    if (name == NULL) {
        return false;
    }
    char **const candidates = candidate_names(name);
    LayerSearch search = {.wanted = layer};
    bool opened = false;
    for (int i = 0; candidates[i] != NULL; i++) {
        GDALDatasetH dataset = open_name(candidates[i], path, NULL, error);
        if (dataset != NULL) {
            opened = true;
            search_layers(dataset, &search, map);
        }
    }
    const bool found = opened && check_search(&search, path, error);
    CPLErrorReset();
    buffer_free(&search.names);
    CSLDestroy(candidates);
    CPLFree(name);
    return found;
}

void map_file_list_fields(const MapFile *map, Error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(map->layer);
    const int count = OGR_FD_GetFieldCount(fields);
    error_append(error, "; %s",
                 count > 0 ? "its fields are " : "it has none (a shapefile's are in its .dbf)");
    for (int i = 0; i < count; i++) {
        error_append(error, "%s%s", i > 0 ? ", " : "",
                     OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i)));
    }
}

static bool find_field(const MapFile *map, Text name, int *field, Error *error) {
    *field =
        OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(map->layer), CPLSPrintf("%.*s", TEXT_ARGS(name)));
    if (*field >= 0 || text_equal_folded(name, text_of("fid")) ||
        (name.length > 0 && text_equal_folded(name, text_of(OGR_L_GetFIDColumn(map->layer))))) {
        return true;
    }
    error_format(error, false, "%s: no field '%.*s'", map->path, TEXT_ARGS(name));
    map_file_list_fields(map, error);
    error_append(error, "; name the one that holds the ids with --id");
    return false;
}

bool map_file_id_fields(const MapFile *map, const char *names, IdFields *id, Error *error) {
    id->count = 0;
    Text rest = text_of(names);
    for (Text name; text_split(&rest, ',', &name); id->count++) {
        if (id->count == MOST_ID_FIELDS) {
            return error_usage(error, "--id takes at most %d fields", MOST_ID_FIELDS);
        }
        if (!find_field(map, text_trim(name), &id->field[id->count], error)) {
            return false;
        }
    }
    return true;
}

void map_file_close(MapFile *map) {
    if (map->dataset != NULL) {
        GDALClose(map->dataset);
    }
    *map = (MapFile){0};
}

void gdal_add_field(OGRFeatureH feature, int field, Buffer *out) {
    if (field == FIELD_FEATURE_ID) {
        buffer_add_integer(out, OGR_F_GetFID(feature));
        return;
    }
    if (!OGR_F_IsFieldSetAndNotNull(feature, field)) {
        return;
    }
    if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, field)) == OFTReal) {
        buffer_add_exact(out, OGR_F_GetFieldAsDouble(feature, field));
        return;
    }
    buffer_add_cell(out, OGR_F_GetFieldAsString(feature, field));
}
