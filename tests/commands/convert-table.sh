# shellcheck shell=bash

mixed_table() {
    rows 'code name small large real' '007 Türkiye -127 3000000000 0.30000000000000004' \
        '_ NA 101 _ -1e-300' '12 Côte _ 5 _'
}

test_stata_and_r_files_read_back_equal() {
    mixed_table >in.tsv
    for format in csv dta rds; do
        convert-table in.tsv -o "out.$format"
        convert-table --plain "out.$format" | diff in.tsv -
        convert-table --to "$format" in.tsv | convert-table --plain | diff in.tsv -
        convert-table "out.$format" -o "again.$format"
        cmp "out.$format" "again.$format"
    done
}

test_a_table_without_rows_keeps_its_columns() {
    for format in csv dta rds; do
        rows 'a b' | convert-table --to "$format" | convert-table | expect_rows 'a b'
    done
}

test_long_text_survives_stata() {
    rows 'a b' "$(printf 'x%.0s' {1..3000}) 1" '_ 2' 'short 3' >in.tsv
    convert-table --to dta in.tsv | convert-table --plain | diff in.tsv -
}

test_stata_gets_fixed_strings_up_to_its_limit() {
    rows 'a b' "$(printf 'x%.0s' {1..2045}) 1" '_ 2' | convert-table -o fixed.dta
    rows 'a b' "$(printf 'x%.0s' {1..2046}) 1" '_ 2' | convert-table -o long.dta
    grep -aq '%-2045s.*<strls></strls>' <(tr -d '\n\0' <fixed.dta)
    grep -aq '<strls>GSO' long.dta
}

test_a_dta_is_the_same_in_every_time_zone() {
    rows 'day moment' '2020-01-01 2020-06-01' >in.tsv
    cmp <(TZ=AAA-13 convert-table --to dta in.tsv) <(TZ=BBB+11 convert-table --to dta in.tsv)
}

test_labels_come_from_a_table() {
    printf 'column,label\ngdp,"Output, in dollars"\nabsent,Unused\n' >labels.csv
    rows 'id gdp' 'a 1' | convert-table --labels labels.csv -o out.dta
    grep -aq 'Output, in dollars' out.dta
    expect_error 2 'text has no place' convert-table --labels labels.csv out.dta -o out.csv
}

test_censored_cells_pass_through() {
    printf '%s\n' 'id;deaths' 'a;<10' 'b;1.234,5' 'c;1-9' 'd;>2.000,5' >in.csv
    for format in tsv csv dta rds; do
        convert-table --to "$format" in.csv | convert-table | expect_rows 'id deaths' 'a <10' 'b 1234.5' 'c 1-9' 'd >2000.5'
    done
}

test_names_are_made_legal_for_stata() {
    echo 'Country Code,Country.Code,1990,in,año (%),Other people in need of international protection' |
        convert-table --to dta | convert-table |
        expect_rows 'Country_Code Country_Code_2 v1990 vin año Other_people_in_need_of_internat'
}

test_csv_quotes_text_and_disarms_formulas() {
    printf '%s\t%s\n' =name n '=1+1' -5 '@SUM(A1,B1)' +3 '-2+3' - 'a "b"' 1e-3 'x;=1' '' >in.tsv
    diff <(convert-table --to csv in.tsv) - <<'END'
'=name,n
'=1+1,-5
"'@SUM(A1,B1)",+3
'-2+3,-
"a ""b""",1e-3
"x;=1",
END
}

test_numbers_come_out_in_one_style() {
    printf '%s\n' 'iso;code;x' 'NA;01;1.234,5' 'DE;02;NA' 'FR;03;1.000' | convert-table |
        expect_rows 'iso code x' 'NA 01 1234.5' 'DE 02 _' 'FR 03 1000'
}

test_a_percent_is_a_hundredth() {
    printf '%s\n' 'a,b' '94%,x' '8.1%,y' '0,z' ',w' '-0.5%,v' | convert-table | expect_rows 'a b' '0.94 x' '0.081 y' '0 z' '_ w' '-0.005 v'
    printf '%s\n' 'a;b' '94,5 %;x' '100 %;y' | convert-table | expect_rows 'a b' '0.945 x' '1 y'
    rows 'id year value' 'a 1 10%' 'a 2 _' 'a 3 30%' >shares.tsv
    expect_equal "$(impute-interp --unit id shares.tsv | field value | xargs)" '0.1 0.2 0.3'
    expect_error 1 "line 4, column value: '30' has no percent sign" impute-interp --unit id <(sed 's/30%/30/' shares.tsv)
    expect_error 1 'a share, not a count' impute-interp --unit id --counts yes shares.tsv
}

test_na_among_codes_in_digits_is_missing() {
    local format
    for format in dta rds; do
        rows 'zip iso' '01001 NA' 'NA DE' | convert-table --to $format | convert-table | expect_rows 'zip iso' '01001 NA' '_ DE'
    done
}

test_a_code_that_looks_like_an_exponent_stays_text() {
    rows 'code value' '12E3 1e5' '1204 1.5E3' | convert-table --to dta | convert-table |
        expect_rows 'code value' '12E3 100000' '1204 1500'
}

test_a_stem_may_follow_its_year() {
    rows 'c 1990_pop X1991_pop 1991_gdp 1992_gdp' 'A 1 2 3 4' | convert-table --from-wide |
        expect_rows 'c year pop gdp' 'A 1990 1 _' 'A 1991 2 3' 'A 1992 _ 4'
}

test_a_number_that_stata_cannot_hold_is_refused() {
    expect_error 1 'line 3, column a: Stata cannot hold 1e308' convert-table -o a.dta <(rows a 1 1e308)
}

test_a_style_is_settled_before_rows_are_left_out() {
    printf '%s\n' 'id,x' 'a,1.234.567' 'b,1.234' | convert-table --where 'id == "b"' |
        expect_rows 'id x' 'b 1234'
}

test_an_ambiguous_number_needs_the_decimal_mark() {
    printf '%s\n' 'id;x' 'a;1.234' >in.csv
    expect_error 1 "line 2, column x: '1.234' is ambiguous.*--decimal" convert-table in.csv -o out.dta
    convert-table --decimal comma in.csv | expect_rows 'id x' 'a 1234'
    convert-table --decimal point --to dta in.csv | convert-table | expect_rows 'id x' 'a 1.234'
    rows 'id x' 'a 2.930' 'b 812' >in.tsv
    expect_error 1 "'2.930' is ambiguous" convert-table in.tsv
    convert-table --decimal point in.tsv | convert-table | expect_rows 'id x' 'a 2.93' 'b 812'
    convert-table --decimal comma in.tsv | convert-table | expect_rows 'id x' 'a 2930' 'b 812'
}

test_text_in_a_margin_is_refused_not_dropped() {
    expect_error 1 "line 102: 'note' is in a column with no name" \
        convert-table <(echo ,a,b && seq -f ,%g,1 100 && echo note,1,1)
    expect_error 1 'line 102: has 3 fields' convert-table <(echo a,b, && seq -f %g,1, 100 && echo 1,1,note)
}

test_from_wide_takes_each_way_of_naming_years() {
    for names in '1991,1990' 'X1991,X1990' '1991 [YR1991],1990 [YR1990]' 'X1991..YR1991.,X1990..YR1990.' \
        'pop_1991,pop_1990' '1991 (p),1990*' '1991.0,1990.0'; do
        printf '%s\n' "iso,2001 census,$names," 'NA,x,..,5,' 'DE,y,7,,' 'Last Updated: today,,,,' |
            convert-table --from-wide --plain |
            tr " " _ | expect_rows 'iso 2001_census year value' 'NA x 1990 5' 'NA x 1991 _' 'DE y 1990 _' 'DE y 1991 7'
    done
}

test_from_wide_gives_each_stem_a_column() {
    rows 'id pop1990 pop1991 gdp1991 gdp1992' 'a 1 2 3 4' 'z _ _ _ _' | convert-table --from-wide --time t |
        expect_rows 'id t pop gdp' 'a 1990 1 _' 'a 1991 2 3' 'a 1992 _ 4' 'z 1990 _ _' 'z 1991 _ _' 'z 1992 _ _'
}

test_from_wide_takes_months_and_quarters() {
    for names in '2021M01,2020M12' 'X2021M01,X2020M12' '2021M01 [2021M01],2020M12 [2020M12]' 'cpi_2021M01,cpi_2020M12'; do
        printf '%s\n' "iso,$names" 'DE,2,1' | convert-table --from-wide --time month |
            expect_rows 'iso month value' 'DE 2020M12 1' 'DE 2021M01 2'
    done
    rows 'iso 2020 2020Q4 2021Q1' 'DE 9 1 2' >mixed.tsv
    expect_error 1 'columns for years and for quarters' convert-table --from-wide mixed.tsv
    convert-table --from-wide --time quarter mixed.tsv | expect_rows 'iso quarter value' 'DE 2020Q4 1' 'DE 2021Q1 2'
    rows 'id q1_2020 q1_2021 mar2020 mar2021' 'a 1 2 3 4' | convert-table --from-wide |
        expect_rows 'id year q1 mar' 'a 2020 1 3' 'a 2021 2 4'
    expect_error 1 'no column is named' convert-table --from-wide <(rows 'id 2010-11 2011-12 2012-13' 'a 1 2 3')
}

test_complete_keeps_to_the_calendar() {
    local times
    for times in '202011 202012 202101 202102' '2020m11 2020m12 2021m1 2021m2' '2020-Q3 2020-Q4 2021-Q1 2021-Q2' \
        '2020-02-28 2020-02-29 2020-03-01 2020-03-02' '2020-W52 2020-W53 2021-W01 2021-W02' \
        '2020-01-31 2020-02-29 2020-03-31 2020-04-30'; do
        read -r first second _ last <<<"$times"
        expect_equal "$(rows 't value' "$last 4" "$first 1" "$second 2" | convert-table --complete --time t | field t | xargs)" "$times"
    done
}

test_from_wide_refuses_what_is_not_wide() {
    expect_error 1 'no column is named after a year' convert-table --from-wide <(rows 'id year' 'a 1')
    expect_error 1 'second for 1990' convert-table --from-wide <(rows 'id 1990 1990' 'a 1 2')
    expect_error 1 "'value' already" convert-table --from-wide <(rows 'value 1990 1991' 'a 1 2')
}

test_complete_adds_missing_rows_and_invents_no_number() {
    rows 'id name scale year value' 'b Bee 0 1992 3' 'a Ay 0 1990 1' 'a Ay 0 1992 2' |
        convert-table --complete --unit id |
        expect_rows 'id name scale year value' 'a Ay 0 1990 1' 'a Ay _ 1991 _' 'a Ay 0 1992 2' \
            'b Bee _ 1990 _' 'b Bee _ 1991 _' 'b Bee 0 1992 3'
}

test_complete_keeps_draws_apart_and_residuals_alone() {
    rows 'host origin year value status draw' '2 40 1990 1 hier 1' '2 9999 1991 9 residual 1' '2 40 1991 2 hier 2' |
        convert-table --complete |
        expect_rows 'host origin year value status draw' '2 40 1990 1 hier 1' '2 40 1991 _ missing 1' \
            '2 9999 1991 9 residual 1' '2 40 1990 _ missing 2' '2 40 1991 2 hier 2'
}

test_complete_refuses_doubled_keys_and_slips() {
    local complete=(convert-table --complete --unit id)
    expect_error 1 'line 3: the same unit and year as line 2' "${complete[@]}" <(rows 'id year' 'a 1' 'a 1')
    expect_error 1 'line 3, column year: 20015 is too far' "${complete[@]}" <(rows 'id year' 'a 2014' 'a 20015')
    expect_error 1 'not a whole year' "${complete[@]}" <(rows 'id year' 'a 2014.5')
    expect_error 1 'not a time' "${complete[@]}" <(rows 'id year' 'a _')
    seq 100000 | awk 'BEGIN { print "id,year" } { print $1 "," 1100 + $1 % 900 }' >sparse.csv
    expect_error 1 'limit of 50000000 rows' "${complete[@]}" sparse.csv
}

two_draws() {
    rows 'draw id value status lower upper' '1 a 5 reported _ _' '1 b 2 hier+redacted 1 4' '1 c 0 hier 0 9' \
        '2 a 5 reported _ _' '2 b 3 hier+redacted 1 4' '2 c 0 hier+reconciled 0 9'
}

test_mi_puts_the_gaps_back_in_imputation_zero() {
    two_draws | convert-table --mi stata |
        expect_rows 'mi_m mi_id id value status' '0 1 a 5 reported' '0 2 b _ redacted' '0 3 c _ missing' \
            '1 1 a 5 reported' '1 2 b 2 hier+redacted' '1 3 c 0 hier' \
            '2 1 a 5 reported' '2 2 b 3 hier+redacted' '2 3 c 0 hier+reconciled'
    expect_equal "$(two_draws | sed s/value/rate/ | convert-table --mi mice | field rate .imp=0 | xargs)" 5
    rows 'draw id x y' '1 a 1 5' '1 b 2 6' '2 a 1 7' '2 b 2 6' | convert-table --mi mice --where 'id == "a"' |
        expect_rows '.imp .id id x y' '0 1 a 1 _' '1 1 a 1 5' '2 1 a 1 7'
}

test_mi_takes_several_value_columns() {
    rows 'draw id a b a_status a_lower a_upper b_status marital marital_status' '1 x 1 0 joint 0 3 reported 1 wed' \
        '1 y 2 1 reported _ _ joint+censored 0 single' '2 x 3 0 joint 0 3 reported 1 wed' \
        '2 y 2 1 reported _ _ joint+censored 0 single' | convert-table --mi mice |
        expect_rows '.imp .id id a b a_status b_status marital marital_status' '0 1 x _ 0 missing reported 1 wed' \
            '0 2 y 2 _ reported missing 0 single' '1 1 x 1 0 joint reported 1 wed' \
            '1 2 y 2 1 reported joint+censored 0 single' '2 1 x 3 0 joint reported 1 wed' \
            '2 2 y 2 1 reported joint+censored 0 single'
}

test_mi_refuses_draws_that_do_not_match() {
    expect_error 1 'has no draws' convert-table --mi mice <(rows 'id value' 'a 1')
    expect_error 1 'this draw has 2 rows' convert-table --mi mice --where 'value ~= 3' <(two_draws)
    expect_error 1 'sort every draw' convert-table --mi mice <(rows 'draw id' '1 a' '1 b' '2 b' '2 a')
    expect_error 1 'second replicate' convert-table --mi mice <(rows 'replicate draw' '1 1' '2 1')
}

test_a_stream_longer_than_a_piece_is_selected_whole() {
    local pad
    pad=$(printf '%01000d' 0)
    seq 7000 | awk -v pad="x$pad" 'BEGIN { print "id\tstatus" } { print $1 "\t" pad }' >long.tsv
    for format in tsv rds; do
        convert-table --to "$format" --where 'id % 6999 == 1' long.tsv | convert-table |
            expect_rows 'id status' "1 x$pad" "7000 x$pad"
    done
}

small_map() {
    local features=() code
    for code in 01 02 02 03; do
        features+=("{\"type\":\"Feature\",\"properties\":{\"CODE\":\"$code\",\"y\":9},\"geometry\":
            {\"type\":\"Polygon\",\"coordinates\":[[[0,0],[${#features[@]},1],[9,0],[0,0]]]}}")
    done
    echo "{\"type\":\"FeatureCollection\",\"features\":[$(IFS=, && echo "${features[*]}")]}"
}

test_map_joins_rows_to_shapes_and_drops_nothing() {
    need_formats
    small_map >map.json
    rows 'id y fid' '2 0.5 x' '1 _ x' '1 7 x' '44 1 x' >in.tsv
    convert-table --map map.json --id code in.tsv -o out.gpkg 2>notes
    convert-table out.gpkg | expect_rows 'id y fid CODE' '01 _ x 01' '01 7 x 01' '02 0.5 x 02' '02 0.5 x 02' \
        '03 _ _ 03' '44 1 x _'
    grep -q "1 of the map's 4 shapes" notes
    grep -q "not on the map.*'44'" notes
    convert-table --quiet --map map.json --id code in.tsv | cmp - out.gpkg
}

test_map_finds_ids_as_a_weights_file_spells_them() {
    small_map | sed 's/"01"/"Pauri Garhwal"/' >map.json
    for id in Pauri_Garhwal 'Pauri Garhwal'; do
        printf 'code,x\n%s,5\n' "$id" | convert-table --map map.json --unit code -o out.gpkg
        expect_equal "$(convert-table out.gpkg | field code x=5 y=9)" 'Pauri Garhwal'
    done
}

test_map_refuses_a_join_that_finds_nothing() {
    small_map >map.json
    expect_error 1 "no id is on the map.*'01'" convert-table --map map.json --id CODE <(rows 'id' 'x') -o out.gpkg
    expect_error 1 "no field 'id'.*CODE.*--id" convert-table --map map.json <(rows 'id' 'x') -o out.gpkg
    [[ ! -e out.gpkg ]]
}

test_an_output_name_must_be_a_format_that_is_written() {
    expect_error 2 'cannot write .xlsx' convert-table -o out.xlsx
    expect_error 2 'needs --map' convert-table -o out.gpkg
    expect_error 2 'writes a GeoPackage' convert-table --map map.json -o out.csv
    expect_error 2 'writes a GeoPackage' convert-table --map map.json -o out.png
    rows 'a b' '1 2' | convert-table -o OUT.CSV.gz
    expect_equal "$(zcat OUT.CSV.gz | tail -n 1)" 1,2
}
