# shellcheck shell=bash
# The peer is given its table of names and codes ready made, and checks nothing.

if [[ -e $MIRROR/unhcr-2017-08.json ]]; then
    input='2017 release'
    jq -r -f "$ROOT/pipeline/time-series.jq" "$MIRROR/unhcr-2017-08.json" >export.csv
else
    input='synthetic export'
    lua5.4 "$ROOT/fixtures/synthetic-export.lua" | tail -n +3 >export.csv
fi
gzip -1 --keep export.csv
# The world has no more pairs, so the larger input splits each count by place.
awk 'NR == 1 { print $0 ",Place" } NR > 1 { for (place = 1; place <= 10; place++) print $0 "," place }' \
    export.csv >large.csv

peer_seconds() {
    if Rscript -e 'library(data.table)' 2>/dev/null; then
        Rscript "$ROOT/tests/peers/harmonize.R" "$ROOT/pipeline" "$1" "$2" 1951 2016 "$3" | tr -d ' '
    fi
}

bench_row 'harmonize, plain' "$input" 'harmonize --quiet export.csv -o panel.tsv' \
    data.table "$(peer_seconds export.csv theirs.tsv 3)" 2
bench_row 'harmonize, gzip' "$input" 'harmonize --quiet export.csv.gz -o panel.tsv.gz' \
    data.table "$(peer_seconds export.csv.gz theirs.tsv.gz 3)" 3
[[ ! -e $MIRROR/unhcr-2025-flows.rda ]] ||
    bench_row 'harmonize --flows' "$input" "harmonize --quiet --flows ${MIRROR@Q}/unhcr-2025-flows.rda export.csv -o panel.tsv" '' '' ''
bench_row 'harmonize, in a pipe' "$input" 'cat export.csv | harmonize --quiet | cat >/dev/null' '' '' ''
bench_row 'harmonize, plain' "$input, rows x 10" 'harmonize --quiet large.csv -o panel.tsv' \
    data.table "$(peer_seconds large.csv theirs.tsv 1)" 2

for file in "$MIRROR/unhcr-2025-population.rda" "$SHARED"/samples/unhcr/rdf_{query_data_2023-04-29.zip,poc_2025.xlsx}; do
    [[ -e $file ]] || continue
    bench_row "harmonize, ${file##*.}" "$(basename "$file")" "harmonize --quiet ${file@Q} -o panel.tsv" '' '' ''
done
