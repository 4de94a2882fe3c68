# Takes the place of the project's own list, so that the commands which build it can be typed in seconds.
cmake_minimum_required(VERSION 3.25)
project(stand_in LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(here tests/system/outside/stand_in)

add_executable(driveloop ${here}/program.cpp)
add_executable(test_drivers ${here}/program.cpp)
add_custom_target(virtual_joysticks)
install(TARGETS driveloop)
enable_testing()
add_test(NAME program COMMAND driveloop --version)

if(DRIVELOOP_FUZZ)
  add_executable(fuzz ${here}/fuzzer.cpp)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

get_filename_component(real_build $ENV{REAL_PROGRAM} DIRECTORY)
foreach(name bullet_yardstick generated)
  file(CREATE_LINK ${real_build}/${name} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()
