# How well our methods do on refugee counts and other panels, as ratios to a simple rule on the same masks.

## RESIDUAL_REPLICATES=N replicates under mask --to-residual, each about two seconds (default 8)
BEYOND := results/$(if $(MARBACH_REAL),,synthetic/)beyond
BEYOND_BUILD := build/$(if $(MARBACH_REAL),,synthetic-)beyond
BEYOND_SOURCE := replication/beyond
BEYOND_TOOLS := $(addprefix bin/,mask impute-interp impute-hier reconcile score convert-table)
BEYOND_RELEASE := unhcr-2025-population.rda unhcr-2025-unrwa.rda unhcr-2025-flows.rda
BEYOND_LATER := $(and $(MARBACH_REAL),$(call real,$(BEYOND_RELEASE)))
BEYOND_INPUTS := $(if $(BEYOND_LATER),$(BEYOND_RELEASE))
few = $(call at_most,$(MARBACH_REPLICATES),$1)
RESIDUAL_COUNT := $(or $(RESIDUAL_REPLICATES),$(call few,8))

$(BEYOND_BUILD)/1951-2025.tsv.gz $(BEYOND_BUILD)/2016-2025.tsv.gz: $(BEYOND_BUILD)/%-2025.tsv.gz: \
		$(BEYOND_RELEASE:%=data/%) bin/harmonize
	@mkdir -p $(@D)
	@bin/harmonize --quiet --from $* --to 2025 --unrwa $(word 2,$^) --flows $(word 3,$^) $< -o $@

# $(call beyond_test,NAME,PANEL,REPLICATES,METHODS WITH THE YARDSTICK FIRST,OPTIONS OF mask)
beyond_test = $(eval $(call beyond_rules,$1,$2,$3,$(strip $4),$5,$(BEYOND_BUILD)/$(subst =,-,$1)))
define beyond_rules
BEYOND_SCORES += $6.tsv
$6.tsv: $2 $(addprefix $(BEYOND_SOURCE)/,fill-masks.sh subsets.lua carry.lua) $(BEYOND_TOOLS) \
		$(call setting,beyond-$(notdir $6),$(SEED) $3 $4 $5)
	@echo "filling $3 masks for $(BEYOND) ($1)"
	@rm -rf $6 && mkdir -p $6 && $(BEYOND_SOURCE)/fill-masks.sh $6 $2 $(SEED) $3 '$4' $5
	@bin/convert-table --quiet --where 'status == "reported"' $2 -o $6/reported.tsv
	@$$(call whole,lua5.4 $(BEYOND_SOURCE)/subsets.lua $1 $6/reported.tsv $6 $4)
endef

BEYOND_SCORES :=
ifneq ($(NEEDS_DATA),)
$(if $(BEYOND_LATER),$(call beyond_test,origins,$(BEYOND_BUILD)/1951-2025.tsv.gz,$(call few,6),carry hier hier+reconcile,--scheme origins))
$(call beyond_test,patterns,$(MARBACH_PANEL),$(call few,50),interp hier hier-alone)
$(call beyond_test,to-residual,$(MARBACH_PANEL),$(RESIDUAL_COUNT),interp interp+reconcile hier hier+reconcile,--to-residual)
$(foreach share,0.3 1,$(call beyond_test,uncounted=$(share),$(MARBACH_PANEL),$(shell echo $$((($(RESIDUAL_COUNT) + 1) / 2))),\
	interp hier hier+reconcile,--uncounted $(share)))
endif

# The years after the paper's data took no part in choosing the method.
BEYOND_PANELS := 1989-2015 $(MARBACH_PANEL) $(if $(BEYOND_LATER),2016-2025 $(BEYOND_BUILD)/2016-2025.tsv.gz)
$(BEYOND_BUILD)/other.tsv: $(BEYOND_SOURCE)/score-other.sh $(filter %.gz,$(BEYOND_PANELS)) $(BEYOND_TOOLS) \
		$(call setting,beyond-other,$(call few,2) $(SEED))
	@echo "scoring $(BEYOND)/other-masks.tsv"
	@$(call whole,$< $(call few,2) $(SEED) $(BEYOND_PANELS))

# A table with several variables, which the paper's panel is not.
CAPABILITIES := $(and $(MARBACH_REAL),$(call real,cow-nmc-5.csv))
CAPABILITY_VARIABLES := milex,milper,pec,tpop,upop
BEYOND_INPUTS += $(if $(CAPABILITIES),cow-nmc-5.csv)
$(BEYOND_BUILD)/capabilities.tsv: data/cow-nmc-5.csv $(BEYOND_SOURCE)/tables.lua bin/convert-table
	@$(call whole,bin/convert-table --quiet --plain $< | lua5.4 $(word 2,$^) capabilities - $(CAPABILITY_VARIABLES))
$(BEYOND_BUILD)/panels.tsv: $(BEYOND_SOURCE)/score-table.sh $(BEYOND_BUILD)/capabilities.tsv $(BEYOND_TOOLS) \
		bin/impute-joint $(call setting,beyond-panels,$(call few,3) $(SEED))
	@echo "scoring $(BEYOND)/panels.tsv"
	@$(call whole,$< $(call few,3) $(SEED) $(word 2,$^) $(CAPABILITY_VARIABLES))

beyond_rule = $(call lua_rule,$(BEYOND)/$1,$(BEYOND_SOURCE)/tables.lua,$2,$(MARBACH_TABLE1_NOTE))
ifneq ($(NEEDS_DATA),)
$(call beyond_rule,accuracy.tsv,accuracy $(BEYOND_SCORES))
$(call beyond_rule,breakdown.tsv,ratios $(BEYOND_SCORES))
$(call beyond_rule,other-masks.tsv,ratios $(BEYOND_BUILD)/other.tsv)
$(call beyond_rule,panels.tsv,ratios $(BEYOND_BUILD)/panels.tsv)
$(call beyond_rule,summary.txt,summary $(BEYOND)/accuracy.tsv)
endif

BEYOND_RESULTS := $(addprefix $(BEYOND)/,accuracy.tsv breakdown.tsv other-masks.tsv summary.txt $(if $(CAPABILITIES),panels.tsv))
ALL += $(BEYOND_RESULTS)
SUMMARIES += $(BEYOND)/summary.txt

.PHONY: beyond
beyond: $(BEYOND_RESULTS) ## only the accuracy of our methods for panels
	@cat $(BEYOND)/summary.txt
