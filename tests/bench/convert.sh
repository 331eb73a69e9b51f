# shellcheck shell=bash
# convert-table, file to file, against R's fastest reader and writer of each format. The inputs are
# synthetic: a filled panel, and a sheet shaped as UNHCR's.

Rscript -e 'for (package in c("data.table", "haven", "readxl", "openxlsx")) loadNamespace(package)' >/dev/null 2>&1 ||
    skip 'no R with data.table, haven, readxl and openxlsx'

panel() {
    awk -v rows="$1" -v OFS='\t' 'BEGIN {
        srand(1)
        print "host", "origin", "year", "value", "status"
        for (i = 0; i < rows; i++) {
            value = exp(12 * rand())
            filled = rand() < 0.3
            print int(i / 5400) + 2, int(i / 27) % 200 + 2, 1989 + i % 27,
                sprintf(filled ? "%.10g" : "%d", value), filled ? "interp" : "reported"
        }
    }'
}

# A workbook's other parts come from openxlsx, which is too slow to write a long sheet.
workbook() {
    Rscript -e 'openxlsx::write.xlsx(data.frame(name = paste("Country", 1:200)), "in.xlsx")'
    mkdir -p xl/worksheets
    awk -v rows="$1" 'BEGIN {
        srand(1)
        printf "<worksheet xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"><sheetData>"
        for (row = 1; row <= rows + 1; row++) {
            printf "<row r=\"%d\" spans=\"1:12\">", row
            for (column = 0; column < 12; column++) {
                text = row == 1 || column < 4
                value = row == 1 ? column : text ? 1 + 200 * rand() : rand() < 0.3 ? exp(12 * rand()) : 0
                printf "<c r=\"%c%d\"%s><v>%d</v></c>", 65 + column, row, text ? " t=\"s\"" : "", value
            }
            printf "</row>"
        }
        printf "</sheetData></worksheet>"
    }' >xl/worksheets/sheet1.xml
    zip -q in.xlsx xl/worksheets/sheet1.xml
}

# compare FROM TO ROWS PEER
compare() {
    local seconds
    seconds=$(Rscript "$ROOT/tests/bench/convert.R" "in.$1" "theirs.$2")
    bench_row "convert-table, $1 to $2" "$3 rows" "convert-table in.$1 -o ours.$2" "$4" "$seconds" 2
}

rows=750000
panel $rows >in.tsv
for format in csv dta rds; do convert-table in.tsv -o "in.$format"; done
compare csv tsv $rows 'fread, fwrite'
compare tsv csv $rows 'fread, fwrite'
compare tsv dta $rows 'fread, haven'
compare dta tsv $rows 'haven, fwrite'
compare tsv rds $rows 'fread, saveRDS at level 1'
compare rds tsv $rows 'readRDS, fwrite'

workbook 35000
compare xlsx tsv 35000 'readxl, fwrite'
