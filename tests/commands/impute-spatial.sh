# shellcheck shell=bash

# grid SIDE: a rook lattice in map.gal, with the ids 1, 2, ...; in data.tsv a smooth y with its x,
# a half of the map, and every seventh y moved to `truth`.
grid() {
    awk -v side="$1" -f "$ROOT/fixtures/lattice.awk" >map.gal
    awk -v side="$1" -v OFS='\t' 'BEGIN {
        print "id", "y", "x", "half", "truth"
        for (i = 0; i < side * side; i++) {
            x = sin(i * i)
            y = 10 + 2 * x + 3 * sin(i % side / 3) + 3 * cos(int(i / side) / 3) + sin(7 * i * i * i) / 4
            print i + 1, (i % 7 == 3 ? "" : y), x, (i < side * side / 2 ? "north" : "south"), (i % 7 == 3 ? y : "")
        }
    }' >data.tsv
}

fill() {
    impute-spatial --quiet --plain --weights map.gal --formula 'y ~ x' "$@"
}

# edit AWK FILE runs the statements on each row below the header.
edit() {
    awk -F '\t' -v OFS='\t' "NR > 1 { $1 } 1" "${2:--}"
}

reversed() {
    head -n 1 "$1"
    tail -n +2 "$1" | tac
}

rmse() {
    awk -F '\t' '$6 == "spatial" { sum += ($2 - $5) ^ 2; n++ } END { print sqrt(sum / n) }'
}

test_neighbours_help_and_the_choice_is_named() {
    grid 12
    impute-spatial --weights map.gal --formula 'y ~ x' --model aicc data.tsv -o out.tsv 2>note
    grep -qE 'chose the model (sem|sdm|sdem)$' note
    impute-spatial --weights map.gal --formula 'y ~ x' data.tsv -o out.tsv 2>note
    grep -qE 'on the linear scale, with the lag model (sem|sdm|sdem)$' note
    expect_near "$(rmse <out.tsv)" 0 0.4
    expect_near "$(fill --model ols data.tsv | rmse)" 2.9 0.4
    expect_equal "$(fill --model sem --predict trend data.tsv | rmse | awk '{ print ($1 > 2.5) }')" 1
    expect_equal "$(head -n 1 out.tsv)" "$(rows 'id y x half truth status lower upper')"
    diff <(grep -P '^\d+\t\d' data.tsv) <(grep reported out.tsv | cut -f 1-5)
}

test_ols_gives_students_interval() {
    printf '4\na 1\nb\nb 1\na\nc 0\n\nd 0\n' >map.gal
    # The mean of 1, 2, 6, plus or minus t(2) = 2.919986 times sqrt(7 (1 + 1/3)).
    rows 'id value' 'a 1' 'b 2' 'c 6' 'd _' | impute-spatial --weights map.gal --model ols -o out.tsv
    expect_near "$(field value id=d <out.tsv)" 3 1e-9
    expect_near "$(field upper id=d <out.tsv)" 11.920704 1e-5
}

test_rows_are_matched_by_id_and_truth_is_not_read() {
    grid 8
    reversed data.tsv | edit "if (\$5 != \"\") \$5 = 99" >other.tsv
    local options
    for options in '--model auto' '--noise residual' '--draws 2'; do
        # shellcheck disable=SC2086
        diff <(fill $options data.tsv | cut -f 1-4,6- | sort) <(fill $options other.tsv | cut -f 1-4,6- | sort)
    done
}

test_ids_survive_spreadsheets() {
    printf '0 4 m id\n007 1\nUpper_Town\nUpper_Town 1\n007\n1e+05 1\n012\n012 1\n1e+05\n' >map.gal
    printf 'id,value\n7,1\nUpper Town,2\n100000,6\n12.0,\n' >data.csv
    expect_near "$(impute-spatial --weights map.gal --model ols data.csv | field value id=12.0)" 3 1e-9
}

test_ids_on_one_side_only() {
    grid 5
    expect_error 1 "2 ids of column 'id' are not in map.gal: '98', '99'.*positions and not ids" fill <(edit "\$1 = NR == 2 ? 99 : NR == 3 ? 98 : \$1" data.tsv)
    grep -vP '^(4|11)\t' data.tsv >fewer.tsv
    expect_error 1 "2 units of map.gal have no row: '4', '11'.*--absent fill.*--absent drop" fill fewer.tsv
    expect_error 1 "line 27.*'25' has a row already, on line 26.*--by" fill <(sed '$p' data.tsv)
    expect_error 1 "covariate is missing for '4'" fill --model sem --absent fill fewer.tsv
    diff <(fill --formula 'y ~ 1' --absent fill fewer.tsv | cut -f 1,2,6- | sort) \
        <(fill --formula 'y ~ 1' data.tsv | cut -f 1,2,6- | sort)
}

test_dropping_units_is_using_the_smaller_map() {
    grid 6
    head -n 19 data.tsv >north.tsv
    fill --absent drop north.tsv >dropped.tsv
    fill --by half --fit fit.tsv data.tsv >halves.tsv
    head -n 19 halves.tsv | diff - dropped.tsv
    expect_equal "$(field estimate half=south term=n_observed <fit.tsv)" 16
    awk 'NR == 1 { print 18; next } NR > 37 { exit } NR % 2 == 0 { id = $1; next }
        { list = ""; for (i = 1; i <= NF; i++) if ($i <= 18) list = list " " $i
          print id, split(list, parts, " "); print list }' map.gal >north.gal
    fill --weights north.gal north.tsv | diff - dropped.tsv
}

test_a_year_that_lacks_a_unit_is_named() {
    grid 4
    { edit "\$4 = 2000" data.tsv && edit "\$4 = 2001" data.tsv | tail -n +3; } >years.tsv
    expect_error 1 "half 2001: 1 unit of map.gal has no row: '1'" fill --by half years.tsv
    expect_equal "$(fill --by half --formula 'y ~ 1' --absent fill years.tsv | field status id=1 half=2001)" spatial
}

test_gwt_weights_distances_and_islands() {
    grid 5
    awk 'NR == 1 { print; next } NR % 2 == 0 { id = $1; next } { for (i = 1; i <= NF; i++) print id, $i, 2.5 }' map.gal >map.gwt
    diff <(fill data.tsv) <(fill --weights map.gwt data.tsv)
    sed -i '1s/25/26/' map.gwt
    { sed '1s/25/26/' map.gal && echo 'isle 0'; } >isle.gal
    rows 'isle _ 0.5 south _' >>data.tsv
    diff <(fill --weights isle.gal data.tsv) <(fill --weights map.gwt data.tsv)

    awk 'BEGIN { print 25; for (i = 1; i <= 25; i++) for (j = i - 2; j <= i + 2; j++)
        if (j >= 1 && j <= 25 && j != i) print i, j, (i - j) ^ 2 == 1 ? 1 : 2 }' >far.gwt
    awk 'NR > 1 { $3 = 1 / $3 } 1' far.gwt >near.gwt
    sed -i '$d' data.tsv
    expect_error 1 'looks like distances.*--link-values' fill --weights far.gwt data.tsv
    diff <(fill --weights far.gwt --link-values inverse data.tsv) <(fill --weights near.gwt --link-values weights data.tsv)
}

test_islands_are_not_dragged_towards_zero_and_drag_nothing() {
    grid 10
    edit "if (\$2 != \"\") \$2 += 1000" data.tsv >mainland.tsv
    sed '1s/100/102/; $a isle 0\nskerry 0' map.gal >isles.gal
    { cat mainland.tsv && rows 'isle _ 0 south _' 'skerry 1011 1 south _'; } >data.tsv
    expect_near "$(fill --weights isles.gal data.tsv | field y id=isle)" 1011 3
    fill --weights isles.gal --model aicc data.tsv >auto.tsv
    head -n 101 auto.tsv | diff - <(fill --model aicc mainland.tsv)
    diff <(grep isle auto.tsv) <(fill --weights isles.gal --model ols data.tsv | grep isle)
    expect_near "$(fill --weights isles.gal --draws 1 data.tsv | field y id=isle)" 1011 15
    expect_near "$(fill --weights isles.gal --formula 'y ~ 1' --model slm <(sed '$s/1011//' data.tsv) | field y id=isle)" 0 400
}

# On a map of two halves with no link between them, the lag of a half's dummy is the dummy.
test_a_collinear_lag_is_left_out_and_named() {
    grid 6
    awk 'NR == 1 { print; next } NR % 2 == 0 { id = $1; next }
        { list = ""; for (i = 1; i <= NF; i++) if (($i <= 18) == (id <= 18)) list = list " " $i
          print id, split(list, parts, " "); print list }' map.gal >halves.gal
    impute-spatial --weights halves.gal --formula 'y ~ factor(half) + x' --model sdm --fit first.tsv data.tsv -o out.tsv 2>note
    grep -qF 'left out as collinear: lag.factor(half)south' note
    expect_equal "$(field estimate 'term=lag.factor(half)south' <first.tsv)" ''
    fill --weights halves.gal --formula 'y ~ x + factor(half)' --model sdm --fit last.tsv data.tsv >/dev/null
    expect_near "$(field estimate term=lag.x <first.tsv)" "$(field estimate term=lag.x <last.tsv)" 1e-6
}

test_a_second_column_does_not_take_the_status_of_the_first() {
    grid 6
    edit "if (NR % 5 == 0) \$3 = \"\"" data.tsv | fill --formula 'x ~ 1' >first.tsv
    expect_error 1 "'y' is empty, but its status is.*--after" fill first.tsv
    fill --after x first.tsv >second.tsv
    expect_equal "$(head -n 1 second.tsv | cut -f 6-)" "$(rows 'x_status x_lower x_upper status lower upper')"
    diff <(cut -f 1-5,9- second.tsv) <(cut -f 1-5 first.tsv | fill)
    diff <(tail -n +2 second.tsv | cut -f 6-8) <(tail -n +2 first.tsv | cut -f 6-8)
    expect_error 2 "has a column 'x_status' already" fill --after x second.tsv

    edit "if (NR % 5 == 0) \$3 = \"\"" data.tsv | fill --formula 'x ~ 1' --draws 3 >draws.tsv
    fill --after x --draws 1 draws.tsv >both.tsv
    fill --after x draws.tsv | cmp - both.tsv
    expect_equal "$(field draw id=4 <both.tsv | xargs) $(field y id=4 <both.tsv | sort -u | wc -l)" '1 2 3 3'
}

# moments prints the mean and standard deviation of the draws of unit 4.
moments() {
    field y id=4 | awk '{ sum += $1; squares += $1 ^ 2 } END { print sum / NR, sqrt(squares / NR - (sum / NR) ^ 2) }'
}

test_draws_combine_with_the_other_predictions() {
    grid 6
    local mean sd
    fill --model sem --predict trend --fit fit.tsv data.tsv >trend.tsv
    read -r mean sd < <(fill --model sem --predict trend --noise residual --draws 1000 data.tsv | moments)
    expect_near "$mean" "$(field y id=4 <trend.tsv)" 0.05
    expect_near "$sd" "$(field estimate term=sigma2 <fit.tsv | awk '{ print sqrt($1) }')" 0.04
    read -r _ sd < <(fill --model sem --predict trend --draws 200 data.tsv | moments)
    awk -v sd="$sd" 'BEGIN { exit !(sd > 2) }'
}

test_line_ends_of_a_weights_file() {
    grid 4
    diff <(fill data.tsv) <(fill --weights <(tr '\n' '\r' <map.gal) data.tsv)
    diff <(fill data.tsv) <(fill --weights <(printf '\xef\xbb\xbf' && sed 's/$/\r/; G' map.gal) data.tsv)
}

test_bad_weights_files() {
    rows 'id y x' 'a 1 1' >data.tsv
    local text message
    while IFS='|' read -r text message; do
        printf '%b' "$text" >map.gal
        expect_error 1 "$message" fill data.tsv
    done <<'CASES'
|empty
id,a,b\n|line 1: a GAL or GWT file starts with
2\na 2\nb\nb 1\na\n|line 3: 'a' should have 2 neighbours, but 1
2\na 1\nb\n|'b' is a neighbour but has no record
2\na 0\na 0\n|'a' has two records
3\na 1\nb\nb 1\na\n|says 3 units, but there are 2
1\na 1\na\n|line 3: 'a' is its own neighbour
2\na b 1\nb a -1\n|line 3: expected two ids and a number that is not negative
99999999999\na 0\n|at most 10000000 units
CASES
}

test_bad_models_are_named() {
    grid 5
    expect_error 1 "line 3, column 'x'|line 3, column x" fill --model slm <(edit "if (NR == 3) \$3 = \"\"" data.tsv)
    expect_error 1 'too few observed rows: 4, where model sdm needs 5' fill --model sdm <(edit "if (NR > 6) \$2 = \"\"" data.tsv)
    edit "\$4 = 2 * \$1" data.tsv >doubled.tsv
    expect_error 1 "'half' is collinear" fill --formula 'y ~ id + half' doubled.tsv
    expect_error 1 "status is 'north'.*--after" fill <(sed '1s/half/status/' data.tsv)
    expect_error 1 'too few' fill --fit fit.tsv -o out.tsv <(edit "\$2 = \"\"" data.tsv)
    [[ ! -e fit.tsv && ! -e out.tsv ]]
}

test_filled_values_are_not_observations() {
    grid 6
    fill data.tsv >once.tsv
    edit "if (\$1 == 4) \$2 = 1000; if (\$1 == 11) { \$2 = \"\"; \$6 = \"missing\" }" once.tsv | fill >twice.tsv
    expect_equal "$(field y id=4 <twice.tsv)" 1000
    expect_equal "$(field y id=11 <twice.tsv)" "$(field y id=11 <once.tsv)"
}

test_a_perfect_fit_is_filled_exactly() {
    grid 5
    local model
    for model in auto sdm sem; do
        edit "if (\$2 != \"\") \$2 = 0" data.tsv | fill --model $model | field upper id=4 |
            expect_rows "$([[ $model == auto ]] && echo 1 || echo 0)"
        edit "if (\$2 != \"\") \$2 = 3 * \$1" data.tsv | fill --formula 'y ~ id' --model $model >line.tsv
        expect_near "$(field y id=4 <line.tsv)" 12 1e-9
        # The blend keeps some doubt, and rounds the limits of whole numbers outward.
        expect_near "$(field lower id=4 <line.tsv)" 12 "$([[ $model == auto ]] && echo 1 || echo 1e-9)"
    done
}

test_transforms_keep_the_range() {
    grid 10
    edit "if (\$2 != \"\") \$2 = \$2 < 8 ? 0 : \$2 > 13 ? 100 : 20 * (\$2 - 8)" data.tsv >shares.tsv
    outside() { awk -F '\t' -v top="$1" '$6 == "spatial" { n += $7 < 0 || $8 > top || $2 < $7 || $2 > $8 } END { print n }'; }
    (($(fill --model aicc shares.tsv | outside 100) > 0))
    expect_equal "$(fill shares.tsv | outside 100)" 0
    expect_equal "$(fill --transform logit shares.tsv | outside 100)" 0
    expect_equal "$(fill --transform log shares.tsv | outside 1e300)" 0
    diff <(fill --transform log data.tsv) <(fill --formula 'log(y) ~ x' data.tsv)
    expect_near "$(fill --model sem --transform log data.tsv | field y id=4)" \
        "$(edit "if (\$2 != \"\") \$2 = sprintf(\"%.15g\", log(\$2))" data.tsv | fill --model sem | field y id=4 | awk '{ print exp($1) }')" 1e-3
    impute-spatial --weights map.gal --formula 'y ~ x' --model aicc --draws 5 shares.tsv 2>&1 >/dev/null | grep 'below 0.*--transform'
    # The north's percentages are all below 1, and are percentages none the less.
    edit "if (\$2 != \"\" && \$4 == \"north\") \$2 /= 100" shares.tsv | fill --transform logit --by half --level 0.999 |
        field upper half=north | awk '$1 > 1 { above++ } END { exit !above }'
    expect_error 1 '150 is out of range' fill --transform logit --by half <(edit "if (\$4 == \"south\") \$2 = 150" shares.tsv)
    expect_error 1 'line 2.*out of range' fill --transform log <(edit "if (NR == 2) \$2 = -1" data.tsv)
}

test_draws_and_replicates_on_any_threads() {
    grid 8
    awk -v OFS='\t' 'NR == 1 { print $0, "replicate"; next } { row[NR] = $0 }
        END { for (r = 1; r <= 30; r++) for (i = 2; i <= NR; i++) print row[i], r }' data.tsv >many.tsv
    fill --draws 3 --threads 1 --fit one.fit many.tsv >one.tsv
    fill --draws 3 --threads 2 --fit two.fit many.tsv | cmp - one.tsv
    cmp one.fit two.fit
    expect_equal "$(field y id=4 <one.tsv | sort -u | wc -l)" 90
    expect_equal "$(field y id=1 <one.tsv | sort -u | wc -l)" 1
    [[ $(fill --draws 1 --seed 2 data.tsv | field y id=4) != "$(fill --draws 1 data.tsv | field y id=4)" ]]
}

# Past 2,000 units the search starts on a rough determinant, and aicc refines only the contenders.
test_aicc_on_a_large_map_is_the_best_single_model() {
    grid 46
    local model
    for model in ols slx slm sem sdm sdem; do
        fill --model $model --fit - -o /dev/null data.tsv | grep aicc
    done | sort -g -k 3 | sed -n 1p >best
    fill --model aicc --fit - -o /dev/null data.tsv | grep aicc | diff - best
}

# like_spatialreg FITS DATA FORMULA compares estimates and standard errors, on shuffled rows.
like_spatialreg() {
    local reference=$SHARED/reference/spatial model
    need_file "$reference/fit-$1.tsv"
    { head -n 1 "$reference/$2.tsv" && tail -n +2 "$reference/$2.tsv" | shuf --random-source="$reference/elect80.tsv"; } >shuffled.tsv
    for model in ols slx slm sem sdm sdem; do
        fill --weights "$reference/$2.gal" --formula "$3" --model $model --fit - -o /dev/null shuffled.tsv
    done | awk -F '\t' '
        function off(ours, theirs) { return (ours - theirs) ^ 2 > 1e-12 * (theirs ^ 2 > 1 ? theirs ^ 2 : 1) }
        NR == FNR { if (FNR > 1 && $1 != "data" && $2 !~ /_root|_unbiased/) {
            key = tolower($1) " " ($2 == "(Intercept)" ? "_cons" : $2); value[key] = $3; se[key] = $4 }; next }
        (key = $1 " " $2) in value {
            if (off($3, value[key]) || (se[key] != "NA" && off($4, se[key]))) { print; bad = 1 }
            delete value[key]
        }
        END { for (key in value) { print "no", key; bad = 1 }; exit bad }' "$reference/fit-$1.tsv" -
}

test_fits_equal_spatialregs() {
    like_spatialreg columbus columbus 'CRIME ~ INC + HOVAL'
    like_spatialreg ahs-tfr ahs284 'tfr ~ anc + unmet'
    like_spatialreg ahs-teen ahs284 'teen ~ tfr + flit'
    like_spatialreg elect80 elect80 'log_turnout ~ log_college + log_homeown + log_income'
}

# Every unit of each file gets an id from the file itself, so a misread one leaves a unit absent.
test_weights_files_of_other_programs() {
    local file units
    while read -r file units; do
        need_file "$SHARED/samples/maps/$file"
        awk 'NR == 1 { print "id\tvalue" } NR > 1 && NF > 0 && !seen[$1]++ && ++n <= 9 { print $1 "\t" n * n }' \
            "$SHARED/samples/maps/$file" >some.tsv
        expect_equal "$(impute-spatial --quiet --weights "$SHARED/samples/maps/$file" --absent fill some.tsv | field id | sort -u | wc -l)" "$units"
    done <<<$'mexico.gal 32\nncCC89.gal 100\nsids2.gal 100\nbaltim_k4.gwt 211'
}
