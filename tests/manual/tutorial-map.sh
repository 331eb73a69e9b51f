# shellcheck shell=bash

prepare() {
    need_command gnuplot
    cp "$ROOT/fixtures/districts.zip" .
}

check() {
    local map
    [[ -s filled.png ]] || fail "no picture"
    for map in filled.gpkg all.gpkg; do
        convert-table "$map" -o back.tsv
        expect_equal "$(field tfr <back.tsv | grep -c '^[1-9]')" 144
        expect_equal "$(field status <back.tsv | grep -c spatial)" 26
        neighbors --id id "$map" | tail -n +2 | cmp - <(tail -n +2 districts.gal)
    done

    # The generator knows the values behind the holes; their mean would miss by 0.43.
    lua5.4 "$ROOT/fixtures/synthetic-map.lua" units=144 detail=3 >whole.json
    convert-table whole.json -o whole.tsv
    paste <(field tfr <whole.tsv) <(field tfr <filled.tsv) |
        awk '{ sum += ($1 - $2) ^ 2 } END { exit !(sum > 0 && sqrt(sum / 26) < 0.35) }'
    expect_near "$(field mean metric=coverage <scores.tsv)" 0.9 0.05
    expect_equal "$(field estimate term=draws <pooled.tsv)" 20
}
