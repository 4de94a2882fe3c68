# The targets under libFuzzer. tests/CMakeLists.txt builds them without engine/, into an ordinary test.
file(GLOB engine CONFIGURE_DEPENDS engine/*.cpp)
file(GLOB targets CONFIGURE_DEPENDS target.cpp targets/*.cpp)
add_executable(fuzz EXCLUDE_FROM_ALL ${targets} ${engine})
target_link_libraries(fuzz PRIVATE driveloop_tools)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
target_compile_definitions(fuzz PRIVATE DRIVELOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(NOT DRIVELOOP_FUZZ)
  return()
endif()

target_compile_options(fuzz PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
target_precompile_headers(fuzz PRIVATE ${DRIVELOOP_COMMON_HEADERS})
# The model's comparisons are of reals, which teach the fuzzer nothing, and tracing them is slow.
target_compile_options(driveloop_rt_core PRIVATE -fno-sanitize-coverage=trace-cmp)

# No target reaches these, and they are slow to build.
get_target_property(sources driveloop_tools SOURCES)
list(FILTER sources EXCLUDE REGEX "/tools/(commands|compare|cueing|demo|doctor|export|fit|fmu)/")
list(FILTER sources EXCLUDE REGEX "/(run_station|web_server|tuning|tuning_page|proof_page|[a-z]+_emulator)\\.cpp$")
set_target_properties(driveloop_tools PROPERTIES SOURCES "${sources};${PROJECT_SOURCE_DIR}/tools/compare/trace.cpp")
foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
  get_target_property(libraries driveloop_tools ${property})
  list(FILTER libraries EXCLUDE REGEX driveloop_view)
  set_target_properties(driveloop_tools PROPERTIES ${property} "${libraries}")
endforeach()
