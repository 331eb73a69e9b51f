# How each use of imputed stocks recovers a known coefficient. It takes minutes, so it is not in `all`: ask
# for results/marbach/downstream.tsv, or downstream-reconciled.tsv for impute-hier | reconcile.

DOWNSTREAM_EFFECTS := 0.05 0.16

# $(call downstream_study,FILE,IMPUTER,REPLICATES,IN THE FULL STUDY,IN A PART)
downstream_study = $(eval $(call downstream_rules,$1,$2,$3,$4,$(shell seq $$((($3 + $5 - 1) / $5)))))
define downstream_rules
$(5:%=build/marbach/$1/%.tsv): build/marbach/$1/%.tsv: replication/marbach/downstream.sh $(MARBACH_PANEL) \
		$(addprefix bin/,mask impute-zero impute-interp impute-hier reconcile probit-replicate internal/synthetic-disputes) \
		$(call setting,$1,$(MARBACH) $3 $(SEED) $(DOWNSTREAM_EFFECTS))
	@echo "simulating $$@"
	@$$(call whole,$$< $(MARBACH_PANEL) $3 $(SEED) $$*/$(words $5) $2 $(DOWNSTREAM_EFFECTS))
$(call table2_rule,$(MARBACH)/$1.tsv,downstream $(5:%=build/marbach/$1/%.tsv),$(strip \
	SYNTHETIC outcomes on masked $(if $(MARBACH_REAL),real,synthetic) stocks. $(call quick_note,$3,$4)))
endef

$(call downstream_study,downstream,hier,$(or $(REPLICATES),1000),1000,50)
$(call downstream_study,downstream-reconciled,reconciled,$(or $(REPLICATES),100),100,2)
