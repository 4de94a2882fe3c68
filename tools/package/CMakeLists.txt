# What an installation holds beside the program and its data, and the Debian package of it all.
include(CMakePackageConfigHelpers)

write_basic_package_version_file(driveloop-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT driveloop NAMESPACE driveloop:: FILE driveloop-config.cmake DESTINATION lib/cmake/driveloop)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/driveloop-config-version.cmake DESTINATION lib/cmake/driveloop)

# The manual page is made from the program's own help, so it cannot fall behind.
install(CODE "set(program \"$<TARGET_FILE:driveloop>\")
              set(version ${PROJECT_VERSION})")
install(SCRIPT manual_page.cmake)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME driveloop)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/io/schemas DESTINATION share/driveloop FILES_MATCHING PATTERN *.fbs)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/driveloop)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/driveloop)
install(DIRECTORY ../clients/python DESTINATION share/doc/driveloop/examples FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
install(FILES 70-driveloop.rules limits.conf DESTINATION share/doc/driveloop/examples)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Driveloop project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has dpkg run ldconfig
# These are opened while it runs, so the linker does not know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjs-dygraphs")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1, libegl1, libgl1-mesa-dri, fonts-dejavu-core")
include(CPack)
