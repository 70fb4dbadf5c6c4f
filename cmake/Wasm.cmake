# The toolchain for the lab's engine: clang, with Debian's wasi-libc unless WASI_SYSROOT names another.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
if(DEFINED ENV{WASI_SYSROOT})
    set(CMAKE_SYSROOT $ENV{WASI_SYSROOT})
else()
    set(CMAKE_C_FLAGS_INIT "-nostdlibinc -isystem /usr/include/wasm32-wasi")
endif()
