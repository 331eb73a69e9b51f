# shellcheck shell=bash
# Puranik's study, through make and through its scripts.

STUDY=$ROOT/replication/puranik

study_script() {
    LUA_PATH="$ROOT/?.lua" lua5.4 "$STUDY/$1" "${@:2}"
}

test_a_users_method_joins_the_marked_stand_in_and_runs_alone() {
    need_formats
    copy_project
    local folder=results/synthetic/puranik
    study() { make puranik MIRROR=nowhere REPLICATES=2; }
    printf '%s\n' 0.1 0.25 >replication/puranik/rates.txt
    sed -i '3,$d' replication/puranik/{simulated,surveyed}.tsv
    study >log 2>&1
    for file in table{1,3,4}.tsv comparison.tsv figure{1,2}.svg summary.txt; do
        grep -q 'SYNTHETIC.*QUICK LOOK: 2 replicates' "$folder/$file"
    done
    grep -q SYNTHETIC $folder/table2.tsv
    grep -q SYNTHETIC $folder/map.svg
    [[ ! -e $folder/findings.tsv && ! -e results/puranik ]]
    make --question $folder/{summary.txt,table1.tsv,map.svg} MIRROR=nowhere REPLICATES=2

    # It fails if it can see the truth, or lacks the map or the formula.
    mkdir -p pipeline/spatial-methods
    cat >pipeline/spatial-methods/three.awk <<'AWK'
BEGIN { FS = OFS = "\t"; if ((getline line <ENVIRON["WEIGHTS"]) < 1 || ENVIRON["FORMULA"] !~ /^y ~ x1 \+ x2/) exit 1 }
NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; if ("truth" in at) exit 1 }
$at["y"] == "" { $at["y"] = 3 }
1
AWK
    study >log 2>&1
    expect_equal "$(grep scoring log)" "scoring $folder/scores/three.tsv"
    expect_equal "$(field mean_rmse method=three <$folder/comparison.tsv | grep -c '[0-9]')" 4
    grep -q three $folder/figure-ours.svg
    ! grep -q 'three\|default' $folder/figure1.svg || fail "the paper's figure shows other methods"

    cp $folder/scores/puranik-all.tsv whole.tsv
    make --silent $folder/scores/puranik-all.tsv MIRROR=nowhere REPLICATES=2 SHARDS=2 >log
    grep -q 'shard 2-of-2' log
    cmp whole.tsv $folder/scores/puranik-all.tsv
}

# scores SCENARIO OLS SLX SLM SEM SDM SDEM CONDITIONAL_SEM prints rows of Table 3 or 4.
scores() {
    local scenario=$1 model
    for model in ols slx slm sem sdm sdem sem-conditional; do
        shift
        rows "$scenario 0.1 puranik-$model $1"
    done
}

test_verdicts_follow_the_results() {
    rows 'scenario missing method mean_rmse' | tee table4.tsv >table3.tsv
    {
        scores HH 16 8 1.5 18 1.4 2 3
        scores LL 2.5 1.39 1.37 2.4 1.35 1.36 1.8
        scores HL 10 5 1.5 9 1.4 4 3
        scores LH 3 2.5 1.4 3.1 1.4 1.4 2
    } >>table3.tsv
    {
        scores tfr 7 9 5 7 5 5 6
        scores teen 11 12 9 10 9 9 9
    } >>table4.tsv
    study_script findings.lua table3.tsv table4.tsv | cut -f 1,4,7,8 | expect_rows \
        'finding verdict strict_verdict conditional_sem_verdict' \
        '1 held held failed' '2 held held partly' '3 partly failed partly' '4 held held failed' \
        '5 held failed held' '6 held failed held' '7 held held held' '8 held held failed' \
        '9 partly partly partly' '10 held held partly' '11 held held held' '12 failed failed failed'
}

test_the_survey_is_joined_to_the_map_as_in_the_reference() {
    need_file "$MIRROR"/{ahs-districts.csv,india-districts-2001.zip} "$SHARED/reference/spatial/ahs284.tsv"
    convert-table "$MIRROR/ahs-districts.csv" -o ahs.tsv
    convert-table "$MIRROR/india-districts-2001.zip" -o districts.tsv
    study_script survey.lua ahs.tsv districts.tsv "$STUDY/crosswalk.tsv" | sed 's/^0//' |
        diff - "$SHARED/reference/spatial/ahs284.tsv"
}

test_the_default_beats_the_paper_without_a_leak() {
    local weights=$SHARED/reference/spatial/ahs284.gal
    need_file "$weights"
    simulate --config "$STUDY/simulate.lua" --weights "$weights" --rho 0.8 --delta 0.6 --replicates 200 |
        mask --config "$STUDY/mask.lua" --rate 0.1 |
        impute-spatial --weights "$weights" --formula 'y ~ x1 + x2 + x3' | score --value y -o scores.tsv
    expect_near "$(field mean metric=rmse <scores.tsv)" 0.925 0.075
    expect_near "$(field mean metric=coverage <scores.tsv)" 0.9 0.03
}
