# `make all`: each study adds its results to ALL, and readable text for the end to SUMMARIES.

# Each method's name, label and command, for the scripts that show them.
METHOD_FACTS := $(if $(NEEDS_DATA),$(foreach method,$(filter-out $(PURANIK_METHODS),$(METHODS)) $(PURANIK_METHODS),$(method) \
	$(call quote,$(call method_label,$(method))) $(if $(call method_is_ours,$(method)),yes,no) \
	$(call quote,$(call method_command,$(method)))))
build/methods.tsv: $(call setting,methods,$(METHOD_FACTS))
	@$(call whole,facts=(method label ours command $(METHOD_FACTS)); \
		printf '%s\t%s\t%s\t%s\n' "$${facts[@]//[[:cntrl:]]/ }")

.PHONY: all
all: results/summary.txt ## run every study, into results/

results/summary.txt: $(ALL) $(SUMMARIES) $(call setting,summary,$(ALL) $(WANTED_INPUTS)) | tools
	@$(call whole,for part in $(SUMMARIES); do echo; cat $$part; done $(if $(strip $(WANTED_INPUTS)),; \
		echo; echo "Results under results/synthetic/ come from SYNTHETIC stand-ins."; \
		pipeline/how-to-get.sh $(call quote,$(SOURCES)) $(WANTED_INPUTS)))
	@cat $@
