# A library of its own, so that SDL's and Dear ImGui's flags reach no other file.
find_package(SDL2 2.26 REQUIRED)
pkg_check_modules(graphics REQUIRED IMPORTED_TARGET epoxy imgui)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(driveloop_view STATIC ${sources})
target_link_libraries(driveloop_view PRIVATE driveloop_tools SDL2::SDL2 PkgConfig::graphics ${CMAKE_DL_LIBS})
target_link_libraries(driveloop_tools PRIVATE driveloop_view)
target_precompile_headers(driveloop_view PRIVATE ${DRIVELOOP_COMMON_HEADERS})
target_compile_options(driveloop_view PRIVATE $<$<BOOL:${DRIVELOOP_QUICK_BUILD}>:-O1>)
