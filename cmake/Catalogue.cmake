# Turns a gettext catalogue (INPUT) into rows of MESSAGE(number, english, translation) (OUTPUT). Its strings are C
# literals already.

file(READ ${INPUT} rest)
string(REGEX REPLACE "\n#[^\n]*" "" rest "\n${rest}")
string(REPLACE "\nmsgstr " "\n, " rest "${rest}")
set(rows "MESSAGE(0, \"\", \"\"")
set(number 0)
string(FIND "${rest}" "\nmsgid " end)
while(end GREATER_EQUAL 0)
    math(EXPR number "${number} + 1")
    math(EXPR next "${end} + 7")
    string(SUBSTRING "${rest}" 0 ${end} row)
    string(SUBSTRING "${rest}" ${next} -1 rest)
    string(APPEND rows "${row})\nMESSAGE(${number}, ")
    string(FIND "${rest}" "\nmsgid " end)
endwhile()
file(WRITE ${OUTPUT} "${rows}${rest})\n")
