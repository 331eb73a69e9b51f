# shellcheck shell=bash
# Each tool on a synthetic input of the usual size and of ten times that, into results/scaling.tsv.
# Neither processor time nor peak memory should grow more than twelvefold.

# A panel ten times as large is ten worlds side by side, each with countries of its own. All codes
# get five digits at both sizes, so that the bytes grow tenfold too.
make_inputs() {
    local times=$1
    awk -v times="$times" 'NR == 1 { print $0 ",Place" } NR > 1 { for (i = 0; i < times; i++) print $0 "," i }' \
        ../export.csv >export.csv
    awk -F '\t' -v OFS='\t' -v times="$times" 'NR == 1 { print } NR > 1 { rows[NR] = $0 } END {
        for (world = 0; world < times; world++) for (row = 2; row <= NR; row++) {
            $0 = rows[row]
            for (side = 1; side <= 2; side++) if ($side != 9999) $side += 10000 + 1000 * world
            if ($1 != 9999 || $2 != 9999 || world == 0) print
        }
    }' ../panel.tsv >panel.tsv
    impute-interp --quiet panel.tsv -o filled.tsv
    mask --quiet --scheme mcar panel.tsv | impute-interp --quiet -o scored.tsv
    convert-table filled.tsv -o filled.dta
    convert-table filled.tsv -o filled.rds
    awk -v rows=$((100000 * times)) 'BEGIN {
        srand(1)
        print "y,a,b,c,cluster"
        for (i = 0; i < rows; i++) { a = rand(); print (a + rand() > 1.5) "," a "," rand() "," int(9 * rand()) "," int(i / 40) }
    }' >outcomes.csv
    lua5.4 "$ROOT/fixtures/synthetic-map.lua" units=$((3000 * times)) holes=0.1 >map.json
    neighbors --quiet --id id map.json -o map.gal
    convert-table map.json -o districts.tsv
}

lua5.4 "$ROOT/fixtures/synthetic-export.lua" | tail -n +3 >export.csv
harmonize --quiet --from 2005 export.csv -o panel.tsv
for times in 1 10; do
    mkdir "x$times"
    (cd "x$times" && make_inputs "$times")
done

printf 'command\tseconds_x10\ttime_growth\tpeak_mb_x10\tmemory_growth\tverdict\n' |
    tee "$ROOT/results/scaling.tsv"
while read -r command; do
    usual=$(cd x1 && least_cost "$command --quiet -o out")
    large=$(cd x10 && cost "$command --quiet -o out")
    [[ $large != 0* ]] || large=$(cd x10 && least_cost "$command --quiet -o out")
    awk -v command="$command" '{
        printf "%s\t%.3g\t%.1f\t%.0f\t%.1f\t%s\n", command, $3, $3 / $1, $4 / 1024, $4 / $2,
            $3 <= 12 * $1 && $4 <= 12 * $2 ? "met" : "MISSED"
    }' <<<"$usual $large"
done <<'END' | tee -a "$ROOT/results/scaling.tsv"
harmonize export.csv
mask --replicates 20 panel.tsv
impute-zero panel.tsv
impute-interp panel.tsv
impute-lasso panel.tsv
impute-hier panel.tsv
reconcile filled.tsv
score scored.tsv
aggregate --by host,year filled.tsv
convert-table --to csv filled.tsv
convert-table --to dta filled.tsv
convert-table --complete filled.dta
convert-table filled.rds
convert-table --map map.json districts.tsv
probit-replicate --formula 'y ~ a + b + c' --cluster cluster outcomes.csv
neighbors --id id map.json
simulate --weights map.gal --rho 0.5 --delta 0.5 --replicates 10
impute-spatial --weights map.gal --formula 'tfr ~ anc + unmet' districts.tsv
END
