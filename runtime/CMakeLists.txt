find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)

add_library(pcf_runtime STATIC
    address.c adopt.c channel.c checksum.c connection.c crypto.c frames.c handshake.c libssl.c
    liveness.c lobby.c peer_user.c plugin.c progress.c protocol.c reveal.c session.c socket.c
    stream.c tcp.c thread.c tls.c tls_stream.c
    garbling/engine.c garbling/free_xor.c garbling/half_gates.c garbling/path_portable.c
    garbling/three_halves.c
    gmw/gmw.c gmw/layer.c gmw/triples.c gmw/wave.c
    ot/base.c ot/extension.c ot/matrix.c ot/ot.c ot/parallel.c ot/row_hash.c ot/transpose.c)
target_compile_definitions(pcf_runtime PRIVATE _DEFAULT_SOURCE)
set_source_files_properties(liveness.c peer_user.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(pcf_runtime PUBLIC pcf_interpreter pcf_format OpenSSL::Crypto Threads::Threads
    ${CMAKE_DL_LIBS})

# Only these files may use the newer instructions. engine.c asks the processor before it calls one.
function(pcf_add_path source)
    target_sources(pcf_runtime PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    pcf_add_path(garbling/path_aesni.c -maes -mssse3)
    pcf_add_path(garbling/path_vaes256.c -maes -mvaes -mavx2)
    pcf_add_path(garbling/path_vaes512.c
        -maes -mvaes -mavx512f -mavx512bw -mavx512vl -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    pcf_add_path(garbling/path_arm.c -march=armv8-a+crypto)
endif()
