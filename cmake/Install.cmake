# The libraries that other programs link, and what `make install`, `make package` and pip put where.

add_library(carom_shared SHARED ${library_objects})
target_link_libraries(carom_shared PRIVATE carom_private)
set_target_properties(carom_shared PROPERTIES OUTPUT_NAME carom EXPORT_NAME carom)

if(SKBUILD)
    include(cmake/Wheel.cmake)
    return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set_target_properties(carom_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(carom_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# An archive ignores visibility. So the objects are merged into one, in which all but the API can be made local.
set(merged ${generated}/carom.o)
if(NOT APPLE)
    set(hide_the_rest COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged})
endif()
add_custom_command(
    OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -o ${merged} ${library_objects} ${hide_the_rest}
    DEPENDS carom_internal
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(carom_static STATIC ${merged})
set_target_properties(carom_static PROPERTIES OUTPUT_NAME carom EXPORT_NAME static LINKER_LANGUAGE C)
target_include_directories(carom_static INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(dependencies -lyaml -lz -lm)
if(CAROM_OPENMP AND OpenMP_C_FOUND)
    foreach(name path IN ZIP_LISTS OpenMP_C_LIB_NAMES OpenMP_C_LIBRARIES)
        get_filename_component(folder ${path} DIRECTORY)
        if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            list(APPEND dependencies -L${folder})
        endif()
        list(APPEND dependencies -l${name})
    endforeach()
endif()
target_link_libraries(carom_static INTERFACE ${dependencies})

install(TARGETS carom_cli)
install(TARGETS carom_shared carom_static EXPORT carom)
install(DIRECTORY include/carom TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
install(EXPORT carom NAMESPACE carom:: FILE carom-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/carom-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/carom-config-version.cmake DESTINATION ${package_folder})

# The pkg-config file finds the rest from where it lies, so it holds under any prefix.
file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN dependencies " " private_libraries)
configure_file(cmake/carom.pc.in ${generated}/carom.pc @ONLY)
install(FILES ${generated}/carom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs what the program prints when it is given the further arguments.
function(install_printed name destination)
    set(printed ${generated}/${name})
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:carom_cli>\" ${ARGN} --language en
                                  OUTPUT_FILE \"${printed}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${printed} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
    install_printed(carom.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
    install_printed(carom ${CMAKE_INSTALL_DATADIR}/bash-completion/completions "completion bash")
    install_printed(_carom ${CMAKE_INSTALL_DATADIR}/zsh/site-functions "completion zsh")
    install_printed(carom.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d "completion fish")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Carom project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The carom command, and the C library with its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
