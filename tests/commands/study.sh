# shellcheck shell=bash
# Marbach's study through make, in a copy of the project that shares its tools.

test_a_missing_input_gives_a_marked_stand_in_and_shards_change_nothing() {
    copy_project
    local table=results/synthetic/marbach/table1.tsv
    study() { make --silent "$table" MIRROR=nowhere METHODS=interp REPLICATES=5 "$@"; }
    expect_error 2 'could not be had' make results/marbach/panel.tsv.gz MIRROR=nowhere REAL=1
    study 2>/dev/null
    expect_equal "$(field paper_mean <$table | grep -c . || true)" 0
    [[ $(field note metric=rmse <$table) == SYNTHETIC*'QUICK LOOK: 5 replicates'* ]]
    study --question
    mv $table whole.tsv

    # The runner is killed in its second shard; the next make runs that shard alone.
    # shellcheck disable=SC2016
    printf '%s\n' 'echo "$1" >>ran' '[[ $1 != */2-of-3.sh || -e spare ]] || kill -9 $$' '"$1"' >runner.sh
    expect_error 2 'Error' study --keep-going SHARDS=3 RUNNER='bash runner.sh'
    [[ ! -e $table ]]
    rm ran && touch spare
    study SHARDS=3 RUNNER='bash runner.sh'
    [[ $(<ran) == */2-of-3.sh && $(wc -l <ran) == 1 ]]
    cmp whole.tsv $table
}

test_a_count_below_one_does_not_pass_on_old_scores() {
    copy_project
    local setting table=results/synthetic/marbach/table1.tsv
    make --silent $table MIRROR=nowhere METHODS=interp REPLICATES=2 2>/dev/null
    for setting in REPLICATES={0,-1,00,2.5,many,'1 2'} SHARDS=0 RESIDUAL_REPLICATES=0; do
        expect_error 2 'must be a whole number from 1 up' make $table MIRROR=nowhere METHODS=interp "$setting"
    done
}

test_a_label_stays_as_typed() {
    copy_project
    # shellcheck disable=SC2016
    local label='US$ $$ $(shell touch ran) `touch ran` "it'\''s" #1, 5% \n @x_{2}^3 (é'
    local figure=results/synthetic/marbach/figure2-ours.svg
    make --silent $figure MIRROR=nowhere METHODS=mine METHOD_mine=impute-zero LABEL_mine="$label" 2>/dev/null
    expect_equal "$(field label method=mine <build/methods.tsv)" "$label"
    grep -qF "$label" $figure
    [[ ! -e ran ]]
}

test_table_1_is_within_a_published_sd() {
    need_file "$MIRROR"/{unhcr-2017-08.json,unrwa-1989-2016.csv}
    copy_project
    make --silent results/marbach/table1.tsv METHODS='zero interp lasso' REPLICATES=30 SEED=7 2>/dev/null
    awk -F '\t' 'NR > 1 && $6 != "" { cells++; if (($3 - $6) ^ 2 > $7 ^ 2) exit 1 } END { if (cells != 8) exit 1 }' results/marbach/table1.tsv
}

test_the_yardstick_shares_each_total_as_in_the_first_named_year() {
    rows 'replicate host origin year value status truth' '1 2 20 2004 _ missing 7' '1 2 20 2005 30 reported _' \
        '1 2 20 2006 5 reported _' '1 2 40 2004 _ missing 9' '1 2 40 2005 10 reported _' '1 3 20 2001 1 reported _' \
        '1 2 9999 2004 16 residual _' | LUA_PATH="$ROOT/?.lua" lua5.4 "$ROOT/replication/beyond/carry.lua" |
        expect_rows 'replicate host origin year value truth' '1 2 20 2004 12 7' '1 2 40 2004 4 9'
}
