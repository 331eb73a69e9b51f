#include "io/modules/gdal/layer.h"

#include "io/text/source.h"

#include <cpl_http.h>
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

void gdal_start(void) {
    if (GDALGetDriverCount() > 0) {
        return;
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

static GDALDatasetH open_name(const char *name, const char *path, Error *error) {
    /* Else reading a GML file leaves a schema beside it. */
    const char *const options[] = {"@WRITE_GFS=NO", NULL};
    CPLErrorReset();
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_VECTOR, NULL, options, NULL);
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
        if (OGR_L_GetGeomType(layer) == wkbNone && !has_extension(map->path, "dbf")) {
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

static bool find_layer(const char *path, const char *layer, MapFile *map, Error *error) {
    char *const name = local_name(path, error);
    if (name == NULL) {
        return false;
    }
    char **const candidates = candidate_names(name);
    LayerSearch search = {.wanted = layer};
    bool opened = false;
    for (int i = 0; candidates[i] != NULL; i++) {
        GDALDatasetH dataset = open_name(candidates[i], path, error);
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

static void close_map(MapFile *map) {
    for (size_t i = 0; i < map->held.length / sizeof(OGRFeatureH); i++) {
        OGR_F_Destroy(((OGRFeatureH *)map->held.bytes)[i]);
    }
    if (map->dataset != NULL) {
        GDALClose(map->dataset);
    }
    buffer_free(&map->held);
    CPLFree(map);
}

static MapFile *open_map(const char *path, const char *layer, Error *error) {
    gdal_start();
    MapFile *const map = CPLCalloc(1, sizeof *map);
    map->path = path;
    if (!find_layer(path, layer, map, error)) {
        close_map(map);
        return NULL;
    }
    return map;
}

static const char *layer_name(const MapFile *map) {
    return OGR_L_GetName(map->layer);
}

MODULE_EXPORT const GdalModule lacuna_module = {.open = open_map,
                                                .close = close_map,
                                                .layer_name = layer_name,
                                                .read_attributes = gdal_read_attributes,
                                                .read_features = gdal_read_features,
                                                .write_package = gdal_write_package,
                                                .read_ods = gdal_read_ods};
