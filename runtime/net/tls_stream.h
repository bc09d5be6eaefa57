// TLS over a connected socket. No call waits.
#ifndef PCF_RUNTIME_NET_TLS_STREAM_H
#define PCF_RUNTIME_NET_TLS_STREAM_H

#include "libpcf/tcp.h"
#include "runtime/channel/channel.h"
#include "runtime/net/socket.h"

typedef struct pcf_tls_stream pcf_tls_stream;

// The peer's certificate must bear the options' `peer_name`, a DNS name or an IP address, unless
// that is null. The socket stays the caller's.
PCF_MUST_CHECK pcf_status pcf_tls_stream_new(const pcf_tcp_options *options, int descriptor,
                                             pcf_tls_stream **stream, pcf_error *error);

// Null is allowed.
void pcf_tls_stream_free(pcf_tls_stream *stream);

// Goes on with the handshake. `awaited` gets the poll event that it needs, or 0 once it is done.
PCF_MUST_CHECK pcf_status pcf_tls_shake_hands(pcf_tls_stream *stream, short *awaited,
                                              pcf_error *error);

// Once the handshake is done.
PCF_MUST_CHECK pcf_status pcf_tls_export_binding(pcf_tls_stream *stream,
                                                 pcf_channel_binding *binding, pcf_error *error);

// `is_sent` says that all of `parts`, and all that was taken before, has reached the socket.
PCF_MUST_CHECK pcf_status pcf_tls_send(pcf_tls_stream *stream, pcf_parts *parts, bool *is_sent,
                                       pcf_error *error);

// If it gives nothing, there is nothing to give until the socket is readable.
PCF_MUST_CHECK pcf_status pcf_tls_receive(pcf_tls_stream *stream, pcf_parts *parts,
                                          pcf_error *error);

#endif
