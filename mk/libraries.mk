# The compiler's ways, and the libraries, for the machine that CC builds for.

## PKG_CONFIG_PATH=DIRS where else to look for libraries
## BLAS='FLAGS' how to link BLAS and LAPACK (default: OpenBLAS, or else what pkg-config has)
## WITHOUT='A B' build without some of: openmp gdal libarchive readstat
PKG_CONFIG ?= pkg-config
pkg_config = $(shell PKG_CONFIG_PATH=$(call quote,$(PKG_CONFIG_PATH)) $(PKG_CONFIG) $1 2>/dev/null)
# $(call find_package,NAMES): the first of a library's names that pkg-config knows.
find_package = $(if $1,$(if $(call pkg_config,--modversion $(firstword $1)),$(firstword $1),$(call \
	find_package,$(wordlist 2,$(words $1),$1))))
# $(call has_header,FILE[,FLAGS]), for what has no file for pkg-config.
has_header = $(shell $(CC) $(CPPFLAGS) $2 -include $1 -E -x c /dev/null >/dev/null 2>&1 && echo yes)
wanted = $(filter-out $(WITHOUT),$1)

# Each executable keeps only the code and the libraries that it uses.
APPLE := $(filter darwin% macos%,$(subst -, ,$(shell $(CC) -dumpmachine)))
ifdef APPLE
ONLY_WHAT_IS_USED := -Wl,-dead_strip,-dead_strip_dylibs
OWN_FOLDER := @loader_path
SHARED_LIBRARY_NAME := liblacuna.dylib
SHARED_LIBRARY_FLAGS := -Wl,-install_name,@rpath/$(SHARED_LIBRARY_NAME) '-Wl,-exported_symbol,_lacuna_*'
POSITION_INDEPENDENT := -fPIC
else
POSITION_INDEPENDENT := -fPIC -fno-semantic-interposition
ONLY_WHAT_IS_USED := -Wl,--gc-sections,--as-needed
OWN_FOLDER := $$ORIGIN
SHARED_LIBRARY_NAME := liblacuna.so
SHARED_LIBRARY_FLAGS := -Wl,-soname,$(SHARED_LIBRARY_NAME),--version-script,mk/exports.map,-z,defs
endif

# Apple's compiler has OpenMP, but not the option. Without threads, `omp simd` still gives vectors.
openmp_by = $(and $(call wanted,openmp),$(call has_header,omp.h,$1),$1)
OPENMP := $(or $(call openmp_by,-fopenmp),$(call openmp_by,-Xpreprocessor -fopenmp),-fopenmp-simd)
OPENMP_LINK := $(if $(filter -Xpreprocessor,$(OPENMP)),-lomp,$(OPENMP))

LUA_PACKAGE := $(call find_package,lua5.4 lua-5.4 lua)
HAVE_READSTAT := $(and $(call wanted,readstat),$(call has_header,readstat.h))
PACKAGE_gdal := $(call find_package,$(call wanted,gdal))
PACKAGE_archive := $(call find_package,$(call wanted,libarchive))

ifndef BLAS
BLAS := $(call pkg_config,--libs $(or $(call find_package,openblas),lapack blas))
endif
# A library outside the system's folders is looked for at run time where it was found.
with_run_paths = $1 $(patsubst -L%,-Wl$(comma)-rpath$(comma)%,$(filter -L%,$1))
package_libraries = $(call with_run_paths,$(call pkg_config,--libs $1))

LIBRARY_INCLUDES := $(if $(HAVE_READSTAT),-DHAVE_READSTAT) $(patsubst -I%,-isystem %,$(call \
	pkg_config,--cflags zlib $(LUA_PACKAGE) $(PACKAGE_gdal) $(PACKAGE_archive)))
# Only some C libraries hold iconv themselves.
ICONV := $(if $(findstring libiconv_open,$(shell $(CC) $(CPPFLAGS) -include iconv.h -E -x c /dev/null 2>&1))$(APPLE),-liconv)
LIBRARIES := $(if $(HAVE_READSTAT),-lreadstat) $(call package_libraries,zlib $(LUA_PACKAGE)) \
	$(ICONV) $(call with_run_paths,$(BLAS)) -lm
LACKS_FORMATS := $(if $(and $(HAVE_READSTAT),$(PACKAGE_gdal),$(PACKAGE_archive)),,yes)
TEST_LIBRARIES = $(call package_libraries,cmocka) $(LIBRARIES)

require_libraries = $(if $(and $(LUA_PACKAGE),$(strip $(BLAS))),,$(error $(PKG_CONFIG) finds no \
	$(if $(LUA_PACKAGE),BLAS and LAPACK,Lua 5.4); run `make setup`, or see docs/install.md))
