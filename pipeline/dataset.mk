# The published dataset: impute-hier | reconcile on UNHCR's counts from 1989. See docs/dataset.md.

## EXPORT=FILE build the dataset from your own download of UNHCR's counts
## UNRWA=FILE and from your own download of UNRWA's
DATASET_INPUTS := unhcr-2025-population.rda unhcr-2025-unrwa.rda
DATASET_BUILD := build/dataset
DATASET := $(DATASET_BUILD)/files
DATASET_SCRIPTS := pipeline/dataset
DATASET_DRAWS ?= 20
DATASET_EXPORT := $(call quote,$(or $(value EXPORT),data/$(word 1,$(DATASET_INPUTS))))
DATASET_UNRWA := $(call quote,$(or $(value UNRWA),data/$(word 2,$(DATASET_INPUTS))))

# A user's file may have any name, so its hash stands in for it as a prerequisite.
own_input = $(if $(filter dataset results/dataset/%,$(MAKECMDGOALS)),$(call setting,dataset-$1,\
	$(if $(value $1),$(shell sha256sum -- $($(2)))$(if $(filter 0,$(.SHELLSTATUS)),,$(error cannot read $1)))))
DATASET_SOURCES := $(if $(value EXPORT),,data/$(word 1,$(DATASET_INPUTS))) $(call own_input,EXPORT,DATASET_EXPORT) \
	$(if $(value UNRWA),,data/$(word 2,$(DATASET_INPUTS))) $(call own_input,UNRWA,DATASET_UNRWA)
DATASET_SEED := $(call setting,dataset-seed,$(SEED) $(DATASET_DRAWS))

$(DATASET_BUILD)/panel.tsv.gz $(DATASET_BUILD)/unrwa-end $(DATASET)/ledger.tsv $(DATASET)/left-out.tsv &: \
		$(DATASET_SCRIPTS)/panel.sh $(DATASET_SOURCES) bin/harmonize bin/convert-table
	@mkdir -p $(DATASET)
	@$< $(DATASET_EXPORT) $(DATASET_UNRWA) $(DATASET_BUILD) $(DATASET)

$(DATASET_BUILD)/imputed.tsv.gz: $(DATASET_BUILD)/panel.tsv.gz bin/impute-hier $(DATASET_SEED)
	bin/impute-hier --seed $(SEED) $< -o $@

MARK_CARRIED = $(DATASET_SCRIPTS)/mark-carried.sh $(DATASET_BUILD)/unrwa-end
$(DATASET_BUILD)/reconciled.tsv.gz: $(DATASET_BUILD)/imputed.tsv.gz bin/reconcile $(DATASET_SCRIPTS)/mark-carried.sh
	@$(call whole,bin/reconcile --plain $< | $(MARK_CARRIED) | gzip -1)

$(DATASET)/draws.tsv.gz: $(DATASET_BUILD)/panel.tsv.gz bin/impute-hier bin/reconcile $(DATASET_SEED) \
		$(DATASET_SCRIPTS)/mark-carried.sh
	@echo "drawing $@"
	@$(call whole,gzip -dc $< | cut -f 1-5 | bin/impute-hier --plain --seed $(SEED) --draws $(DATASET_DRAWS) | \
		bin/reconcile --quiet --plain | $(MARK_CARRIED) | gzip -1)

$(DATASET)/refugees.tsv.gz: $(DATASET_SCRIPTS)/pairs.awk $(DATASET)/draws.tsv.gz $(DATASET_BUILD)/reconciled.tsv.gz
	@$(call whole,gzip -dc $(word 2,$^) | LC_ALL=C grep -E $$'^([^\t]*\t){3}[^0]' | \
		awk -v draws=$(DATASET_DRAWS) -f $< - <(gzip -dc $(word 3,$^)) | gzip -n)

DATASET_TOTALS := $(DATASET)/by-host $(DATASET)/by-origin
$(DATASET_TOTALS:=.tsv): $(DATASET)/by-%.tsv: $(DATASET_SCRIPTS)/totals.awk $(DATASET)/draws.tsv.gz \
		$(DATASET_BUILD)/reconciled.tsv.gz bin/aggregate
	@$(call whole,bin/aggregate --quiet --plain --by $*$(comma)year --pool $(word 2,$^) >$(DATASET_BUILD)/pooled-$*.tsv && \
		bin/aggregate --plain --by $*$(comma)$*_name$(comma)year $(word 3,$^) | awk -f $< $(DATASET_BUILD)/pooled-$*.tsv -)

DATASET_FORMATS := csv dta rds
$(DATASET_FORMATS:%=$(DATASET)/refugees.%): $(DATASET)/refugees.tsv.gz bin/convert-table
	bin/convert-table $< -o $@
$(foreach format,$(DATASET_FORMATS),$(DATASET_TOTALS:=.$(format))): $$(basename $$@).tsv bin/convert-table
	bin/convert-table $< -o $@

$(DATASET)/unplaced.tsv: $(DATASET_SCRIPTS)/unplaced.awk $(DATASET_BUILD)/reconciled.tsv.gz
	@$(call whole,gzip -dc $(word 2,$^) | awk -f $<)

# The filled cells, each with its value before reconciling in a last column.
$(DATASET_BUILD)/changes.tsv: $(DATASET_BUILD)/reconciled.tsv.gz $(DATASET_BUILD)/imputed.tsv.gz
	@$(call whole,paste <(gzip -dc $<) <(gzip -dc $(word 2,$^) | cut -f 4) | awk -F '\t' '$$4 != 0 || $$10 != 0 || $$5 != "hier"')

$(DATASET)/cuts.tsv: $(DATASET_SCRIPTS)/cuts.awk $(DATASET)/unplaced.tsv $(DATASET_BUILD)/changes.tsv
	@$(call whole,awk -f $^)

DATASET_FIGURES := $(DATASET)/largest-imputed $(DATASET)/largest-cuts
$(DATASET_FIGURES:=.tsv): $(DATASET)/largest-%.tsv: $(DATASET_SCRIPTS)/largest.awk $(DATASET_BUILD)/changes.tsv
	@$(call whole,awk -v by=$* -f $^ $(word 2,$^))
$(foreach figure,$(DATASET_FIGURES),$(call figure_rule,$(figure),$(DATASET_SCRIPTS)/largest.gp))

$(DATASET)/codebook.md: $(DATASET_SCRIPTS)/codebook.sh $(DATASET_SCRIPTS)/codebook.md $(DATASET)/by-host.tsv \
		$(DATASET)/left-out.tsv $(DATASET_BUILD)/unrwa-end
	@$(call whole,$< $(DATASET) $(DATASET_BUILD) $(DATASET_EXPORT) $(DATASET_UNRWA) $(SEED) $(DATASET_DRAWS))

DATASET_FILES := $(addprefix $(DATASET)/,refugees.tsv.gz draws.tsv.gz ledger.tsv left-out.tsv unplaced.tsv cuts.tsv codebook.md) \
	$(DATASET_TOTALS:=.tsv) $(foreach format,$(DATASET_FORMATS),$(DATASET)/refugees.$(format) $(DATASET_TOTALS:=.$(format))) \
	$(foreach format,tsv svg pdf,$(DATASET_FIGURES:=.$(format)))

# The files go out together, so that a failed build leaves the old dataset whole.
DATASET_RESULTS := $(DATASET_FILES:$(DATASET)/%=results/dataset/%)
$(DATASET_RESULTS) &: $(DATASET_FILES)
	@rm -rf $(DATASET_BUILD)/copies && mkdir -p $(DATASET_BUILD)/copies results/dataset
	@cp $^ $(DATASET_BUILD)/copies && mv $(DATASET_BUILD)/copies/* results/dataset

.PHONY: dataset
dataset: $(DATASET_RESULTS) ## the imputed refugee counts from 1989 on, into results/dataset/
	@echo "The dataset is in results/dataset/; start with codebook.md."
