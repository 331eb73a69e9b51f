# The library, the tools, and the modules that they load.

## STRICT=1 warnings are errors
## SANITIZE=1 build with ASan and UBSan, or with SANITIZE=thread, apart from the normal build
## BUILD=NAME build in build/NAME/, apart from the normal build, as for another CC
CFLAGS ?= -O3 -g
BUILD := $(if $(SANITIZE),sanitize$(if $(filter thread,$(SANITIZE)),-thread),release)
OBJ := build/$(BUILD)
BIN := $(if $(filter release,$(BUILD)),bin,$(OBJ)/bin)
LIB := $(BIN:bin=lib)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers -Wno-unknown-pragmas -Wno-enum-float-conversion
DIALECT := -std=c11 -D_GNU_SOURCE -DLACUNA_VERSION='"$(VERSION)"' -Icommon -Ibuild/generated
LANGUAGE := $(DIALECT) $(OPENMP) $(LIBRARY_INCLUDES)
# The same bits on every machine: nothing is fused or reordered, whatever CFLAGS says. The last two
# change no result, and let roots and selections become vector code.
ARITHMETIC := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
ifeq ($(SANITIZE),thread)
SANITIZERS := -O1 -fsanitize=thread
else ifdef SANITIZE
SANITIZERS := -O1 -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all
# ASan loads the modules for the tool, and so sees only the older kind of run path.
ONLY_WHAT_IS_USED += $(if $(filter %.so,$(SHARED_LIBRARY_NAME)),-Wl$(comma)--disable-new-dtags)
endif
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(if $(STRICT),-Werror) $(POSITION_INDEPENDENT) \
	-ffunction-sections $(CPPFLAGS) $(CFLAGS) $(ARITHMETIC) $(SANITIZERS)
LINK := $(CC) $(OPENMP_LINK) -pthread $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $(ONLY_WHAT_IS_USED)

COMMON_SOURCES := $(sort $(wildcard common/*/*.c common/*/*/*.c common/*/*/*/*.c))
CORE_SOURCES := $(filter-out common/io/%,$(COMMON_SOURCES))
objects_of = $(patsubst %.c,$(OBJ)/%.o,$1)
LIBRARY := $(OBJ)/liblacuna.a
LIBRARY_OBJECTS := $(call objects_of,$(filter-out common/io/modules/%,$(COMMON_SOURCES)))
TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/*.c))
INTERNAL_TOOLS := $(patsubst tools/%.c,%,$(wildcard tools/internal/*.c))
EXECUTABLES := $(addprefix $(BIN)/,$(TOOLS) $(INTERNAL_TOOLS))
# GDAL and libarchive take longer to load than a small job takes to run. So the code that calls
# each is a module, built if the library is there, and loaded when a file needs it.
MODULES := $(foreach module,gdal archive,$(if $(PACKAGE_$(module)),$(LIB)/lacuna/lacuna-$(module).so))
API_OBJECTS := $(filter $(OBJ)/common/api/% %/imputer_main.o,$(LIBRARY_OBJECTS))
SHARED_LIBRARY := $(if $(API_OBJECTS),$(LIB)/$(SHARED_LIBRARY_NAME))

.PHONY: tools
tools: $(EXECUTABLES) $(MODULES) $(SHARED_LIBRARY) ## build the tools into bin/, and the library into lib/

$(OBJ)/%.o: %.c $(call setting,$(BUILD)-flags,$(filter-out -Werror,$(COMPILE))) | $$(GENERATED)
	@$(require_libraries)mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@.new && mv $@.new $@

$(LIBRARY): $(LIBRARY_OBJECTS) $(call setting,$(BUILD)-link,$(LINK) $(LIBRARY_OBJECTS) $(LIBRARIES))
	@rm -f $@.new && $(AR) qcs $@.new $(LIBRARY_OBJECTS) && mv $@.new $@

# $(call link,FLAGS) makes the target, whole or not at all.
link = mkdir -p $(@D) && $(LINK) $(filter %.o,$^) $(LIBRARY) $1 -o $@.new && mv $@.new $@
# $(call run_path,FOLDER): where the modules are, seen from the target.
run_path = '-Wl,-rpath,$(OWN_FOLDER)/$1'

$(EXECUTABLES:$(BIN)/%=$(OBJ)/linked/%): $(OBJ)/linked/%: $(OBJ)/tools/%.o $(LIBRARY)
	@$(call link,$(LIBRARIES) $(call run_path,$(if $(filter internal/%,$*),../)../lib/lacuna))

# A tool whose bytes are the same keeps its date, so that its studies are not run again. The +
# lets `make --question` see that too.
$(EXECUTABLES): $(BIN)/%: $(OBJ)/linked/% | $(MODULES)
	+@[[ ! -e $< ]] || cmp -s $< $@ || { mkdir -p $(@D) && cp $< $<.copy && mv $<.copy $@; }

$(MODULES): $(LIB)/lacuna/lacuna-%.so: $$(call objects_of,$$(wildcard common/io/modules/$$*/*.c)) $(LIBRARY)
	@$(call link,-shared $(call package_libraries,$(PACKAGE_$*)) $(LIBRARIES))

$(LIB)/$(SHARED_LIBRARY_NAME): $(API_OBJECTS) $(LIBRARY) mk/exports.map
	@$(call link,-shared $(SHARED_LIBRARY_FLAGS) $(LIBRARIES) $(call run_path,lacuna))

-include $(wildcard $(patsubst %.o,%.d,$(call objects_of,$(COMMON_SOURCES))) \
	$(OBJ)/tools/*.d $(OBJ)/tools/*/*.d $(OBJ)/tests/*/*.d $(OBJ)/tests/*/*/*.d)
