add_library(pcf_api STATIC
    flatten.c gate_party.c image.c inputs.c instance.c message.c module.c packing.c prepared.c
    pull.c results.c run.c signature.c state.c taking.c version.c workers.c
    prediction.c screening.c
    clients/answering.c clients/call.c clients/desk.c clients/inbox.c clients/matching.c
    clients/messages.c clients/outputs.c clients/ticket.c)
target_compile_definitions(pcf_api PRIVATE _DEFAULT_SOURCE)
target_link_libraries(pcf_api PUBLIC pcf_runtime)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${exports})
file(READ ${exports} script)
string(REGEX MATCHALL "pcf_[a-z0-9_]+" PCF_EXPORTS "${script}")
set(PCF_EXPORTS ${PCF_EXPORTS} PARENT_SCOPE)

# libpcf.so has whatever those functions need from the static libraries.
add_library(pcf SHARED version.c)
target_link_libraries(pcf PRIVATE pcf_api)
list(TRANSFORM PCF_EXPORTS PREPEND LINKER:--undefined= OUTPUT_VARIABLE wanted)
target_link_options(pcf PRIVATE ${wanted} LINKER:--version-script=${exports},--no-undefined-version)
set_target_properties(pcf PROPERTIES
    SOVERSION ${PCF_ABI_VERSION}
    VERSION ${PCF_ABI_VERSION}.${PROJECT_VERSION}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INTERFACE_LINK_LIBRARIES "" # or a sanitized build would pass on its options
    LINK_DEPENDS ${exports})
