# shellcheck shell=bash
# impute-hier beside both interpolations, a Kalman smoother and Amelia, on the same masks.

log_rmse() {
    score --value "${1:-value}" | field mean metric=log_rmse
}

# compare NAME REPLICATES FILE UNIT TIME VALUE prints each method's log_rmse as a ratio to
# interpolation's, and wants ours to beat both lines, and to be within 2% of each peer or better.
compare() {
    local name=$1 replicates=$2 file=$3 unit=$4 time=$5 value=$6 scheme
    local columns=(--quiet --unit "$unit" --time "$time" --value "$value")
    need_r data.table Amelia
    for scheme in mcar block; do
        mask "${columns[@]}" --scheme "$scheme" --replicates "$replicates" "$file" -o masked.tsv
        awk -F '\t' -v OFS='\t' -v unit="$unit" -v time="$time" -v value="$value" '
            NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; split(unit, part, ","); print "replicate", "unit", "time", "value", "status", "truth"; next }
            { print $at["replicate"], $at[part[1]] "-" (2 in part ? $at[part[2]] : ""), $at[time], $at[value], $at["status"], $at["truth"] }' \
            masked.tsv >plain.tsv
        {
            impute-interp "${columns[@]}" masked.tsv | log_rmse "$value"
            impute-interp "${columns[@]}" --counts yes --log masked.tsv | log_rmse "$value"
            Rscript "$ROOT/tests/peers/hier.R" kalman plain.tsv | log_rmse
            Rscript "$ROOT/tests/peers/hier.R" amelia plain.tsv | log_rmse
            impute-hier "${columns[@]}" masked.tsv | log_rmse "$value"
        } | paste -s | awk -v name="$name, $scheme" '{
            printf "%s: --log %.3f, Kalman %.3f, Amelia %.3f, impute-hier %.3f\n", name, $2 / $1, $3 / $1, $4 / $1, $5 / $1
            exit !(NF == 5 && $5 <= $1 && $5 <= $2 && $5 <= 1.02 * $3 && $5 <= 1.02 * $4) }'
    done
}

test_refugees_of_1989_to_2015() {
    need_file "$SHARED/reference/marbach/panel.tsv.gz"
    compare 1989-2015 1 "$SHARED/reference/marbach/panel.tsv.gz" host,origin year value
}

test_refugees_of_2016_to_2025() {
    need_file "$MIRROR"/unhcr-2025-{population,unrwa}.rda
    harmonize --quiet --from 2016 --unrwa "$MIRROR"/unhcr-2025-{unrwa,population}.rda -o panel.tsv
    compare 2016-2025 1 panel.tsv host,origin year value
}

test_world_bank_education_spending() {
    need_file "$SHARED/samples/panels/other_wdi_education_spend_es.csv"
    convert-table --quiet --from-wide "$SHARED/samples/panels/other_wdi_education_spend_es.csv" -o panel.tsv
    compare 'World Bank' 5 panel.tsv 'Country Code' year value
}

test_oecd_migration() {
    need_file "$SHARED/samples/panels/other_oecd_mig_sdmx.csv"
    compare OECD 20 "$SHARED/samples/panels/other_oecd_mig_sdmx.csv" REF_AREA TIME_PERIOD OBS_VALUE
}

# on_panels saved|periods prints the figures of the four real panels; see joint.R.
on_panels() {
    Rscript "$ROOT/tests/peers/joint.R" "$1" "$SHARED/reference/panels" hier
}

# Version 0.1 had 0.61 and 0.62.
test_four_panels_on_the_saved_masks() {
    need_r stats
    need_file "$SHARED/reference/panels/scores.tsv"
    on_panels saved | awk '{ print; good += $2 <= 0.61 && $3 >= 0.85 && $3 <= 0.95 } END { exit good != 2 }'
}

test_four_panels_when_whole_periods_are_missing() {
    need_r stats
    need_file "$SHARED/reference/panels/scores.tsv"
    on_panels periods | awk '{ print; good += $2 >= 0.85 } END { exit good != 2 }'
}

# A few large stocks decide the RMSE, whose ratio runs from 0.6 to 1.5 by mask, so it is only printed.
test_block_masks_of_2016_to_2025() {
    need_file "$MIRROR"/unhcr-2025-{population,unrwa}.rda
    harmonize --quiet --from 2016 --unrwa "$MIRROR"/unhcr-2025-{unrwa,population}.rda |
        mask --quiet --scheme block --replicates 8 -o masked.tsv.gz
    impute-interp --quiet masked.tsv.gz | score -o line.tsv
    impute-hier --quiet masked.tsv.gz | score -o ours.tsv
    awk -F '\t' 'NR == FNR { line[$1] = $2; next } { ours[$1] = $2 } END {
        rmse = ours["rmse"] / line["rmse"]; median = ours["median_ae"] / line["median_ae"]
        printf "RMSE %.2f, median error %.2f, coverage %.2f\n", rmse, median, ours["coverage"]
        exit !(median < 1 && ours["coverage"] >= 0.85) }' line.tsv ours.tsv
}

test_the_coefficients_of_absence_are_those_of_a_logistic_regression() {
    need_r data.table
    need_file "$MIRROR"/unhcr-2025-{population,unrwa}.rda
    harmonize --quiet --unrwa "$MIRROR"/unhcr-2025-{unrwa,population}.rda -o panel.tsv
    grep 'WARD = ' "$ROOT/common/methods/hier/absence.c" | grep -oE -- '-?[0-9]\.[0-9]+' >ours
    Rscript "$ROOT/tests/peers/hier-absence.R" panel.tsv | paste ours - |
        awk '{ print; good += ($1 - $2) ^ 2 < 0.05 ^ 2 } END { exit good != 10 }'
}

# The table of what each part is worth. ABLATION is its number of masks, which was 40.
test_what_each_part_is_worth() {
    [[ -n ${ABLATION:-} ]] || skip "give ABLATION=40"
    need_file "$MIRROR"/{unhcr-2017-08.json,unrwa-1989-2016.csv,unhcr-2025-flows.rda}
    jq -r -f "$ROOT/pipeline/time-series.jq" "$MIRROR/unhcr-2017-08.json" |
        harmonize --quiet --config "$ROOT/replication/marbach/harmonize.lua" \
            --unrwa "$MIRROR/unrwa-1989-2016.csv" --flows "$MIRROR/unhcr-2025-flows.rda" -o panel.tsv.gz
    mask --quiet --seed 2 --replicates "$ABLATION" panel.tsv.gz -o masked.tsv.gz
    impute-interp --quiet masked.tsv.gz | score -o line.tsv
    local part
    for part in nothing history peers elsewhere arrivals damping ceilings network checks; do
        impute-hier --quiet --context panel.tsv.gz --without "$part" masked.tsv.gz | score --plain |
            awk -F '\t' -v part="$part" 'function ratio(metric) { return ours[metric] / line[metric] }
                NR == FNR { line[$1] = $2; next } { ours[$1] = $2 } END {
                printf "%s %.2f %.2f %.2f %.0f\n", part, ratio("rmse"), ratio("median_ae"), ratio("log_rmse"), ours["interval_score"] / 1000 }' line.tsv -
    done | awk '{ print } NR == 1 { split($0, whole) }
        NR > 1 { useless += $2 <= whole[2] && $3 <= whole[3] && $4 <= whole[4] && $5 <= whole[5] } END { exit useless || NR != 9 }'
}
