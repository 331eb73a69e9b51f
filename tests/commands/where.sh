# shellcheck shell=bash
# --where picks the rows that an R or Stata user means, or refuses.

data() {
    printf '%s\n' 'id,dummy,flag,g,iso,FIPS code' 'a,1,TRUE,1,DEU,01001' 'b,0,FALSE,2,FRA,01002' \
        'c,0,FALSE,1,ITA,1001' 'd,,NA,3,DEU,36061'
}

# picks EXPRESSION IDS
picks() {
    expect_equal "$(data | convert-table --quiet --where "$1" | field id | xargs)" "$2"
}

refuses() {
    expect_error "${3:-2}" "$2" convert-table --where "$1" <(data)
}

test_a_dummy_and_a_logical_are_the_same() {
    local name
    for name in dummy flag; do
        picks "$name" a
        picks "$name and g == 1" a
        picks "g == 1 and not $name" c
        picks "not ($name or g == 2)" c
        picks "g == 2 or ($name)" 'a b'
        picks "$name == false" 'b c'
        picks "$name ~= 1" 'b c'
        picks "$name + g == 2" 'a b'
        picks "($name and 5 or g) > 1" 'a b'
    done
    refuses 'g and id == "a"' 'takes g for true or false'
    refuses 'dummy or dummy == 0' 'for true or false and for a number'
}

test_codes_compared_with_text_are_text() {
    picks '_ENV["FIPS code"] == "01001"' a
    picks '"01001" ~= _ENV["FIPS code"]' 'b c d'
    picks '({["01001"] = true, ["36061"] = true})[_ENV["FIPS code"]]' 'a d'
    picks '_ENV["FIPS code"]:sub(1, 2) == "01"' 'a b'
    picks 'string.sub(_ENV["FIPS code"], 1, 2) == "36"' d
    picks '({[2] = true, [3] = true})[g]' 'b d'
    picks '({DEU = true})[iso] and math.abs(_ENV.g) > 1' d
    picks 'iso ~= "a, not b == 1 | c" and not iso:find("DE")' 'b c'
    refuses 'g ~= "North"' 'holds only numbers' 1
}

test_the_operators_of_r_and_stata_have_their_precedence() {
    picks 'g == 1 & dummy == 1' a
    picks 'g == 2 | g == 1 & iso != "DEU"' 'b c'
    picks '(g == 2 || g == 1) && iso != "FRA"' 'a c'
    picks '!dummy & g == 1' c
    picks '!g == 1 | id == "a"' 'a b d'
    picks '!(g == 1 | g == 2)' d
    picks '!!flag' a
    picks 'flag == TRUE' a
    picks '(g > 1 & iso == "DEU") == true' d
    picks 'iso != "a | b & !c" & g > 2 -- or so' d
    # shellcheck disable=SC2016 # R's backticks
    picks '`FIPS code` == "01001"' a
}

test_a_missing_value_decides_only_where_it_matters() {
    picks 'dummy == 1 | g == 3' 'a d'
    picks '!(dummy == 1 & g == 1)' 'b c d'
    picks '!(dummy == 1 | g == 2)' c
    picks 'is.na(dummy)' d
    picks '!missing(g, dummy) & g > 1' b
}

test_times_are_compared_as_times() {
    # shellcheck disable=SC2317 # picks calls it
    data() {
        rows 'id day month quarter digits' 'a 2020-09-30 2020m9 2020-Q3 202009' \
            'b 2020-10-01 2020m10 2020-Q4 202010' 'c 2021-01-15 2021m1 2021-Q1 202101' 'd _ _ _ _'
    }
    picks 'month > "2020m9"' 'b c'
    picks 'month <= 2020m10 & day != 2020-09-30' b
    picks 'month >= tm(2020m10)' 'b c'
    picks 'day < td(01oct2020) | day > as.Date("2021-01-01")' 'a c'
    picks '"2020-10" >= day' 'a b'
    picks 'day == 2020q4' b
    picks 'quarter < 2021' 'a b'
    picks 'quarter == "2021-02"' c
    picks 'day == month' 'a b c'
    picks 'digits > 202009' 'b c'
    refuses 'digits > "2020-09"' "compares '202009' with the time" 1
    data() { rows 'id period us' 'a 2020 1/31/2020' 'b 2020-Q1 2/1/2020' 'c 2020-01 2/2/2020'; }
    picks 'period == "2020"' a
    picks 'period != 2020q1' 'a c'
    refuses 'us == 2020-01-31' "compares '1/31/2020' with the time" 1
}

test_what_lua_would_misread_is_refused() {
    refuses 'iso == "DEU" or "FRA"' "take 'FRA' by itself"
    refuses '(g == 1 or 2) and id ~= "a"' "take '2' by itself"
    refuses 'iso == ("DEU" or "FRA")' "take 'DEU' by itself"
    refuses 'not g == 1 or id == "a"' 'write brackets'
    refuses 'not math.abs(g) == 1' 'write brackets'
    refuses 'g == 1, 2' 'not a comma'
    refuses 'iso == "DEU" | "FRA"' "take 'FRA' by itself"
    refuses 'g %in% c(1, 2)' 'has no %in%'
    refuses 'g != .' 'write missing'
    refuses 'iso:lower()' 'gives a string'
    local broken
    for broken in '(' ')' 'not' 'not a.' '_ENV.' '_ENV[' '"a' '(g' 'g)' ''; do
        refuses "$broken ==" 'where'
    done
}
