# Bullet's raycast vehicle, timed by a program of its own so that the product never links Bullet.
find_package(Bullet QUIET)
if(NOT BULLET_FOUND)
  return()
endif()

add_executable(bullet_yardstick bullet_car.cpp)
target_include_directories(bullet_yardstick SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bullet_yardstick PRIVATE ${BULLET_LIBRARIES})
target_compile_options(bullet_yardstick PRIVATE -O2)
