# The shared libraries: the C API, and the binary that `driveloop fmu` packs. The build tree has them where an
# installation does, relative to share/.
add_library(driveloop_hosted STATIC hosted_world.cpp)
target_link_libraries(driveloop_hosted PUBLIC driveloop_config)

# Only the names that match `exports` leave the library, so it cannot clash with a host's own C++ libraries.
# Further arguments go to install().
function(driveloop_shared_library name folder exports)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${exports}; local: *; };\n")
  target_link_libraries(${name} PRIVATE driveloop_hosted)
  target_link_options(${name} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined LINKER:--as-needed)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${name} ${ARGN} LIBRARY DESTINATION ${folder} INCLUDES DESTINATION include)
  add_dependencies(driveloop ${name})
endfunction()

add_library(driveloop_library SHARED c_api.cpp)
driveloop_shared_library(driveloop_library lib driveloop_* EXPORT driveloop)
set_target_properties(driveloop_library PROPERTIES OUTPUT_NAME driveloop EXPORT_NAME driveloop VERSION ${PROJECT_VERSION}
                                                   SOVERSION ${PROJECT_VERSION_MAJOR})
configure_file(driveloop.pc.in driveloop.pc @ONLY)
install(FILES driveloop.h DESTINATION include)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/driveloop.pc DESTINATION lib/pkgconfig)

add_library(driveloop_fmu MODULE fmi2.cpp fmu_instance.cpp)
driveloop_shared_library(driveloop_fmu lib/driveloop fmi2*)
set_target_properties(driveloop_fmu PROPERTIES OUTPUT_NAME fmu PREFIX "")
