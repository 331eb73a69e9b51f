# The R package.

R_SOURCE := bindings/r
R_BUILD := build/r
R_TARBALL := build/lacuna_$(VERSION).tar.gz
R_FILES = $(shell find $(R_SOURCE) -type f -not -path '*/src/core/*') $(CORE_SOURCES) \
	$(filter-out common/io/%,$(wildcard common/*.h common/*/*.h common/*/*/*.h common/*/*/*/*.h)) \
	$(addprefix pipeline/,territories.tsv holders.tsv regions.tsv)
BINDING_SOURCES := $(wildcard $(R_SOURCE)/src/*.c)
BINDING_INCLUDES = -isystem $(shell Rscript -e 'cat(R.home("include"))' 2>/dev/null)
# R's own makefiles must not see our settings.
IN_R = env -u MAKELEVEL -u MFLAGS MAKEFLAGS=-j$$(getconf _NPROCESSORS_ONLN)

.PHONY: r-package r-check r-sync
r-package: $(R_TARBALL) ## write the R package to build/lacuna_VERSION.tar.gz

$(R_BUILD)/lacuna/DESCRIPTION: $$(R_FILES)
	@rm -rf $(@D) && mkdir -p $(R_BUILD) && cp -R $(R_SOURCE) $(@D)
	@cd $(@D) && Rscript bootstrap.R $(call quote,$(CURDIR))

# The vignettes need knitr, rmarkdown and pandoc; without them the package has only their sources.
$(R_TARBALL): $(R_BUILD)/lacuna/DESCRIPTION
	@cd build && $(IN_R) R CMD build $$(Rscript -e \
		'if (!requireNamespace("rmarkdown", quietly = TRUE) || !rmarkdown::pandoc_available()) cat("--no-build-vignettes")') \
		r/lacuna

$(R_BUILD)/library/lacuna/DESCRIPTION: $(R_BUILD)/lacuna/DESCRIPTION
	@mkdir -p $(R_BUILD)/library
	@$(IN_R) R CMD INSTALL --preclean --clean --no-test-load --library=$(R_BUILD)/library $(R_BUILD)/lacuna \
		>$(R_BUILD)/install.log 2>&1 || { tail -n 30 $(R_BUILD)/install.log; false; }

r-sync: $(R_BUILD)/library/lacuna/DESCRIPTION ## renew the R package's functions and help from the tools' options
	@Rscript $(R_SOURCE)/tools/generate.R $(R_BUILD)/library $(R_SOURCE)

# The checks that ask CRAN's servers are left out, and an empty repository stands in for its index.
r-check: $(R_TARBALL) tools ## R CMD check --as-cran, and compare the package with the tools
	@mkdir -p $(R_BUILD)/repository/src/contrib && : >$(R_BUILD)/repository/src/contrib/PACKAGES
	@echo 'options(repos = c(CRAN = paste0("file://", Sys.getenv("EMPTY_REPOSITORY"))))' >$(R_BUILD)/profile.R
	@cd $(R_BUILD) && EMPTY_REPOSITORY="$$PWD/repository" R_PROFILE_USER="$$PWD/profile.R" \
		_R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
		_R_CHECK_CRAN_INCOMING_=false $(IN_R) R CMD check --as-cran --no-manual ../$(notdir $<)
	@! grep -E '^Status:.*(ERROR|WARNING)' $(R_BUILD)/lacuna.Rcheck/00check.log
	@R_LIBS=$(call quote,$(CURDIR)/$(R_BUILD)/lacuna.Rcheck) $(CHECK_ENVIRONMENT) tests/run.sh tests/r/package.sh
