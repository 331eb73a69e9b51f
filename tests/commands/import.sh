# shellcheck shell=bash
# Zips, packed files and workbooks.

# workbook FILE SHEET... writes an xlsx file whose sheets all hold a title, a header and two rows.
workbook() {
    local file=$1 sheets='' links='' number=0 name
    local main=http://schemas.openxmlformats.org/spreadsheetml/2006/main
    local related=http://schemas.openxmlformats.org/officeDocument/2006/relationships
    mkdir -p book/xl/{_rels,worksheets}
    for name in "${@:2}"; do
        sheets+="<sheet name='$name' sheetId='$((++number))' r:id='r$number'/>"
        links+="<Relationship Id='r$number' Type='$related/worksheet' Target='worksheets/sheet$number.xml'/>"
        cat >"book/xl/worksheets/sheet$number.xml" <<END
<worksheet xmlns="$main"><sheetData>
<row r="1"><c r="A1" t="inlineStr"><is><t>A title</t></is></c></row>
<row r="3"><c r="A3" t="s"><v>0</v></c><c r="B3"><v>1990</v></c><c r="C3" t="s"><v>1</v></c></row>
<row r="4"><c r="A4" t="inlineStr"><is><t>$name</t></is></c><c r="C4"><v>0.10000000000000001</v></c></row>
<row r="5"><c r="A5" t="s"><v>2</v></c><c r="B5"><f>1+1</f><v>2</v></c><c r="C5" t="e"><v>#N/A</v></c></row>
</sheetData></worksheet>
END
    done
    echo "<sst xmlns='$main'><si><t>y</t></si><si><t>x</t></si><si><r><t>a&amp;</t></r><r><t>\"b\"</t></r></si></sst>" \
        >book/xl/sharedStrings.xml
    echo "<workbook xmlns='$main' xmlns:r='$related'><sheets>$sheets</sheets></workbook>" >book/xl/workbook.xml
    echo "<Relationships>$links</Relationships>" >book/xl/_rels/workbook.xml.rels
    echo "<Types><Override ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml'/></Types>" \
        >'book/[Content_Types].xml'
    (cd book && zip -qr "../$file" .)
    rm -r book
}

test_a_workbook_is_read_below_its_title() {
    workbook book.bin Metadata Data
    convert-table <book.bin | expect_rows 'y 1990 x' 'Data _ 0.1' '"a&""b""" 2 _'
    expect_equal "$(convert-table --cells --plain book.bin | head -n 1)" "$(printf 'A title\t\t')"
}

test_one_of_several_sheets_must_be_named() {
    workbook book.xlsx First Second
    expect_error 1 "several tables: 'First', 'Second'.*--table" convert-table book.xlsx
    expect_error 1 "no one table is called 'Third'" convert-table --table Third book.xlsx
    convert-table --table Second book.xlsx | expect_rows 'y 1990 x' 'Second _ 0.1' '"a&""b""" 2 _'
}

test_an_open_document_workbook_is_read() {
    printf application/vnd.oasis.opendocument.spreadsheet >mimetype
    cat >content.xml <<'END'
<office:document-content><office:body><office:spreadsheet><table:table table:name="One"><table:table-row>
<table:table-cell office:value-type="string"><text:p>day</text:p></table:table-cell>
<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell></table:table-row><table:table-row>
<table:table-cell office:value-type="date" office:date-value="2020-02-29"/>
<table:table-cell office:value-type="float" office:value="0.10000000000000001"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>
END
    zip -q0 book.ods mimetype content.xml
    convert-table book.ods | expect_rows 'day x' '2020-02-29 0.1'
}

test_a_sheet_called_data_is_the_table() {
    workbook book.xlsx Explanation DATA
    expect_equal "$(convert-table book.xlsx | field y | head -n 1)" DATA
}

# sheet FILE ROWS: a workbook with those rows, whose styles are a number, a date, a clock and days.
sheet() {
    workbook "$1" Data
    mkdir -p xl/worksheets
    echo "<x:worksheet><x:sheetData>$2</x:sheetData></x:worksheet>" >xl/worksheets/sheet1.xml
    echo '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[>1]0 &quot;days&quot;"/></numFmts>
        <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
        <xf numFmtId="21"/><xf numFmtId="164"/></cellXfs></styleSheet>' >xl/styles.xml
    zip -q "$1" xl/worksheets/sheet1.xml xl/styles.xml
}

test_dates_are_read_in_either_of_excels_calendars() {
    convert-table "$ROOT/fixtures/cases/dates-1904.xlsx" |
        expect_rows 'id day mixed' 'a 2019-03-01 2019-03-01' 'b 2020-12-31 unknown'
    expect_equal "$(convert-table --to csv "$ROOT/fixtures/formats/dates-1904.xls.gz" | tail -n 1)" \
        '2019-03-01,2019-03-01 12:00:00,3,1'
    sheet book.xlsx '<row><c t="s"><v>0</v></c></row> <row><c s="1"><v>59</v></c></row>
        <row><c s="1"><v>61</v></c></row> <row><c s="1"><v>43525</v></c></row> <row><c s="2"><v>0.75</v></c></row>
        <row><c s="3"><v>9</v></c></row> <row><c t="d"><v>2020-01-31T00:00:00Z</v></c></row>'
    convert-table book.xlsx | expect_rows y 1900-02-28 1900-03-01 2019-03-01 18:00:00 9 2020-01-31
}

test_a_stored_number_is_never_a_thousand() {
    sheet book.xlsx '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
        <row><c><v>1.125</v></c><c t="str"><v>2,5</v></c></row>'
    convert-table book.xlsx | expect_rows 'y x' '1.125 2.5'
}

test_a_formula_without_its_result_is_refused() {
    sheet book.xlsx '<row><c t="s"><v>0</v></c></row><row><c><f>1+1</f><v/></c></row>'
    expect_error 1 'line 2: a formula has no saved result' convert-table book.xlsx
}

test_an_xls_is_read_as_the_world_bank_serves_it() {
    local book=$ROOT/fixtures/formats/indicator.xls.gz
    diff <(gzip -dc "$book" | convert-table --from-wide --to csv) - <<'END'
Country Name,Country Code,year,value
Türkiye,TUR,2019,0.30000000000000004
Türkiye,TUR,2020,
Türkiye,TUR,2021,-7
中国 𝔸,CHN,2019,1.125
中国 𝔸,CHN,2020,12.34
中国 𝔸,CHN,2021,1099511627776
END
    convert-table --table 'Metadata - Indicators' "$book" |
        expect_rows text "$(printf 'a%.0s' {1..5000})" "$(printf 'Ж%.0s' {1..5000})" \
            "$(printf 'b%.0s' {1..5000})" "$(printf 'Я%.0s' {1..5000})"
}

test_the_types_of_r_are_read_exactly_and_written_back() {
    convert-table "$ROOT/fixtures/formats/types.rds" -o again.rds
    convert-table again.rds -o again.dta
    for file in "$ROOT/fixtures/formats/types.rds" again.rds again.dta; do
        convert-table "$file" | expect_rows 'id zero note level day month flag count spelled sorted' \
            '1234567890123456789 0 integer64 low 1959-12-31 2020m12 1 1 7 1.5' \
            '-5 0 Côte _ 2020-02-29 2021m1 _ 2 8 2.5' '_ 0 _ high _ _ 0 3 9 3.5'
    done
}

test_a_workspace_may_hold_fits_and_functions() {
    convert-table "$ROOT/fixtures/formats/workspace.rda" | expect_rows 'year y' '2001 1' '2002 2' '2003 4' '2004 3'
}

test_statas_times_are_filled_and_keep_their_format() {
    local -A gaps=([day]=2020-01-02 [week]=2021w1 [month]=2021m1 [quarter]=2021q1 [half]=2021h1 [year]=2021)
    local time
    for time in "${!gaps[@]}"; do
        impute-interp --quiet --time "$time" "$ROOT/fixtures/formats/times.dta" -o out.dta
        expect_equal "$(convert-table out.dta | field value "$time=${gaps[$time]}")" 30
    done
    expect_equal "$(grep -aoE '%t[a-zA-Z_-]+|A rate' out.dta | xargs)" '%tdCCYY-NN-DD %tw %tmMon_CCYY %tq %th %ty %tc A rate'
    convert-table "$ROOT/fixtures/formats/times.dta" | convert-table -o piped.dta
    expect_equal "$(grep -aoE '%t[a-z]' piped.dta | xargs)" '%td %tw %tm %tq %th %tc'
}

test_a_zip_gives_its_one_table() {
    mkdir -p data __MACOSX
    rows 'a b' '1 2' >data/población.csv
    echo notes | tee footnotes.csv Metadata_Country.csv __MACOSX/._población.csv >README.txt
    zip -qr download footnotes.csv Metadata_Country.csv README.txt __MACOSX data
    convert-table <download.zip | expect_rows 'a b' '1 2'
    zip -q alone data/*.csv
    convert-table --table población.csv alone.zip | expect_rows 'a b' '1 2'
    expect_error 1 'leave out --table' convert-table --table other.csv alone.zip
    rows 'c' '3' | convert-table -o second.dta
    zip -q download second.dta
    expect_error 1 'several tables' convert-table download.zip
    convert-table --table second.dta download.zip | expect_rows c 3
    convert-table --table población.csv download.zip | expect_rows 'a b' '1 2'
}

test_r_files_are_read_however_they_are_packed() {
    rows 'a b' '1 x' | convert-table --to rds --plain >plain.rds
    for packer in cat gzip bzip2 xz; do
        "$packer" <plain.rds | convert-table | expect_rows 'a b' '1 x'
    done
}

test_a_cut_off_file_of_any_kind_is_refused() {
    { echo a,b && seq -f '%g,text' 5000; } >whole.csv
    convert-table whole.csv -o whole.dta
    convert-table whole.csv -o whole.rds
    convert-table --plain whole.csv -o whole.plain.rds
    zip -q whole.zip whole.csv
    workbook whole.xlsx Data
    bzip2 -k whole.csv
    xz -k whole.csv
    gzip -dc "$ROOT/fixtures/formats/indicator.xls.gz" >whole.xls
    for file in whole.{dta,rds,plain.rds,zip,xlsx,xls,csv.bz2,csv.xz}; do
        head -c "$(($(wc -c <"$file") * 2 / 3))" "$file" >part
        expect_error 1 'part.*(cut off|damaged)' convert-table part -o out.tsv
    done
    [[ ! -e out.tsv ]]
}

test_other_kinds_of_file_are_named() {
    expect_error 1 'ascii = TRUE' convert-table <(printf '%s\n' A 3 262658 197888 5 UTF-8)
    expect_error 1 'web page' convert-table <(echo '<!DOCTYPE html><title>404</title>')
    expect_error 1 'workbook is cut off' convert-table <(printf '\320\317\21\340 and so on')
}

test_other_tools_read_a_workbook() {
    workbook book.xlsx First Second
    expect_error 1 "^harmonize: book.xlsx: the file holds several tables" harmonize book.xlsx
    workbook one.xlsx Data
    expect_error 1 "one.xlsx: no column 'z'; its columns are y, 1990, x" probit-replicate --formula 'z ~ x' one.xlsx
}

test_a_missing_library_turns_off_only_its_formats() {
    mkdir -p alone/bin
    cp "$BIN/convert-table" alone/bin/
    rows 'a b' '1 x' >in.tsv
    zip -q in.zip in.tsv
    echo '{"type": "FeatureCollection", "features": []}' >map.json
    alone/bin/convert-table --to rds in.tsv | alone/bin/convert-table | expect_rows 'a b' '1 x'
    expect_error 1 'in.zip: a zip .* needs libarchive' alone/bin/convert-table in.zip
    expect_error 1 'map.json: a map needs GDAL' alone/bin/convert-table map.json
}
