find_path(CLANG_INCLUDE_DIR clang/AST/ASTContext.h PATHS /usr/lib/llvm-19/include REQUIRED)

add_library(own_code_only MODULE own_code_only.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_compile_options(own_code_only PRIVATE -O0)
set_target_properties(own_code_only PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
