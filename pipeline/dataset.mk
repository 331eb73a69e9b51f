# The published dataset: impute-hier | reconcile on UNHCR's counts, learned from all years and
# published from 1989. See docs/dataset.md.

## EXPORT=FILE build the dataset from your own download of UNHCR's counts
## UNRWA=FILE and from your own download of UNRWA's
## FLOWS=FILE and from your own download of UNHCR's flow data
## CODES=gw key the dataset by Gleditsch and Ward's codes, or by iso3 (default cow)
CODES ?= cow
DATASET_DRAWS ?= 20
DATASET_FROM ?= 1989
DATASET_INPUTS := unhcr-2025-population.rda unhcr-2025-unrwa.rda
DATASET_FLOW_INPUT := unhcr-2025-flows.rda
DATASET_BUILD := build/dataset
DATASET := $(DATASET_BUILD)/files
DATASET_SCRIPTS := pipeline/dataset
DATASET_MODULES := $(DATASET_SCRIPTS)/cells.lua $(DATASET_SCRIPTS)/codes.lua pipeline/tsv.lua pipeline/territories.tsv

# An export of one's own can do without flows, where ours cannot be had.
DATASET_OUR_FLOWS := $(if $(and $(value EXPORT),$(call absent,$(DATASET_FLOW_INPUT))),,data/$(DATASET_FLOW_INPUT))
DATASET_EXPORT := $(call quote,$(or $(value EXPORT),data/$(word 1,$(DATASET_INPUTS))))
DATASET_UNRWA := $(call quote,$(or $(value UNRWA),data/$(word 2,$(DATASET_INPUTS))))
DATASET_FLOWS := $(if $(value FLOWS),$(call quote,$(value FLOWS)),$(DATASET_OUR_FLOWS))

# A user's file may have any name, so its hash stands in for it as a prerequisite.
own_input = $(if $(filter dataset results/dataset/%,$(MAKECMDGOALS)),$(call setting,dataset-$1,\
	$(if $(value $1),$(shell sha256sum -- $($(2)))$(if $(filter 0,$(.SHELLSTATUS)),,$(error cannot read $1)))))
DATASET_SOURCES := $(if $(value EXPORT),,data/$(word 1,$(DATASET_INPUTS))) $(call own_input,EXPORT,DATASET_EXPORT) \
	$(if $(value UNRWA),,data/$(word 2,$(DATASET_INPUTS))) $(call own_input,UNRWA,DATASET_UNRWA) \
	$(if $(value FLOWS),,$(DATASET_OUR_FLOWS)) $(call own_input,FLOWS,DATASET_FLOWS) \
	$(call setting,dataset-grid,$(CODES) $(DATASET_FROM) $(DATASET_OUR_FLOWS))
DATASET_SEED := $(call setting,dataset-seed,$(SEED) $(DATASET_DRAWS))

$(addprefix $(DATASET_BUILD)/,panel.tsv.gz unrwa-end published) $(DATASET)/ledger.tsv $(DATASET)/left-out.tsv &: \
		$(addprefix $(DATASET_SCRIPTS)/,panel.sh carry-unrwa.lua left-out.lua published.lua) $(DATASET_MODULES) \
		$(DATASET_SOURCES) bin/harmonize bin/convert-table bin/aggregate
	@mkdir -p $(DATASET)
	@$(if $(DATASET_FLOWS),,echo "dataset: built without UNHCR's flows, so the gaps are filled less well; give FLOWS=FILE" >&2)
	@$< $(DATASET_EXPORT) $(DATASET_UNRWA) $(or $(DATASET_FLOWS),'') $(call quote,$(CODES)) $(DATASET_FROM) $(DATASET_BUILD) $(DATASET)

# The models see every year and state. Rows are dropped only after them.
PUBLISH = $(DATASET_SCRIPTS)/publish.sh $(CODES) $(DATASET_BUILD) $@
PUBLISHER := $(DATASET_SCRIPTS)/publish.sh $(DATASET_SCRIPTS)/mark-carried.lua
# $(call rows_where,CONDITION,FILE)
rows_where = bin/convert-table --quiet --plain --where '$1' $2

$(DATASET_BUILD)/imputed.tsv.gz: $(DATASET_BUILD)/panel.tsv.gz bin/impute-hier $(DATASET_SEED)
	bin/impute-hier --seed $(SEED) $< -o $@

$(DATASET_BUILD)/reconciled.tsv.gz: $(DATASET_BUILD)/imputed.tsv.gz bin/reconcile $(PUBLISHER)
	bin/reconcile --seed $(SEED) $< | $(PUBLISH)

$(DATASET_BUILD)/counted.tsv: $(DATASET_BUILD)/imputed.tsv.gz bin/reconcile
	@$(call whole,bin/reconcile --quiet --strict --seed $(SEED) $< | $(call rows_where,value > 0))

$(DATASET)/draws.tsv.gz: $(DATASET_BUILD)/panel.tsv.gz bin/impute-hier bin/reconcile $(DATASET_SEED) $(PUBLISHER)
	bin/impute-hier --quiet --seed $(SEED) --draws $(DATASET_DRAWS) $< | bin/reconcile --quiet --seed $(SEED) | $(PUBLISH)

$(DATASET_BUILD)/draw-summary.tsv: $(DATASET_SCRIPTS)/draw-summary.lua $(DATASET)/draws.tsv.gz
	@$(call whole,$(call rows_where,value > 0 and status ~= "reported",$(word 2,$^)) | lua5.4 $< $(DATASET_DRAWS))

$(DATASET)/refugees.tsv.gz: $(DATASET_SCRIPTS)/pairs.lua \
		$(addprefix $(DATASET_BUILD)/,reconciled.tsv.gz counted.tsv draw-summary.tsv)
	@$(call whole,lua5.4 $< $(CODES) $(wordlist 2,4,$^) | gzip -n)

DATASET_TOTALS := $(DATASET)/by-host $(DATASET)/by-origin $(DATASET)/by-year
sum_by = bin/aggregate --quiet --by $(if $(filter year,$*),,$*$(comma))year
$(DATASET_TOTALS:=.tsv): $(DATASET)/by-%.tsv: $(DATASET_SCRIPTS)/totals.lua $(DATASET_BUILD)/reconciled.tsv.gz \
		$(DATASET)/draws.tsv.gz bin/aggregate
	@$(sum_by) $(word 2,$^) -o $(DATASET_BUILD)/summed-$*.tsv
	@$(sum_by) --pool $(word 3,$^) -o $(DATASET_BUILD)/pooled-$*.tsv
	@$(call whole,$(call rows_where,upper > 0,$(word 2,$^)) | \
		lua5.4 $< $(CODES) $* $(DATASET_BUILD)/summed-$*.tsv $(DATASET_BUILD)/pooled-$*.tsv -)

DATASET_FORMATS := csv dta rds
labels_if_stata = $(if $(filter %.dta,$@),--labels $(DATASET_SCRIPTS)/labels.tsv)
$(DATASET_FORMATS:%=$(DATASET)/refugees.%): $(DATASET)/refugees.tsv.gz $(DATASET_SCRIPTS)/labels.tsv bin/convert-table
	bin/convert-table $(labels_if_stata) $< -o $@
$(foreach format,$(DATASET_FORMATS),$(DATASET_TOTALS:=.$(format))): $$(basename $$@).tsv $(DATASET_SCRIPTS)/labels.tsv bin/convert-table
	bin/convert-table $(labels_if_stata) $< -o $@

$(DATASET)/open.do: $(DATASET_SCRIPTS)/open.do
	@$(call whole,cat $<)

$(DATASET)/unplaced.tsv: $(DATASET_SCRIPTS)/unplaced.lua $(DATASET)/by-host.tsv
	@$(call whole,lua5.4 $^)

$(DATASET)/audit.tsv: $(DATASET_SCRIPTS)/audit.lua $(DATASET)/refugees.tsv.gz $(DATASET_BUILD)/imputed.tsv.gz \
		$(DATASET_BUILD)/draw-summary.tsv
	@$(call whole,$(call rows_where,value > 0,$(word 3,$^)) | lua5.4 $< $(word 2,$^) - $(word 4,$^))

$(DATASET)/cuts.tsv: $(DATASET)/audit.tsv
	@$(call whole,$(call rows_where,cut > 1000,$<))

DATASET_FIGURES := $(foreach figure,imputed cuts draws,$(DATASET)/largest-$(figure).svg $(DATASET)/largest-$(figure).pdf)
PLOT_largest-imputed := --title 'The series with the most imputed refugees' --compare before
PLOT_largest-cuts := --title 'The series that reconcile lowered most' --compare before --rank cut
PLOT_largest-draws := --title 'The series whose largest draws lie furthest above the value' --compare largest_draw --rank draw_excess
$(DATASET_FIGURES): $(DATASET)/audit.tsv bin/plot-filled
	bin/plot-filled --top 20 $(PLOT_$(basename $(@F))) $< -o $@

$(DATASET)/codebook.md: $(DATASET_SCRIPTS)/codebook.lua $(DATASET_SCRIPTS)/codebook.md $(DATASET)/by-year.tsv \
		$(DATASET)/left-out.tsv $(DATASET_BUILD)/unrwa-end
	@$(call whole,sha256sum -- $(DATASET_EXPORT) $(DATASET_UNRWA) $(DATASET_FLOWS) | lua5.4 $< $(word 2,$^) $(DATASET) \
		$(DATASET_BUILD)/unrwa-end VERSION=$(VERSION) CODES=$(CODES) SEED=$(SEED) DRAWS=$(DATASET_DRAWS))

DATASET_FILES := $(addprefix $(DATASET)/,refugees.tsv.gz draws.tsv.gz ledger.tsv left-out.tsv unplaced.tsv audit.tsv cuts.tsv \
	codebook.md open.do) $(DATASET_TOTALS:=.tsv) $(DATASET_FIGURES) \
	$(foreach format,$(DATASET_FORMATS),$(DATASET)/refugees.$(format) $(DATASET_TOTALS:=.$(format)))

# The files go out together, so that a failed build leaves the old dataset whole.
DATASET_RESULTS := $(DATASET_FILES:$(DATASET)/%=results/dataset/%)
$(DATASET_RESULTS) &: $(DATASET_FILES)
	@rm -rf $(DATASET_BUILD)/copies && mkdir -p $(DATASET_BUILD)/copies results/dataset
	@cp $^ $(DATASET_BUILD)/copies && mv $(DATASET_BUILD)/copies/* results/dataset

.PHONY: dataset
dataset: $(DATASET_RESULTS) ## the imputed refugee counts from 1989 on, into results/dataset/
	@echo "The dataset is in results/dataset/; start with codebook.md."
