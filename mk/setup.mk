# `setup` must end before any other goal starts, under -j too. Make remakes an included file before
# everything else and then starts over, so the packages are installed as that file's recipe.

.PHONY: setup setup-dev
setup: ## install the Debian, Ubuntu or Homebrew packages that the tools, tests and studies need
	@:
setup-dev: ## the same, and the linters, the peers, and what make bench needs to build version 0.1
	@:

SETUP_GOALS := $(filter setup setup-dev,$(MAKECMDGOALS))
ifneq ($(SETUP_GOALS),)
ifeq ($(MAKE_RESTARTS)$(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS)))),)
SETUP_PENDING := yes
-include build/setup.mk
build/setup.mk: FORCE
	@mkdir -p build
	@if mk/install-packages.sh run $(if $(filter setup-dev,$(SETUP_GOALS)),lint peers previous); \
	then echo >$@; else echo '$$(if $$(MAKE_RESTARTS),$$(error setup failed))' >$@; fi
else
-include build/setup.mk
endif
endif

.PHONY: FORCE
FORCE:
