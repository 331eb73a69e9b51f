# The report's look-up. It shows what we recommend, so unlike the paper's panel its own doubts false
# zeros, has the arrivals, and starts in 1951. Every method that it compares fills that same panel.

LOOKUP := build/report
LOOKUP_COMPARED := $(filter-out zero,$(METHODS))
LOOKUP_SERIES := $(addprefix $(LOOKUP)/,names.tsv pairs.tsv totals.tsv)
LOOKUP_FLOWS := $(if $(MARBACH_REAL),$(addprefix data/,$(filter unhcr-2025-flows.rda,$(AVAILABLE))))
LOOKUP_SEED := $(call setting,report-seed,$(SEED))

$(LOOKUP)/panel.tsv.gz: $(MARBACH_PANEL) $(LOOKUP_FLOWS) $(call setting,report-panel,$(MARBACH) $(LOOKUP_FLOWS))
	@mkdir -p $(@D)
	@bin/harmonize --quiet --names --config replication/marbach/harmonize.lua --from 1951 --zeros doubt \
		$(LOOKUP_FLOWS:%=--flows %) \
		--unrwa $(MARBACH_UNRWA) $(MARBACH_EXPORT) -o $@

$(LOOKUP)/zeros.tsv: $(MARBACH_PANEL) $(LOOKUP)/panel.tsv.gz bin/convert-table
	@bin/convert-table --quiet --where 'status == "reported" and value == 0' $< -o $@

LOOKUP_FILLED := $(sort $(LOOKUP_COMPARED) hier)
$(LOOKUP_FILLED:%=$(LOOKUP)/filled/%.tsv.gz): $(LOOKUP)/filled/%.tsv.gz: $(LOOKUP)/panel.tsv.gz
	@echo "imputing $@"
	@$(call whole,$(call method_filter,$*,$(if $(call method_is_ours,$*),,$<)) <$<)
$(foreach method,$(LOOKUP_FILLED),$(eval $(LOOKUP)/filled/$(method).tsv.gz: $$(call method_needs,$(method))))

$(LOOKUP)/reconciled.tsv.gz: $(LOOKUP)/filled/hier.tsv.gz bin/reconcile
	@bin/reconcile --quiet $< -o $@

$(LOOKUP)/draws.tsv.gz: $(LOOKUP)/panel.tsv.gz bin/impute-hier bin/reconcile $(LOOKUP_SEED)
	@bin/impute-hier --quiet --seed $(SEED) --draws 20 $< | bin/reconcile --quiet -o $@

LOOKUP_TOTALS := $(addprefix $(LOOKUP)/by-,host-year.tsv origin-year.tsv year.tsv)
$(LOOKUP_TOTALS): $(LOOKUP)/by-%.tsv: $(LOOKUP)/draws.tsv.gz bin/aggregate
	@bin/aggregate --quiet --pool --by $(subst -,$(comma),$*) $< -o $@

ifneq ($(NEEDS_DATA),)
$(call filled_rule,$(MARBACH)/largest,$(LOOKUP)/reconciled.tsv.gz,--where 'year >= 1989' --note '$(MARBACH_NOTE)')
ALL += $(MARBACH)/largest.svg $(MARBACH)/largest.pdf

lookup_rule = $(call lua_rule,$(LOOKUP)/$1.tsv,$(REPORT_SOURCE)/series.lua,$1 $2)
$(call lookup_rule,names,pipeline/territories.tsv)
$(call lookup_rule,pairs,$(LOOKUP)/reconciled.tsv.gz $(LOOKUP)/zeros.tsv $(LOOKUP_COMPARED:%=$(LOOKUP)/filled/%.tsv.gz))
$(call lookup_rule,totals,$(LOOKUP_TOTALS))
endif
