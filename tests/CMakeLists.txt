find_package(GTest REQUIRED)
find_package(fmt REQUIRED)
include(GoogleTest)

# An empty test program, whose precompiled header the others share. SDL defines _REENTRANT, so all of them must.
file(CONFIGURE OUTPUT no_tests.cpp CONTENT "")
add_executable(test_headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/no_tests.cpp)
target_link_libraries(test_headers PRIVATE fmt::fmt GTest::gmock GTest::gtest_main)
target_compile_options(test_headers PRIVATE -O0 -D_REENTRANT)
target_precompile_headers(test_headers PRIVATE ${DRIVELOOP_COMMON_HEADERS} <random> <gmock/gmock.h> <gtest/gtest.h>)

# One test program per folder, made of every source under it.
function(driveloop_tests folder library)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/tests/fuzz/engine/")
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE ${library} GTest::gmock GTest::gtest_main)
  target_compile_definitions(test_${folder} PRIVATE DRIVELOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # The code under test is optimised; the tests themselves only need to compile quickly.
  target_compile_options(test_${folder} PRIVATE -O0)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_compile_options(test_${folder} PRIVATE -D_REENTRANT -Wno-error=invalid-pch)
    target_precompile_headers(test_${folder} REUSE_FROM test_headers)
  endif()
  gtest_discover_tests(test_${folder} DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

driveloop_tests(rt_core driveloop_config)
driveloop_tests(io driveloop_config)
driveloop_tests(drivers driveloop_config)
driveloop_tests(config driveloop_config)
driveloop_tests(tools driveloop_tools)
driveloop_tests(fuzz driveloop_tools)
driveloop_tests(validation driveloop_config)
# A program of its own, since it replaces the allocator and filters system calls.
driveloop_tests(tick_guard driveloop_tools)

# The drivers' tests plug in SDL's virtual joysticks, and the system tests preload this to do the same.
find_package(SDL2 REQUIRED)
target_link_libraries(test_drivers PRIVATE SDL2::SDL2)
add_library(virtual_joysticks MODULE system/preload/virtual_joysticks.cpp system/preload/virtual_motor.cpp)
target_include_directories(virtual_joysticks PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(virtual_joysticks PRIVATE SDL2::SDL2 ${CMAKE_DL_LIBS})
set_target_properties(virtual_joysticks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(test_tick_guard PRIVATE SDL2::SDL2 ${CMAKE_DL_LIBS})

# The system tests build these by a list of their own. This gives the linter their flags.
add_library(stand_in OBJECT EXCLUDE_FROM_ALL system/outside/stand_in/program.cpp system/outside/stand_in/fuzzer.cpp)
