# shellcheck shell=bash
# shellcheck disable=SC2016,SC2028 # The stages' commands are expanded by the shell that runs them.
# A user's own method: the guard around it, the shipped examples, and make's caching.

# A project with the real machinery and tools, a small panel, and three masked replicates of it.
small_project() {
    mkdir -p 'my project' && cd 'my project' || exit
    cp -r "$ROOT/mk" "$ROOT/pipeline" "$ROOT/examples" .
    ln -s "$BIN" bin
    rows 'host origin year value status' >panel.tsv
    awk -v OFS='\t' 'BEGIN {
        for (host = 1; host <= 4; host++) for (origin = 11; origin <= 13; origin++) for (year = 2001; year <= 2008; year++) {
            gap = origin == 13 && (year + host) % 4 < 2
            print host, origin, year, gap ? "" : 100 * host + origin * (year - 2000), gap ? "missing" : "reported"
        } }' >>panel.tsv
    mask --quiet --replicates 3 panel.tsv -o masked.tsv
}

stage() {
    pipeline/run-stage.sh mine "$1" panel.tsv <"${2:-masked.tsv}"
}

SEVENS='awk -F "\t" -v OFS="\t" "\$5 == \"\" { \$5 = 7 } 1"'

test_a_stage_sees_no_truth_and_no_masked_series() {
    small_project
    stage "tee seen.tsv | $SEVENS; cp \"\$CONTEXT\" context.tsv" | gzip -dc >filled.tsv
    cut -f 1-6 masked.tsv | cmp - seen.tsv
    expect_equal "$(field origin <context.tsv | sort | uniq -c | xargs)" "32 13"
    expect_equal "$(field value status=mine <filled.tsv | sort -u)" 7
    expect_equal "$(field truth status=mine <filled.tsv)" "$(field truth status=missing <masked.tsv)"
}

test_harmless_differences_give_the_same_result() {
    small_project
    stage "$SEVENS" | gzip -dc >wanted.tsv
    local variant
    for variant in \
        '{ read -r header; echo "$header"; sort -k 1,1n -k 4,4nr; }' \
        'gzip' 'tr "\t" ,' 'sed "s/$/\r/"' 'cut -f 1-5' 'sed "s/missing/imputed/; s/reported/real/"' \
        'awk -v OFS="\t" "{ print \$5, \$4, \$3, \$2, \$1, \"extra\" }"' \
        'awk -v OFS="\t" "NR > 1 { \$5 = sprintf(\"%.14e\", \$5) } 1"' \
        'awk -v OFS="\t" "NR > 1 { \$2 = \$2 \".0\"; \$4 = \$4 \".0\"; \$5 = \$5 \".0\" } 1"'; do
        stage "$SEVENS | $variant" | gzip -dc | cmp - wanted.tsv || fail "differs after: $variant"
    done
}

test_faults_name_the_method_and_the_row() {
    small_project
    local gap known
    gap=$(awk -F '\t' '$1 == 2 && $5 == "" { print NR; exit }' masked.tsv)
    known=$(awk -F '\t' '$1 == 3 && $6 == "reported" { print NR; exit }' masked.tsv)
    row() { awk -v line="$1" 'NR == line { print "replicate " $1 ", host " $2 ", origin " $3 ", year " $4 }' masked.tsv; }
    set_value() { echo "awk -F '\t' -v OFS='\t' 'NR == $1 { \$5 = \"$2\" } 1'"; }
    expect_error 1 "method mine: lost a row: $(row "$gap")" stage "$SEVENS | sed ${gap}d"
    expect_error 1 "method mine: doubled a row: $(row "$gap")" stage "$SEVENS | sed ${gap}p"
    expect_error 1 "method mine: left a row unfilled: $(row "$gap")" stage "$SEVENS | $(set_value "$gap" NA)"
    expect_error 1 "method mine: changed a reported value: $(row "$known")" stage "$SEVENS | $(set_value "$known" 1)"
    expect_error 1 "method mine: changed a reported value: $(row "$known")" stage "$SEVENS | $(set_value "$known" '')"
    expect_error 1 "method mine: .*line $gap, column value" stage "$SEVENS | $(set_value "$gap" Inf)"
    expect_error 1 "method mine: returned a row that it was not given: .*year 1999" stage "$SEVENS | sed '2s/2001/1999/'"
    expect_error 1 "method mine: lost a row: replicate 3" stage "$SEVENS | grep -v ^3"
    expect_error 1 "method mine: returned replicate 3 where 2" stage "$SEVENS | grep -v ^2"
    expect_error 1 "method mine: .*rows together" stage "$SEVENS | { read -r header; echo \"\$header\"; sort -k 2,2n; }"
    expect_error 1 "method mine: .*no column 'replicate'" stage "$SEVENS | cut -f 2-"
    expect_error 1 "method mine: .*no column 'host'.*tabs or commas" stage "$SEVENS | tr '\t' ' '"
    expect_error 1 "is empty" stage true
    expect_error 1 "method mine: .*no rows" stage "head -n 1"
    expect_error 1 "method mine: its command failed with status 3" stage "$SEVENS; exit 3"
    expect_error 1 "method mine: its command failed" stage "false | $SEVENS"
}

test_intervals_are_kept_and_checked() {
    small_project
    bounds() { echo "$SEVENS | sed '1s/\$/\tlower\tupper/; 2,\$s/\$/\t$1\t$2/'"; }
    expect_equal "$(stage "$(bounds 0 1000)" | score | field mean metric=coverage)" 1
    expect_error 1 "method mine: put lower above upper: replicate 1" stage "$(bounds 9 2)"
}

test_mixing_replicates_is_refused() {
    small_project
    cat >mean.awk <<'AWK'
BEGIN { FS = OFS = "\t" }
{ line[NR] = $0; key[NR] = (apart ? $1 : "") FS $2 FS $3 }
NR > 1 && $5 != "" { sum[key[NR]] += log($5); count[key[NR]]++ }
END { for (i = 1; i <= NR; i++) { $0 = line[i]; if ($5 == "") $5 = exp(sum[key[i]] / count[key[i]]); print } }
AWK
    expect_error 1 "method mine: it fills one replicate from the values of others" stage 'awk -f mean.awk'
    sed 's/$column\["replicate"\] FS//' examples/carry.awk >careless.awk
    expect_error 1 "values of others" stage 'awk -f careless.awk'
    stage 'awk -v apart=1 -f mean.awk' >/dev/null
    stage "${SEVENS/7/1e12}" >/dev/null
}

test_the_whole_panel_needs_no_special_care() {
    small_project
    rows 'host origin year value status' '1 2 2001 9 reported' '1 2 2002 _ redacted' '1 2 2003 _ missing' \
        '1 3 2001 _ missing' '1 9999 2001 50 residual' >whole.tsv
    stage 'awk -F "\t" -v OFS="\t" "\$3 == 2 { \$5 = \$4 == 2003 ? -1 : 9 } 1"' whole.tsv |
        expect_rows 'host origin year value status' '1 2 2001 9 reported' '1 2 2002 4 mine+redacted' \
            '1 2 2003 0 mine' '1 3 2001 0 mine' '1 9999 2001 50 residual'
}

test_a_map_is_guarded_too() {
    small_project
    rows 'replicate id y status truth' '1 0911 _ missing 2' '1 NA 1.5 reported _' >map.tsv
    on_map() { pipeline/run-stage.sh mine "$1" '' --unit id --value y <map.tsv; }
    on_map 'sed "s/\t\t/\t-3\t/; s/0911/911/"' |
        expect_rows 'replicate id y status truth' '1 0911 -3 mine 2' '1 NA 1.5 reported _'
    expect_error 1 'left a row unfilled: replicate 1, id 0911' on_map cat
}

# expect_example COMMAND VALUE... wants those values from 1989 to 1994, with 1990 and 1993 reported.
expect_example() {
    small_project
    stage "$1" | score >/dev/null
    rows 'host origin year value status' '1 2 1989 _ missing' '1 2 1990 9 reported' '1 2 1991 _ missing' \
        '1 2 1992 _ missing' '1 2 1993 9999 reported' '1 2 1994 _ missing' '1 3 1989 _ missing' \
        '1 4 1989 5 reported' '1 4 1990 _ missing' '1 9999 1989 50 residual' >whole.tsv
    expect_equal "$(stage "$1" whole.tsv | field value | xargs)" "${*:2} 0 5 5 50"
}

test_the_awk_example() {
    expect_example 'awk -f examples/carry.awk' 0 9 9 9 9999 9999
}

test_the_python_example() {
    need_command python3
    expect_example 'python3 examples/nearest.py' 9 9 9 9999 9999 9999
}

test_the_r_example() {
    need_command Rscript
    expect_example 'Rscript examples/geometric.R' 9 9 99 999 9999 9999
}

# A study of the same build as Marbach's, on the small panel.
small_study() {
    small_project
    cat >Makefile <<'MAKE'
SHELL := /bin/bash
.SHELLFLAGS := -eu -o pipefail -c
.SECONDEXPANSION:
NEEDS_DATA := yes
REPLICATES := 2
include mk/functions.mk pipeline/methods.mk
$(foreach method,$(METHODS),$(call scores_rule,scores/$(method).tsv,$(REPLICATES),$(call method_needs,$(method)),\
	mask --quiet --replicates $(REPLICATES) --shard $$SHARD panel.tsv | \
	$(call method_filter,$(method),panel.tsv) | score --per-replicate --label $(method)))
all: $(METHODS:%=scores/%.tsv)
FORCE:
MAKE
    find pipeline/methods -type f ! -name 'zero.*' ! -name 'interp.*' ! -name 'lasso.*' -delete
}

# expect_scored 'METHOD...' [SETTING]... wants make to score just those methods.
expect_scored() {
    expect_equal "$(make all "${@:2}" | sed -n 's|^scoring scores/\(.*\)\.tsv|\1|p' | xargs)" "$1"
}

test_results_are_cached_by_method() {
    small_study
    cp examples/carry.awk 'my script.awk'
    local mine="METHOD_mine=awk -f 'my script.awk'"
    expect_scored 'zero interp lasso'
    expect_scored mine "$mine"
    expect_scored '' "$mine"
    expect_scored '' "$mine" METHODS='interp mine'
    echo >>'my script.awk'
    expect_scored mine "$mine"
    expect_scored mine "$mine | cat"
    expect_scored 'interp mine' "$mine | cat" METHODS='interp mine' REPLICATES=3
}

test_a_method_that_keeps_a_log_is_not_run_again() {
    small_study
    local mine='METHOD_mine=echo run >> runs.log; tee -a seen.tsv | impute-zero 2> errors.log'
    expect_scored mine METHODS=mine "$mine"
    expect_scored '' METHODS=mine "$mine"
}

test_a_stage_file_is_a_method() {
    small_study
    cp examples/carry.awk pipeline/methods/carry.awk
    echo 'METHOD_logs = impute-interp --config logs.lua' >pipeline/methods/logs.mk
    echo 'return { ["impute-interp"] = { log = false } }' >logs.lua
    expect_scored 'interp carry logs' METHODS='interp carry logs'
    expect_equal "$(field mean <scores/logs.tsv)" "$(field mean <scores/interp.tsv)"
    sed -i s/false/true/ logs.lua
    expect_scored 'zero lasso logs'
    [[ $(field mean <scores/logs.tsv) != "$(field mean <scores/interp.tsv)" ]]
}

test_a_command_is_run_as_typed() {
    small_study
    local command="METHOD_mine=awk -F '\t' -v OFS='\t' '\$(NF - 1) == \"\" { \$5 = 0 } 1 # 100%, (all' ; test -s \"\$CONTEXT\" # done"
    expect_scored 'zero mine' METHODS='zero mine' "$command"
    expect_scored '' METHODS='zero mine' "$command"
    expect_equal "$(field mean <scores/mine.tsv)" "$(field mean <scores/zero.tsv)"
}

test_a_failed_or_misnamed_method_leaves_no_result() {
    small_study
    expect_error 2 'method mine: left a row unfilled' make all METHODS=mine METHOD_mine=cat
    [[ ! -e scores/mine.tsv ]]
    expect_error 2 "method 'mien' has no command" make all METHODS=mien METHOD_mine=cat
    expect_error 2 "'reported' cannot name a method" make all METHOD_reported=cat
}

test_the_names_of_stage_files() {
    small_study
    cp examples/carry.awk pipeline/methods/carry.awk
    printf '%s\n' 'LABEL_carry = Carried forward' >pipeline/methods/carry.mk
    expect_scored 'zero interp lasso carry'
    touch pipeline/methods/lasso.R
    expect_error 2 'lasso.R has the name of another method' make all
    touch 'pipeline/methods/my method.R'
    expect_error 2 'has a space in its name' make all
}

test_the_spatial_example() {
    need_command Rscript
    small_project
    printf '%s\n' 4 '01 1' 2 '2 2' '01 3' '3 1' 2 '4 0' '' >map.gal
    rows 'id y' '01 _' '2 1' '3 5' '4 _' >map.tsv
    WEIGHTS=map.gal pipeline/run-stage.sh near 'Rscript examples/neighbour-mean.R' '' --unit id --value y <map.tsv |
        expect_rows 'id y status' '01 1 near' '2 1 reported' '3 5 reported' '4 3 near'
}
