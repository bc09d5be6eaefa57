# The Python package's extension and commands, for scikit-build-core.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN pcf
    native/Clients.cpp native/Links.cpp native/Logs.cpp native/Objects.cpp native/Programs.cpp
    native/Results.cpp native/Waiting.cpp)
set_target_properties(_core PROPERTIES UNITY_BUILD ON)
target_compile_options(nanobind-static PRIVATE -w) # our warnings are not for its sources
target_link_libraries(_core PRIVATE pcf_values)
# The library's names stay out of the process, which may have another copy.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

# The package runs its own copies, wherever the environment keeps its commands.
install(TARGETS _core DESTINATION pcf COMPONENT python)
install(TARGETS pcfcc pcftool DESTINATION pcf/bin COMPONENT python)
install(TARGETS pcfcc pcfrun pcftool DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
# pcfcc --print-include-dir looks here, relative to itself.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/frontend/include/
    DESTINATION ${SKBUILD_DATA_DIR}/share/pcf/include COMPONENT python)
install(TARGETS pcf_native DESTINATION ${SKBUILD_DATA_DIR}/lib/pcf COMPONENT python)
