# Figures, by plot-filled or by a script of a study.

# $(call figure_files,STEM): a figure for the screen, for print, and laid out for a phone.
figure_files = $1.svg $1.pdf $(call narrow_figure,$1)
narrow_figure = $(1:results/%=build/narrow/%.svg)

# $(call filled_rule,STEM,FILLED TABLE,OPTIONS[,FURTHER PREREQUISITES]): a figure by plot-filled.
filled_rule = $(eval $(call filled_rules,$1,$2,$3,$4))
define filled_rules
$(call figure_files,$1): $2 $4 bin/plot-filled $(call setting,$(subst /,-,$1),$3)
	@mkdir -p $$(@D) && bin/plot-filled --quiet $$(if $$(filter build/%,$$@),--width 3.55) $3 $2 -o $$@
endef

# $(call chart_rule,STEM,SCRIPT,ARGUMENTS[,NOTE]): a figure by a script that uses replication/chart.lua.
chart_rule = $(foreach file,$(call figure_files,$1),\
	$(call lua_rule,$(file),$2,$(if $(filter build/%,$(file)),narrow,$(subst .,,$(suffix $(file)))) $3,$4,replication/chart.lua))
