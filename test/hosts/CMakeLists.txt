add_executable(adopt adopt.c)
add_executable(crowd crowd.c)
add_executable(faulty faulty.c)
add_executable(rogue rogue.c)
target_link_libraries(adopt PRIVATE pcf_api)
target_link_libraries(crowd PRIVATE pcf_api)
target_link_libraries(faulty PRIVATE pcfrun_parts)
target_link_libraries(rogue PRIVATE pcf_api)
target_link_options(rogue PRIVATE LINKER:--wrap=pcf_ask_for_inputs,--wrap=pcf_dialogue_trade)
target_link_options(crowd PRIVATE LINKER:--wrap=pcf_tag_of)
foreach(name IN ITEMS fsync pwrite rename pcf_admit_clients pcf_is_altered pcf_join_shares
                      pcf_socket_send pcf_engine_new)
    target_link_options(faulty PRIVATE LINKER:--wrap=${name})
endforeach()
set_target_properties(adopt crowd faulty rogue PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

foreach(name IN ITEMS checking clients data failures guide meeting namespaces prepared process service
                      record state terminal users)
    pcf_python_test(hosts-${name} ${name}_test.py)
endforeach()

find_program(PCF_VALGRIND valgrind)
if(PCF_VALGRIND AND NOT PCF_SANITIZE)
    add_executable(constant_time constant_time.c constant_time_malicious.c constant_time_words.c)
    target_link_libraries(constant_time PRIVATE pcf_runtime)
    foreach(name IN ITEMS base_send dialogue_require dialogue_trade job_run open_wires oracle path_at
                         prg_seed proven_ask random_bytes socket_send)
        target_link_options(constant_time PRIVATE LINKER:--wrap=pcf_${name})
    endforeach()
    set_target_properties(constant_time PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
    add_test(NAME constant-time COMMAND sh -c [["$0" "$1" -o - | "$2" --quiet "$3"]]
        $<TARGET_FILE:pcfcc> ${CMAKE_CURRENT_SOURCE_DIR}/programs/mixture.c
        ${PCF_VALGRIND} $<TARGET_FILE:constant_time>)
elseif(NOT PCF_SANITIZE)
    message(WARNING "There is no valgrind, so the constant-time check is left out.")
endif()
