cmake_minimum_required(VERSION 3.25)
project(driveloop VERSION 0.1.0 DESCRIPTION "Real-time hardware-in-the-loop vehicle simulator" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the layers also go into the shared library
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(DRIVELOOP_TESTS "Build the tests" ON)
option(DRIVELOOP_FUZZ "Build the fuzzer, which needs clang" OFF)
option(DRIVELOOP_LINT "Build the plugin for clang-tidy" OFF)
option(DRIVELOOP_WERROR "Treat compiler warnings as errors" OFF)
option(DRIVELOOP_QUICK_BUILD "Optimise less where the tick does not run" OFF)

# Replay is bit for bit, so the compiler may not fuse or reorder arithmetic.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-fno-semantic-interposition)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${DRIVELOOP_WERROR}>:-Werror>)

add_compile_definitions(DRIVELOOP_VERSION="${PROJECT_VERSION}")
set(DRIVELOOP_GENERATED ${PROJECT_BINARY_DIR}/generated)

find_package(Threads REQUIRED)

# One library per top folder, made of every source under it.
function(driveloop_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(driveloop_${name} STATIC ${sources})
  target_include_directories(driveloop_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(driveloop_${name} SYSTEM PUBLIC ${DRIVELOOP_GENERATED})
endfunction()

add_subdirectory(rt_core)
add_subdirectory(io)
add_subdirectory(drivers)
add_subdirectory(config)
add_subdirectory(tools)

# Parsing the system headers is most of the cost of a small file. rt_core includes few, and drivers has few files.
set(DRIVELOOP_COMMON_HEADERS <algorithm> <array> <cmath> <functional> <memory> <optional> <span> <string> <vector>)
target_precompile_headers(driveloop_rt_core PRIVATE ${DRIVELOOP_COMMON_HEADERS})
list(APPEND DRIVELOOP_COMMON_HEADERS <chrono> <filesystem> <fstream> <map> <fmt/format.h>)
target_precompile_headers(driveloop_io PRIVATE ${DRIVELOOP_COMMON_HEADERS})
target_precompile_headers(driveloop_config PRIVATE ${DRIVELOOP_COMMON_HEADERS})
target_precompile_headers(driveloop_tools PRIVATE ${DRIVELOOP_COMMON_HEADERS} <nlohmann/json.hpp>)
if(DRIVELOOP_QUICK_BUILD)
  target_compile_options(driveloop_config PRIVATE -O1)
  target_compile_options(driveloop_tools PRIVATE -O1)
endif()

if(DRIVELOOP_LINT)
  add_subdirectory(tools/lint)
endif()

if(DRIVELOOP_FUZZ OR DRIVELOOP_LINT)
  add_subdirectory(tests/fuzz)
endif()

if(DRIVELOOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
