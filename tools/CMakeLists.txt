find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(driveloop_tools STATIC ${sources})
target_link_libraries(driveloop_tools PUBLIC driveloop_config nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
target_compile_definitions(driveloop_tools PUBLIC DRIVELOOP_VERSION="${PROJECT_VERSION}")

add_executable(driveloop cli/main.cpp)
target_link_libraries(driveloop PRIVATE driveloop_tools)
