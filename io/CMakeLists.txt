find_package(fmt REQUIRED)

driveloop_layer(io)
target_link_libraries(driveloop_io PUBLIC driveloop_rt_core fmt::fmt)
