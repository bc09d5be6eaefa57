# The targets are linked with libFuzzer only in a sanitized build, where the tests give each a short
# run on its seeds. scripts/fuzz.sh gives them long runs, guided by coverage.
add_library(pcf_guarded_execute OBJECT
    ${PROJECT_SOURCE_DIR}/interpreter/run/execute.c ${PROJECT_SOURCE_DIR}/interpreter/run/flow_steps.c)
target_compile_definitions(pcf_guarded_execute PRIVATE pcf_execute=unguarded_execute)
target_compile_options(pcf_guarded_execute PRIVATE -finstrument-functions)
set_target_properties(pcf_guarded_execute PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
if(PCF_BUILD_COMPILER)
    file(GLOB programs ${PROJECT_SOURCE_DIR}/test/validation/cases/core/*.c)
endif()
if(PCF_SANITIZE)
    add_test(NAME fuzz-seeds COMMAND Python3::Interpreter -B
        ${CMAKE_CURRENT_SOURCE_DIR}/make_seeds.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${seeds}
        ${programs})
    set_tests_properties(fuzz-seeds PROPERTIES FIXTURES_SETUP seeds)
endif()

function(pcf_fuzz_target name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "RUNS" "SOURCES;LIBRARIES")
    add_executable(fuzz_${name} ${ARG_SOURCES})
    target_link_libraries(fuzz_${name} PRIVATE ${ARG_LIBRARIES})
    target_compile_definitions(fuzz_${name} PRIVATE PCF_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
    set_target_properties(fuzz_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
    if(NOT PCF_SANITIZE)
        # The linter still finds the flags.
        set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        return()
    endif()
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz-${name} COMMAND fuzz_${name} -seed=1 -runs=${ARG_RUNS} ${seeds}/${name})
    set_tests_properties(fuzz-${name} PROPERTIES FIXTURES_REQUIRED seeds)
endfunction()

pcf_fuzz_target(program RUNS 20000
    SOURCES program.c loop_guard.c LIBRARIES pcf_guarded_execute pcf_interpreter)
pcf_fuzz_target(text RUNS 10000 SOURCES text.c LIBRARIES pcf_format)
pcf_fuzz_target(inputs RUNS 5000 SOURCES inputs.cpp LIBRARIES pcf_values)
pcf_fuzz_target(circuits RUNS 5000 SOURCES circuits.cpp LIBRARIES pcf_import)
pcf_fuzz_target(stored RUNS 10000 SOURCES stored.c LIBRARIES pcf_api)
target_compile_definitions(fuzz_stored PRIVATE _GNU_SOURCE)
pcf_fuzz_target(peer RUNS 200 SOURCES peer.c LIBRARIES pcf_runtime)
target_link_options(fuzz_peer PRIVATE LINKER:--wrap=pcf_random_bytes,--wrap=BN_priv_rand_range)
