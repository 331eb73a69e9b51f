#include "frame/factor.h"
#include "io/text/reader.h"
#include "refugees/regions.h"
#include "refugees/states.h"
#include "refugees/succession.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Arena arena;
static Gazetteer gazetteer;
static StateSystem systems[STATES_ISO3 + 1];

static int set_up(void **state) {
    (void)state;
    Error error;
    bool ok = gazetteer_build(NULL, 0, &arena, &gazetteer, &error);
    for (size_t codes = 0; ok && codes < COUNT_OF(systems); codes++) {
        ok = state_system_build(&gazetteer, (StateCodes)codes, &arena, &systems[codes], &error);
    }
    return ok ? 0 : -1;
}

static int tear_down(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

static const char *iso3_of(PlaceId place) {
    return place == NO_PLACE ? "" : gazetteer.places[place].territory.iso3;
}

static void each_name_finds_its_own_row(void **state) {
    (void)state;
    for (size_t place = 0; place < territory_count(); place++) {
        const Territory territory = territory_at(place);
        assert_int_equal(gazetteer_find_name(&gazetteer, text_of(territory.name)), place);
        Text name;
        for (Text rest = text_of(territory.other_names);
             text_split(&rest, '|', &name) && name.length > 0;) {
            assert_int_equal(gazetteer_find_name(&gazetteer, name), place);
            assert_true(name.length + 8 < NAME_BYTES);
        }
    }
}

static void names_match_whole_and_however_typed(void **state) {
    (void)state;
    static const char *const CASES[][2] = {{"TÜRKİYE", "TUR"},
                                           {"Tu\xCC\x88rkiye", "TUR"},
                                           {"turkey", "TUR"},
                                           {"Swaziland", "SWZ"},
                                           {"COTE D’IVOIRE", "CIV"},
                                           {"Côte\xC2\xA0"
                                            "d`Ivoire",
                                            "CIV"},
                                           {"São Tomé & Príncipe", "STP"},
                                           {"St. Lucia", "LCA"},
                                           {"Vietnam", "VNM"},
                                           {"Niger", "NER"},
                                           {"Nigeria", "NGA"},
                                           {"Congo", "COG"},
                                           {"Dem. Rep. of the Congo", "COD"},
                                           {"Rep. of Korea", "KOR"},
                                           {"Dem. People's Rep. of Korea", "PRK"},
                                           {"Sudan", "SDN"},
                                           {"South Sudan", "SSD"},
                                           {"Guinea", "GIN"},
                                           {"Guinea Bissau", "GNB"},
                                           {"Equatorial Guinea", "GNQ"},
                                           {"Papua New Guinea", "PNG"},
                                           {"Dominica", "DMA"},
                                           {"Dominican Rep.", "DOM"},
                                           {"Korea", ""},
                                           {"New Guinea", ""},
                                           {"Nigerian", ""},
                                           {"Chad 乍得", ""},
                                           {"", ""}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(iso3_of(gazetteer_find_name(&gazetteer, text_of(CASES[i][0]))),
                            CASES[i][1]);
    }
}

static void a_hint_names_no_other_state(void **state) {
    (void)state;
    static const char *const CASES[][2] = {{"Germny", " (nearest: 'Germany')"},
                                           {"Ugnada", " (nearest: 'Uganda')"},
                                           {"Phillipines", " (nearest: 'Philippines')"},
                                           {"Korea", ""},
                                           {"North Sudan", ""},
                                           {"Irak", ""},
                                           {"Austrlia", ""},
                                           {"Siberia", ""},
                                           {"Dominican", ""},
                                           {"Somaliland", ""},
                                           {"", ""}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(gazetteer_hint(&gazetteer, text_of(CASES[i][0])).text, CASES[i][1]);
    }
}

static void only_three_codes_clash(void **state) {
    (void)state;
    Buffer clashes = {0};
    for (size_t place = 0; place < territory_count(); place++) {
        const Text code = text_of(territory_at(place).unhcr);
        const PlaceId as_iso = gazetteer_find_code(&gazetteer, code, CODE_ISO3);
        assert_true(code.length == 0 || gazetteer_find_code(&gazetteer, code, CODE_UNHCR) == place);
        if (as_iso != NO_PLACE && as_iso != place) {
            buffer_printf(&clashes, "%s ", code.start);
        }
    }
    assert_true(text_is(buffer_text(&clashes), "AUS ARE MAR "));
    buffer_free(&clashes);
}

static void territories_count_as_their_holders(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int year;
        const char *codes[STATES_ISO3 + 1];
    } CASES[] = {{"Austria", 1951, {"305", "305", "AUT"}},
                 {"Germany", 1951, {"260", "260", "DEU"}},
                 {"Germany", 1989, {"260", "260", "DEU"}},
                 {"Germany", 1990, {"255", "260", "DEU"}},
                 {"Yemen", 1989, {"678", "678", "YEM"}},
                 {"Yemen", 1990, {"679", "678", "YEM"}},
                 {"Viet Nam", 1964, {"816", "816", "VNM"}},
                 {"Serbia", 2005, {"345", "345", "SRB"}},
                 {"Serbia", 2006, {"345", "340", "SRB"}},
                 {"Montenegro", 2005, {"345", "345", "MNE"}},
                 {"North Macedonia", 1992, {"345", "343", "MKD"}},
                 {"Czechia", 1992, {"315", "315", "CZE"}},
                 {"Lithuania", 1990, {"365", "365", "LTU"}},
                 {"Armenia", 1964, {"365", "365", "ARM"}},
                 {"Namibia", 1989, {"560", "560", "NAM"}},
                 {"Eritrea", 1992, {"530", "530", "ERI"}},
                 {"Eritrea", 1993, {"531", "531", "ERI"}},
                 {"Timor-Leste", 2001, {"850", "850", "TLS"}},
                 {"Angola", 1974, {"235", "235", "AGO"}},
                 {"South Sudan", 1955, {"200", "200", "SSD"}},
                 {"Syria", 1960, {"651", "652", "SYR"}},
                 {"Hong Kong", 1996, {"200", "200", "HKG"}},
                 {"Hong Kong", 1997, {"710", "710", "HKG"}},
                 {"Macao", 1998, {"235", "235", "MAC"}},
                 {"Tibetan", 1964, {"710", "710", "TIB"}},
                 {"Western Sahara", 1975, {"600", "600", "ESH"}},
                 {"Niue", 2011, {"920", "920", "NIU"}},
                 {"Palestinian", 1951, {"667", "667", "PSE"}},
                 {"Tuvalu", 1995, {"947", "", "TUV"}},
                 {"Holy See", 2005, {"", "", "VAT"}},
                 {"Stateless", 2005, {"9999", "9999", "9999"}}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const PlaceId place = gazetteer_find_name(&gazetteer, text_of(CASES[i].name));
        assert_int_not_equal(place, NO_PLACE);
        for (size_t codes = 0; codes < COUNT_OF(systems); codes++) {
            const StateId id = systems[codes].counted[place][CASES[i].year - FIRST_YEAR];
            assert_string_equal(id == NO_STATE ? "" : systems[codes].states[id].code,
                                CASES[i].codes[codes]);
        }
    }
}

static void every_place_has_a_state_in_every_year(void **state) {
    (void)state;
    for (size_t place = 0; place < territory_count(); place++) {
        const bool stateless = strstr("ATA VAT", territory_at(place).iso3) != NULL;
        for (size_t year = 0; year < YEAR_COUNT; year++) {
            assert_int_equal(systems[STATES_COW].counted[place][year] == NO_STATE, stateless);
        }
    }
}

static void every_code_has_a_region(void **state) {
    (void)state;
    Error error;
    Table regions;
    Factor by_code = {0};
    assert_true(table_parse(regions_table(), "regions", &regions, &error) &&
                factor_build_column(&regions, 0, &regions.arena, &by_code, &error));
    assert_int_equal(by_code.levels, regions.rows);
    for (const StateSystem *system = systems; system < systems + COUNT_OF(systems); system++) {
        for (size_t id = 0; id < system->count; id++) {
            const Text code = text_of(system->states[id].code);
            assert_int_not_equal(factor_find(&by_code, &code), NO_LEVEL);
        }
    }
    assert_null(strstr(regions_table().start, "\t\n"));
    table_free(&regions);
}

static void two_states_go_on_under_a_new_code(void **state) {
    (void)state;
    Buffer changes = {0};
    for (size_t id = 0; id < systems[STATES_COW].count; id++) {
        const char *const code = systems[STATES_COW].states[id].code;
        const Text successor = state_successor(text_of(code));
        if (!text_is(successor, code)) {
            buffer_printf(&changes, "%s>%.*s ", code, TEXT_ARGS(successor));
        }
    }
    assert_true(text_is(buffer_text(&changes), "260>255 678>679 "));
    buffer_free(&changes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_name_finds_its_own_row),
                                       cmocka_unit_test(names_match_whole_and_however_typed),
                                       cmocka_unit_test(a_hint_names_no_other_state),
                                       cmocka_unit_test(only_three_codes_clash),
                                       cmocka_unit_test(territories_count_as_their_holders),
                                       cmocka_unit_test(every_place_has_a_state_in_every_year),
                                       cmocka_unit_test(two_states_go_on_under_a_new_code),
                                       cmocka_unit_test(every_code_has_a_region)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
