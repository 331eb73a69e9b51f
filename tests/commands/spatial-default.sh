# shellcheck shell=bash
# What only the default model of impute-spatial does: distance, counts, ranges, totals and time.

# A synthetic map of 144 units, with a smooth field. Every seventh `y` and `deaths` is a hole, and
# `true_y` and `true_deaths` have them all.
counties() {
    awk -v side=12 -f "$ROOT/fixtures/lattice.awk" >map.gal
    awk -v OFS='\t' 'BEGIN {
        print "id", "east", "north", "state", "x", "people", "y", "deaths", "true_y", "true_deaths"
        for (i = 0; i < 144; i++) {
            east = i % 12; north = int(i / 12); x = 2 * sin(i * i); people = int(exp(8 + 1.5 * sin(3 * i * i)))
            field = sin(east / 3) + cos(north / 3)
            y = x * x + 2 * field - 1 + sin(7 * i * i * i) / 4
            mean = people * exp(field / 2 - 5.7); deaths = int(mean + 0.5 + sqrt(2 * mean) * sin(5 * i * i * i))
            if (deaths < 0) deaths = 0
            hole = i % 7 == 3
            print i + 1, east, north, "s" int(north / 3), x, people, hole ? "" : y, hole ? "" : deaths, y, deaths
        }
    }' >data.tsv
}

fill() {
    impute-spatial --quiet --plain "$@"
}

# over_filled STATEMENTS END runs awk on the filled rows, with v["NAME"] for each column.
over_filled() {
    awk -F '\t' -v OFS='\t' "NR == 1 { split(\$0, name); next } { for (i in name) v[name[i]] = \$i }
        v[\"status\"] ~ /^spatial/ { n++; $1 } END { $2 }"
}

coverage() {
    over_filled 'hit += v["lower"] <= v["truth"] && v["truth"] <= v["upper"]' 'print hit / n'
}

# The share of 300 maps whose gaps' true mean lies within the middle 90% of its 39 draws.
mean_coverage() {
    over_filled 'miss[v["replicate"], v["draw"]] += v["y"] - v["truth"]' 'for (map = 1; map <= 300; map++) {
        below = 0; for (draw = 1; draw <= 39; draw++) below += miss[map, draw] < 0; hit += below >= 2 && below <= 37 }
        print hit / 300'
}

# For awk: the same normal numbers in every awk, from Park and Miller's generator.
RANDOM_NUMBERS='function uniform() { seed = (seed ? seed : 20240229) * 16807 % 2147483647; return seed / 2147483647 }
    function normal() { return sqrt(-2 * log(uniform())) * cos(6.2831853 * uniform()) }'

rmse() {
    over_filled "sum += (v[\"$1\"] - v[\"true_$1\"]) ^ 2" 'print sqrt(sum / n)'
}

edit() {
    awk -F '\t' -v OFS='\t' "NR > 1 { $1 } 1" "${2:--}"
}

suppress() {
    edit "\$8 = \$10 < 10 ? \"<10\" : \$10" data.tsv >suppressed.tsv
}

test_coordinates_are_enough_and_a_covariate_bends() {
    counties
    expect_near "$(fill --coords east,north --formula 'y ~ x' data.tsv | rmse y)" 0 0.4
    expect_near "$(fill --coords east,north --formula 'y ~ x' --model gp data.tsv | rmse y)" 1.5 0.4
    expect_near "$(fill --weights map.gal --formula 'y ~ x' data.tsv | rmse y)" 0 0.8
    expect_near "$(cut -f 2- data.tsv | fill --coords east,north --formula 'y ~ x' | rmse y)" 0 0.4
}

test_degrees_are_on_a_sphere() {
    counties
    sed '1s/east\tnorth/lon\tlat/' data.tsv >degrees.tsv
    fill --coords lon,lat --formula 'y ~ x' degrees.tsv | field y id=4 >near
    edit "\$2 += \$2 > 5 ? -186 : 174" degrees.tsv | fill --coords lat,lon --formula 'y ~ x' | field y id=4 >far
    expect_near "$(cat far)" "$(cat near)" 0.05
    expect_error 1 'line 2.*no latitude' fill --coords lon,lat --value y <(edit "\$3 += 100" degrees.tsv)
    expect_error 1 'line 3.*coordinate is missing' fill --coords east,north --value y <(edit "if (NR == 3) \$2 = \"\"" data.tsv)
}

test_an_island_borrows_from_the_nearest_land() {
    counties
    sed '1s/144/145/; $a isle 0' map.gal >isle.gal
    rows 'isle 4 -1 s0 0 1000 _ _ 2.8 0' >>data.tsv
    expect_near "$(fill --weights isle.gal --coords east,north --formula 'y ~ x' data.tsv | field y id=isle)" 2.8 0.7
}

test_a_map_gives_places_and_neighbours() {
    may_fail convert-table "$ROOT/fixtures/districts.zip" -o districts.tsv 2>/dev/null || skip 'no GDAL'
    impute-spatial --map "$ROOT/fixtures/districts.zip" --id district --formula 'tfr ~ anc' --fit fit.tsv districts.tsv -o out.tsv
    expect_equal "$(over_filled '' 'print n' <out.tsv)" 26
    expect_equal "$(field estimate term=n_observed <fit.tsv)" 118
    [[ -n $(field estimate model=gp term=range <fit.tsv) ]]
}

test_suppressed_counts_stay_in_their_range() {
    counties
    suppress
    local options
    for options in '--formula deaths~offset(log(people))' '--formula deaths~people' '--value deaths --trials people' \
        '--formula deaths~people --family gaussian'; do
        # shellcheck disable=SC2086
        fill --weights map.gal $options suppressed.tsv >out.tsv
        expect_near "$(rmse deaths <out.tsv)" 0 2.2
        over_filled 'if (!(0 <= v["lower"] && v["lower"] <= v["deaths"] && v["deaths"] <= v["upper"] && v["upper"] <= 9)) bad++' \
            'print bad + 0' <out.tsv | expect_rows 0
        # shellcheck disable=SC2086
        fill --weights map.gal $options --draws 20 suppressed.tsv | over_filled 'bad += v["deaths"] !~ /^[0-9]$/' 'print bad' | expect_rows 0
    done
    expect_error 1 'lag model cannot use a range' fill --weights map.gal --value deaths --model sem suppressed.tsv
    expect_error 1 'write its range' fill --weights map.gal --value deaths <(sed 's/<10/Suppressed/' suppressed.tsv)
}

test_a_top_code_is_a_floor() {
    counties
    edit "\$7 = \$9 > 5 ? \">5\" : \$9" data.tsv | fill --coords east,north --formula 'y ~ x' >out.tsv
    over_filled 'bad += v["lower"] < 5' 'print bad' <out.tsv | expect_rows 0
    expect_near "$(rmse y <out.tsv)" 0 0.5
}

test_value_limits_and_draws_are_one_distribution() {
    counties
    local formula column
    for formula in 'y ~ x' 'deaths ~ offset(log(people))'; do
        column=${formula%% *}
        fill --coords east,north --formula "$formula" data.tsv >out.tsv
        fill --coords east,north --formula "$formula" --draws 1000 data.tsv | field "$column" id=18 |
            awk -v low="$(field lower id=18 <out.tsv)" -v high="$(field upper id=18 <out.tsv)" -v value="$(field "$column" id=18 <out.tsv)" '
                { sum += $1; inside += $1 >= low && $1 <= high } END { print inside / NR, (sum / NR - value) / (high - low) }' >found
        expect_near "$(cut -d ' ' -f 1 found)" 0.9 0.04
        expect_near "$(cut -d ' ' -f 2 found)" 0 0.03
    done
}

test_filled_cells_and_draws_add_up() {
    counties
    suppress
    awk -F '\t' -v OFS='\t' 'NR > 1 { y[$4] += $9; deaths[$4] += $10 }
        END { print "state", "y", "deaths"; for (s in y) print s, y[s], deaths[s] }' data.tsv >totals.tsv
    sums() { field "$1" state=s1 "${@:2}" | awk '{ sum += $1 } END { printf "%.6f\n", sum }'; }
    cut -f 1,3 totals.tsv >deaths.tsv
    local counts=(--weights map.gal --formula 'deaths ~ offset(log(people))' --totals deaths.tsv suppressed.tsv)
    expect_near "$(fill "${counts[@]}" | sums deaths)" "$(field deaths state=s1 <totals.tsv)" 1e-5
    fill "${counts[@]}" --draws 3 >draws.tsv
    expect_near "$(sums deaths draw=3 <draws.tsv)" "$(field deaths state=s1 <totals.tsv)" 0
    over_filled 'bad += v["deaths"] !~ /^[0-9]$/' 'print bad' <draws.tsv | expect_rows 0
    expect_near "$(fill --weights map.gal --value y --totals <(cut -f 1,2 totals.tsv) --draws 1 data.tsv | sums y)" \
        "$(field y state=s1 <totals.tsv)" 1e-5
    expect_error 1 "no row of.*by state, deaths" fill --weights map.gal --value y --totals totals.tsv data.tsv

    expect_error 1 'line 2.*cannot be met' fill --weights map.gal --value deaths --totals <(rows 'state deaths' 's1 5') suppressed.tsv
    expect_error 1 'line 2.*no row of' fill --weights map.gal --value deaths --totals <(rows 'state deaths' 'S9 5') suppressed.tsv
    expect_error 1 'line 3.*a total already' fill --weights map.gal --value deaths --totals <(rows 'area deaths' 'a 5' 'b 6') data.tsv
}

test_a_hole_in_a_covariate_widens_the_interval() {
    counties
    edit "\$9 += 3 * \$5; if (\$7 != \"\") \$7 = \$9" data.tsv >steep.tsv
    width() { fill --coords east,north --formula 'y ~ x' | over_filled 'if (v["id"] == 4) print v["upper"] - v["lower"]' ''; }
    expect_near "$(width <steep.tsv)" 1.5 1
    expect_near "$(edit "if (\$1 == 4) \$5 = \"\"" steep.tsv | width)" 14 4
}

test_bounds_hold_and_precision_sets_the_width() {
    counties
    edit "\$7 = \$8 == \"\" ? \"\" : 1000 * \$8 / \$6" data.tsv >rates.tsv
    fill --weights map.gal --value y --precision people --bounds 0:20 rates.tsv >out.tsv
    over_filled 'bad += v["lower"] < 0 || v["upper"] > 20' 'print bad' <out.tsv | expect_rows 0
    over_filled 'size = v["people"] > 3000; width[size] += v["upper"] - v["lower"]; count[size]++' \
        'print (width[0] / count[0] > 1.3 * width[1] / count[1])' <out.tsv | expect_rows 1
    expect_error 1 'outside --bounds' fill --weights map.gal --value y --bounds 0:1 rates.tsv
    expect_error 1 'is no count' fill --weights map.gal --value y --family poisson rates.tsv
    expect_error 2 'go together' fill --weights map.gal --value deaths --family binomial data.tsv
    expect_error 2 'precision needs the default' fill --weights map.gal --value y --model sem --precision people data.tsv
}

# Forty hosts in a row take people from origin 900. Each has its own level, and every fourth year those near
# host 20 get twenty times as many, which interpolation cannot know. Origin 901 has one host.
hosts() {
    awk -v OFS='\t' 'BEGIN {
        print "ccode1", "ccode2", "enddate"
        for (host = 1; host < 40; host++) print host, host + 1, "2016-12-01"
        print 1, 40, "1945-05-01"
    }' | (cd "$ROOT" && lua5.4 pipeline/contiguity.lua) >links.tsv
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value"
        for (host = 1; host <= 40; host++) for (year = 2000; year <= 2012; year++) {
            value = int(exp(6 + 2 * sin(host * host) + (year % 4 == 2) * 3 * exp(-((host - 20) / 12) ^ 2)))
            print host, 900, year, host == 20 && year == 2002 ? "" : value
        }
        print 1, 901, 2000, 99; print 1, 901, 2002, 399; print 2, 901, 2000, ""; print 1, 9999, 2000, 5
    }' >panel.tsv
}

test_neighbours_reveal_a_shock_and_origins_are_apart() {
    hosts
    expect_equal "$(field to from=1 <links.tsv | xargs)" 2
    fill --weights links.tsv --time year --fit fit.tsv panel.tsv >out.tsv
    expect_equal "$(field term origin=900 <fit.tsv | xargs)" 'neighbors map step nugget scale.log'
    expect_near "$(field value host=20 year=2002 <out.tsv)" 1478 500
    expect_near "$(field value origin=901 year=2001 <out.tsv)" 199 1
    expect_equal "$(field value origin=901 host=2 <out.tsv) $(field status origin=9999 <out.tsv)" '0 residual'
    fill --weights links.tsv --unit host,origin --time year panel.tsv | cmp - out.tsv
}

# Synthetic series that are calm, but for one rise that most have, at any time.
test_the_start_of_a_series_is_judged_by_all_maps() {
    hosts
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value", "truth"
        for (origin = 901; origin <= 960; origin++) for (host = 1; host <= 4; host++) for (t = 0; t < 20; t++) {
            key = 7 * origin + host; start = key * key % 23; rise = t < start && start < 20 ? 2 + sin(key) : 0
            truth = int(exp(8 + 2 * sin(key * key) - rise + sin(key * t * t) / 50))
            print 10 * host, origin, 2000 + t, origin % 2 && t < 10 ? "" : truth, truth
        }
    }' >panel.tsv
    fill --weights links.tsv --time year panel.tsv >out.tsv
    expect_near "$(coverage <out.tsv)" 0.95 0.045
    expect_near "$(over_filled 'up += log(v["upper"] / v["value"]); down += log(v["value"] / v["lower"])' 'print up / down' <out.tsv)" 0 0.4
}

# Synthetic series that jump now and then, and never pass 60,000.
test_heavy_tails_give_no_absurd_draw() {
    hosts
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value"
        for (host = 1; host <= 40; host++) for (t = 0; t < 20; t++) {
            level = t == 0 || sin(host * t * t) > 0.95 ? 6 + 5 * sin(host * host + t) : level
            print host, 900, 2000 + t, host % 4 == 0 && t < 3 ? "" : int(exp(level) * (1 + sin(t * host) / 9))
        }
    }' >panel.tsv
    local limit
    limit=$(fill --weights links.tsv --time year --level 0.95 panel.tsv | over_filled 'if (v["upper"] > top) top = v["upper"]' 'print top')
    fill --weights links.tsv --time year --draws 200 panel.tsv |
        over_filled "far += v[\"value\"] > 1e5 && v[\"value\"] > $limit + 1" 'print far' | expect_rows 0
}

test_a_small_host_draws_no_giant() {
    hosts
    awk -v OFS='\t' 'BEGIN {
        print "host", "origin", "year", "value"
        for (origin = 901; origin <= 910; origin++) for (host = 1; host <= 40; host++) for (t = 0; t < 20; t++) {
            level = t == 0 || sin(origin * host * t * t) > 0.99 ? 3 + sin(host * origin + t) : level
            print host, origin, 2000 + t, host == 20 && t < 10 ? "" : int(exp(level) * (host == 1 ? 1e5 : 1))
        }
    }' >panel.tsv
    # No count of host 20 passes 55, and none has risen more than eightfold.
    expect_near "$(fill --weights links.tsv --time year --draws 200 panel.tsv | field value host=20 | sort -n | tail -n 1)" 300 250
}

# Synthetic series of all sizes that drift, and at times jump. Every fifth value is hidden.
test_wide_intervals_allow_for_jumps_that_a_small_map_has_not_shown() {
    hosts
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "host", "origin", "year", "value", "truth"
        for (origin = 901; origin <= 1050; origin++) for (host = 10; host <= 30; host += 10) for (t = 0; t < 30; t++) {
            level = t == 0 ? 4 + 10 * uniform() : level + normal() * (uniform() < 0.04 ? 2 : 0.1)
            print host, origin, 2000 + t, t % 5 == 2 ? "" : int(exp(level)), int(exp(level))
        } }' >panel.tsv
    expect_near "$(fill --weights links.tsv --time year --level 0.98 panel.tsv | coverage)" 0.98 0.015
}

test_a_small_series_draws_no_giant() {
    hosts
    # Synthetic series that reach 3 million. Some begin with a collapse, as after a war.
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "host", "origin", "year", "value"
        for (origin = 901; origin <= 940; origin++) for (host = 1; host <= 10; host++) for (t = 0; t < 20; t++) {
            level = t == 0 ? 15 * uniform() : t == 2 && uniform() < 0.1 ? uniform() : level - uniform() / 20
            print host, origin, 2000 + t, int(exp(level < 0 ? 0 : level))
        }
        for (origin = 901; origin <= 940; origin++) for (t = 0; t < 20; t++) print 40, origin, 2000 + t, origin == 901 ? 2e6 + t : t < 16 ? "" : 2
    }' >panel.tsv
    # Halfway from 2 to 3 million, on the log scale, is 3,000.
    expect_near "$(fill --weights links.tsv --time year --draws 50 panel.tsv | field value host=40 status=spatial | sort -n | tail -n 1)" 2000 1500
}

test_a_far_covariate_cannot_blow_up_a_count() {
    counties
    local x
    for x in 999 -999; do
        edit "if (\$1 == 4) \$5 = $x" data.tsv | fill --coords east,north --formula 'deaths ~ x + offset(log(people))' >out.tsv
        expect_near "$(over_filled 'if (v["id"] == 4) rate = v["upper"] / v["people"]' 'print rate' <out.tsv)" 0.06 0.06
    done
}

test_suppressed_counts_follow_a_covariate_of_size() {
    counties
    edit "\$8 = \$10 < 15 ? \"<15\" : \$10" data.tsv | fill --coords east,north --formula 'deaths ~ people' --fit fit.tsv >/dev/null
    field term <fit.tsv | grep -F people | expect_rows 'log(people)'
}

test_mistakes_with_counts_are_named() {
    counties
    expect_error 1 'write offset.log.people' fill --coords east,north --formula 'deaths ~ offset(people)' data.tsv
    expect_error 1 'write offset.log.people' fill --coords east,north --formula 'deaths ~ offset(people)' --family poisson data.tsv
    expect_error 1 'if it is a code' fill --coords east,north --value deaths --trials people <(edit "if (\$1 == 1) \$8 = -1" data.tsv)
    edit "if (\$1 < 3) \$5 = \"\"" data.tsv | impute-spatial --coords east,north --formula 'y ~ x' 2>&1 >/dev/null | grep -c 'x has 2 holes' | expect_rows 1
}

test_a_unit_with_no_series_takes_its_level_from_the_map() {
    counties
    awk -F '\t' -v OFS='\t' 'NR == 1 { print $0, "month"; next } { y = $9
        for (m = 1; m <= 6; m++) { $9 = y + m * m / 4; $7 = $1 == 18 || ($1 == 30 && m == 6) ? "" : $9; print $0, "2020-0" m } }' data.tsv >panel.tsv
    expect_near "$(fill --coords east,north --time month --formula 'y ~ x' panel.tsv | rmse y)" 0 0.5
    fill --weights map.gal --time month --value y --draws 2 panel.tsv | field y id=18 | sort -u | wc -l | expect_rows 12
}

# Synthetic units that differ vastly in size, and whose steps have heavy tails.
test_a_unit_with_no_series_is_covered_and_no_giant() {
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "replicate", "id", "east", "north", "year", "y", "truth"
        for (map = 1; map <= 60; map++) for (i = 0; i < 60; i++) for (t = 1; t <= 6; t++) {
            level = t == 1 ? 5 + 10 * uniform() : level + normal() * (uniform() < 0.1 ? 0.1 : 0.01)
            print map, i, i % 8, int(i / 8), t, i % 6 ? exp(level) : "", exp(level)
        } }' >panel.tsv
    expect_near "$(fill --coords east,north --time year --value y --level 0.7 panel.tsv | coverage)" 0.66 0.08
    expect_near "$(fill --coords east,north --time year --value y --draws 10 panel.tsv | field y | sort -g | tail -n 1)" 4e6 2.5e6
}

test_threads_and_the_order_of_rows_change_nothing() {
    awk -v OFS='\t' 'BEGIN { print "id", "east", "north", "value"
        for (i = 1; i <= 2500; i++) print i, sin(i * i), cos(7 * i * i * i), i % 9 ? sin(3 * sin(i * i)) + sin(i) / 9 : "" }' >data.tsv
    fill --coords east,north --threads 1 data.tsv | sort >one.tsv
    { head -n 1 data.tsv && tail -n +2 data.tsv | tac; } | fill --coords east,north --threads 2 | sort | cmp - one.tsv
}

test_what_has_never_differed_is_not_certain() {
    counties
    limits() { over_filled 'if (v["id"] == 4) printf "%.2f\t%.2f\t%.2f\n", v["lower"], v["y"], v["upper"]' '' | sort -u; }
    constant() { edit "if (\$7 != \"\") \$7 = $1" data.tsv; }
    # 1.645 tenths of the value, over the root of 123 values.
    constant 5.5 | fill --weights map.gal --formula 'y ~ x' | limits | expect_rows '5.42 5.50 5.58'
    constant 7 | fill --coords east,north --value y | limits | expect_rows '6.00 7.00 8.00'
    expect_equal "$(constant 7 | fill --coords east,north --value y --draws 200 | field y status=spatial | sort -u | xargs)" '6 7 8'
    rows 'id east north year y' '1 0 0 1 2.5' '1 0 0 2 2.5' '4 0 1 1 8.5' '4 0 1 2 8.5' '4 0 1 3 _' |
        fill --coords east,north --time year --value y | limits | expect_rows '7.80 8.50 9.20'
}

test_a_percentage_keeps_below_100() {
    counties
    edit "\$7 = \$7 == \"\" ? \"\" : 14 * exp(1.6 * sin(\$1 ^ 3))" data.tsv >shares.tsv
    largest() { fill --coords east,north --value y --draws 100 "$@" shares.tsv | field y | sort -g | tail -n 1; }
    expect_equal "$(largest)" 100
    expect_near "$(largest --bounds 0:)" 130 29
}

test_a_root_scale_does_not_square_an_extrapolation() {
    counties
    edit "\$7 = \$7 == \"\" ? \"\" : (20 + 8 * \$5 + sin(\$1 ^ 3)) ^ 2; if (\$1 == 4) \$5 = 1000" data.tsv |
        fill --coords east,north --formula 'y ~ x' --fit fit.tsv >out.tsv
    # Along the tangent it is some 700,000 at most, and squared it would be 64 million.
    expect_near "$(field y id=4 <out.tsv)" 4e5 4e5
}

test_a_covariate_is_written_with_its_own_status() {
    counties
    edit "\$9 = 5 * \$5 + sin(\$1 ^ 3) / 4; if (\$7 != \"\") \$7 = \$9; if (\$1 % 10 == 4) \$5 = \"\"" data.tsv >holes.tsv
    fill --coords east,north --formula 'y ~ x' holes.tsv >out.tsv
    expect_equal "$(field x_status id=14 <out.tsv) $(field x_status id=15 <out.tsv)" 'spatial reported'
    expect_near "$(field x id=14 <out.tsv)" "$(field x id=14 <data.tsv)" 0.25
    expect_near "$(field x_upper id=14 <out.tsv)" "$(field x id=14 <data.tsv)" 0.5
    # Unit 4 lacks both, and its draws must still agree with each other.
    fill --coords east,north --formula 'y ~ x' --draws 30 holes.tsv >draws.tsv
    expect_near "$(over_filled 'if (v["id"] == 4) sum += (v["y"] - 5 * v["x"]) ^ 2' 'print sqrt(sum / 30)' <draws.tsv)" 0 1.5
    expect_near "$(probit-replicate --quiet --plain --link linear --formula 'y ~ x' draws.tsv | field estimate term=x)" 5 0.1
    mask --quiet --unit id --value y --scheme mcar holes.tsv | fill --coords east,north --formula 'y ~ x' |
        score --quiet --plain --value y | field mean metric=rmse >rmse
    expect_near "$(<rmse)" 1 1
}

test_a_count_series_with_no_value_is_not_certain() {
    hosts
    rows '3 901 2000 _' '3 902 2000 _' >>panel.tsv
    fill --weights links.tsv --time year panel.tsv >out.tsv
    # Nine in ten of the counts are below 10,000, and half are above 400.
    expect_equal "$(field value host=2 origin=901 <out.tsv) $(field lower host=2 origin=901 <out.tsv)" '0 0'
    expect_near "$(field upper host=2 origin=901 <out.tsv)" 5200 4800
    expect_near "$(fill --weights links.tsv --time year --draws 400 panel.tsv | field value origin=902 | grep -cv '^0$')" 100 30
    # Other counts are filled from their map, and an empty map stays so.
    sed '1s/host\torigin/id\tcause/' panel.tsv | edit "if (\$1 == 7) \$4 = \"\"" | grep -v '\b901\b\|9999' |
        fill --weights links.tsv --time year --by cause --counts yes >out.tsv
    expect_near "$(field value id=7 year=2000 <out.tsv)" 700 600
    expect_equal "$(field status cause=902 <out.tsv)" missing
}

# Synthetic counts that grow with the host's and the origin's size. Most small pairs have no count.
test_a_lost_pair_is_covered_and_empty_pairs_add_few_people() {
    hosts
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "host", "origin", "year", "value"
        for (origin = 1; origin <= 60; origin++) for (host = 1; host <= 40; host++) {
            level = 12 * (origin / 60) ^ 2 * (host / 40) - 2 + normal()
            for (t = 0; t < 4; t++) print host, 900 + origin, 2000 + t, (level > 0 ? int(exp(level + normal() / 5) + 1) : "")
        } }' >panel.tsv
    expect_near "$(mask --quiet --scheme whole --replicates 10 panel.tsv | fill --weights links.tsv --time year |
        score --quiet --plain | field mean metric=coverage)" 0.9 0.04
    # The counts are of about a million people.
    expect_near "$(fill --weights links.tsv --time year --draws 10 panel.tsv | over_filled 'sum += v["value"]' 'print sum / 10')" 5000 5000
}

# Synthetic maps of nine states, each with a level of its own. One state is missing.
test_a_missing_state_may_have_a_level_of_its_own() {
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "replicate", "id", "east", "north", "y", "truth", "state"
        for (map = 1; map <= 300; map++) {
            for (k = 0; k < 9; k++) level[k] = 0.8 * normal()
            for (i = 0; i < 144; i++) {
                state = int(i % 12 / 4) + 3 * int(i / 48); y = level[state] + normal()
                print map, i, i % 12, int(i / 12), state == map % 9 ? "" : y, y, state
            } } }' >states.tsv
    expect_near "$(fill --coords east,north --value y states.tsv | coverage)" 0.9 0.025
    expect_near "$(fill --coords east,north --value y --draws 39 states.tsv | mean_coverage)" 0.9 0.07
    head -n 145 states.tsv | impute-spatial --coords east,north --value y 2>&1 >/dev/null | grep -c "group of 'state'" | expect_rows 1
    # With no column of states, the region still moves as one.
    expect_near "$(cut -f 1-6 states.tsv | fill --coords east,north --value y --draws 39 | mean_coverage)" 0.9 0.2
}

# Synthetic maps of five units, of which one is missing.
test_tiny_maps_of_skewed_values_and_of_shares_are_covered() {
    awk -v OFS='\t' "$RANDOM_NUMBERS"' BEGIN { print "replicate", "id", "east", "north", "x", "trials", "y", "count", "truth", "true_count"
        for (map = 1; map <= 1000; map++) for (i = 0; i < 5; i++) {
            y = exp(3 + normal()); count = int(1000 / (1 + exp(1 + normal())))
            print map, i, uniform(), uniform(), normal(), 1000, i ? y : "", i ? count : "", y, count
        } }' >maps.tsv
    expect_near "$(fill --coords east,north --formula 'y ~ x' maps.tsv | coverage)" 0.9 0.045
    expect_near "$(edit "\$9 = \$10" maps.tsv | fill --coords east,north --formula 'count ~ x' --trials trials | coverage)" 0.9 0.045
}

# Synthetic maps on which y = a - b + noise, where a and b go together. Each lacks a fifth.
test_draws_keep_the_slopes_of_two_covariates_with_holes() {
    awk -v OFS='\t' "$RANDOM_NUMBERS"' function seen(x) { return uniform() < 0.2 ? "" : x }
        BEGIN { print "replicate", "id", "east", "north", "a", "b", "y"
            for (map = 1; map <= 40; map++) for (i = 0; i < 300; i++) {
                a = normal(); b = 0.7 * a + 0.7 * normal()
                print map, i, uniform(), uniform(), seen(a), seen(b), seen(a - b + normal())
            } }' | fill --coords east,north --formula 'y ~ a + b' --draws 2 | cut -f 5-7 >draws.tsv
    expect_near "$(probit-replicate --quiet --plain --link linear --formula 'y ~ a + b' draws.tsv | field estimate term=a)" 1 0.06
}

# Synthetic maps with a smooth field, each of which loses a quarter.
test_draws_cover_the_mean_of_a_region() {
    awk -v OFS='\t' 'BEGIN { srand(1); print "replicate", "id", "east", "north", "y", "truth"
        for (map = 1; map <= 300; map++) {
            for (k = 0; k < 12; k++) { size = 1.5 / sqrt(rand()); turn = 6.283 * rand(); a[k] = size * cos(turn); b[k] = size * sin(turn); phase[k] = 6.283 * rand() }
            for (i = 0; i < 100; i++) {
                east = i % 10 / 5; north = int(i / 10) / 5; y = 2 * rand() - 1
                for (k = 0; k < 12; k++) y += cos(a[k] * east + b[k] * north + phase[k])
                print map, i, east, north, east < 1 && north < 1 ? "" : y, y
            } } }' | fill --coords east,north --value y --draws 39 | mean_coverage >covered
    expect_near "$(<covered)" 0.91 0.05
}

test_degenerate_maps_are_filled_or_refused() {
    counties
    expect_near "$(edit "\$2 = \$3 = 1" data.tsv | fill --coords east,north --value y | field y id=4)" 2 1.5
    expect_near "$(edit "if (\$8 != \"\") \$8 = 0" data.tsv | fill --weights map.gal --formula 'deaths ~ offset(log(people))' | field deaths id=4)" 0 0.2
    expect_error 1 'every count is suppressed' fill --weights map.gal --value deaths <(edit "\$8 = \"<10\"" data.tsv)
    expect_near "$(edit "\$8 = \"1-9\"" data.tsv | fill --weights map.gal --value deaths | field upper id=4)" 5 4
    expect_near "$(head -n 5 data.tsv | fill --coords east,north --value y | field y id=4)" 3 3
    expect_error 1 'too few observed' fill --coords east,north --value y <(sed -n '1,2p; 5p' data.tsv)
    expect_error 2 'say where the units are' fill --value y data.tsv
}

test_a_failed_output_leaves_the_fit_alone() {
    counties
    echo old >fit.tsv
    expect_error 1 . fill --weights map.gal --value y --fit fit.tsv -o /dev/full data.tsv
    expect_rows old <fit.tsv
}

test_formulas_refuse_what_they_cannot_do() {
    counties
    expect_error 2 'takes no offset' probit-replicate --link linear --formula 'true_y ~ x + offset(east)' data.tsv
    expect_error 2 'one offset' fill --weights map.gal --formula 'y ~ offset(x) + offset(east)' data.tsv
    expect_error 1 "'s0'|'S0'" fill --weights map.gal --formula 'y ~ factor(state)' <(sed '2s/s0/S0/' data.tsv)
}

test_a_german_table_keeps_its_meaning_down_the_pipe() {
    local cases=$ROOT/fixtures/cases
    slope() {
        fill --weights "$cases/german-districts.gal" --formula 'tfr ~ income' |
            probit-replicate --quiet --plain --link linear --formula 'tfr ~ income' | field estimate term=income
    }
    expect_equal "$(slope <"$cases/german-districts.csv")" "$(tr -d . <"$cases/german-districts.csv" | tr ',;' '.,' | slope)"
}
