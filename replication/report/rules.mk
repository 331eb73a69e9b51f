# The report, and each table as LaTeX and Markdown. It shows the tables and figures in ALL.

REPORT_SOURCE := replication/report
REPORT_FIGURES := $(filter %.svg,$(ALL))
REPORT_TABLES := $(filter-out $(REPORT_FIGURES:.svg=.tsv),$(filter %.tsv,$(ALL)))
REPORT_FILES := results/report.html $(REPORT_TABLES:.tsv=.tex) $(REPORT_TABLES:.tsv=.md)
REPORT_COMPARED := $(filter-out zero hier,$(METHODS))

# The look-up shows what we recommend, so unlike the paper's panel it doubts false zeros. Both panels
# have the same rows, and imputers keep their order, so the streams line up.
REPORT_SERIES := build/report/pairs.tsv build/report/totals.tsv
REPORT_FILLING := bin/impute-hier bin/reconcile $(call setting,report-seed,$(SEED))
build/report/panel.tsv.gz: $(MARBACH_PANEL) $(call setting,report-panel,$(MARBACH))
	@mkdir -p $(@D)
	@bin/harmonize --quiet --names --config replication/marbach/harmonize.lua --zeros doubt \
		--unrwa $(MARBACH_UNRWA) $(MARBACH_EXPORT) -o $@

build/report/filled.tsv.gz: build/report/panel.tsv.gz $(REPORT_FILLING)
	@bin/impute-hier --quiet --seed $(SEED) $< | bin/reconcile --quiet -o $@

build/report/pairs.tsv: build/report/filled.tsv.gz $(REPORT_COMPARED:%=$(MARBACH)/imputed/%.tsv.gz) \
		$(REPORT_SOURCE)/series.awk $(call setting,report-compared,$(REPORT_COMPARED))
	@$(call whole,gzip -dc $< | paste - $(foreach stream,$(filter results/%,$^),\
		<(gzip -dc $(stream) | cut -f 4 | sed '1s/.*/compared/')) | awk -f $(filter %.awk,$^))

build/report/totals.tsv: $(REPORT_SOURCE)/totals.sh build/report/panel.tsv.gz $(REPORT_SOURCE)/series.awk \
		$(REPORT_FILLING) bin/aggregate
	@$(call whole,$< $(word 2,$^) $(SEED))

REPORT_INPUTS := $(addprefix data/,$(filter $(AVAILABLE),$(MARBACH_INPUTS) $(PURANIK_INPUTS) \
	$(if $(BEYOND_LATER),$(DATASET_INPUTS)) $(if $(filter spatial,$(METHODS)),cow-contiguity.rda))) $(filter data/%,$(TABLE2_DATA) $(SALEHYAN_FILE))
build/report/provenance.tsv: $(REPORT_SOURCE)/provenance.sh $(REPORT_TABLES) \
		$(call setting,report-files,$(VERSION) $(REPORT_INPUTS) $(REPORT_TABLES))
	@$(call whole,$< $(VERSION) $(call quote,$(CC)) $(call quote,$(SOURCES)) $(REPORT_INPUTS) $(REPORT_TABLES))

# The settings that change results, as they were given.
REPORT_SETTINGS := $(foreach name,REPLICATES RESIDUAL_REPLICATES SEED SALEHYAN METHODS SPATIAL_METHODS \
		$(sort $(TYPED_METHODS:%=METHOD_%) $(filter LABEL_%,$(.VARIABLES))),\
	$(if $(filter command environment,$(origin $(name))),$(call quote,setting=$(name)=$(value $(name)))))
REPORT_ARGUMENTS := $(if $(NEEDS_DATA),$(addprefix result=,$(REPORT_TABLES) $(REPORT_FIGURES)) \
	$(REPORT_SERIES:%=series=%) provenance=build/report/provenance.tsv $(REPORT_COMPARED:%=compared=%) \
	$(call quote,seed=$(SEED)) $(call quote,replicates=$(REPLICATES)) $(REPORT_SETTINGS) \
	$(foreach method,$(METHODS) $(PURANIK_METHODS),method=$(method) $(if $(call method_is_ours,$(method)),ours=$(method)) \
		$(call quote,label=$(call method_label,$(method))) $(call quote,command=$(call method_command,$(method)))))

$(REPORT_FILES) &: $(REPORT_TABLES) $(REPORT_FIGURES) $(REPORT_SERIES) build/report/provenance.tsv \
		$(wildcard $(addprefix $(REPORT_SOURCE)/*.,lua html css js)) $(call setting,report,$(REPORT_ARGUMENTS))
	@echo "writing results/report.html"
	@LUA_PATH='$(REPORT_SOURCE)/?.lua;replication/puranik/?.lua' \
		lua5.4 $(REPORT_SOURCE)/render.lua results/report.html $(REPORT_ARGUMENTS)

build/report/summary.txt: $(REPORT_SOURCE)/rules.mk
	@$(call whole,echo 'Read it all in results/report.html. Beside each table are its .tex and .md.')

ALL += $(REPORT_FILES)
SUMMARIES += build/report/summary.txt

.PHONY: report
report: $(REPORT_FILES) ## write results/report.html, and the tables as LaTeX and Markdown
