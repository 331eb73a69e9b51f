-- survey-model.lua SURVEY Y,X1,X2 prints those variables under the names that the simulations use.
local tsv = require("pipeline.tsv")

print("id\ty\tx1\tx2")
for id, y, x1, x2 in tsv.fields(arg[1], "id", arg[2]:match("(.*),(.*),(.*)")) do
    print(id, y, x1, x2)
end
