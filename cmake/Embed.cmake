# Turns files into C tables (src/base/embedded.h). Included, it defines carom_embed; that runs it as a script.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    # Writes ${PROJECT_BINARY_DIR}/generated/<table>.c, which defines `const EmbeddedFile <table>[]`.
    function(carom_embed table)
        set(output ${PROJECT_BINARY_DIR}/generated/${table}.c)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DTABLE=${table} "-DFILES=${ARGN}" -DOUTPUT=${output}
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
    endfunction()
    return()
endif()

set(rows "")
foreach(path IN LISTS FILES)
    get_filename_component(name ${path} NAME_WE)
    file(SIZE ${path} length)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
    list(APPEND rows "    {\"${name}\", \"${escaped}\", ${length}},\n")
endforeach()
list(SORT rows)
list(JOIN rows "" rows)
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\nconst EmbeddedFile ${TABLE}[] = {\n${rows}    {0}};\n")
