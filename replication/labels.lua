-- labels(METHODS_FILE) gives a function from a method's name to what readers should see.
local tsv = require("pipeline.tsv")

return function(path)
    local labels = { reconciled = "Hierarchical, reconciled", ["hier-draws"] = "Hierarchical, reconciled draws" }
    for row in tsv.rows(path) do
        labels[row.method] = row.label
    end
    return function(method)
        return labels[method] or method
    end
end
