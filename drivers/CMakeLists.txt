find_package(SDL2 2.26 REQUIRED)

driveloop_layer(drivers)
target_link_libraries(driveloop_drivers PUBLIC driveloop_io PRIVATE SDL2::SDL2)
