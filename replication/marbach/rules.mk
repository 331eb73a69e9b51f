# Marbach (2018): the panel, its imputations, Table 1 and the figures. Table 2 is in table2.mk.

MARBACH_INPUTS := unhcr-2017-08.json unrwa-1989-2016.csv
MARBACH_REAL := $(call real,$(MARBACH_INPUTS))
MARBACH := results/$(if $(MARBACH_REAL),,synthetic/)marbach
MARBACH_REPLICATES := $(or $(REPLICATES),500)
MARBACH_NOTE := $(if $(MARBACH_REAL),,SYNTHETIC input: these are not refugee counts.)
MARBACH_TABLE1_NOTE := $(strip $(MARBACH_NOTE) $(call quick_note,$(MARBACH_REPLICATES),500))
MARBACH_PANEL := $(MARBACH)/panel.tsv.gz

ifneq ($(MARBACH_REAL),)
MARBACH_EXPORT := build/marbach/export.csv
MARBACH_UNRWA := data/unrwa-1989-2016.csv
$(MARBACH_EXPORT): data/unhcr-2017-08.json pipeline/time-series.jq
	@$(call whole,jq -r -f pipeline/time-series.jq $<)
else
WANTED_INPUTS += $(call absent,$(MARBACH_INPUTS))
MARBACH_EXPORT := build/marbach/synthetic-export.csv
MARBACH_UNRWA := build/marbach/synthetic-unrwa.csv
$(MARBACH_EXPORT) $(MARBACH_UNRWA): build/marbach/synthetic-%.csv: fixtures/synthetic-export.lua
	@$(call whole,lua5.4 $< $*)
endif

$(MARBACH_PANEL) $(MARBACH)/ledger.tsv &: $(MARBACH_EXPORT) $(MARBACH_UNRWA) replication/marbach/harmonize.lua bin/harmonize
	@mkdir -p $(MARBACH)
	bin/harmonize --config replication/marbach/harmonize.lua --unrwa $(MARBACH_UNRWA) \
		--ledger $(MARBACH)/ledger.tsv $(MARBACH_EXPORT) -o $(MARBACH_PANEL)

# A slow method of ours may set MOST_REPLICATES_name, and is then scored on the first of the masks.
marbach_replicates = $(call at_most,$(MARBACH_REPLICATES),$(or $(MOST_REPLICATES_$1),$(MARBACH_REPLICATES)))

# Each method fills the whole panel once, and is scored on the masked replicates.
MARBACH_METHODS := $(sort $(METHODS) $(PAPER_METHODS))
$(MARBACH_METHODS:%=$(MARBACH)/imputed/%.tsv.gz): $(MARBACH)/imputed/%.tsv.gz: $(MARBACH_PANEL)
	@echo "imputing $@"
	@$(call whole,$(call method_filter,$*,$(if $(call method_is_ours,$*),,$<)) <$<)

$(foreach method,$(MARBACH_METHODS),\
	$(eval METHOD_NEEDS_$(method) := $$(call method_needs,$(method)))\
	$(eval $(MARBACH)/imputed/$(method).tsv.gz: $(METHOD_NEEDS_$(method)))\
	$(if $(NEEDS_DATA),$(call scores_rule,$(MARBACH)/scores/$(method).tsv,$(call marbach_replicates,$(method)),\
		$(MARBACH_PANEL) bin/mask $(METHOD_NEEDS_$(method)),\
		mask --quiet --seed $(SEED) --replicates $(call marbach_replicates,$(method)) --shard $$SHARD $(MARBACH_PANEL) | \
		$(call method_filter,$(method),$(MARBACH_PANEL)) | score --per-replicate --label $(method))))

$(MARBACH)/draws.tsv.gz: $(MARBACH_PANEL) bin/impute-hier bin/reconcile $(call setting,marbach-seed,$(SEED))
	bin/impute-hier --seed $(SEED) --draws 20 $< | bin/reconcile --seed $(SEED) -o $@

$(MARBACH)/imputed/reconciled.tsv.gz: $(MARBACH)/imputed/hier.tsv.gz bin/reconcile
	bin/reconcile $< -o $@

# $(call marbach_rule,FILE,ARGUMENTS OF tables.lua[,NOTE])
marbach_rule = $(call lua_rule,$(MARBACH)/$1,replication/marbach/tables.lua,$2,$(or $3,$(MARBACH_NOTE)),\
	replication/marbach/published.tsv)
# $(call marbach_chart,STEM,ARGUMENTS OF figures.lua)
marbach_chart = $(call chart_rule,$(MARBACH)/$1,replication/marbach/figures.lua,$2,$(MARBACH_NOTE))

$(MARBACH)/figure1.tsv: replication/marbach/figure1-data.sh replication/marbach/tables.lua $(MARBACH_EXPORT) bin/harmonize
	@$(call whole,NOTE='$(MARBACH_NOTE)' $< $(MARBACH_EXPORT))

FIGURE2_METHODS := $(METHODS) $(if $(filter hier,$(METHODS)),reconciled)
FIGURE2_PAPERS := $(filter $(PAPER_METHODS),$(METHODS))
FIGURE2_OURS := $(filter-out $(PAPER_METHODS),$(FIGURE2_METHODS))
FIGURE2_TOTALS := $(FIGURE2_METHODS:%=$(MARBACH)/totals/%.tsv)
$(FIGURE2_TOTALS): $(MARBACH)/totals/%.tsv: $(MARBACH)/imputed/%.tsv.gz bin/aggregate
	@$(call whole,bin/aggregate --plain --by year $<)

MARBACH_STREAMS := $(MARBACH_PANEL) $(MARBACH)/imputed/interp.tsv.gz $(MARBACH)/imputed/lasso.tsv.gz

# The other goals do not look for the inputs, and must not record that they have changed.
ifneq ($(NEEDS_DATA),)
$(call marbach_rule,table1.tsv,table1 $(METHODS:%=$(MARBACH)/scores/%.tsv),$(MARBACH_TABLE1_NOTE))
$(call marbach_rule,figure2.tsv,figure2 $(FIGURE2_TOTALS))
$(call marbach_rule,figure2-error.tsv,errors $(MARBACH)/figure2.tsv $(FIGURE2_METHODS))
$(call marbach_rule,wrd.csv,wrd $(MARBACH_STREAMS))
$(call marbach_rule,figure-series.tsv,series $(MARBACH_STREAMS) pipeline/territories.tsv)
$(call marbach_rule,table1.txt,summary $(MARBACH)/table1.tsv $(MARBACH)/figure2-error.tsv,$(MARBACH_TABLE1_NOTE))
$(call marbach_chart,figure1,figure1 $(MARBACH)/figure1.tsv)
$(call marbach_chart,figure2,figure2 $(MARBACH)/figure2.tsv build/methods.tsv $(FIGURE2_PAPERS))
$(call marbach_chart,figure2-ours,figure2 $(MARBACH)/figure2.tsv build/methods.tsv $(FIGURE2_OURS))
$(call marbach_chart,figure-series,series $(MARBACH)/figure-series.tsv)
endif

MARBACH_FIGURES := figure1 figure2 $(if $(FIGURE2_OURS),figure2-ours) figure-series
MARBACH_RESULTS := $(addprefix $(MARBACH)/,panel.tsv.gz table1.tsv table1.txt figure2-error.tsv wrd.csv \
	figure1.tsv figure2.tsv figure-series.tsv $(MARBACH_FIGURES:=.svg) $(MARBACH_FIGURES:=.pdf))
ALL += $(MARBACH_RESULTS)
SUMMARIES += $(MARBACH)/table1.txt

.PHONY: marbach
marbach: $(MARBACH_RESULTS) ## only Marbach's study
	@cat $(MARBACH)/table1.txt $(TABLE2)/table2.txt
