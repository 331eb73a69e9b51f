# One non-recursive make for the tools, the tests and the studies. `make help` lists the targets.

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.DEFAULT_GOAL := tools
MAKEFLAGS += --no-builtin-rules
export LC_ALL := C.UTF-8

VERSION := 0.2.0

include mk/functions.mk
include mk/setup.mk

# While `setup` is still to run, the libraries that the rest asks about may not be there.
ifndef SETUP_PENDING
ifeq ($(filter oneshell,$(.FEATURES)),)
$(error this make is too old; after `make setup`, use gmake)
endif
ifeq ($(shell uname),Darwin)
include mk/homebrew.mk
endif
include mk/libraries.mk mk/build.mk
include mk/check.mk mk/lint.mk
include pipeline/territories.mk mk/fuzz.mk mk/install.mk mk/portable.mk
include pipeline/sources.mk pipeline/methods.mk pipeline/plot.mk
include replication/marbach/rules.mk replication/marbach/table2.mk
include replication/puranik/rules.mk pipeline/dataset.mk replication/beyond/rules.mk
include replication/report/rules.mk
include replication/all.mk
include $(wildcard bindings/r/rules.mk)
endif

.PHONY: clean help
clean: ## remove the tools, the build and the results, but keep the data
	rm -rf bin lib build results

help: ## list the targets and settings
	@mk/help.sh $(MAKEFILE_LIST)
