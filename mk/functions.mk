# Small functions for the other makefiles.

comma := ,

# $(call quote,TEXT): one shell word, whatever the text holds.
quote = '$(subst ','\'',$1)'

# $(call same,A,B): not empty if the two texts are equal.
same = $(and $(findstring x$1x,x$2x),$(findstring x$2x,x$1x))

# $(call setting,NAME,TEXT): a file that holds the text and is rewritten only when that changes. As
# a prerequisite, it rebuilds a target whose command or count has changed.
setting = $(eval SETTING_$1 := $$2)$(eval build/settings/$1:)build/settings/$1
setting_changed = $(if $(call same,$(strip $(file <$@)),$(strip $(SETTING_$*))),,FORCE)
build/settings/%: $$(setting_changed)
	@$(call whole,printf '%s\n' $(call quote,$(SETTING_$*)))

# $(call whole,COMMAND): the command's standard output becomes the target, whole or not at all.
whole = mkdir -p $(@D) build/partial && { $1; } >build/partial/$(subst /,-,$@) && \
	mv build/partial/$(subst /,-,$@) $@
