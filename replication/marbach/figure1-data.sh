#!/usr/bin/env bash
# Prints Figure 1's data from a UNHCR export: people by year and category, and the share of refugees
# whose origin is unknown. A category is empty in the years in which the export has nobody in it.
# usage: figure1-data.sh EXPORT
set -euo pipefail

export_file=${1:?usage: figure1-data.sh EXPORT}
PATH=$(dirname "$0")/../../bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The release of August 2017 has one count of -1 asylum-seekers, which harmonize would refuse.
if grep -qIE ',-1(,|.?$)' "$export_file"; then
    sed -E 's/,-1(,|\r?$)/,-\1/' "$export_file" >"$scratch/export.csv"
    export_file=$scratch/export.csv
fi

# Everyone read is in the panel or in the ledger. Both have origin, year and value in columns 2 to 4.
people() {
    harmonize --quiet --plain --codes iso3 --population "$1" --ledger "$scratch/ledger.tsv" \
        "$export_file" | grep -v 'missing$'
    cat "$scratch/ledger.tsv"
}

for category in refugees asylum-seekers returned-refugees; do
    people "$category" >"$scratch/$category"
done
awk -F '\t' -v OFS='\t' '
    FNR == 1 { category++ }
    $4 + 0 != 0 {
        total[$3, category] += $4
        if (category == 1 && $2 ~ /^(9999|Unknown|Various|Stateless)$/) residual[$3] += $4
        if (first == "" || $3 < first) first = $3
        if ($3 > last) last = $3
    }
    function whole(number) { return number == "" ? "" : sprintf("%.0f", number) }
    END {
        print "year", "refugees", "asylum_seekers", "returned_refugees", "residual", "residual_share"
        for (year = first; year <= last; year++) {
            refugees = total[year, 1]
            print year, whole(refugees), whole(total[year, 2]), whole(total[year, 3]),
                refugees ? whole(residual[year] + 0) : "", refugees ? residual[year] / refugees : ""
        }
    }' "$scratch/refugees" "$scratch/asylum-seekers" "$scratch/returned-refugees"
