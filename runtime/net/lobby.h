// Where callers wait until one proves to be the peer, so that no stray can keep the peer out.
#ifndef PCF_RUNTIME_NET_LOBBY_H
#define PCF_RUNTIME_NET_LOBBY_H

#include "runtime/net/address.h"
#include "runtime/net/connection.h"

// Callers that may be proving themselves at once. One more turns out the least promising.
enum { PCF_LOBBY_SIZE = 64 };

typedef struct pcf_lobby pcf_lobby;

// `listeners` has a listening socket for each endpoint. They stay the caller's, and like the
// options must outlive it.
PCF_MUST_CHECK pcf_status pcf_lobby_new(const pcf_tcp_options *options,
                                        const pcf_endpoints *endpoints, const int *listeners,
                                        pcf_lobby **lobby, pcf_error *error);

// Waits until `seconds` after `start`. The other callers stay.
PCF_MUST_CHECK pcf_status pcf_admit_peer(pcf_lobby *self, double start, double seconds,
                                         pcf_connection **peer, pcf_error *error);

// Refuses those that are left. Null is allowed.
void pcf_lobby_free(pcf_lobby *self);

#endif
