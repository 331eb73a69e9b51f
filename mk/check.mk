# Tests, linters, comparisons with peers, and benchmarks.

## ONLY=NAME run only the test, peer or bench files whose name starts so
## PEERS=DIR a conda prefix with the peers that Debian lacks: see docs/speed.md
CHECK_ENVIRONMENT = BIN=$(BIN) MIRROR=$(call quote,$(MIRROR)) PEERS=$(call quote,$(PEERS)) OFFLINE=1
scripts_in = $(filter-out %/lib.sh,$(wildcard tests/$1/$(ONLY)*.sh))
UNIT_TESTS := $(patsubst %.c,$(OBJ)/%,$(wildcard tests/unit/$(ONLY)*.c))

$(UNIT_TESTS): %: %.o $(LIBRARY)
	@$(call link,$(TEST_LIBRARIES))

.PHONY: test peers bench lint format
test: tools $(UNIT_TESTS) ## run the tests; those on real data are skipped without it
	@$(CHECK_ENVIRONMENT) SANITIZE=$(SANITIZE) tests/run.sh $(UNIT_TESTS) $(call scripts_in,commands)

peers: tools ## check results against R's packages (after make setup-dev)
	@$(CHECK_ENVIRONMENT) VERBOSE=1 tests/run.sh $(call scripts_in,peers)

bench: tools ## time each tool against its fastest peer, into results/bench.tsv
	@$(CHECK_ENVIRONMENT) tests/bench.sh $(call scripts_in,bench)

## FILES='A B' lint or format only these
FILES ?= $(shell find .ci common tools tests fixtures pipeline replication mk docs examples \
	-type f 2>/dev/null)
C_FILES = $(filter %.c %.h,$(FILES))

lint: $$(GENERATED) ## run clang-format, clang-tidy, luacheck, shellcheck, ruff and mypy
	@echo $(C_FILES) | xargs -r clang-format --dry-run -Werror
	@echo $(filter %.sh .ci/run,$(FILES)) | xargs -r shellcheck -x
	@echo $(filter %.lua,$(FILES)) | xargs -r luacheck --quiet --std lua54
	@echo $(filter %.py,$(FILES)) | xargs -r ruff check --quiet --no-cache --extend-select ANN
	@echo $(filter %.py,$(FILES)) | xargs -r mypy --strict --ignore-missing-imports \
		--no-error-summary --cache-dir build/mypy
	@echo $(filter %.c,$(FILES)) | xargs -r -n 1 -P "$$(nproc)" sh -c \
		'clang-tidy --quiet "$$1" -- $$0 2>&1 | { ! grep -v "warnings\? generated"; }' \
		$(call quote,$(subst ',,$(LANGUAGE)) $(WARNINGS))

format: ## format the C sources
	clang-format -i $(C_FILES)
