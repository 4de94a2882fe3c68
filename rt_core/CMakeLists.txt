find_package(Eigen3 3.4 REQUIRED NO_MODULE)

driveloop_layer(rt_core)
target_link_libraries(driveloop_rt_core PUBLIC Threads::Threads PRIVATE Eigen3::Eigen)
target_compile_options(driveloop_rt_core PRIVATE $<$<CONFIG:Release>:-O3>)
