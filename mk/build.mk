# The library and the tools.

## STRICT=1 warnings are errors
## SANITIZE=1 build with ASan and UBSan, apart from the normal build
CFLAGS ?= -O3 -g
OBJ := build/$(if $(SANITIZE),sanitize,release)
BIN := $(if $(SANITIZE),$(OBJ)/bin,bin)

# The serial OpenBLAS, also beneath CHOLMOD and LAPACKE: the threaded one changes last bits with
# the number of threads. Hence DT_RPATH, which unlike DT_RUNPATH reaches indirect libraries.
MULTIARCH := $(shell $(CC) -print-multiarch)
OPENBLAS := /usr/lib/$(MULTIARCH)/openblas-serial
LIBRARY_INCLUDES := $(addprefix -isystem /usr/include/,\
	lua5.4 gdal suitesparse $(MULTIARCH)/openblas-serial)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers
# The name by which a library is loaded at run time: see common/import/lazy.h.
soname = $(shell readelf -d "$$($(CC) -print-file-name=lib$1.so)" 2>/dev/null | sed -n 's/.*soname: .\(.*\)./\1/p')
LANGUAGE := -std=c11 -D_GNU_SOURCE -DLACUNA_VERSION='"$(VERSION)"' -fopenmp \
	-DGDAL_LIBRARY='"$(call soname,gdal)"' -DARCHIVE_LIBRARY='"$(call soname,archive)"' \
	-Icommon -Ibuild/generated $(LIBRARY_INCLUDES)
# The same bits on every machine: nothing is fused or reordered, whatever CFLAGS says. The last two
# change no result, and let roots and selections become vector code.
ARITHMETIC := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(if $(STRICT),-Werror) \
	-ffunction-sections $(CPPFLAGS) $(CFLAGS) $(ARITHMETIC) $(SANITIZERS)
# Of these, each executable keeps only what it uses.
LIBRARIES := -lgdal -lreadstat -lrdata -lcholmod -lamd -lsuitesparseconfig \
	-llapacke -lgsl -lopenblas -lcsv -llua5.4 -lz -lm
LINK_PATHS := -L$(OPENBLAS) -Wl,--as-needed,--disable-new-dtags,-rpath,$(OPENBLAS)
LINK := $(CC) -fopenmp $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -Wl,--gc-sections $(LINK_PATHS)

LIBRARY := $(OBJ)/liblacuna.a
LIBRARY_OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(wildcard common/*/*.c common/*/*/*.c))
TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/*.c))
INTERNAL_TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/internal/*.c))

.PHONY: tools
tools: $(addprefix $(BIN)/,$(TOOLS) $(INTERNAL_TOOLS)) ## build the tools into bin/

$(OBJ)/%.o: %.c $(call setting,$(notdir $(OBJ))-flags,$(filter-out -Werror,$(COMPILE)) $(LINK))
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@.new && mv $@.new $@

$(LIBRARY): $(LIBRARY_OBJECTS) $(call setting,$(notdir $(OBJ))-objects,$(LIBRARY_OBJECTS))
	@rm -f $@.new && $(AR) qcsD $@.new $(LIBRARY_OBJECTS) && mv $@.new $@

$(addprefix $(BIN)/,$(TOOLS) $(INTERNAL_TOOLS)): $(BIN)/%: $(OBJ)/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBRARIES) -o $<.linked && mv $<.linked $@

-include $(wildcard $(OBJ)/*/*.d $(OBJ)/*/*/*.d $(OBJ)/*/*/*/*.d)
