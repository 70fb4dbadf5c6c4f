# Each AREA/test_NAME.c is a cmocka program called AREA_NAME. The other C files in AREA are its helpers.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC carom_internal carom_private ${CMOCKA_LIBRARY})

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program IN LISTS programs)
    get_filename_component(area ${program} DIRECTORY)
    string(REGEX REPLACE "/test_(.*)\\.c" "_\\1" name ${program})

    file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
    list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
    if(helpers AND NOT TARGET ${area}_helpers)
        add_library(${area}_helpers STATIC ${helpers})
        target_link_libraries(${area}_helpers PUBLIC test_support)
    endif()

    add_executable(${name} ${program})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:${area}_helpers> test_support)
    add_test(NAME ${name} COMMAND ${name})
    # So that they pass on a busy machine, the limit is only for a hang, and a waiting thread does not spin.
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

# This test stands between the library and the system's allocator.
if(TARGET api_no_memory)
    target_link_options(api_no_memory PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
