# shellcheck shell=bash
# What version 0.1 saved still opens, whole.

SAVED=$ROOT/fixtures/format-1

test_every_field_of_a_stream_is_read_as_it_was_written() {
    local stream
    for stream in interp hier draws masked; do
        # A quote was text then, wherever it stood. CSV shows each field as it is understood.
        gzip -dc "$SAVED/$stream.tsv.gz" | awk -F '\t' -v OFS=, '{
            $1 = $1; for (i = 1; i <= NF; i++) if ($i ~ /[";]/) { gsub(/"/, "\"\"", $i); $i = "\"" $i "\"" } } 1' >expected.csv
        impute-zero "$SAVED/$stream.tsv.gz" -o actual.csv
        diff expected.csv actual.csv
    done
}

test_later_tools_give_what_they_gave() {
    local column
    aggregate --by year "$SAVED/draws.tsv.gz" -o totals.tsv
    for column in draw year reported imputed residual benchmark; do
        diff <(field "$column" <"$SAVED/totals.tsv") <(field "$column" <totals.tsv)
    done
    for column in rmse bias; do
        expect_equal "$(score "$SAVED/masked.tsv.gz" | field mean metric=$column)" "$(field mean metric=$column <"$SAVED/scores.tsv")"
    done
    expect_equal "$(score --merge "$SAVED/shard.tsv" | field mean metric=rmse)" "$(field mean metric=rmse <"$SAVED/scores.tsv")"
    expect_equal "$(reconcile --quiet "$SAVED/hier.tsv.gz" | field value | wc -l)" 10
    expect_equal "$(reconcile --quiet "$SAVED/draws.tsv.gz" | field value | wc -l)" 30
}

test_every_tool_takes_its_section_of_a_config() {
    local tool
    gzip -dc "$SAVED/interp.tsv.gz" | awk -F '\t' -v OFS='\t' '$5 ~ /interp/ { $4 = ""; $5 = "missing" } 1' >gaps.tsv
    for tool in mask impute-zero impute-interp impute-lasso impute-hier aggregate probit-replicate convert-table; do
        "$tool" --quiet --config "$SAVED/config.lua" gaps.tsv -o "$tool.out"
    done
    expect_equal "$(field value origin=40 year=2001 <impute-interp.out)" 146.9898645
    reconcile --quiet --config "$SAVED/config.lua" "$SAVED/hier.tsv.gz" >/dev/null
    score --config "$SAVED/config.lua" "$SAVED/masked.tsv.gz" | field method | grep -q mine
    awk -v side=6 -f "$ROOT/fixtures/lattice.awk" >map.gal
    simulate --config "$SAVED/config.lua" --weights map.gal | mask --quiet --unit id --value y --scheme mcar |
        impute-spatial --quiet --config "$SAVED/config.lua" --weights map.gal | field status | grep -q spatial
    # These two get past their options, and fail only for want of a file.
    expect_error 1 absent.csv harmonize --config "$SAVED/config.lua" absent.csv
    expect_error 1 absent.json neighbors --config "$SAVED/config.lua" absent.json
}
