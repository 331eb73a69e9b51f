# shellcheck shell=bash
# Each tool without GDAL on 100 rows, against gzip on the same file. A goal of 0.2 is "at most 5 times
# gzip's time"; 0.1 is for the tools that load LAPACK.

lua5.4 "$ROOT/fixtures/synthetic-export.lua" |
    awk 'NR == 3 || (/^2005,/ && /Refugees/ && ++rows <= 100)' >export.csv
awk -v OFS='\t' 'BEGIN {
    print "host", "origin", "year", "value", "status"
    for (origin = 1; origin <= 10; origin++) for (year = 2000; year < 2010; year++) {
        gap = origin > 3 && origin < 10 && (origin + year) % 4 == 0
        print 20, origin == 10 ? 9999 : origin, year, gap ? "" : int(1000 * origin * (2 + sin(origin + year))),
            origin == 10 ? "residual" : gap ? "missing" : "reported"
    }
}' >panel.tsv
impute-interp --quiet panel.tsv -o filled.tsv
mask --quiet --scheme mcar panel.tsv | impute-interp --quiet -o scored.tsv
awk -v side=10 -f "$ROOT/fixtures/lattice.awk" >lattice.gal
simulate --weights lattice.gal --rho 0.8 --delta 0.6 -o map.tsv
mask --unit id --value y --scheme mcar map.tsv -o holes.tsv
awk -F '\t' -v OFS='\t' '{ print (NR == 1 ? "event" : $3 > 0), $4, $5 }' map.tsv >events.tsv

while read -r file goal command; do
    bench_row "${command%% *}" '100 rows' "$command $file --quiet" gzip "$(best_seconds "gzip -c $file")" "$goal"
done <<'COMMANDS'
export.csv 0.2 harmonize
panel.tsv 0.2 mask
panel.tsv 0.2 impute-zero
panel.tsv 0.2 impute-interp
panel.tsv 0.2 impute-lasso
panel.tsv 0.2 impute-hier
filled.tsv 0.2 reconcile
filled.tsv 0.2 aggregate --by year
scored.tsv 0.2 score
filled.tsv 0.2 convert-table --to csv
lattice.gal 0.1 simulate --rho 0.8 --delta 0.6 --weights
holes.tsv 0.1 impute-spatial --formula y~x1+x2+x3 --weights lattice.gal
events.tsv 0.1 probit-replicate --formula event~x1+x2
COMMANDS
