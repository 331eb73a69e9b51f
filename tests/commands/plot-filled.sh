# shellcheck shell=bash
# Pictures are read back from their SVG, and marks are measured against the numbers on the axis.

# texts FILE prints each line of text, as a reader sees it.
texts() {
    sed -n 's|.*<text>\(<tspan[^>]*>\)\{0,1\}\([^<]*\)<.*|\2|p' "$1" |
        sed $'s/\u2060//g; s/&lt;/</g; s/&amp;/\\&/g'
}

# marks FILE dot|diamond|cross LOW HIGH prints the values of a lone panel's marks, by two of its axis' numbers.
marks() {
    awk -v mark="#gpPt$(case $2 in dot) echo 6 ;; diamond) echo 12 ;; cross) echo 1 ;; esac)'" -v low="$3" -v high="$4" '
        match($0, /translate\([0-9.]+,[0-9.]+/) { split(substr($0, RSTART, RLENGTH), at, ","); y = at[2] }
        /text-anchor="end"/ { on_axis = 1; next }
        on_axis { gsub(/<[^>]*>|\t/, ""); height[$0] = y - 3.9; on_axis = 0 }
        index($0, mark) && /translate/ && seen++ { found[++count] = y } # the first is the key
        END { for (i = 1; i <= count; i++) printf "%.0f\n", low + (high - low) * (found[i] - height[low]) / (height[high] - height[low]) }
    ' "$1" | xargs
}

small_panel() {
    rows 'id year value status lower upper' 'a 2001 10 reported _ _' 'a 2002 25 hier 20 40' 'a 2003 30 reported _ _' \
        'b 2001 1 hier 0 2' 'b 2002 1 hier 0 2' 'b 2003 1 reported _ _' 'c 2001 500 reported _ _' >panel.tsv
}

test_marks_stand_at_their_values() {
    need_command gnuplot
    small_panel
    plot-filled --unit id --where 'id == "a"' panel.tsv -o a.svg
    expect_equal "$(marks a.svg dot 10 40) / $(marks a.svg diamond 10 40)" '10 30 / 25'
    expect_equal "$(texts a.svg | xargs)" 'Observed Filled 90% interval a 10 20 30 40 2001 2002 2003'
}

test_any_locale_draws_without_a_warning() {
    need_command gnuplot
    small_panel
    expect_equal "$(LC_ALL=C plot-filled --unit id panel.tsv -o out.png 2>&1)" ''
}

test_a_narrow_panel_names_at_least_two_years() {
    need_command gnuplot
    local last
    for last in 1992 2003 2015 2019 2030; do
        seq 1989 "$last" | sed 's/.*/a,&,1\nb,&,1/; 1s/^/id,year,value\n/' >panel.tsv
        plot-filled --quiet --unit id --width 3.4 panel.tsv -o out.svg
        (($(texts out.svg | grep -x '[12][0-9][0-9][0-9]' | sort -u | wc -l) >= 2)) || fail "one year, up to $last"
    done
}

test_the_most_imputed_series_come_first() {
    need_command gnuplot
    small_panel
    titles() { plot-filled --unit id "$@" panel.tsv -o out.svg && texts out.svg | grep -x '[abc]' | xargs; }
    expect_equal "$(titles)" 'b a c'
    expect_equal "$(titles --counts yes --top 2)" 'a b'
    expect_equal "$(titles --rank value --top 1)" c
    rows 'id year value imputed' 'a 1 900 1' 'a 2 900 1' 'b 1 50 40' >panel.tsv
    expect_equal "$(titles)" 'b a'
    rows 'host origin year value host_name origin_name' '2 40 2001 5 USA Cuba' >pairs.tsv
    plot-filled pairs.tsv -o out.svg
    texts out.svg | grep -qx 'From Cuba in USA'
}

test_draws_give_a_median_and_replicates_stay_apart() {
    need_command gnuplot
    local draw
    {
        rows 'replicate draw year value status truth'
        for draw in {1..19}; do rows "1 $draw 2001 0 reported _" "1 $draw 2002 $((draw * draw)) mine 60"; done
        rows '2 1 2001 0 reported _' '2 1 2002 300 mine 60'
    } >draws.tsv
    plot-filled draws.tsv -o out.svg 2>notes
    grep -q 'only the first replicate' notes
    expect_equal "$(marks out.svg diamond 0 400) $(marks out.svg cross 0 400)" '100 60'
    texts out.svg | grep -qx '90% interval'
    plot-filled --where 'replicate == 2' draws.tsv -o out.svg
    expect_equal "$(marks out.svg diamond 0 300) $(texts out.svg | grep -c interval || true)" '300 0'
    sed '4s/2001/1999/' draws.tsv >uneven.tsv
    expect_error 1 'does not have the rows of the first' plot-filled uneven.tsv -o out.svg
}

test_each_filled_column_gets_a_panel() {
    need_command gnuplot
    rows 'id year gdp pop other' 'a 2001 1 5 0' 'a 2002 _ _ 0' 'a 2003 3 7 0' |
        impute-interp --unit id --value gdp | impute-interp --unit id --value pop --after gdp -o two.tsv
    expect_error 2 'name what to draw' plot-filled --unit id two.tsv -o out.svg
    expect_error 2 'both pop and other' plot-filled --unit id --value pop,other two.tsv -o out.svg
    sed '1s/\tstatus/\tpop_status/' two.tsv | plot-filled --unit id -o found.svg
    plot-filled --unit id --value gdp,pop two.tsv -o out.svg
    cmp found.svg out.svg
    expect_equal "$(texts out.svg | grep '^a:' | xargs)" 'a: gdp a: pop'
}

test_times_are_written_as_they_came() {
    need_command gnuplot
    axis() { rows 'time value' "${@/%/ 1}" | plot-filled --time time -o out.svg && texts out.svg | grep '^[12][0-9]\{3\}' | xargs; }
    expect_equal "$(axis 2020m11 2020m12 2021m1)" '2020m11 2020m12 2021m1'
    expect_equal "$(axis 2020-Q4 2021-Q1)" '2020-Q4 2021-Q1'
    expect_equal "$(axis 2020-02-28 2020-02-29 2020-03-01)" '2020-02-28 2020-02-29 2020-03-01'
    expect_equal "$(axis 2018-12-30 2018-12-31 2022-01-02)" '2019 2020 2021 2022'
    expect_equal "$(axis 2019-W50 2019-W51 2023-W02)" '2020 2021 2022 2023'
}

test_numbers_of_any_size_are_told_apart() {
    need_command gnuplot
    axis() { rows 'year value' "1 $1" "2 $2" | plot-filled -o out.svg && texts out.svg | sed '1,2d' | head -n -2 | xargs; }
    expect_equal "$(axis 0 1500000)" '0 500k 1M 1.5M'
    expect_equal "$(axis -0.002 0.001)" '-0.002 -0.001 0 0.001'
    expect_equal "$(axis 1000001 1000004)" '1.000001M 1.000002M 1.000003M 1.000004M'
    expect_equal "$(axis 0 2000)" '0 500 1000 1500 2000'
    expect_equal "$(axis 5 5)" '4.5 5 5.5'
}

test_names_stay_text() {
    need_command gnuplot
    local name
    # shellcheck disable=SC2016
    for name in '`touch ran`' "'; system('touch ran'); '" "x''y\\" 'a_b^c {/Symbol d} @e ~f &{g}' '"q" \n \U+221E %s' \
        '<b>&amp; &#x41; ]]> $(touch ran)' '# 東京 Türkiye'; do
        printf 'id\tyear\tvalue\n%s\t1\t1\n' "x $name" >named.tsv
        plot-filled --unit id --title "$name" --note "$name" named.tsv -o out.svg
        expect_equal "$(texts out.svg | sed 's/^[x ]* //' | grep -cxF -- "$name")" 3
        ! grep -qF -e ']]>' -e '&#x' <(grep '<text>' out.svg) || fail "markup passed through: $name"
    done
    [[ ! -e ran ]]
}

test_formats_and_refusals() {
    need_command gnuplot
    small_panel
    plot-filled --unit id panel.tsv -o out.pdf
    plot-filled --unit id panel.tsv -o out.PNG
    expect_equal "$(head -c 4 out.pdf) $(head -c 4 out.PNG | tail -c 3)" '%PDF PNG'
    expect_error 2 'end it in .svg, .pdf or .png' plot-filled --unit id panel.tsv -o out.jpg
    expect_error 2 'go with --map' plot-filled --id id panel.tsv -o out.svg
    expect_error 1 'no rows to draw that meet --where' plot-filled --unit id --where 'year > 3000' panel.tsv -o out.svg
    rows 'year value' '1 1e308' '2 -1e308' >huge.tsv
    expect_error 1 'line 2, column value: this is too large' plot-filled huge.tsv -o out.svg
    cp out.pdf kept.pdf
    expect_error 1 'cannot start gnuplot' env PATH=/nowhere "$BIN/plot-filled" --unit id panel.tsv -o out.pdf
    cmp out.pdf kept.pdf
    [[ ! -e out.svg ]]
}

# Three squares in a row, of which the first has a hole that holds a fourth.
small_map() {
    square() { echo "[[$1,$2],[$3,$2],[$3,$4],[$1,$4],[$1,$2]]"; }
    unit() { echo "{\"type\":\"Feature\",\"properties\":{\"code\":\"$1\"},\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[$2]}}"; }
    echo "{\"type\":\"FeatureCollection\",\"features\":[$(unit 04 "$(square 1 1 2 2)"),
        $(unit 01 "$(square 0 0 3 3),$(square 1 1 2 2)"), $(unit 02 "$(square 3 0 5 3)"), $(unit 03 "$(square 5 0 6 3)")]}" >map.geojson
    rows 'code year y status lower upper' '1 2001 10 reported _ _' '2 2001 20 spatial 15 27' '3 2001 _ missing _ _' \
        '4 2001 30 reported _ _' '9 2001 1 reported _ _' '1 2000 5 reported _ _' >map.tsv
}

# fills FILE prints the colour of each area, in the order of painting.
fills() {
    sed -n "s/.*<polygon fill *= *'rgb(\([^)]*\))'.*/\1/p" "$1" | tr -d ' '
}

test_a_map_shows_values_holes_and_filled_units() {
    need_command gnuplot
    [[ -e $BIN/../lib/lacuna/lacuna-gdal.so ]] || skip 'no GDAL'
    small_map
    plot-filled --map map.geojson --id code --value y map.tsv -o out.svg 2>notes
    grep -q "left out 1 row that the map lacks, such as '9'" notes
    grep -q 'drew the last period, 2001' notes
    # After the key's sample: the least value, the middle one, none, the hole, and the largest within it.
    expect_equal "$(fills out.svg | sed -n 2,6p | xargs)" '255,246,200 75,176,192 226,226,226 255,255,255 20,40,94'
    expect_equal "$(texts out.svg | paste -s -d '|')" \
        'Outline of a filled unit|No value|y, 2001|Width of the 90% interval|10|15|20|25|30|12'
    expect_equal "$(grep "<path stroke='rgb(213, *94, *0)'" out.svg | grep -o 'M[0-9]' | wc -l)" 2 # the key's, and one unit's
    plot-filled --quiet --map map.geojson --id code --value y --where 'year == 2000' map.tsv -o out.svg
    expect_equal "$(texts out.svg | paste -s -d '|')" 'y, 2000|5'
    expect_error 1 "no id of the table, such as '9', is in map.geojson" \
        plot-filled --map map.geojson --id code --value y --where 'code == 9' map.tsv -o out.svg
}
