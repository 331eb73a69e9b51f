# shellcheck shell=bash

# 6 hosts by 6 origins over 20 years, with a fifth of the counts missing.
pairs() {
    awk -v OFS='\t' 'function draw() { return (state = (state * 75 + 74) % 65537) / 65537 }
        BEGIN {
            print "host", "origin", "year", "value"
            for (i = 0; i < 240; i++) shock[i] = draw()
            for (h = 0; h < 6; h++) for (o = 6; o < 12; o++) for (t = 0; t < 20; t++) {
                count = int(exp(2 * shock[20 * h + t] + 3 * shock[20 * o + t] + draw() / 2))
                print h + 1, o + 1, 1990 + t, draw() < 0.2 ? "" : count
            }
        }'
}

# wide NAME=V,V,... turns each list into a series over the years 1, 2, ...; _ is a gap, - no row.
wide() {
    printf '%s\n' "$@" | awk -F '[=,]' -v OFS='\t' 'BEGIN { print "id", "year", "value" }
        { for (i = 2; i <= NF; i++) if ($i != "-") print $1, i - 1, $i == "_" ? "" : $i }'
}

fill() {
    impute-lasso --quiet --plain "$@"
}

sorted() {
    sed 1d | sort
}

# The path ends once 99.9% of the variance is explained, so a perfect fit is still shrunk by 3%.
test_a_linear_relation_is_recovered() {
    wide x=3,-1,4,1,-5,9,2,-6 y=-7,1,-9,_,9,-19,-5,11 z=1,1,2,2,1,1,2,2 | fill --unit id >out
    expect_near "$(field value id=y year=4 <out)" -3 0.02
    expect_equal "$(field status id=y year=4 <out)" lasso
}

test_counts_enter_as_logarithms() {
    wide x=0,1,3,7,15,31,63,127 y=0,10,20,30,40,_,60,70 | fill --unit id --counts yes >out
    expect_near "$(field value id=y year=6 <out)" 50 1
}

test_the_papers_ends_are_capped_and_only_counts_floored() {
    wide x=500,40,50,60,70,80,90,0 y=_,10,20,30,40,50,60,_ >in
    fill --rules paper --unit id --counts yes in >out
    expect_equal "$(field value id=y year=1 <out) $(field value id=y year=8 <out)" "10 0"
    wide x=500,40,50,60,70,80,90,0 y=_,-10,0,10,20,30,40,_ | fill --rules paper --unit id >out
    expect_equal "$(field value id=y year=1 <out)" -10
    expect_near "$(field value id=y year=8 <out)" -50 3
}

test_data_that_are_never_negative_stay_so() {
    wide x=40,50,60,0,70,80,55,90 y=10,20,30,_,40,50,_,60 | fill --unit id >out
    expect_equal "$(field value id=y year=4 <out) $(field status id=y year=4 <out)" "35 interp"
    expect_near "$(field value id=y year=7 <out)" 25 1
}

test_other_series_are_interpolated() {
    wide few=1,_,3,3,1 none=_,_,_,_,_ x=1,5,2,7,3 | fill --unit id --counts yes >out
    expect_equal "$(field value id=few year=2 <out) $(field status id=few year=2 <out)" "2 interp"
    expect_equal "$(field value id=none year=2 <out) $(field status id=none year=2 <out)" "0 interp"
    wide alone=1,_,3,9 flat=2,2,2,2 | impute-lasso --unit id >out 2>message
    grep -q 'interpolated 1 series for want of a predictor' message
    expect_equal "$(field value id=alone year=2 <out) $(field status id=alone year=2 <out)" "2 interp"
    wide none=_,_ | impute-lasso --unit id 2>message | field value | tr -d '\n' | cmp - /dev/null
    grep -q '1 series with no observed value' message
}

test_predictors_that_tell_nothing_leave_the_mean() {
    expect_equal "$(wide y=1,_,2,9 x=4,5,4,4 | fill --rules paper --unit id | field value id=y year=2)" 4
}

test_the_guarded_rules_are_the_default_off_the_refugee_panel() {
    local cases=$ROOT/fixtures/cases
    expect_equal "$(fill --unit id "$cases/lasso-mean.csv" | field value status=interp | xargs)" '150 600'
    expect_equal "$(fill --unit country --value deaths "$cases/lasso-spike.csv" | field deaths country=Aa year=2005)" 210
    expect_near "$(fill --unit id "$cases/lasso-end.csv" | field value id=s0 year=2019)" 290 0.01
    sed '1s/^id/host,origin/; 2,$s/^/1,/' "$cases/lasso-mean.csv" >pairs.csv
    expect_equal "$(fill pairs.csv | field value origin=a year=2001)" 375
    expect_equal "$(fill --counts no pairs.csv | field value origin=a year=2001)" 150
}

# Each series is a multiple of its neighbour by key, and unlike all the others.
test_a_large_panel_offers_the_nearest_keys() {
    awk 'BEGIN { print "id,year,value"; state = 1
        for (pair = 0; pair < 1000; pair++) for (year = 1; year <= 12; year++) {
            x = (state = state * 16807 % 2147483647) % 100
            print 2 * pair "," year "," x; print 2 * pair + 1 "," year "," (year == 6 ? "" : 3 * x)
        } }' | fill --unit id | gzip -dcf |
        awk '$2 == 6 { if ($1 % 2) exact += ($3 - 3 * x) ^ 2 < 25; else x = $3 } END { exit exact < 950 }'
}

# The twins a and b agree wherever y is observed, and 9 comes before 10.
test_the_first_key_of_a_tie_enters() {
    local y=y=10,20,_,40,50,30,60 a=1,2,2,4,5,3,6 b=1,2,5,4,5,3,6
    expect_near "$(wide "10=$b" "9=$a" "$y" | fill --unit id | field value id=y year=3)" 20 1
    expect_near "$(wide "10=$a" "9=$b" "$y" | fill --unit id | field value id=y year=3)" 50 1
}

test_absent_years_of_a_predictor() {
    local y=y=3,9,_,2,8,_,1,7,4 counts
    for counts in yes:0,0 no:5,5; do
        wide "$y" x=-,-,5,1,9,-,2,8,3 | fill --unit id --counts "${counts%:*}" | field value id=y >absent
        wide "$y" "x=${counts#*:},5,1,9,_,2,8,3" | fill --unit id --counts "${counts%:*}" |
            field value id=y | cmp - absent
    done
}

test_the_unit_of_measurement_does_not_matter() {
    pairs >in
    local power
    for power in 0 200 -200; do
        sed -E "2,\$s/\t([0-9]+)\$/\t\1e$power/" in | fill --counts no | field value |
            awk -v unit="1e$power" '{ printf "%.4f\n", $1 / unit + 0.000001234 }' >"scaled$power"
        cmp scaled0 "scaled$power"
    done
}

test_only_related_series_are_read() {
    pairs >in
    awk -F '\t' 'NR == 1 || $1 == 1 || $2 == 7' in >related
    fill in | field value host=1 origin=7 >whole
    fill related | field value host=1 origin=7 | cmp - whole
    fill --predictors all related | field value host=1 origin=7 | cmp - whole
    [[ $(fill --predictors all in) != "$(fill in)" ]] || fail "--predictors all changes nothing"
}

test_the_seed_and_the_rule_matter() {
    pairs >in
    [[ $(fill --seed 2 in) != "$(fill in)" ]] || fail "--seed changes nothing"
    [[ $(fill --lambda min in) != "$(fill in)" ]] || fail "--lambda min changes nothing"
}

test_threads_and_row_order_do_not_matter() {
    pairs >in
    fill --threads 1 in >one
    fill --threads 2 in | cmp - one
    { head -n 1 in && sed 1d in | sort -r -k3,3; } | fill | sorted | cmp - <(sorted <one)
}

# Rounded logarithms make ties common, so the order across the two sources is put to the test.
test_a_context_acts_as_part_of_the_panel() {
    pairs | awk -F '\t' -v OFS='\t' 'NR > 1 && $4 != "" { $4 = int(log($4)) } NR == 1 || $3 < 1997' >in
    awk -F '\t' 'NR == 1 || ($1 + $2) % 2' in >some
    local rule
    for rule in related all; do
        fill --predictors "$rule" in | awk -F '\t' 'NR == 1 || ($1 + $2) % 2' >expected
        grep -q lasso expected
        fill --predictors "$rule" --context in some | cmp - expected
    done
}

# expect_no_leak PANEL MASKED
expect_no_leak() {
    fill --threads 1 --context "$1" "$2" >out
    grep -q lasso out
    field value <out >values
    fill --threads 2 --context "$1" "$2" | cmp - out
    awk -F '\t' -v OFS='\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "truth") at = i }
        NR > 1 && $at != "" { $at = NR % 977 } 1' "$2" >scrambled
    cmp -s scrambled "$2" && fail "nothing was scrambled"
    fill --context "$1" scrambled | field value | cmp - values
    paste <(field host <"$2") <(field origin <"$2") >keys
    gzip -dcf "$1" | awk -F '\t' 'NR == FNR { masked[$0]; next } !(($1 FS $2) in masked)' keys - >others
    fill --context others "$2" | cmp - out
}

test_hidden_values_do_not_leak() {
    pairs >panel
    awk -F '\t' -v OFS='\t' 'NR == 1 { print $0, "truth" }
        NR > 1 && $1 < 3 { truth = NR % 3 ? "" : $4; if (truth != "") $4 = ""; print $0, truth }' panel >masked
    expect_no_leak panel masked
}

test_hidden_values_do_not_leak_on_the_real_panel() {
    local panel=$SHARED/reference/marbach/panel.tsv.gz
    need_file "$panel"
    mask --quiet --plain --replicates 2 "$panel" >masked
    expect_no_leak "$panel" masked
}

test_too_large_a_job_is_refused() {
    awk 'BEGIN { print "id,year,value"
        for (t = 1; t <= 8000; t++) print 0 "," t "," (t == 5 ? "" : t)
        for (i = 1; i <= 8000; i++) print i ",1,1" }' >in.csv
    expect_error 1 'in.csv, line 2.*8000 periods.*too much.*--unit' impute-lasso --unit id in.csv
}

test_a_percentage_stays_below_100() {
    awk 'BEGIN { srand(1); print "id,year,value"
        for (id = 1; id <= 30; id++) {
            level = 80 + 16 * rand()
            for (year = 1; year <= 30; year++) {
                value = level + 0.45 * year + 2 * sin(year) + 0.2 * rand()
                print id "," year "," (rand() < 0.2 ? "" : value > 100 ? 100 : value)
            }
        } }' | impute-lasso --quiet --unit id | field value status=lasso | sort -g | tail -n 1 >out
    expect_equal "$(<out)" 100
}
