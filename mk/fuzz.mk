# Each tests/fuzz/NAME.c is a libFuzzer target, with its seeds in tests/fuzz/seeds/NAME/. `make test`
# runs it briefly, on seeded mutations and without clang; `make fuzz` runs libFuzzer itself.

## FUZZ_SECONDS=N how long make fuzz runs each target (default 600); ONLY=NAME picks one
FUZZ_SECONDS ?= 600
FUZZ_NAMES := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ := build/fuzz

PROPERTY_TESTS := $(addprefix $(OBJ)/tests/fuzz/,$(if $(filter $(ONLY)%,fuzz),$(FUZZ_NAMES),\
	$(filter $(ONLY)%,$(FUZZ_NAMES))))
UNIT_TESTS += $(PROPERTY_TESTS)
test: $(PROPERTY_TESTS)

$(PROPERTY_TESTS): %: %.o $(OBJ)/tests/fuzz/driver/mutate.o $(LIBRARY)
	@$(call link,$(TEST_LIBRARIES))

# Without OpenMP, whose threads would blur the coverage.
FUZZ_CFLAGS := -g -fsanitize=fuzzer-no-link
.PHONY: fuzzers
fuzzers:
	@$(MAKE) --no-print-directory BUILD=fuzz CC=clang SANITIZE=1 WITHOUT=openmp CFLAGS='$(FUZZ_CFLAGS)' \
		$(addprefix $(FUZZ)/,$(filter $(ONLY)%,$(FUZZ_NAMES)))

$(FUZZ_NAMES:%=$(FUZZ)/%): $(FUZZ)/%: $(FUZZ)/tests/fuzz/%.o $(LIBRARY) | $(MODULES)
	@$(call link,-fsanitize=fuzzer $(LIBRARIES) $(call run_path,lib/lacuna))

.PHONY: fuzz $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(addprefix fuzz-,$(filter $(ONLY)%,$(FUZZ_NAMES))) ## fuzz the readers under ASan and UBSan (after make setup-dev)

# What fails is kept as build/fuzz/NAME-crash-..., for `build/fuzz/NAME FILE` to show again.
$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(FUZZ)/corpus/$*
	@$(FUZZ)/$* -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=20 -rss_limit_mb=2048 \
		-artifact_prefix=$(FUZZ)/$*- $(FUZZ)/corpus/$* tests/fuzz/seeds/$* 2>$(FUZZ)/$*.log || \
		{ tail -n 60 $(FUZZ)/$*.log && exit 1; }
	@echo "$*: no finding; $$(tail -n 1 $(FUZZ)/$*.log)"
