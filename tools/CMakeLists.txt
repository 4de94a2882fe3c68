find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
# Debian's package file for libzip insists on its command-line tools.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

# Each file in commands/ is one command of the program.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
foreach(command IN LISTS commands)
  get_filename_component(name ${command} NAME_WE)
  string(APPEND declarations "void declare_${name}(const Command& program);\n")
  string(APPEND calls "    declare_${name}(program);\n")
endforeach()
configure_file(cli/commands.h.in ${DRIVELOOP_GENERATED}/tools/cli/commands.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$|/yardstick/|/lint/|/library/|/tools/view/")
add_library(driveloop_tools STATIC ${sources})
target_link_libraries(driveloop_tools PUBLIC driveloop_config nlohmann_json::nlohmann_json
                                      PRIVATE CLI11::CLI11 Eigen3::Eigen PkgConfig::libzip)

# The station's page lies among the shipped files, and dygraphs is served from where the system has it.
set(DRIVELOOP_DYGRAPHS /usr/share/javascript/dygraphs CACHE PATH "The folder with dygraph.min.js")
set_source_files_properties(station/station_routes.cpp
                            PROPERTIES COMPILE_DEFINITIONS DRIVELOOP_DYGRAPHS="${DRIVELOOP_DYGRAPHS}")
target_link_libraries(driveloop_tools PRIVATE SQLite::SQLite3)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/station/page ${PROJECT_BINARY_DIR}/share/driveloop/station SYMBOLIC)
install(DIRECTORY station/page/ DESTINATION share/driveloop/station)

add_executable(driveloop cli/main.cpp)
target_link_libraries(driveloop PRIVATE driveloop_tools)
install(TARGETS driveloop)

add_subdirectory(library)
add_subdirectory(package)
add_subdirectory(view)
add_subdirectory(yardstick)
