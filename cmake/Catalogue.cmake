# Turns a gettext catalogue (INPUT) into rows of {english, translation} (OUTPUT). Its strings are C literals already.

file(READ ${INPUT} rows)
string(REGEX REPLACE "\n#[^\n]*" "" rows "\n${rows}")
string(REPLACE "\nmsgid " "\n}, {" rows "${rows}")
string(REPLACE "\nmsgstr " "\n, " rows "${rows}")
file(WRITE ${OUTPUT} "{\"\", \"\"${rows}},\n")
