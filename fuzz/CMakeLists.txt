# The tests replay the inputs that are kept here. `make fuzz` builds carom_fuzz, which searches for new ones.

add_library(fuzz_targets STATIC targets.c body_files.c meshes.c worlds.c)
target_link_libraries(fuzz_targets PUBLIC carom_internal carom_private)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
file(GLOB inputs CONFIGURE_DEPENDS inputs/*/*)
add_test(NAME fuzz_replay COMMAND fuzz_replay ${inputs})
set_tests_properties(fuzz_replay PROPERTIES TIMEOUT 600)

add_library(fuzz_search OBJECT search.c)
target_link_libraries(fuzz_search PUBLIC fuzz_targets)
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(carom_fuzz $<TARGET_OBJECTS:fuzz_search>)
    target_link_libraries(carom_fuzz PRIVATE fuzz_targets)
    target_link_options(carom_fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=calloc,--wrap=realloc)
endif()
