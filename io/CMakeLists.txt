find_package(Boost 1.74 REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(Qhull REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
# libgeotiff comes with no package file.
find_path(GEOTIFF_INCLUDE_DIR geotiffio.h PATH_SUFFIXES geotiff libgeotiff REQUIRED)
find_library(GEOTIFF_LIBRARY geotiff REQUIRED)

add_subdirectory(schemas)

driveloop_layer(io)
add_dependencies(driveloop_io driveloop_schemas)
target_link_libraries(driveloop_io PUBLIC driveloop_rt_core fmt::fmt
                      PRIVATE Boost::headers flatbuffers::flatbuffers ZLIB::ZLIB zstd::libzstd_shared
                              PNG::PNG Qhull::qhull_r TIFF::TIFF ${GEOTIFF_LIBRARY})
target_include_directories(driveloop_io SYSTEM PRIVATE ${GEOTIFF_INCLUDE_DIR})
