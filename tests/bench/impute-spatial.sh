# shellcheck shell=bash
# Our times are of the whole process, files in and out; the peers' are of their fits alone.

# lattice SIDE: a rook lattice, and simulated data on it with a tenth of y hidden.
lattice() {
    awk -v side="$1" -f "$ROOT/fixtures/lattice.awk" >lattice.gal
    simulate --weights lattice.gal --rho 0.8 --delta 0.6 --plain |
        mask --unit id --value y --scheme mcar --rate 0.1 --plain >lattice.tsv
}

fill="impute-spatial --quiet --plain --formula 'y ~ x1 + x2 + x3'"
for side in 100 316; do
    lattice $side
    bench_row 'impute-spatial, auto' "$((side * side)) cells, 10% missing" \
        "$fill --weights lattice.gal lattice.tsv -o filled.tsv" '' '' ''
done

Rscript -e 'library(spatialreg)' 2>/dev/null || skip 'no R package spatialreg'

formula='y ~ age + age2 + age3 + log(lotsize) + rooms + log(TLA) + beds + factor(syear)'
read -r seconds method < <(Rscript "$ROOT/tests/bench/spatial-houses.R" "$formula")
houses="impute-spatial --weights houses.gal --formula '$formula' --model sdm --fit fit.tsv houses.tsv -o filled.tsv"
bench_row 'impute-spatial, SDM' '25,357 houses' "$houses" "spatialreg ($method)" "$seconds" 10
if [[ -n $PEERS ]]; then
    seconds=$("$PEERS/bin/python" "$ROOT/tests/bench/spatial_houses.py" 2>/dev/null)
    bench_row 'impute-spatial, SDM' '25,357 houses' "$houses" 'spreg (estimates only)' "$seconds" 10
fi

districts=$SHARED/reference/spatial/ahs284.gal
[[ -e $districts ]] || skip 'no map of the districts'
replicates=200
simulate --weights "$districts" --rho 0.8 --delta 0.6 --replicates $replicates -o whole.tsv
mask --unit id --value y --scheme mar --by x1 --rate 0.1 whole.tsv -o masked.tsv
seconds=$(Rscript "$ROOT/tests/bench/spatial-districts.R" "$districts" whole.tsv)
bench_row 'impute-spatial, six models' "284 districts, $replicates replicates" \
    "for model in ols slx slm sem sdm sdem; do $fill --weights ${districts@Q} --model \$model masked.tsv -o filled.tsv; done" \
    'spatialreg (from 6 replicates)' "$(awk "BEGIN { print $seconds * $replicates }")" 50
