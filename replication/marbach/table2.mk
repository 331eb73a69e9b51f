# Marbach's Table 2: Salehyan's probit, with each method's stocks. docs/marbach.md is the guide.

## SALEHYAN=rebuilt for Table 2, pass over Salehyan's own file (synthetic: the rebuilt panel too)
SALEHYAN_ADDRESS ?= https://dataverse.harvard.edu/api/access/dataset/:persistentId/?persistentId=doi:10.7910/DVN/BGFB87
SALEHYAN_REBUILT := salehyan-rebuilt.tsv.gz
ifneq ($(filter-out rebuilt synthetic,$(SALEHYAN)),)
$(error SALEHYAN is rebuilt or synthetic, not '$(SALEHYAN)')
endif

# The other goals do not look for the inputs, and must not record that they have changed.
ifneq ($(NEEDS_DATA),)

# Real disputes go only with real stocks.
ifneq ($(and $(MARBACH_REAL),$(if $(SALEHYAN),,yes)),)
SALEHYAN_OFFLINE := $(if $(filter all marbach report results/%,$(NEEDS_DATA)),$(call enabled,OFFLINE),1)
SALEHYAN_FILE := $(shell replication/marbach/salehyan-fetch.sh $(call quote,$(SALEHYAN_ADDRESS)) \
	$(call quote,$(MIRROR)) '$(SALEHYAN_OFFLINE)')
endif

TABLE2 := $(MARBACH)
TABLE2_CONFIG := replication/marbach/table2.lua
TABLE2_OWN_STOCKS := from1955 from1989
TABLE2_ALSO_WITHOUT := $(filter $(PAPER_METHODS),$(METHODS))
ifneq ($(SALEHYAN_FILE),)
TABLE2_SOURCE := own
TABLE2_NOTE := Data: Salehyan (2008), doi:10.7910/DVN/BGFB87.
TABLE2_DATA := build/marbach/salehyan.tsv.gz
TABLE2_SCALE := build/marbach/salehyan-scale
$(TABLE2_DATA) $(TABLE2_SCALE) &: $(SALEHYAN_FILE) $(MARBACH_PANEL) $(wildcard replication/marbach/salehyan-prepare.*) bin/convert-table
	@mkdir -p $(@D)
	@replication/marbach/salehyan-prepare.sh $< $(MARBACH_PANEL) $(TABLE2_DATA) $(TABLE2_SCALE)
else ifneq ($(and $(MARBACH_REAL),$(call real,$(SALEHYAN_REBUILT)),$(if $(filter synthetic,$(SALEHYAN)),,yes)),)
TABLE2_SOURCE := rebuilt
TABLE2_NOTE := REBUILT data, from later public releases: not the file of Salehyan (2008).
TABLE2_DATA := data/$(SALEHYAN_REBUILT)
else
TABLE2 := results/synthetic/marbach
TABLE2_SOURCE := synthetic
TABLE2_NOTE := SYNTHETIC outcome, drawn on interpolated $(if $(MARBACH_REAL),,synthetic )stocks: these are not disputes.
TABLE2_DATA := build/marbach/synthetic-disputes.tsv.gz
TABLE2_CONFIG := replication/marbach/table2-synthetic.lua
TABLE2_KNOWN := 0.3 0.2
TABLE2_OWN_STOCKS := from1989
TABLE2_ALSO_WITHOUT :=
WANTED_INPUTS += $(call absent,$(SALEHYAN_REBUILT))
$(TABLE2_DATA): $(MARBACH)/imputed/interp.tsv.gz bin/internal/synthetic-disputes \
		$(call setting,table2-outcome,$(MARBACH) $(SEED) $(TABLE2_KNOWN))
	@mkdir -p $(@D)
	bin/internal/synthetic-disputes --hosted $(word 1,$(TABLE2_KNOWN)) --sent $(word 2,$(TABLE2_KNOWN)) \
		--constant -2 --least 1000 --to 2000 --seed $(SEED) $< -o $@
endif

# A model is a sample and a source of stocks. Its fit is $(TABLE2)/fits/MODEL.tsv.
TABLE2_DRAWS := $(if $(filter hier,$(METHODS)),hier-draws)
TABLE2_MODELS := $(TABLE2_OWN_STOCKS) $(addprefix from1989-,$(METHODS) $(TABLE2_DRAWS) \
	$(TABLE2_ALSO_WITHOUT:%=%-no-palestinians))
TABLE2_NEEDS := $(TABLE2_DATA) $(TABLE2_SCALE) $(TABLE2_CONFIG) bin/probit-replicate \
	$(call setting,table2-source,$(TABLE2_SOURCE) $(MARBACH))
TABLE2_STOCKS = --stocks $< $(if $(TABLE2_SCALE),--scale "$$(<$(TABLE2_SCALE))")
table2_fit = @echo "fitting $@" && mkdir -p $(@D) && \
	bin/probit-replicate --config $(TABLE2_CONFIG) $1 $(TABLE2_DATA) -o $@

$(TABLE2)/fits/from1955.tsv: $(TABLE2_NEEDS)
	$(call table2_fit,--where 'year >= 1955')
$(TABLE2)/fits/from1989.tsv: $(TABLE2_NEEDS)
	$(call table2_fit)
$(TABLE2)/fits/from1989-hier-draws.tsv: $(MARBACH)/draws.tsv.gz $(TABLE2_NEEDS)
	$(call table2_fit,--quiet $(TABLE2_STOCKS))
$(METHODS:%=$(TABLE2)/fits/from1989-%.tsv): $(TABLE2)/fits/from1989-%.tsv: $(MARBACH)/imputed/%.tsv.gz $(TABLE2_NEEDS)
	$(call table2_fit,--quiet $(TABLE2_STOCKS))
$(PAPER_METHODS:%=$(TABLE2)/fits/from1989-%-no-palestinians.tsv): \
		$(TABLE2)/fits/from1989-%-no-palestinians.tsv: $(MARBACH)/imputed/%.tsv.gz $(TABLE2_NEEDS)
	$(call table2_fit,--quiet $(TABLE2_STOCKS) --alias '')

TABLE2_TABLES := $(addprefix $(TABLE2)/,table2.tsv table2-coefficients.tsv table2-margins.tsv)
table2_rule = $(call lua_rule,$1,replication/marbach/table2-tables.lua,$2,$(or $3,$(TABLE2_NOTE)),\
	replication/marbach/table2-published.tsv)
$(foreach table,$(TABLE2_TABLES),$(call table2_rule,$(table),$(lastword $(subst -, ,$(basename $(notdir $(table))))) \
	$(or $(subst $() ,:,$(TABLE2_KNOWN)),paper) $(TABLE2_MODELS:%=$(TABLE2)/fits/%.tsv)))
$(call table2_rule,$(TABLE2)/table2.txt,summary $(TABLE2)/table2.tsv $(TABLE2_SOURCE))
$(call table2_rule,$(TABLE2)/figure-table2.tsv,figure $(TABLE2)/table2.tsv build/methods.tsv)
$(call chart_rule,$(TABLE2)/figure-table2,replication/marbach/figures.lua,table2 $(TABLE2)/figure-table2.tsv,$(TABLE2_NOTE))

TABLE2_RESULTS := $(TABLE2_TABLES) $(TABLE2)/table2.txt $(addprefix $(TABLE2)/figure-table2.,tsv svg pdf)
ALL += $(TABLE2_RESULTS)
SUMMARIES += $(TABLE2)/table2.txt

marbach: $(TABLE2_RESULTS)

include replication/marbach/downstream.mk
endif
