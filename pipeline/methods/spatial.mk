METHOD_spatial = impute-spatial --quiet --weights build/contiguity.tsv --time year
LABEL_spatial = Own series and neighbours
NEEDS_spatial = build/contiguity.tsv bin/impute-spatial
OUR_METHODS += spatial

build/contiguity.tsv: data/cow-contiguity.rda pipeline/contiguity.lua bin/convert-table
	@$(call whole,bin/convert-table --to tsv --plain $< | lua5.4 pipeline/contiguity.lua)

# Borders have no synthetic stand-in: without them, this is not among the default methods.
ifeq ($(call real,cow-contiguity.rda),)
STAGE_FILES := $(filter-out %/spatial.mk,$(STAGE_FILES))
WANTED_INPUTS += cow-contiguity.rda
endif
