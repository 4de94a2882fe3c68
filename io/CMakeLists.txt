find_package(Boost 1.74 REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

add_subdirectory(schemas)

driveloop_layer(io)
add_dependencies(driveloop_io driveloop_schemas)
target_link_libraries(driveloop_io PUBLIC driveloop_rt_core fmt::fmt
                      PRIVATE Boost::headers flatbuffers::flatbuffers ZLIB::ZLIB zstd::libzstd_shared)
