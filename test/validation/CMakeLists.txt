# A sample of each suite. docs/validation.md describes the long form.
if(PCF_SANITIZE)
    set(cases cases/core cases/errors cases/regressions)
    set(samples bytes=1:2 wide=2 control=2 floats=1 random=1000:1015 csmith=3 csmith-secret=3)
else()
    set(cases cases)
    set(samples bytes=8 wide=12 modular=20 control=15 floats=6 random=80 malicious=16 check=20
        csmith=15 csmith-secret=15)
endif()

function(validation_test name script)
    add_test(NAME validation-${name}
        COMMAND ${Python3_EXECUTABLE} -B ${script} --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} --jobs 1
                ${ARGN}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

pcf_python_test(validation-harness harness_test.py)
validation_test(cases cases.py ${cases})
foreach(sample IN LISTS samples)
    string(REGEX REPLACE "=.*" "" suite ${sample})
    validation_test(${suite} validate.py --failures ${PROJECT_BINARY_DIR}/failures ${sample})
endforeach()
