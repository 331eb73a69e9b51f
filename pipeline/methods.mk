# Methods, and how a study runs and scores one. docs/stages.md is the guide.

## METHODS='A B' the methods of Marbach's study (default: all in pipeline/methods/)
## METHOD_name='COMMAND' the command of your own method
## REPLICATES=N fewer replicates, for a quick look that is marked as such
## SHARDS=N split the replicates of each job into N shards
## RUNNER='COMMAND' run each shard through srun, parallel or the like
## SEED=N the seed of the masks and simulations (default 1)
SEED ?= 1
override SHARDS := $(or $(SHARDS),1)
without_digits = $(if $2,$(call without_digits,$(subst $(firstword $2),,$1),$(wordlist 2,10,$2)),$1)
$(foreach count,REPLICATES RESIDUAL_REPLICATES SHARDS,\
	$(if $(call without_digits,$($(count)),0 1 2 3 4 5 6 7 8 9)$(filter 0%,$($(count)))$(word 2,$($(count))),\
		$(error $(count) must be a whole number from 1 up, not '$($(count))')))
export PATH := $(CURDIR)/bin:$(PATH)
# Several tools share the cores here, so a thread that waits must not spin.
export OMP_WAIT_POLICY ?= passive

# A stage file is a script, or a makefile that sets METHOD_name and perhaps LABEL_name and
# NEEDS_name (further prerequisites). Methods in OUR_METHODS read the stream itself, unguarded.
INTERPRETER.R := Rscript
INTERPRETER.r := Rscript
INTERPRETER.py := python3
INTERPRETER.awk := awk -f
INTERPRETER.sh := bash
INTERPRETER.lua := lua5.4
OUR_METHODS :=
TAKEN_NAMES :=
stage_name = $(basename $(notdir $1))
refuse_taken_name = $(if $(filter $(call stage_name,$1),$2),$(error $1 has the name of another method; rename it))

# $(call load_stages,FOLDER) defines the methods of the stage files there, and gives their names. A
# makefile among them may withdraw itself from STAGE_FILES.
load_stages = $(eval $(value stage_loading))$(sort $(call stage_name,$(STAGE_FILES)))
define stage_loading
STAGE_FILES := $(sort $(wildcard $(addprefix $1/*,.mk .R .r .py .awk .sh .lua)))
$(if $(filter-out $1/%,$(STAGE_FILES)),$(error a stage file in $1 has a space in its name; rename it))
$(foreach stage,$(STAGE_FILES),$(call refuse_taken_name,$(stage),$(TAKEN_NAMES)))
include $(filter %.mk,$(STAGE_FILES))
$(foreach stage,$(filter-out %.mk,$(STAGE_FILES)),\
	$(call refuse_taken_name,$(stage),$(TAKEN_NAMES) $(OUR_METHODS))\
	$(eval TAKEN_NAMES += $(call stage_name,$(stage)))\
	$(eval METHOD_$(call stage_name,$(stage)) ?= $(INTERPRETER$(suffix $(stage))) $(stage)))
TAKEN_NAMES += $(call stage_name,$(STAGE_FILES))
endef

PAPER_METHODS := zero interp lasso
PANEL_STAGES := $(call load_stages,pipeline/methods)
TYPED_METHODS := $(foreach variable,$(filter METHOD_%,$(.VARIABLES)),\
	$(if $(filter command,$(origin $(variable))),$(variable:METHOD_%=%)))
TYPED_PANEL_METHODS := $(filter-out puranik-% $(SPATIAL_METHODS),$(TYPED_METHODS))
METHODS ?= $(PAPER_METHODS) $(filter-out $(PAPER_METHODS),$(sort $(PANEL_STAGES) $(TYPED_PANEL_METHODS)))
# Make would expand a typed command or label in order to export it.
unexport $(TYPED_METHODS:%=METHOD_%) $(filter LABEL_%,$(.VARIABLES))

# A command is taken as typed, so that make leaves its dollar signs to the shell.
method_command = $(or $(subst $$$$,$$,$(value METHOD_$1)),\
	$(error method '$1' has no command; give METHOD_$1='COMMAND' or add a file to pipeline/methods/))
# So is a label. One from a file does not go with a typed command of the same name.
method_label = $(or $(if $(filter file,$(origin LABEL_$1)),$(if $(filter file,$(origin METHOD_$1)),$(subst $$$$,$$,$(value LABEL_$1))),$(value LABEL_$1)),$1)
method_is_ours = $(and $(filter $1,$(OUR_METHODS)),$(filter file,$(origin METHOD_$1)))

# $(call method_filter,NAME,CONTEXT[,COLUMN OPTIONS]): a shell command from stream to stream.
method_filter = $(if $(call method_is_ours,$1),\
	{ export CONTEXT=$(or $2,''); $(call method_command,$1); },\
	pipeline/run-stage.sh $1 $(call quote,$(call method_command,$1)) $(or $2,'') $3)

STAGE_GUARD := pipeline/run-stage.sh pipeline/trial.lua bin/internal/stage-input bin/internal/stage-check
# $(call method_needs,NAME): its command, and the tools and files that the command names.
method_needs = $(if $(NEEDS_DATA),$(NEEDS_$1) \
	$(addprefix bin/,$(filter $(TOOLS),$(subst |, ,$(call method_command,$1)))) \
	$(if $(call method_is_ours,$1),,$(STAGE_GUARD)) \
	$(call setting,method-$1,$(call method_command,$1) \
		$(shell pipeline/stamp-files.sh $1 $(call quote,$(call method_command,$1)))\
		$(if $(filter 0,$(.SHELLSTATUS)),,$(error rename the method))))

# $(call scores_rule,TARGET,REPLICATES,PREREQUISITES,COMMAND) defines a target that holds the
# output of `score --merge`. The command prints `score --per-replicate`'s rows for the shard $$SHARD.
scores_rule = $(eval $(call scores_rules,$1,$2,$3 bin/score \
	$(call setting,$(subst /,-,$1),$4),build/shards/$(subst /,-,$1),$(call shard_numbers,$2)))
ALL_SHARD_NUMBERS := $(shell seq $(call quote,$(SHARDS)))
shard_numbers = $(wordlist 1,$1,$(ALL_SHARD_NUMBERS))

define scores_rules
$1: $(foreach shard,$5,$4/$(shard)-of-$(words $5).tsv) $(call setting,shards,$(SHARDS))
	@mkdir -p $$(@D)
	@bin/score --merge --replicates $2 $$(filter %.tsv,$$^) -o $$@
$(foreach shard,$5,$4/$(shard)-of-$(words $5).tsv): $4/%.tsv: $3
	@echo "scoring $1$(if $(word 2,$5), (shard $$*))"
	@pipeline/run-shard.sh build/settings/$(subst /,-,$1) $$(subst -of-,/,$$*) $$@ $$(call quote,$$(RUNNER))
endef

# $(call quick_note,REPLICATES,IN THE PAPER): the mark of a run with fewer than the paper's.
quick_note = $(if $(shell (($1 < $2)) && echo fewer),QUICK LOOK: $1 replicates instead of $2.)

# $(call at_most,A,B): the lesser number.
at_most = $(shell echo $$(($1 < $2 ? $1 : $2)))

# What every Lua script of the studies may load.
LUA_MODULES := pipeline/tsv.lua replication/format.lua replication/labels.lua
# $(call lua_rule,TARGET,SCRIPT,ARGUMENTS[,NOTE[,FURTHER PREREQUISITES]]): the target is what the
# script prints. Arguments with a slash are files, and none may hold a comma.
# The note, in $NOTE, marks synthetic input or a quick look.
lua_rule = $(eval $(call lua_rules,$1,$2,$(strip $3),$(call setting,$(subst /,-,$1),$(strip $3 $4)),$5))$(eval $1: private NOTE := $$4)
define lua_rules
$1: $2 $(foreach word,$3,$(if $(findstring /,$(word)),$(word))) $4 $5 $(LUA_MODULES)
	@$$(call whole,NOTE=$$(call quote,$$(NOTE)) lua5.4 $2 $3$(if $(filter %.svg %.pdf,$1), | gnuplot))
endef
