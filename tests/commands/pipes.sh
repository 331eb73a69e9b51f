# shellcheck shell=bash
# What a table means must survive every tool: its times, its numbers, its rows and its options.

CASES=$ROOT/fixtures/cases

column() {
    field "$@" | xargs
}

test_periods_are_evenly_spaced_and_written_as_they_came() {
    local file time value
    while read -r file time value; do
        impute-interp --time "$time" --value "$value" "$CASES/$file" -o filled.tsv
        expect_equal "$(column "$value" <filled.tsv)" '10 20 30 40'
        expect_equal "$(column "$time" <filled.tsv)" "$(convert-table "$CASES/$file" | column "$time")"
    done <<'END'
months-digits.csv t value
months-iso.csv day rate
quarters-iso.csv day rate
quarters-point.csv q rate
days-digits.csv day rate
END
}

test_an_absent_period_is_written_as_its_neighbours_are() {
    local times
    while IFS='|' read -ra times; do
        printf '%s\n' t\|value "${times[0]}|1" "${times[1]}|2" "${times[3]}|4" | impute-interp --quiet --time t -o filled.tsv
        expect_equal "$(field t <filled.tsv | paste -sd '|')" "$(IFS='|' && echo "${times[*]}")"
        expect_equal "$(column value <filled.tsv)" '1 2 3 4'
    done <<'END'
202011|202012|202101|202102
2020m11|2020m12|2021m1|2021m2
2020M11|2020M12|2021M01|2021M02
November 2020|December 2020|January 2021|February 2021
2020-W52|2020-W53|2021-W01|2021-W02
2020w51|2020w52|2021w1|2021w2
2020q3|2020q4|2021q1|2021q2
2020h1|2020h2|2021h1|2021h2
2019-12-31|2020-01-31|2020-02-29|2020-03-31
2020-07-01|2020-10-01|2021-01-01|2021-04-01
27feb2020|28feb2020|29feb2020|01mar2020
2020-12-21|2020-12-28|2021-01-04|2021-01-11
1990 [YR1990]|1995 [YR1995]|2000 [YR2000]|2005 [YR2005]
2003|2002|2001|2000
END
}

test_digits_that_may_be_either_are_refused() {
    local times
    for times in '202003 202004 202101' '202012 202013 202101' '2020.1 2020.2 2021.1' '2020.9 2020.10 2020.11' \
        '20210227 20210228 20210230'; do
        # shellcheck disable=SC2086 # One row for each.
        printf '%s,1\n' t $times | sed '1s/1/value/' >in.csv
        expect_error 1 'may be a date or a plain number; write times as' impute-interp --time t in.csv
    done
    printf '%s\n' t,value 01/02/2020,1 02/02/2020,2 >in.csv
    expect_error 1 'may have its day or its month first' impute-interp --time t in.csv
    printf '%s\n' t,value 2020-01,1 2020-Q2,2 >in.csv
    expect_error 1 "line 3, column t: '2020-Q2' is not a time like the others" impute-interp --time t in.csv
}

test_only_periods_within_a_series_are_gaps() {
    expect_equal "$(impute-interp --quiet --unit id "$CASES/absent-row.csv" | column value id=a)" '100 100 100 100'
    rows 'id name year value' 'a Ann 2000 1' 'a Ann 2002 3' 'b Bo 2002 5' 'b Bo 2003 6' | impute-interp --quiet --unit id |
        expect_rows 'id name year value status' 'a Ann 2000 1 reported' 'a Ann 2001 2 interp' 'a Ann 2002 3 reported' \
            'b Bo 2002 5 reported' 'b Bo 2003 6 reported'
    # In harmonize's grid, origin 3 does not exist in 2001; origin 4 does, in another host.
    rows 'host origin year value status' '1 3 2000 1 reported' '1 3 2002 1 reported' '1 4 2000 1 reported' \
        '1 4 2002 1 reported' '1 5 2001 1 reported' '2 4 2001 1 reported' | impute-zero --quiet >filled.gz
    expect_equal "$(column origin status=zero <filled.gz)" 4
    # Working days get no weekends.
    { echo day,value && printf '2021-03-%02d,1\n' 1 2 3 4 5 8 9 11 12 15 16; } | impute-zero --quiet --time day >filled.gz
    expect_equal "$(column day status=zero <filled.gz)" 2021-03-10
}

test_a_lone_series_needs_no_key() {
    expect_equal "$(printf '%s\n' year,value 2000,1 2001, 2002,3 | impute-interp | column value)" '1 2 3'
    rows 'country year value' 'A 2000 1' 'A 2001 _' 'B 2002 _' 'B 2003 7' >in.tsv
    expect_error 2 "'country' may tell series apart" impute-interp in.tsv
    expect_equal "$(impute-interp --unit none in.tsv | column value)" '1 3 5 7'
}

test_a_number_means_the_same_to_the_next_tool() {
    impute-interp --unit id --value rate "$CASES/german-two-steps.csv" -o first.tsv
    expect_equal "$(impute-interp --unit id --value pop --after rate first.tsv | column pop)" '950 1000 1050'
    impute-interp --unit id --value n "$CASES/german-rates.csv" -o first.csv
    expect_equal "$(impute-interp --unit id --value rate --after n first.csv | column rate)" '1.125 1.1875 1.25'
    printf '%s\n' 'id;year;value;other' 'a;2000;1;1.050' 'a;2001;;1.250' >doubt.csv
    expect_error 1 "line 2, column other: '1.050' is ambiguous" impute-zero --unit id doubt.csv
}

test_a_quote_is_written_so_that_r_reads_every_row() {
    impute-interp --unit id "$CASES/inch-marks.csv" -o filled.tsv
    expect_equal "$(field note year=2008 <filled.tsv)" '"5"" pipe"'
    impute-zero --unit id filled.tsv -o again.tsv
    cmp filled.tsv again.tsv
    expect_equal "$(convert-table --to csv filled.tsv | grep -c '"5"" pipe"')" 2
    need_command Rscript
    Rscript -e 'table <- read.delim("filled.tsv"); stopifnot(nrow(table) == 20, table[9, "note"] == "5\" pipe")'
}

test_draws_never_repeat_a_guess() {
    impute-interp --unit id "$CASES/one-gap.csv" -o guessed.tsv
    expect_error 1 "line 3, column status: 'interp' filled this cell without draws" impute-hier --unit id --draws 20 guessed.tsv
    lua5.4 "$ROOT/fixtures/styled-table.lua" 1 0
    local second=(--quiet --unit id --time t --value people --after rate)
    impute-hier --quiet --unit id --time t --value rate --draws 5 clean.tsv -o draws.tsv
    expect_error 1 'one guess into every draw' impute-interp "${second[@]}" draws.tsv
    impute-hier "${second[@]}" draws.tsv -o both.tsv
    expect_equal "$(wc -l <both.tsv)" "$(wc -l <draws.tsv)"
    [[ $(column people status=hier draw=1 <both.tsv) != "$(column people status=hier draw=2 <both.tsv)" ]]
    impute-interp --quiet --unit id --time t --value rate clean.tsv -o guessed.tsv
    expect_error 1 'column rate_status' impute-hier "${second[@]}" --draws 5 guessed.tsv
}

test_a_stream_tells_its_column_and_level() {
    printf '%s\n' year,value,pop 1,1,10 2,2, 3,,30 4,4,45 | impute-hier --quiet --value pop --level 0.5 -o filled.tsv
    expect_equal "$(column status_of year=1 <filled.tsv) $(column interval_level year=1 <filled.tsv)" 'pop 0.5'
    expect_error 2 'its status is about the column pop; name that with --after' impute-zero --value value filled.tsv
    expect_equal "$(impute-zero --after pop filled.tsv | column value)" '1 2 0 4'
}

# The rows of a result without their times, which each table writes in its own way.
timeless() {
    convert-table --plain | awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "t") time = i } time { $time = "" } 1'
}

test_any_two_filters_give_what_they_give_on_the_clean_table() {
    local key=(--quiet --unit id --time t) formats=(tsv.gz csv dta rds) case first second format
    local firsts=(impute-interp impute-zero impute-lasso impute-hier impute-joint 'impute-hier --draws 3')
    local seconds=("impute-hier ${key[*]} --value people --after rate" "aggregate ${key[*]} --value rate --by id"
        'probit-replicate --quiet --link linear --formula people~rate+size' "aggregate ${key[*]} --value people --by id"
        "impute-interp ${key[*]} --value size --after rate" 'convert-table --quiet --where people>1000&rate<1.5'
        "mask ${key[*]} --value size --scheme mcar")
    for case in {0..84}; do
        lua5.4 "$ROOT/fixtures/styled-table.lua" 1 "$case"
        read -ra first <<<"${firsts[case % ${#firsts[@]}]} ${key[*]} --value rate"
        read -ra second <<<"${seconds[case % ${#seconds[@]}]}"
        format=${formats[case / 5 % ${#formats[@]}]}
        "${first[@]}" clean.tsv -o clean.tsv.gz
        "${first[@]}" styled.txt -o "styled.$format"
        # Some pairs are refused, and then for both tables.
        may_fail "${second[@]}" clean.tsv.gz -o expected.tsv 2>/dev/null || echo refused >expected.tsv
        may_fail "${second[@]}" "styled.$format" -o actual.tsv 2>message || echo refused >actual.tsv
        [[ $(<expected.tsv) != refused ]] || echo "$case" >>refusals
        diff <(timeless <expected.tsv) <(timeless <actual.tsv) >&2 ||
            fail "case $case: ${first[*]} -o .$format, then ${second[*]}: $(<message)"
    done
    [[ ! -e refusals ]] || (($(wc -l <refusals) < 30))
}

# The peer is GNU date.
test_the_calendar_is_that_of_date() {
    date -u -d @0 &>/dev/null || skip 'no GNU date'
    local form step
    for form in %F:86400 %G-W%V:604800; do
        step=${form#*:}
        seq -f @%.0f -2240524800 "$step" 4140000000 | date -u -f - "+${form%:*}" >times.txt
        awk 'BEGIN { print "t,value" } NR % 5 != 3 { print $0 "," NR }' times.txt | impute-interp --quiet --time t |
            field t | diff - <(awk 'NR > 1 { print last } { last = $0 } END { if (NR % 5 != 3) print }' times.txt)
    done
}
