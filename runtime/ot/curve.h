// Arithmetic on P-256, for the base OTs.
#ifndef PCF_RUNTIME_OT_CURVE_H
#define PCF_RUNTIME_OT_CURVE_H

#include "libpcf/status.h"

#include <openssl/ec.h>
#include <stdbool.h>
#include <stdint.h>

enum { PCF_POINT_SIZE = 65, PCF_SCALAR_SIZE = 32 };

// One thread's scratch values. Each function leaves its failure in `error`.
typedef struct pcf_curve {
    const EC_GROUP *group;
    BN_CTX *numbers;
    BIGNUM *scalar;
    EC_POINT *point, *other;
    pcf_error error;
} pcf_curve;

// Null if OpenSSL fails. Threads may share it.
EC_GROUP *pcf_curve_new_group(void);

// It must be closed after a failure too.
PCF_MUST_CHECK pcf_status pcf_curve_open(pcf_curve *self, const EC_GROUP *group);
void pcf_curve_close(pcf_curve *self);

// For the result of one of OpenSSL's own functions.
PCF_MUST_CHECK pcf_status pcf_curve_check(pcf_curve *self, bool succeeded);

// A point that is off the curve, or at infinity, is a PCF_PEER_FAULT.
PCF_MUST_CHECK pcf_status pcf_curve_decode(pcf_curve *self, const uint8_t *bytes, EC_POINT *point);
PCF_MUST_CHECK pcf_status pcf_curve_encode(pcf_curve *self, const EC_POINT *point, uint8_t *bytes);

// Picks a scalar, and sets `point` to that multiple of the generator.
PCF_MUST_CHECK pcf_status pcf_curve_pick(pcf_curve *self, uint8_t *scalar);

PCF_MUST_CHECK pcf_status pcf_curve_multiply(pcf_curve *self, const uint8_t *scalar,
                                             const EC_POINT *point, EC_POINT *product);

// Replaces `point` by `total` minus it.
PCF_MUST_CHECK pcf_status pcf_curve_complement(pcf_curve *self, const EC_POINT *total);

// Replaces `bytes` by the encoding of `point` if `mask` is all ones, without branching on it.
PCF_MUST_CHECK pcf_status pcf_curve_encode_if(pcf_curve *self, uint8_t mask, uint8_t *bytes);

#endif
