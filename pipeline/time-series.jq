# Turns UNHCR's data.json of August 2017 into its time-series export. Run with jq -r.
# The input is nested[year][population type][origin][host]; the last two keys index codeValues.
def quoted: [.] | @csv;
(.codeValues | with_entries({key: (.key | tostring), value: (.value | quoted)})) as $names
| (["Year", "Country / territory of asylum/residence", "Origin", "Population type", "Value"] | @csv),
  (.nested
   | keys_unsorted[] as $year | .[$year]
   | keys_unsorted[] as $type | .[$type]
   | keys_unsorted[] as $origin | .[$origin]
   | ",\($names[$origin]),\($type | quoted)," as $middle
   | keys_unsorted[] as $host
   | $year + "," + $names[$host] + $middle + (.[$host] // "\"*\"" | tostring))
