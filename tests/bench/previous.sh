# shellcheck shell=bash
# Processor time against version 0.1, which is built from git: each filter on the real panel, and
# the whole of `make all`. A goal of 0.77 is "at most 1.3 times its time".

commit=93ccb30
old=$ROOT/build/previous
real=$SHARED/reference/marbach/panel.tsv.gz
[[ -e $real ]] || skip "no reference panel"
if [[ ! -e $old/Makefile ]]; then
    git -C "$ROOT" cat-file -e $commit 2>/dev/null || skip "no commit $commit"
    mkdir -p "$old"
    git -C "$ROOT" archive $commit | tar -x -C "$old"
fi
make --silent -j2 -C "$old" tools >log 2>&1 || skip "0.1 does not build; run make setup-dev"

# Each version reads the streams that it wrote itself.
make_inputs() {
    cp "$real" panel.tsv.gz
    gzip -dk panel.tsv.gz
    impute-interp --quiet panel.tsv.gz -o filled.tsv.gz
    impute-hier --quiet panel.tsv.gz -o hier.tsv.gz
    mask --quiet --replicates 100 panel.tsv.gz | impute-interp --quiet -o scored.tsv.gz
}
lua5.4 "$old/fixtures/synthetic-export.lua" >export.csv
lua5.4 "$old/fixtures/synthetic-map.lua" units=10000 holes=0.1 >map.json
"$old/bin/neighbors" --quiet --id id map.json -o map.gal
"$old/bin/convert-table" map.json -o districts.tsv
mkdir new old
(cd new && make_inputs)
(cd old && PATH=$old/bin:$PATH make_inputs)

# against_old INPUT COMMAND GOAL
against_old() {
    local ours theirs
    theirs=$(cd old && PATH=$old/bin:$PATH least_cost "$2")
    ours=$(cd new && least_cost "$2")
    record_row "${2%% *}, processor time" "$1" "$ours" "0.1 ($((${theirs#* } / 1024)) MB)" "${theirs% *}" "$3"
}

while IFS='|' read -r input command; do
    against_old "$input" "$command --quiet -o out.tsv$([[ $input != *gzip ]] || echo .gz)" 0.77
done <<'END'
synthetic export, gzip|harmonize ../export.csv
real panel, 100 replicates, gzip|mask --replicates 100 panel.tsv.gz
real panel, plain|impute-zero panel.tsv
real panel, gzip|impute-zero panel.tsv.gz
real panel, plain|impute-interp panel.tsv
real panel, gzip|impute-interp panel.tsv.gz
real panel, gzip|impute-lasso panel.tsv.gz
real panel, gzip|impute-hier panel.tsv.gz
real panel, gzip|reconcile hier.tsv.gz
real panel, gzip|aggregate --by host,year filled.tsv.gz
100 replicates|score scored.tsv.gz
real panel, to CSV|convert-table --to csv panel.tsv
real panel, to Stata|convert-table --to dta panel.tsv
10,000 synthetic polygons|neighbors --id id ../map.json
10,000 synthetic districts|simulate --weights ../map.gal --rho 0.5 --delta 0.5 --replicates 10
10,000 synthetic districts|impute-spatial --weights ../map.gal --formula 'tfr ~ anc + unmet' ../districts.tsv
END
[[ ! -e $MIRROR/salehyan-rebuilt.tsv.gz ]] || against_old 'rebuilt panel' "probit-replicate --quiet --cluster dyad \
    --formula 'mzinit_lead ~ logref1 + logref2 + contig + capshare + igos' ${MIRROR@Q}/salehyan-rebuilt.tsv.gz" 0.77

[[ -z ${QUICK:-} ]] || skip 'make all, since QUICK is set'
study="make --silent -j2 all OFFLINE=1 MIRROR=${MIRROR@Q}"
rm -rf "$old"/{results,build/{shards,marbach,puranik,beyond,dataset,report}}
theirs=$(cd "$old" && cost "$study")
copy_project
record_row 'make all, processor time' 'real inputs' "$(cost "$study")" 0.1 "${theirs% *}" ''
