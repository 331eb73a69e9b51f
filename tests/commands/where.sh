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
