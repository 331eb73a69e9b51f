# Puranik et al. (2021): six ways to fill the holes in a map, in simulations and on a survey.

## SPATIAL_METHODS='A B' your methods for the spatial study (default: all in pipeline/spatial-methods/)
PURANIK_INPUTS := ahs-districts.csv india-districts-2001.zip
PURANIK_REAL := $(call real,$(PURANIK_INPUTS))
PURANIK := results/$(if $(PURANIK_REAL),,synthetic/)puranik
PURANIK_BUILD := $(PURANIK:results/%=build/%)
PURANIK_REPLICATES := $(or $(REPLICATES),1000)
PURANIK_NOTE := $(if $(PURANIK_REAL),,SYNTHETIC input: the map and the survey are invented.)
PURANIK_RUN_NOTE := $(strip $(PURANIK_NOTE) $(call quick_note,$(PURANIK_REPLICATES),1000))
PURANIK_SOURCE := replication/puranik
PURANIK_LIBRARY := $(addprefix $(PURANIK_SOURCE)/,conditions.lua simulated.tsv surveyed.tsv)
PURANIK_WEIGHTS := $(PURANIK)/districts.gal
PURANIK_SURVEY := $(PURANIK)/survey.tsv

ifneq ($(PURANIK_REAL),)
PURANIK_MAP := data/india-districts-2001.zip
PURANIK_MAP_ID := ST_CEN_CD,DT_CEN_CD
PURANIK_MAP_OPTIONS := --config $(PURANIK_SOURCE)/map.lua
$(PURANIK_SURVEY): $(PURANIK_SOURCE)/survey.lua data/ahs-districts.csv $(PURANIK_MAP) \
		$(PURANIK_SOURCE)/crosswalk.tsv $(LUA_MODULES) bin/convert-table
	@mkdir -p $(PURANIK_BUILD)
	@bin/convert-table data/ahs-districts.csv -o $(PURANIK_BUILD)/ahs.tsv
	@bin/convert-table $(PURANIK_MAP) -o $(PURANIK_BUILD)/districts.tsv
	@$(call whole,lua5.4 $< $(PURANIK_BUILD)/ahs.tsv $(PURANIK_BUILD)/districts.tsv $(PURANIK_SOURCE)/crosswalk.tsv)
else
WANTED_INPUTS += $(call absent,$(PURANIK_INPUTS))
PURANIK_MAP := $(PURANIK_BUILD)/districts.geojson
PURANIK_MAP_ID := id
PURANIK_MAP_OPTIONS := --id id
$(PURANIK_MAP): fixtures/synthetic-map.lua
	@$(call whole,lua5.4 $< units=284 seed=1)
$(PURANIK_SURVEY): $(PURANIK_MAP) bin/convert-table
	@$(call whole,bin/convert-table --to tsv --plain $<)
endif

$(PURANIK_WEIGHTS): $(PURANIK_MAP) $(filter %.lua,$(PURANIK_MAP_OPTIONS)) bin/neighbors
	@mkdir -p $(@D)
	bin/neighbors $(PURANIK_MAP_OPTIONS) $< -o $@

include $(PURANIK_SOURCE)/methods.mk

PURANIK_SIMULATION := $(PURANIK_WEIGHTS) bin/simulate $(addprefix $(PURANIK_SOURCE)/,simulate.lua simulated.tsv)
# $(call puranik_job,NAME,METHODS)
puranik_job = $(call scores_rule,$(PURANIK)/scores/$1.tsv,$(PURANIK_REPLICATES),\
	$(PURANIK_SIMULATION) $(PURANIK_SURVEY) bin/mask $(foreach method,$2,$(call method_needs,$(method))) \
	$(addprefix $(PURANIK_SOURCE)/,score-method.sh survey-model.lua mask.lua surveyed.tsv rates.txt),\
	$(PURANIK_SOURCE)/score-method.sh $(PURANIK_WEIGHTS) $(PURANIK_SURVEY) $(SEED) $(PURANIK_REPLICATES) $$SHARD \
	$(foreach method,$2,$(method) $(call quote,$(call method_filter,$(method),,--unit id --value y))))

# Making the masks takes as long as a fit, so our methods share a job. Each of the user's has its own.
PURANIK_OURS := $(foreach method,$(PURANIK_METHODS),$(if $(call method_is_ours,$(method)),$(method)))
PURANIK_USERS := $(filter-out $(PURANIK_OURS),$(PURANIK_METHODS))
ifneq ($(NEEDS_DATA),)
$(call puranik_job,puranik-all,$(PURANIK_OURS))
$(foreach method,$(PURANIK_USERS),$(call puranik_job,$(method),$(method)))
endif

PURANIK_RUN := $(call setting,puranik-run,$(PURANIK) $(SEED) $(PURANIK_REPLICATES))
PURANIK_DESCRIBE := $(PURANIK_SOURCE)/describe.sh bin/internal/autocorrelation
$(PURANIK)/table1.tsv: $(PURANIK_DESCRIBE) $(PURANIK_SIMULATION) $(PURANIK_RUN)
	@$(call whole,$< simulated $(PURANIK_WEIGHTS) '$(PURANIK_RUN_NOTE)' $(SEED) $(PURANIK_REPLICATES))
$(PURANIK)/table2.tsv: $(PURANIK_DESCRIBE) $(PURANIK_WEIGHTS) $(PURANIK_SURVEY) $(PURANIK_SOURCE)/surveyed.tsv
	@$(call whole,$< surveyed $(PURANIK_WEIGHTS) '$(PURANIK_NOTE)' $(PURANIK_SURVEY))

PURANIK_SCORES := $(PURANIK)/table3.tsv $(PURANIK)/table4.tsv
# Invented data can neither confirm nor refute the paper.
PURANIK_VERDICTS := $(PURANIK)/comparison.tsv $(if $(PURANIK_REAL),$(PURANIK)/findings.tsv)

# $(call puranik_rule,FILE,SCRIPT,ARGUMENTS)
puranik_rule = $(call lua_rule,$(PURANIK)/$1,$(PURANIK_SOURCE)/$2.lua,$3,$(PURANIK_RUN_NOTE),$(PURANIK_LIBRARY))
puranik_table = $(call puranik_rule,$1.tsv,gather,$(PURANIK_SOURCE)/$2.tsv build/methods.tsv \
	$(patsubst %,$(PURANIK)/scores/%.tsv,puranik-all $(PURANIK_USERS)))
puranik_chart = $(call puranik_rule,$1.tsv,figures,tsv $2)\
	$(call chart_rule,$(PURANIK)/$1,$(PURANIK_SOURCE)/figures.lua,$2,$(PURANIK_RUN_NOTE))

PATCH_REPLICATES := $(call at_most,$(PURANIK_REPLICATES),50)
$(PURANIK_BUILD)/patches.tsv: $(PURANIK_SOURCE)/score-patches.sh $(PURANIK_WEIGHTS) $(PURANIK_SURVEY) \
		$(addprefix bin/,mask impute-spatial score) $(PURANIK_RUN)
	@echo "scoring $(PURANIK)/patches.tsv"
	@$(call whole,$(wordlist 1,3,$^) $(SEED) $(PATCH_REPLICATES) $(PURANIK_MAP) $(PURANIK_MAP_ID))

ifneq ($(NEEDS_DATA),)
$(call lua_rule,$(PURANIK)/patches.tsv,replication/beyond/tables.lua,ratios $(PURANIK_BUILD)/patches.tsv,$(PURANIK_RUN_NOTE))
$(call puranik_table,table3,simulated)
$(call puranik_table,table4,surveyed)
$(call puranik_rule,comparison.tsv,comparison,$(PURANIK_SCORES))
$(call puranik_rule,findings.tsv,findings,$(PURANIK_SCORES))
$(call puranik_rule,summary.txt,summary,$(PURANIK_VERDICTS))
$(call filled_rule,$(PURANIK)/map,$(PURANIK)/imputed.tsv,--map $(PURANIK_MAP) --id $(PURANIK_MAP_ID) --value tfr \
	--title 'Total fertility rate' --note '$(PURANIK_NOTE)',$(PURANIK_MAP))
$(call puranik_chart,figure1,paper $(PURANIK)/table3.tsv)
$(call puranik_chart,figure2,paper $(PURANIK)/table4.tsv)
$(call puranik_chart,figure-ours,ours $(PURANIK_SCORES))
endif

$(PURANIK)/imputed.tsv: $(PURANIK_SURVEY) $(PURANIK_WEIGHTS) $(PURANIK_SOURCE)/mask.lua bin/mask bin/impute-spatial $(PURANIK_RUN)
	@bin/mask --quiet --config $(PURANIK_SOURCE)/mask.lua --value tfr --by anc --rate 0.1 --seed $(SEED) $< | \
		bin/impute-spatial --quiet --weights $(PURANIK_WEIGHTS) --formula 'tfr ~ anc + unmet' -o $@

PURANIK_RESULTS := $(PURANIK_SCORES) $(PURANIK_VERDICTS) $(addprefix $(PURANIK)/,table1.tsv table2.tsv patches.tsv summary.txt \
	map.svg map.pdf $(foreach figure,figure1 figure2 figure-ours,$(figure).tsv $(figure).svg $(figure).pdf))
ALL += $(PURANIK_RESULTS)
SUMMARIES += $(PURANIK)/summary.txt

.PHONY: puranik
puranik: $(PURANIK_RESULTS) ## run only the spatial study, into results/puranik/
	@cat $(PURANIK)/summary.txt
