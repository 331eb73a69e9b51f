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
    for file in whole.{dta,rds,plain.rds,zip,xlsx,csv.bz2,csv.xz}; do
        head -c "$(($(wc -c <"$file") * 2 / 3))" "$file" >part
        expect_error 1 'part.*(cut off|damaged)' convert-table part -o out.tsv
    done
    [[ ! -e out.tsv ]]
}

test_other_kinds_of_file_are_named() {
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
