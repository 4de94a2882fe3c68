find_package(tomlplusplus REQUIRED)

driveloop_layer(config)
target_link_libraries(driveloop_config PUBLIC driveloop_drivers PRIVATE tomlplusplus::tomlplusplus)

# The program looks for shipped files in share/driveloop, beside itself or one folder up. In a build tree those
# are links to the sources, so an edit needs no rebuild.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/driveloop)
foreach(folder vehicles grounds rigs scenarios specs campaigns dbc soils templates)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/driveloop/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/driveloop)
endforeach()
