cmake_minimum_required(VERSION 3.25)
project(coast C)

find_package(driveloop 0.1 REQUIRED)
add_executable(coast coast.c)
target_link_libraries(coast PRIVATE driveloop::driveloop)
