# The linters. Under -j they run side by side.

## FILES='A B' lint or format only these
FILES ?= $(shell find $(wildcard .ci .github bindings common docs examples fixtures mk pipeline \
	replication tests tools) -type f)
C_FILES = $(filter %.c %.h,$(FILES))
# $(call lint,PATTERNS,COMMAND) runs the command on those of the files that match, if any do.
lint = $(if $(filter $1,$(FILES)),$2 $(filter $1,$(FILES)))
LINTERS := $(addprefix lint-,format layers shell lua python r workflows tidy)

.PHONY: lint format $(LINTERS)
lint: $(LINTERS) ## run the linters, and check which folders include which

lint-format:
	@$(call lint,%.c %.h,clang-format --dry-run -Werror)
lint-layers:
	@$(call lint,common/%.c common/%.h tools/%.c,lua5.4 mk/layers.lua)
lint-shell:
	@$(call lint,%.sh .ci/run,shellcheck -x)
lint-lua:
	@$(call lint,%.lua,luacheck --quiet --std lua54)
lint-python:
	@$(call lint,%.py,ruff check --quiet --no-cache --extend-select ANN)
	@$(call lint,%.py,mypy --strict --ignore-missing-imports --no-error-summary --cache-dir build/mypy)
lint-r:
	@$(call lint,%.R,Rscript mk/lint.R)
lint-workflows:
	@$(call lint,.github/workflows/%,actionlint)

TIDY_FLAGS = $(subst ',,$(LANGUAGE)) $(WARNINGS) $(BINDING_INCLUDES)
lint-tidy: $$(GENERATED)
	@echo $(filter %.c,$(FILES)) | xargs -r -n 1 -P "$$(nproc)" bash -o pipefail -c \
		'clang-tidy --quiet "$$1" -- $$0 2>&1 | { ! grep -v "warnings\? generated"; }' $(call quote,$(TIDY_FLAGS))

format: ## format the C sources
	clang-format -i $(C_FILES)
