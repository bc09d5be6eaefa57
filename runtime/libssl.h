// OpenSSL's TLS library, loaded on demand so that runs without TLS start sooner.
#ifndef PCF_RUNTIME_LIBSSL_H
#define PCF_RUNTIME_LIBSSL_H

#include "libpcf/status.h"

#include <openssl/ssl.h>

// clang-format off
#define PCF_LIBSSL_FUNCTIONS(X) \
    X(SSL_CIPHER_find) X(SSL_CTX_check_private_key) X(SSL_CTX_clear_options) X(SSL_CTX_ctrl) \
    X(SSL_CTX_free) X(SSL_CTX_get_cert_store) X(SSL_CTX_load_verify_file) X(SSL_CTX_new) \
    X(SSL_CTX_set_ciphersuites) \
    X(SSL_CTX_set_default_passwd_cb_userdata) X(SSL_CTX_set_num_tickets) X(SSL_CTX_set_options) \
    X(SSL_CTX_set_psk_find_session_callback) X(SSL_CTX_set_psk_use_session_callback) \
    X(SSL_CTX_set_session_id_context) X(SSL_CTX_set_verify) X(SSL_CTX_use_PrivateKey_file) \
    X(SSL_CTX_use_certificate_chain_file) X(SSL_SESSION_free) X(SSL_SESSION_new) \
    X(SSL_SESSION_set1_id_context) X(SSL_SESSION_set1_master_key) X(SSL_SESSION_set_cipher) \
    X(SSL_SESSION_set_protocol_version) X(SSL_do_handshake) X(SSL_free) X(SSL_get0_param) \
    X(SSL_get_error) X(SSL_get_ex_data) X(SSL_get_verify_result) X(SSL_key_update) X(SSL_new) \
    X(SSL_read_ex) X(SSL_set_accept_state) X(SSL_set_bio) X(SSL_set_connect_state) \
    X(SSL_set_ex_data) X(SSL_write_ex) X(TLS_method)
// clang-format on

// Most of OpenSSL's macros work too, as they expand to a call: `library->SSL_CTX_set_mode(...)`.
typedef struct pcf_libssl {
#define PCF_DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    PCF_LIBSSL_FUNCTIONS(PCF_DECLARE)
#undef PCF_DECLARE
} pcf_libssl;

// The library stays loaded until the process ends.
PCF_MUST_CHECK pcf_status pcf_libssl_load(pcf_libssl *library, pcf_error *error);

#endif
