# The report, and each table as LaTeX and Markdown. It shows the tables and figures in ALL.

REPORT_SOURCE := replication/report
include $(REPORT_SOURCE)/lookup.mk

REPORT_FIGURES := $(filter %.svg,$(ALL))
REPORT_TABLES := $(filter-out $(REPORT_FIGURES:.svg=.tsv),$(filter %.tsv,$(ALL)))
REPORT_FILES := results/report.html $(REPORT_TABLES:.tsv=.tex) $(REPORT_TABLES:.tsv=.md)

REPORT_INPUTS := $(addprefix data/,$(filter $(AVAILABLE),$(sort $(MARBACH_INPUTS) $(PURANIK_INPUTS) $(BEYOND_INPUTS) \
	$(notdir $(LOOKUP_FLOWS)) \
	$(if $(filter spatial,$(METHODS)),cow-contiguity.rda)))) $(filter data/%,$(TABLE2_DATA) $(SALEHYAN_FILE))
build/report/provenance.tsv: $(REPORT_SOURCE)/provenance.sh $(REPORT_TABLES) \
		$(call setting,report-files,$(VERSION) $(REPORT_INPUTS) $(REPORT_TABLES))
	@$(call whole,$< $(VERSION) $(call quote,$(CC)) $(REPORT_INPUTS) $(REPORT_TABLES))

# The settings that change results, as they were given.
REPORT_SETTINGS := $(foreach name,REPLICATES RESIDUAL_REPLICATES SEED SALEHYAN METHODS SPATIAL_METHODS \
		$(sort $(TYPED_METHODS:%=METHOD_%) $(filter LABEL_%,$(.VARIABLES))),\
	$(if $(filter command environment,$(origin $(name))),$(call quote,setting=$(name)=$(value $(name)))))
REPORT_ARGUMENTS := $(addprefix result=,$(REPORT_TABLES) $(REPORT_FIGURES)) $(LOOKUP_SERIES:%=series=%) \
	$(LOOKUP_COMPARED:%=compared=%) methods=build/methods.tsv provenance=build/report/provenance.tsv \
	$(call quote,sources=$(SOURCES)) $(call quote,seed=$(SEED)) replicates=$(REPLICATES) $(REPORT_SETTINGS)

$(REPORT_FILES) &: $(REPORT_TABLES) $(foreach figure,$(REPORT_FIGURES:.svg=),$(call figure_files,$(figure))) \
		$(LOOKUP_SERIES) build/methods.tsv build/report/provenance.tsv $(LUA_MODULES) \
		$(wildcard $(addprefix $(REPORT_SOURCE)/*.,lua html css js)) $(call setting,report,$(REPORT_ARGUMENTS))
	@echo "writing results/report.html"
	@lua5.4 $(REPORT_SOURCE)/render.lua results/report.html $(REPORT_ARGUMENTS)

# A figure that has no layout for phones is shown there as it is.
build/narrow/%.svg: results/%.svg
	@$(call whole,cat $<)

build/report/summary.txt: $(REPORT_SOURCE)/rules.mk
	@$(call whole,echo 'Read it all in results/report.html. Beside each table are its .tex and .md.')

ALL += $(REPORT_FILES)
SUMMARIES += build/report/summary.txt

.PHONY: report
report: $(REPORT_FILES) ## write results/report.html, and the tables as LaTeX and Markdown
