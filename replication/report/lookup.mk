# The report's look-up. It shows what we recommend, so unlike the paper's panel its own doubts false
# zeros, has the arrivals, and starts in 1951. Every method that it compares fills that same panel.

LOOKUP := build/report
LOOKUP_COMPARED := $(filter-out zero,$(METHODS))
LOOKUP_SERIES := $(addprefix $(LOOKUP)/,names.tsv pairs.tsv totals.tsv)
LOOKUP_FLOWS := $(if $(MARBACH_REAL),$(addprefix data/,$(filter unhcr-2025-flows.rda,$(AVAILABLE))))
LOOKUP_FILLING := bin/impute-hier bin/reconcile bin/convert-table $(call setting,report-seed,$(SEED))

LOOKUP_HARMONIZE = bin/harmonize --quiet --config replication/marbach/harmonize.lua --from 1951 --zeros doubt \
	$(LOOKUP_FLOWS:%=--flows %) --unrwa $(MARBACH_UNRWA) $(MARBACH_EXPORT)
# The methods learn from all years, but the look-up shows the paper's.
LOOKUP_CUT = bin/convert-table --quiet --where 'year >= 1989' -o $@

$(LOOKUP)/panel.tsv.gz: $(MARBACH_PANEL) $(LOOKUP_FLOWS) $(call setting,report-panel,$(MARBACH) $(LOOKUP_FLOWS))
	@mkdir -p $(@D) && $(LOOKUP_HARMONIZE) -o $@

$(LOOKUP)/zeros.tsv: $(MARBACH_PANEL) $(LOOKUP)/panel.tsv.gz bin/convert-table
	@bin/convert-table --quiet --where 'status == "reported" and value == 0' $< -o $@

$(LOOKUP_COMPARED:%=$(LOOKUP)/filled/%.tsv.gz): $(LOOKUP)/filled/%.tsv.gz: $(LOOKUP)/panel.tsv.gz bin/convert-table
	@echo "imputing $@" && mkdir -p $(@D)
	@$(call method_filter,$*,$(if $(call method_is_ours,$*),,$<)) <$< | $(LOOKUP_CUT)
$(foreach method,$(LOOKUP_COMPARED),$(eval $(LOOKUP)/filled/$(method).tsv.gz: $$(call method_needs,$(method))))

$(LOOKUP)/reconciled.tsv.gz: $(LOOKUP)/panel.tsv.gz $(LOOKUP_FILLING)
	@$(LOOKUP_HARMONIZE) --names | bin/impute-hier --quiet --seed $(SEED) | bin/reconcile --quiet --seed $(SEED) | $(LOOKUP_CUT)

$(LOOKUP)/draws.tsv.gz: $(LOOKUP)/panel.tsv.gz $(LOOKUP_FILLING)
	@echo "drawing $@"
	@bin/impute-hier --quiet --seed $(SEED) --draws 20 $< | bin/reconcile --quiet --seed $(SEED) | $(LOOKUP_CUT)

LOOKUP_TOTALS := $(addprefix $(LOOKUP)/by-,host-year.tsv origin-year.tsv year.tsv)
$(LOOKUP_TOTALS): $(LOOKUP)/by-%.tsv: $(LOOKUP)/draws.tsv.gz bin/aggregate
	@bin/aggregate --quiet --pool --by $(subst -,$(comma),$*) $< -o $@

ifneq ($(NEEDS_DATA),)
$(call filled_rule,$(MARBACH)/largest,$(LOOKUP)/reconciled.tsv.gz,--note '$(MARBACH_NOTE)')
ALL += $(MARBACH)/largest.svg $(MARBACH)/largest.pdf

lookup_rule = $(call lua_rule,$(LOOKUP)/$1.tsv,$(REPORT_SOURCE)/series.lua,$1 $2)
$(call lookup_rule,names,pipeline/territories.tsv)
$(call lookup_rule,pairs,$(LOOKUP)/reconciled.tsv.gz $(LOOKUP)/zeros.tsv $(LOOKUP_COMPARED:%=$(LOOKUP)/filled/%.tsv.gz))
$(call lookup_rule,totals,$(LOOKUP_TOTALS))
endif
