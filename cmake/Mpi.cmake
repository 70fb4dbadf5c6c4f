# carom-mpi, where MPI is installed. Nothing else needs it.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
    return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS src/mpi/*.c)
set(command_sources ${cli_sources})
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_executable(carom_mpi ${mpi_sources} ${command_sources})
set_target_properties(carom_mpi PROPERTIES OUTPUT_NAME carom-mpi)
target_include_directories(carom_mpi PRIVATE cli)
target_link_libraries(carom_mpi PRIVATE carom_internal carom_private MPI::MPI_C)

# Installed only on request, so that the Debian package and the wheel never depend on MPI.
install(TARGETS carom_mpi COMPONENT mpi EXCLUDE_FROM_ALL)
