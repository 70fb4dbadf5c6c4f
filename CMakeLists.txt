cmake_minimum_required(VERSION 3.20)

file(STRINGS include/carom/base.h version_line REGEX "define CAROM_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(carom VERSION ${version} DESCRIPTION "An exact, audited collision simulator" LANGUAGES C)

option(CAROM_OPENMP "Use threads where the compiler has OpenMP" ON)
option(CAROM_TESTS "Build the C tests" OFF)
option(CAROM_WERROR "Treat warnings as errors" OFF)
option(CAROM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Flags.cmake)
include(cmake/Embed.cmake)
include(cmake/Library.cmake)

if(CAROM_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(fuzz)
endif()
