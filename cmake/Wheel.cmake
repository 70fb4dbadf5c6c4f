# What a Python wheel holds beside python/carom.

install(TARGETS carom_shared LIBRARY DESTINATION carom)
install(TARGETS carom_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
install(DIRECTORY docs examples DESTINATION ${SKBUILD_DATA_DIR}/share/doc/carom PATTERN __pycache__ EXCLUDE)
