# How each use of imputed stocks recovers a known coefficient. It takes minutes, so it is not in
# `all`: ask for results/marbach/downstream.tsv. The effects give a z of about 3 and 10.

DOWNSTREAM_EFFECTS := 0.05 0.16
DOWNSTREAM_REPLICATES := $(or $(REPLICATES),1000)
DOWNSTREAM_SHARDS := $(shell seq $$((($(DOWNSTREAM_REPLICATES) + 49) / 50)))
DOWNSTREAM_PARTS := $(DOWNSTREAM_SHARDS:%=build/marbach/downstream/%.tsv)
DOWNSTREAM_NOTE := $(strip SYNTHETIC outcomes on masked $(if $(MARBACH_REAL),real,synthetic) stocks. \
	$(call quick_note,$(DOWNSTREAM_REPLICATES),1000))

$(DOWNSTREAM_PARTS): build/marbach/downstream/%.tsv: replication/marbach/downstream.sh $(MARBACH_PANEL) \
		$(addprefix bin/,mask impute-zero impute-interp impute-hier probit-replicate internal/synthetic-disputes) \
		$(call setting,downstream,$(MARBACH) $(DOWNSTREAM_REPLICATES) $(SEED) $(DOWNSTREAM_EFFECTS))
	@echo "simulating $@"
	@$(call whole,$< $(MARBACH_PANEL) $(DOWNSTREAM_REPLICATES) $(SEED) $*/$(words $(DOWNSTREAM_SHARDS)) $(DOWNSTREAM_EFFECTS))

$(call table2_rule,$(MARBACH)/downstream.tsv,downstream $(DOWNSTREAM_PARTS),$(DOWNSTREAM_NOTE))
