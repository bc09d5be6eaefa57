// OpenSSL reads and writes a pair of memory buffers, and this file moves them to and from the
// socket, so that one system call carries many records.
#include "runtime/net/tls_stream.h"

#include "runtime/base/failure.h"
#include "runtime/net/tls.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

enum {
    RECORD_SIZE = SSL3_RT_MAX_PLAIN_LENGTH,
    RECORD_ROOM = RECORD_SIZE + 256, // with its header and tag, and a key update before it
    BUFFER_SIZE = 17 * RECORD_ROOM,  // a channel's whole buffer, and its frame's header
    // RFC 8446, section 5.5, allows AES-GCM 2^24.5 records a key: minutes, on a fast link.
    RECORDS_PER_KEY = 1 << 16,
};

struct pcf_tls_stream {
    const pcf_tls *tls;
    SSL *ssl;
    BIO *wire; // the socket's end of the pair
    int descriptor;
    char peer_name[256];
    uint64_t records_sent;
};

static bool expect_name(pcf_tls_stream *stream, const char *name) {
    X509_VERIFY_PARAM *checks = SSL_get0_param(stream->ssl);
    // --ca may then hold an intermediate authority, or the peer's own certificate.
    X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);
    if (stream->tls->has_revocation_list)
        X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_CRL_CHECK);
    if (!name) return true;
    (void)snprintf(stream->peer_name, sizeof stream->peer_name, "%s", name);
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NO_WILDCARDS);
    return X509_VERIFY_PARAM_set1_ip_asc(checks, name) == 1 ||
           X509_VERIFY_PARAM_set1_host(checks, name, 0) == 1;
}

pcf_status pcf_tls_stream_new(const pcf_tcp_options *options, int descriptor,
                              pcf_tls_stream **stream, pcf_error *error) {
    const pcf_tls *tls = options->tls;
    pcf_tls_stream *made = *stream = malloc(sizeof *made);
    if (!made) return pcf_fail_memory(error);
    *made = (pcf_tls_stream){.tls = tls, .ssl = SSL_new(tls->context), .descriptor = descriptor};
    BIO *inner = NULL;
    if (!made->ssl || !expect_name(made, options->peer_name) ||
        !BIO_new_bio_pair(&inner, BUFFER_SIZE, &made->wire, BUFFER_SIZE)) {
        pcf_tls_stream_free(made);
        *stream = NULL;
        return pcf_fail_openssl(error, "start a TLS connection");
    }
    SSL_set_bio(made->ssl, inner, inner);
    // Before OpenSSL 3.2 one buffer takes every record, so it need only be wiped when it is freed.
    if (OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 2)
        SSL_clear_options(made->ssl, SSL_OP_CLEANSE_PLAINTEXT);
    if (pcf_admits_anyone(options)) SSL_set_verify(made->ssl, SSL_VERIFY_NONE, NULL);
    (options->listens ? SSL_set_accept_state : SSL_set_connect_state)(made->ssl);
    return PCF_OK;
}

void pcf_tls_stream_free(pcf_tls_stream *stream) {
    if (!stream) return;
    if (stream->ssl) SSL_set_options(stream->ssl, SSL_OP_CLEANSE_PLAINTEXT);
    SSL_free(stream->ssl);
    BIO_free(stream->wire);
    free(stream);
}

static pcf_status drain(pcf_tls_stream *stream, bool *is_empty, pcf_error *error) {
    *is_empty = false;
    while (BIO_ctrl_pending(stream->wire) > 0) {
        char *bytes = NULL;
        int size = BIO_nread0(stream->wire, &bytes);
        pcf_parts parts = {{{bytes, (size_t)size}}};
        PCF_TRY(pcf_socket_send(stream->descriptor, &parts, error));
        int left = (int)pcf_parts_size(&parts);
        if (left < size) BIO_nread(stream->wire, &bytes, size - left);
        if (left > 0) return PCF_OK;
    }
    *is_empty = true;
    return PCF_OK;
}

// OpenSSL has emptied the buffer by now, so there is room.
static pcf_status refill(pcf_tls_stream *stream, bool *has_more, pcf_error *error) {
    char *bytes = NULL;
    int room = BIO_nwrite0(stream->wire, &bytes);
    pcf_parts parts = {{{bytes, (size_t)room}}};
    PCF_TRY(pcf_socket_receive(stream->descriptor, &parts, error));
    int size = room - (int)pcf_parts_size(&parts);
    *has_more = size > 0;
    if (*has_more) BIO_nwrite(stream->wire, &bytes, size);
    return PCF_OK;
}

static const char *explain(const pcf_tls_stream *stream, int reason) {
    switch (reason) {
    case SSL_R_BINDER_DOES_NOT_VERIFY:
        return "the peer has a different --psk key, or its handshake was damaged";
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_HTTP_REQUEST:
    case SSL_R_UNSUPPORTED_PROTOCOL: return "what the peer sent is not TLS 1.3";
    case SSL_R_DECRYPTION_FAILED_OR_BAD_RECORD_MAC: return "the peer's data was damaged on its way";
    case SSL_R_SSLV3_ALERT_BAD_RECORD_MAC: return "our data was damaged on its way to the peer";
    case SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE: return "the peer showed no certificate";
    case SSL_R_NO_SUITABLE_SIGNATURE_ALGORITHM:
    case SSL_R_NO_SHARED_SIGNATURE_ALGORITHMS:
    case SSL_R_NO_SHARED_CIPHER:
        return stream->tls->has_shared_key
                   ? "the peer does not use --psk, or its handshake was damaged"
                   : "TLS failed";
    default:
        if (reason < SSL_AD_REASON_OFFSET) return "TLS failed: the peer's data may be damaged";
        return stream->tls->has_shared_key
                   ? "the peer refused us: the handshake was damaged, or the parties do not give "
                     "the same --psk key"
                   : "the peer refused us: check that its --ca and --peer-name accept our --cert";
    }
}

static pcf_status fail_certificate(const pcf_tls_stream *stream, pcf_error *error) {
    if (stream->tls->has_shared_key)
        return pcf_fail(error, PCF_PEER_FAULT, "the peer uses a certificate, not --psk");
    long result = SSL_get_verify_result(stream->ssl);
    if (result == X509_V_ERR_HOSTNAME_MISMATCH || result == X509_V_ERR_IP_ADDRESS_MISMATCH)
        return pcf_fail(error, PCF_PEER_FAULT,
                        "the peer's certificate is not for the name '%s' (see --peer-name)",
                        stream->peer_name);
    return pcf_fail(error, PCF_PEER_FAULT, "the peer's certificate is not accepted by --ca: %s",
                    X509_verify_cert_error_string(result));
}

// Also sends the alert that tells the peer why, if the socket takes it.
static pcf_status fail_tls(pcf_tls_stream *stream, pcf_error *error) {
    unsigned long code = ERR_peek_last_error();
    ERR_clear_error();
    bool is_empty = false;
    error->status = drain(stream, &is_empty, error);
    // The result of verifying cannot tell: under a shared key it is a failure from the start.
    if (ERR_GET_REASON(code) == SSL_R_CERTIFICATE_VERIFY_FAILED)
        return fail_certificate(stream, error);
    const char *reason = ERR_reason_error_string(code);
    if (!reason) return pcf_fail_connection(EPIPE, error);
    return pcf_fail(error, PCF_PEER_FAULT, "%s (%s)", explain(stream, ERR_GET_REASON(code)),
                    reason);
}

pcf_status pcf_tls_shake_hands(pcf_tls_stream *stream, short *awaited, pcf_error *error) {
    for (bool has_more = true; has_more;) {
        ERR_clear_error();
        int result = SSL_do_handshake(stream->ssl);
        int need = SSL_get_error(stream->ssl, result);
        if (need != SSL_ERROR_NONE && need != SSL_ERROR_WANT_READ) return fail_tls(stream, error);
        bool is_empty = false;
        PCF_TRY(drain(stream, &is_empty, error));
        *awaited = !is_empty ? POLLOUT : need == SSL_ERROR_NONE ? 0 : POLLIN;
        if (*awaited != POLLIN) break;
        PCF_TRY(refill(stream, &has_more, error));
    }
    return PCF_OK;
}

static struct iovec *first_part(pcf_parts *parts) {
    return &parts->list[parts->list[0].iov_len == 0];
}

static pcf_status write_record(pcf_tls_stream *stream, pcf_parts *parts, pcf_error *error) {
    const struct iovec *part = first_part(parts);
    size_t size = part->iov_len < RECORD_SIZE ? part->iov_len : RECORD_SIZE;
    if (++stream->records_sent % RECORDS_PER_KEY == 0 &&
        !SSL_key_update(stream->ssl, SSL_KEY_UPDATE_NOT_REQUESTED))
        return fail_tls(stream, error);
    if (!SSL_write_ex(stream->ssl, part->iov_base, size, &size)) return fail_tls(stream, error);
    pcf_parts_advance(parts, size);
    return PCF_OK;
}

pcf_status pcf_tls_send(pcf_tls_stream *stream, pcf_parts *parts, bool *is_sent, pcf_error *error) {
    do {
        while (pcf_parts_size(parts) > 0 &&
               BIO_ctrl_pending(stream->wire) + RECORD_ROOM <= BUFFER_SIZE)
            PCF_TRY(write_record(stream, parts, error));
        PCF_TRY(drain(stream, is_sent, error));
    } while (*is_sent && pcf_parts_size(parts) > 0);
    return PCF_OK;
}

pcf_status pcf_tls_receive(pcf_tls_stream *stream, pcf_parts *parts, pcf_error *error) {
    // An error that the library's caller left on this thread would make a wait look like a failure.
    if (ERR_peek_error()) ERR_clear_error();
    const struct iovec *part = first_part(parts);
    for (bool has_more = true; has_more;) {
        size_t size = 0;
        if (SSL_read_ex(stream->ssl, part->iov_base, part->iov_len, &size)) {
            pcf_parts_advance(parts, size);
            break;
        }
        if (SSL_get_error(stream->ssl, 0) != SSL_ERROR_WANT_READ) return fail_tls(stream, error);
        PCF_TRY(refill(stream, &has_more, error));
    }
    return PCF_OK;
}

pcf_status pcf_tls_export_binding(pcf_tls_stream *stream, pcf_channel_binding *binding,
                                  pcf_error *error) {
    static const char label[] = "EXPORTER-Channel-Binding";
    if (SSL_export_keying_material(stream->ssl, binding->bytes, sizeof binding->bytes, label,
                                   sizeof label - 1, NULL, 0, 0) != 1)
        return pcf_fail_openssl(error, "export a channel binding");
    return PCF_OK;
}
