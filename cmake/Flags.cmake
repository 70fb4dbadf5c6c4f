# Compiler flags for everything in the project.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without fused multiply-add, + - * / and sqrt give the same bits on every machine.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)

# GCC clears and copies a small struct with x86's string instructions, which take longer to start than plain stores do.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-mstringop-strategy=libcall)
endif()

# Wide vectors pass only between inlined functions, so the warning about their calling convention is moot.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wformat=2 -Wno-format-nonliteral -Wno-psabi)
# Hot loops join tests with & and | on purpose, to spare a branch.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-bitwise-instead-of-logical>)
if(CAROM_WERROR)
    add_compile_options(-Werror)
endif()

if(CAROM_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
    add_compile_options(${sanitizers})
    # Forced inlining copies every check into each variant of a kernel, which then takes most of a minute to compile.
    add_compile_definitions(always_inline=unused)
    add_link_options(${sanitizers})
endif()
