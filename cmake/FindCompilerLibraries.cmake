# Defines pcf_llvm and pcf_clang, and settles PCF_BUILD_COMPILER as on or off. The shared libraries
# link and start far faster than the static.
find_package(LLVM 19.1 QUIET CONFIG HINTS /usr/lib/llvm-19)
if(LLVM_FOUND)
    find_library(PCF_CLANG_CPP NAMES clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
endif()
find_library(PCF_JEMALLOC_LIBRARY jemalloc)

if(NOT LLVM_FOUND OR NOT PCF_CLANG_CPP OR NOT EXISTS ${LLVM_INCLUDE_DIR}/clang/AST/AST.h
   OR NOT PCF_JEMALLOC_LIBRARY)
    string(CONCAT absence "pcfcc needs the libraries and headers of LLVM 19.1 and Clang, and "
        "jemalloc, which were not all found (on Debian: llvm-19-dev, libclang-19-dev, "
        "libclang-cpp19-dev and libjemalloc-dev).")
    if(NOT PCF_BUILD_COMPILER STREQUAL AUTO)
        message(FATAL_ERROR "${absence} To build all but pcfcc, give -DPCF_BUILD_COMPILER=OFF.")
    endif()
    message(WARNING "${absence} Only pcfrun, pcftool and the library will be built.")
    set(PCF_BUILD_COMPILER OFF)
    return()
endif()
set(PCF_BUILD_COMPILER ON)

add_library(pcf_llvm INTERFACE)
target_include_directories(pcf_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(pcf_llvm INTERFACE LLVM)

add_library(pcf_clang INTERFACE)
target_link_libraries(pcf_clang INTERFACE ${PCF_CLANG_CPP} pcf_llvm)
