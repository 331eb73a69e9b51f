# shellcheck shell=bash
# probit-replicate: published figures, dropped rows and columns, stocks and draws.
# shellcheck disable=SC2016 # the dollars are awk's

# fit FORMULA [OPTION]... [FILE]
fit() {
    probit-replicate --plain --formula "$@"
}

# sample ROWS prints y, x, z, a group g of four and a pair a, b, with no help from any generator.
sample() {
    awk -v OFS='\t' -v rows="$1" 'function noise() { return (state = state * 16807 % 2147483647) / 1073741823.5 - 1 }
        BEGIN { state = 42; print "y", "x", "z", "g", "a", "b"
            for (i = 1; i <= rows; i++) {
                x = noise(); z = 2 + noise()
                print (x + 0.2 * (i % 4) + noise() + noise() > 0.3), x, z, i % 4, i % 11, 5 + i % 13
            } }'
}

# with NAME EXPRESSION adds a column, computed by awk.
with() {
    awk -F '\t' -v OFS='\t' -v CONVFMT=%.17g -v OFMT=%.17g "NR == 1 { print \$0, \"$1\"; next } { print \$0, ($2) }"
}

# agrees REFERENCE MODEL TOLERANCE compares a fit on standard input with the reference's rows. A
# tolerance of 0 asks for every printed digit.
agrees() {
    awk -F '\t' -v model="$2" -v tolerance="$3" '
        function differs(ours, theirs, gap, point) {
            point = index(theirs, ".")
            gap = !point ? 0 : tolerance ? tolerance * theirs : 0.5 / 10 ^ (length(theirs) - point)
            return theirs != "" && (ours == "" || (ours - theirs) ^ 2 > gap ^ 2)
        }
        NR == FNR { term = ($1 == "ame" ? "ame_" : "") $2; estimate[term] = $3; error[term] = $4; next }
        $1 == model && ++seen && (differs(estimate[$2], $3) || differs(error[$2], $4)) {
            print "ours:", estimate[$2], error[$2], "theirs:", $0; bad = 1
        }
        END { exit bad || !seen }' - "$1"
}

test_statas_manual_to_every_digit() {
    local manual=$SHARED/reference/probit/auto-stata-manual.tsv
    need_file "$manual" "$SHARED/samples/panels/auto.dta"
    fit 'foreign ~ weight + mpg' "$SHARED/reference/probit/auto.tsv" | agrees "$manual" auto_oim 0
    fit 'foreign ~ weight + mpg' --robust "$SHARED/samples/panels/auto.dta" | agrees "$manual" auto_robust 0
}

# The reference's swapped stocks leave the Palestinians out.
test_the_rebuilt_panel_equals_the_reference() {
    local reference=$SHARED/reference/probit/salehyan-rebuilt.tsv method
    need_file "$reference" "$MIRROR/salehyan-rebuilt.tsv.gz"
    local study=(probit-replicate --plain --config "$ROOT/replication/marbach/table2.lua" "$MIRROR/salehyan-rebuilt.tsv.gz")
    "${study[@]}" --where 'year >= 1955' | agrees "$reference" from1955 1e-6
    "${study[@]}" | agrees "$reference" from1989 1e-6
    for method in zero interp; do
        "impute-$method" "$SHARED/reference/marbach/panel.tsv.gz" | "${study[@]}" --stocks - --alias '' |
            agrees "$reference" "from1989-$method" 1e-6
    done
}

test_output_is_the_same_for_any_order_threads_or_format() {
    sample 30000 >data.tsv
    local model=('y ~ x * z * factor(g) + factor(a)' --exact --dyadic 'a,b' --margins x)
    fit "${model[@]}" --threads 1 data.tsv >one.tsv
    { head -n 1 data.tsv && tail -n +2 data.tsv | sort -k3; } | fit "${model[@]}" --threads 2 | cmp - one.tsv
    tr '\t.' ';,' <data.tsv | fit "${model[@]}" | cmp - one.tsv
    convert-table data.tsv -o data.dta
    fit "${model[@]}" data.dta | cmp - one.tsv
}

test_missing_values_are_dropped_and_counted() {
    sample 200 >whole.tsv
    { cat whole.tsv && rows '1 NA 1 1 1 1' '_ 1 1 1 1 1' '1 1 1 . 1 1' '1 1 _ 1 1 1'; } >holes.tsv
    fit 'y ~ x' --cluster g --where 'z > 0' holes.tsv 2>notes | cmp - <(fit 'y ~ x' --cluster g whole.tsv)
    grep -q 'left out 1 row in which --where met a missing value' notes
    grep -q '3 rows dropped for a missing value (1 in y, then 1 in x, then 1 in g)' notes
}

test_a_collinear_column_is_dropped_and_named() {
    sample 200 | with twin '2 * $2 - $3 + 1' >data.tsv
    fit 'y ~ x + z + twin + g' --margins twin data.tsv 2>notes >fit.tsv
    grep -q 'twin is omitted: it is collinear' notes
    expect_equal "$(field estimate term=twin <fit.tsv)" ''
    grep -v twin fit.tsv | diff - <(fit 'y ~ x + z + g' data.tsv)
}

test_perfect_prediction_is_named() {
    sample 300 | with rare '$1 == 0 && NR % 7 == 0' | with level '$1 == 1 && NR % 5 == 0 ? 0 : 1 + NR % 2' |
        with sign '$1 - 0.5' | with part '$1 - $2' >data.tsv
    fit 'y ~ x + rare' data.tsv 2>notes | grep -v rare | diff - <(fit 'y ~ x' --where 'rare == 0' data.tsv)
    grep -q "rare != 0 predicts failure perfectly; it is dropped, with $(field y rare=1 <data.tsv | wc -l) rows" notes
    fit 'y ~ x + factor(level)' data.tsv 2>notes | diff - <(fit 'y ~ x + factor(level)' --where 'level > 0' data.tsv)
    grep -q 'factor(level)0 predicts success perfectly' notes
    expect_error 1 'sign > -0.5 predicts the outcome perfectly' fit 'y ~ x + sign' data.tsv -o out.tsv
    expect_error 1 'combination of .*x, .*part predicts the outcome perfectly' fit 'y ~ x + z + part' data.tsv -o out.tsv
    [[ ! -e out.tsv ]]
}

test_a_cell_that_predicts_is_dropped_even_if_it_is_the_base() {
    sample 400 | with h 'NR % 3 == 0' | with w '$4 == 0 && $7 == 0 ? 0 : $1' >data.tsv
    fit 'w ~ x + factor(g) * factor(h)' data.tsv 2>notes |
        diff - <(fit 'w ~ x + factor(g) * factor(h)' --where 'g > 0 or h' data.tsv)
    grep -q "factor(g)0:factor(h)0 predicts failure .* $(field w g=0 h=0 <data.tsv | wc -l) rows" notes
}

test_a_member_is_the_same_with_leading_zeros() {
    sample 300 | with padded 'sprintf("%02d", $5)' | with name '"s" $5' >data.tsv
    fit 'y ~ x' --dyadic a,b data.tsv 2>notes >plain.tsv
    expect_equal "$(grep -c 'share no member' notes || true)" 0
    fit 'y ~ x' --dyadic padded,b data.tsv | diff - plain.tsv
    fit 'y ~ x' --dyadic b,padded data.tsv | diff - plain.tsv
    fit 'y ~ x' --dyadic name,b data.tsv 2>notes >two-way.tsv
    grep -q 'share no member' notes
}

# In a saturated model, a factor's effect is a difference of two shares, with the binomial's error.
test_a_factors_margin_is_a_difference_of_shares() {
    sample 400 >data.tsv
    local first third
    first=$(field y g=0 y=1 <data.tsv | wc -l) third=$(field y g=2 y=1 <data.tsv | wc -l)
    fit 'y ~ factor(g)' --margins g data.tsv >fit.tsv
    expect_near "$(field estimate kind=ame 'term=factor(g)2' <fit.tsv)" "$((third - first))e-2" 1e-9
    expect_near "$(field std_error kind=ame 'term=factor(g)2' <fit.tsv)" \
        "$(awk "BEGIN { printf \"%.12f\", sqrt($first * (100 - $first) + $third * (100 - $third)) / 1000 }")" 1e-9
}

test_a_slope_goes_through_products_and_logarithms() {
    rows 'x z' '1 2' '2 1' '4 3' '5 7' '8 2' | with y '3 * log($1) + 2 * $1 * $2' >data.tsv
    fit 'y ~ log(x) + x:z' --link linear --margins all data.tsv >fit.tsv
    expect_near "$(field estimate kind=ame term=x <fit.tsv)" 7.245 1e-9
    expect_near "$(field estimate kind=ame term=z <fit.tsv)" 8 1e-9
}

test_an_effect_is_given_wherever_it_can_be_estimated() {
    sample 600 | with h 'NR % 3' | with half '$4 >= 2' >data.tsv
    local full cells
    full=$(fit 'y ~ factor(g) * factor(h)' --margins all data.tsv | grep ^ame | cut -f 2-4)
    cells=$(fit 'y ~ factor(g):factor(h)' --margins all data.tsv | grep ^ame | cut -f 2-4)
    paste <(echo "$full") <(echo "$cells") |
        awk -F '\t' '$1 != $4 || $5 == "" || ($2 - $5) ^ 2 + ($3 - $6) ^ 2 > 1e-16 { exit 1 } END { exit NR != 5 }'
    fit 'y ~ half + x + factor(g)' --link linear --margins all data.tsv >fit.tsv 2>notes
    grep -q 'effect of half cannot be estimated' notes
    expect_equal "$(awk -F '\t' '$1 == "ame" && $3 != "" { print $2 }' fit.tsv | xargs)" 'x factor(g)1'
    fit 'y ~ factor(g) * factor(h)' --where 'g ~= 1 or h ~= 1' --margins g data.tsv >fit.tsv
    expect_equal "$(awk -F '\t' '$1 == "ame" && $3 != "" { print $2 }' fit.tsv | xargs)" 'factor(g)2 factor(g)3'
}

test_margins_tell_names_apart_by_case() {
    rows 'X x' '1 2' '2 1' '4 3' '5 7' '8 2' | with y '3 * $1 + 5 * $2' >data.tsv
    expect_near "$(fit 'y ~ X + x' --link linear --margins x data.tsv | field estimate kind=ame)" 5 1e-9
    expect_equal "$(fit 'y ~ X + x' --link linear --margins all data.tsv | field term kind=ame | xargs)" 'X x'
}

test_a_factors_base_is_its_least_number() {
    rows 'g y' '0 5' '1e+05 9' '-2 3' '2.5 6' '-10 1' '10 7' '-10 2' | fit 'y ~ factor(g)' --link linear |
        awk -F '\t' -v OFS='\t' '$1 == "coef" { print $2, $3 }' |
        expect_rows 'factor(g)-2 1.5' 'factor(g)0 3.5' 'factor(g)2.5 4.5' 'factor(g)10 5.5' 'factor(g)1e+05 7.5' '_cons 1.5'
}

test_the_roc_curve_has_its_corners() {
    rows 'y x' '0 1' '0 2' '1 2' '0 3' '1 4' '1 5' | fit 'y ~ x' --roc roc.tsv >fit.tsv
    expect_equal "$(field estimate term=auc <fit.tsv)" 0.8333333333
    cut -f 2,3 roc.tsv | expect_rows 'false_positive_rate true_positive_rate' '0 0' '0 0.6666666667' \
        '0.3333333333 0.6666666667' '0.6666666667 1' '1 1'
}

test_bad_models_are_refused() {
    sample 50 >data.tsv
    expect_error 1 'line 3, column g: .*must be 0 or 1, not .2.' fit 'g ~ x' data.tsv
    expect_error 1 'y is 1 in all' fit 'y ~ x' --where 'y == 1' data.tsv
    expect_error 1 'no row is left' fit 'y ~ x' --where 'x > 5' data.tsv
    expect_error 1 'one cluster' fit 'y ~ x' --where 'g == 1' --cluster g data.tsv
    expect_error 1 'too few' fit 'x ~ z + g' --link linear <(head -n 4 data.tsv)
    expect_error 1 'i.g is factor' fit 'y ~ i.g' data.tsv
    expect_error 2 'only one of' fit 'y ~ x' --robust --cluster g data.tsv
    expect_error 2 'two columns' fit 'y ~ x' --dyadic a data.tsv
    expect_error 2 "'z' is not one" fit 'y ~ x' --margins z data.tsv
    expect_error 1 'overflow|converge' fit 'y ~ big:big' <(with big '$2 * 1e200' <data.tsv)
}

test_a_terminal_gets_an_aligned_table() {
    need_command script
    sample 200 >data.tsv
    script -qec "probit-replicate --formula 'y ~ x + factor(g)' data.tsv" /dev/null | tr -d '\r' >shown
    grep -q '^Coefficients  *estimate .*95% upper$' shown
    expect_equal "$(head -n 6 shown | awk '{ print length }' | uniq | wc -l)" 1
}

dyads() {
    rows 'ccode1 ccode2 year y logref1' '2 666 2001 1 9' '666 2 2001 3 9' '2 20 2001 2 _' '20 2 2001 7 9' '2 7 2001 _ 9'
}

stocks() {
    rows 'host origin year value' '2 666 2000 1' '2 667 2000 2' '666 2 2000 7' '2 20 2000 0' '20 2 2000 15' '2 20 2001 5'
}

test_stocks_are_joined_in_both_directions() {
    stocks | fit 'y ~ logref1' --link linear --stocks - --lag 1 --scale 1 --alias 667=666 --save saved.tsv <(dyads) >fit.tsv
    expect_rows 'ccode1 ccode2 year y logref1 logref2' '2 666 2001 1 1.386294361 2.079441542' \
        '666 2 2001 3 2.079441542 1.386294361' '2 20 2001 2 0 2.772588722' '20 2 2001 7 2.772588722 0' \
        '2 7 2001 _ _ _' <saved.tsv
    expect_near "$(field estimate term=logref1 <fit.tsv)" \
        "$(fit 'y ~ logref1' --link linear saved.tsv | field estimate term=logref1)" 1e-8
}

test_a_code_may_end_in_a_point_and_zero() {
    local model=(fit 'y ~ logref1' --link linear --lag 1 --alias '667=666' --stocks)
    "${model[@]}" <(stocks) <(dyads) >plain.tsv
    "${model[@]}" <(stocks) <(dyads | sed '2,$s/\t/.0\t/') | diff - plain.tsv
    "${model[@]}" <(stocks | sed '2,$s/\t/.0\t/2') <(dyads) | diff - plain.tsv
    sample 300 | with pointed '$5 ".0"' >data.tsv
    expect_equal "$(fit 'y ~ x' --dyadic pointed,b data.tsv | field estimate term=clusters)" 18
    expect_equal "$(fit 'y ~ x' --dyadic b,pointed data.tsv | field estimate term=clusters)" 18
}

test_a_row_without_a_stock_is_an_error() {
    dyads >dyads.tsv
    local model=(fit 'y ~ logref1' --link linear --lag 1 dyads.tsv --stocks)
    expect_error 1 'line 3: .* no stock for host 666, origin 2 in 2000 .*--absent drop' "${model[@]}" <(stocks | grep -v ^666)
    expect_error 1 'host 20, origin 2 in 2000 .*run an imputer' "${model[@]}" <(stocks | sed 's/15$//')
    expect_error 1 'host 2, origin 666 .*run an imputer' "${model[@]}" <(stocks | sed 's/2$//') --alias 667=666
    expect_error 1 'line 8' "${model[@]}" <(stocks && rows '2 20 2000 1')
    expect_error 2 'does not use' fit 'y ~ ccode1' --link linear --stocks <(stocks) dyads.tsv
}

test_absent_stocks_are_dropped_only_when_asked() {
    { dyads && rows '20 2 2000 4 9' '2 20 2000 5 9'; } >dyads.tsv
    local model=(fit 'y ~ logref1' --link linear --lag 1 dyads.tsv --stocks)
    expect_error 1 'host 20, origin 2 in 1999 .2 of' "${model[@]}" <(stocks)
    "${model[@]}" <(stocks) --absent drop 2>notes | diff - <("${model[@]}" <(stocks) --where 'year > 2000')
    grep -q '2 rows dropped for a stock .* first line [0-9]' notes
    expect_error 1 'run an imputer' "${model[@]}" <(stocks | sed 's/15$//') --absent drop
}

# panel FACTOR... prints a draw of a panel for each factor, which scales every third stock.
panel() {
    awk -v OFS='\t' -v factors="$*" 'BEGIN { print "draw", "host", "origin", "year", "value"
        for (draw = 1; draw <= split(factors, factor, " "); draw++) for (i = 0; i < 600; i++)
            print draw, 1 + int(i / 100), 11 + int(i / 10) % 10, 2000 + i % 10, int(1.02 ^ i * (i % 3 ? 1 : factor[1 + (draw + i) % length(factor)]))
    }'
}

test_draws_of_stocks_give_the_mean_of_the_logarithms() {
    panel 1 | cut -f 2- >point.tsv
    "$BIN/internal/synthetic-disputes" --hosted 0.5 --constant -1 point.tsv -o data.tsv
    local model=('mzinit_lead ~ logref1' --stock-columns logref1 --cluster dyad --margins logref1 data.tsv --stocks)
    fit "${model[@]}" <(panel 1 1 1) | grep -v 'draws\|uncertain' | diff - <(fit "${model[@]}" point.tsv)
    fit "${model[@]}" <(panel 0 3) --save saved.tsv >fit.tsv
    expect_equal "$(field estimate term=stock_draws <fit.tsv) $(field estimate term=uncertain_rows <fit.tsv)" '2 200'
    expect_near "$(field logref1 ccode1=6 ccode2=20 year=2007 <saved.tsv)" \
        "$(awk 'BEGIN { printf "%.10f", log(1 + int(3 * 1.02 ^ 597) / 1000) / 2 }')" 1e-8
    expect_error 1 'no stock for host 6, origin 20 in 2009' fit "${model[@]}" <(panel 1 2 | sed '$d')
}

test_each_replicate_takes_its_own_stocks() {
    local model=('mzinit_lead ~ logref1' --stock-columns logref1 --stocks)
    { panel 1 2 | with replicate 1 && panel 0 5 | with replicate 2 | tail -n +2; } >stocks.tsv
    "$BIN/internal/synthetic-disputes" --hosted 0.5 <(awk '$1 != 2' stocks.tsv | cut -f 2-) -o data.tsv
    awk '$1 != 1' data.tsv | cut -f 2- >second.tsv
    fit "${model[@]}" stocks.tsv data.tsv | awk '$1 != 1' | cut -f 2- | diff - <(fit "${model[@]}" <(panel 0 5) second.tsv)
    expect_error 1 'several replicates' fit "${model[@]}" stocks.tsv second.tsv
    expect_error 1 'no stocks for replicate 2' fit "${model[@]}" <(awk '$6 != 2' stocks.tsv) data.tsv
}

# The means are 2 and 4, each with a variance of 1/3, so the total is 1/3 + 1.5 * 2.
test_draws_in_the_data_are_pooled() {
    rows 'draw y' '1 1' '1 2' '1 3' '2 3' '2 4' '2 5' >draws.tsv
    fit 'y ~ 1' --link linear draws.tsv >fit.tsv
    expect_equal "$(field estimate term=_cons <fit.tsv) $(field estimate term=n <fit.tsv)" '3 3'
    expect_near "$(field std_error term=_cons <fit.tsv)" 1.825741858 1e-9
    expect_near "$(field df term=_cons <fit.tsv)" 0.1093693037 1e-9
    sed -e '1s/draw/.imp/' -e '1a0\t1\n0\t\n0\t9' draws.tsv | fit 'y ~ 1' --link linear | diff - fit.tsv
    sed '1s/draw/_mi_m/' draws.tsv | convert-table -o draws.dta
    fit 'y ~ 1' --link linear draws.dta | diff - fit.tsv
    local style
    for style in stata mice; do
        with status '"hier"' <draws.tsv | convert-table --mi $style --value y -o long.dta
        fit 'y ~ 1' --link linear long.dta | diff - fit.tsv
    done
    expect_error 1 'mi convert flong' fit 'y ~ 1' --link linear <(rows '_mi_m y' '0 1' '0 _' '0 _' '1 2' '1 3')
    expect_equal "$(fit 'y ~ draw' --link linear draws.tsv | field estimate term=draw)" 2
    expect_error 1 'draw 2: .*cannot be pooled' fit 'y ~ x' --link linear <(with x '$1 == 2 ? 1 : NR' <draws.tsv)
}

test_other_programs_imputations_may_come_in_any_order() {
    rows 'draw y' '1 1' '1 2' '1 3' '2 3' '2 4' '2 5' | fit 'y ~ 1' --link linear >fit.tsv
    rows '_mi_m y' '0 _' '1 1' '2 3' '0 _' '2 4' '1 2' '0 _' '1 3' '2 5' >mixed.tsv
    convert-table mixed.tsv -o mixed.dta
    fit 'y ~ 1' --link linear mixed.tsv | diff - fit.tsv
    fit 'y ~ 1' --link linear mixed.dta | diff - fit.tsv
    sed '1s/_mi_m/Imputation_/' mixed.tsv | fit 'y ~ 1' --link linear | diff - fit.tsv
    sed '1s/_mi_m/imp/' mixed.tsv | fit 'y ~ 1' --link linear --imputation imp | diff - fit.tsv
    expect_error 1 'line 7, column y' fit 'y ~ 1' --link linear <(sed '7s/2$/two/' mixed.tsv)
}

test_a_column_that_is_only_called_draw_does_not_split_the_data() {
    sample 100 >plain.tsv
    with draw 'NR > 60' <plain.tsv | with replicate 'NR % 3' >data.tsv
    expect_error 1 'column draw: .*--imputation none' fit 'y ~ x' <(cut -f 1-7 data.tsv)
    fit 'y ~ x' --imputation none data.tsv | diff - <(fit 'y ~ x' plain.tsv)
}

# With one dummy, a logit's coefficients are log odds, and their variances sums of 1 / count.
test_a_logit_of_a_two_by_two_table() {
    awk 'BEGIN { print "y,x"; for (i = 0; i < 100; i++) print (i < 40 ? i < 10 : i < 85) "," (i >= 40) }' >data.csv
    fit 'y ~ x' --link logit --margins x --covariances v.tsv data.csv >fit.tsv
    expect_near "$(field estimate kind=coef term=x <fit.tsv)" 2.197224577 1e-8
    expect_near "$(field std_error kind=coef term=x <fit.tsv)" 0.4714045208 1e-8
    expect_near "$(field covariance term=x other=_cons <v.tsv)" -0.1333333333 1e-8
    expect_near "$(field estimate kind=ame <fit.tsv)" 0.4119796083 1e-8
}

test_two_way_clusters() {
    local model=(fit 'z ~ x' --link linear "$ROOT/fixtures/cases/firms-years.csv")
    expect_near "$("${model[@]}" --cluster firm,year 2>notes | field std_error term=x)" 0.1635 5e-5
    grep -q 'only [0-9]* clusters' notes
    expect_error 2 'given twice' "${model[@]}" --cluster firm --cluster year
    expect_error 1 'only in case' fit 'y ~ x' --link linear --cluster g "$ROOT/fixtures/cases/groups-by-case.csv"
}

test_stocks_may_be_totals_by_country_and_month() {
    rows 'host month value' 'A 2020-11 1000' 'A 2020-12 3000' 'B 2020-11 0' 'B 2020-12 7000' >totals.tsv
    rows 'state rival t y' 'A B 2020m12 1' 'A B 2021m1 3' 'B A 2020m12 2' 'B A 2021m1 7' >data.tsv
    local model=(fit 'y ~ logref1' --link linear --stocks totals.tsv --time month --lag 1 --save saved.tsv data.tsv)
    "${model[@]}" --stock-key state,t >/dev/null
    expect_equal "$(field logref1 <saved.tsv | xargs)" '0.6931471806 1.386294361 0 2.079441542'
    "${model[@]}" --stock-key state,rival,t >/dev/null
    expect_equal "$(field logref2 <saved.tsv | xargs)" '0 2.079441542 0.6931471806 1.386294361'
    sed -i 's/2020m12/2020/; s/2021m1/2021/' data.tsv
    expect_error 1 "times are months, but the data's are years" "${model[@]}" --stock-key state,t
}
