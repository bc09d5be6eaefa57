# Each folder uses only those listed before it.
add_library(pcf_runtime STATIC
    base/crypto.c base/failure.c base/parallel.c base/tag.c base/thread.c
    channel/channel.c channel/stream.c
    net/address.c net/adopt.c net/connection.c net/frames.c net/liveness.c net/lobby.c
    net/peer_user.c net/socket.c net/tcp.c net/tls.c net/tls_stream.c
    store/envelope.c store/files.c store/generation.c store/ledger.c store/state.c
    ot/base.c ot/curve.c ot/extension.c ot/ferret.c ot/matrix.c ot/proven_base.c
    ot/soft_matrix.c ot/soft_spoken.c ot/transpose.c ot/trees.c
    words/packing.c words/products.c words/row_hash.c words/rows.c words/tables.c words/words.c
    backends/plugin.c backends/protocol.c backends/relay.c backends/reveal.c backends/tasks.c
    backends/garbling/engine.c backends/garbling/free_xor.c backends/garbling/half_gates.c
    backends/garbling/path_portable.c backends/garbling/three_halves.c
    backends/gmw/gmw.c backends/gmw/layer.c backends/gmw/predict.c backends/gmw/tally.c
    backends/gmw/triples.c backends/gmw/wave.c
    backends/malicious/chunk.c backends/malicious/commitment.c backends/malicious/dialogue.c
    backends/malicious/garbling.c backends/malicious/history.c backends/malicious/malicious.c
    backends/malicious/masks.c backends/malicious/mint.c backends/malicious/opening.c
    backends/malicious/predict.c backends/malicious/room.c backends/malicious/shares.c
    backends/malicious/triples.c
    backends/prepared/file.c backends/prepared/online.c backends/prepared/party.c
    backends/prepared/guard.c backends/prepared/setup.c
    session/handshake.c session/link.c session/local.c session/origin.c session/ot.c session/peer_inputs.c
    session/plan.c session/prediction.c session/saving.c session/session.c session/timing.c)
target_sources(pcf_runtime PRIVATE
    net/worker_address.c session/member.c session/ranks.c session/roster.c)
add_subdirectory(lattice)
add_subdirectory(mpi)
add_subdirectory(tables)
target_compile_definitions(pcf_runtime PRIVATE _DEFAULT_SOURCE)
set_source_files_properties(net/liveness.c net/peer_user.c
    PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(pcf_runtime
    PUBLIC pcf_interpreter pcf_format OpenSSL::Crypto Threads::Threads
    PRIVATE OpenSSL::SSL pcf_xxhash ${CMAKE_DL_LIBS})
# Commands that meet no peer then start without libssl and xxHash.
target_link_options(pcf_runtime INTERFACE LINKER:--as-needed)

# Only some builds of xxHash can choose their instructions as they run.
include(CheckLibraryExists)
check_library_exists(${pcf_xxhash_LIBRARY} XXH3_64bits_withSeed_dispatch "" PCF_XXHASH_DISPATCHES)
if(PCF_XXHASH_DISPATCHES)
    set_source_files_properties(net/frames.c PROPERTIES COMPILE_DEFINITIONS PCF_XXHASH_DISPATCHES)
endif()

# Only these files may use the newer instructions. The processor is asked before one is called.
function(pcf_add_path source)
    target_sources(pcf_runtime PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    pcf_add_path(backends/garbling/path_aesni.c -maes -mssse3)
    pcf_add_path(backends/garbling/path_vaes256.c -maes -mvaes -mavx2)
    pcf_add_path(backends/garbling/path_vaes512.c
        -maes -mvaes -mavx512f -mavx512bw -mavx512vl -mprefer-vector-width=512)
    pcf_add_path(ot/transpose_avx512.c -mavx512f -mavx512vl -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    pcf_add_path(backends/garbling/path_arm.c -march=armv8-a+crypto)
endif()
