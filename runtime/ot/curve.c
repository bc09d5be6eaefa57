#include "runtime/ot/curve.h"

#include "runtime/base/failure.h"

#include <openssl/err.h>
#include <openssl/obj_mac.h>

EC_GROUP *pcf_curve_new_group(void) {
    return EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
}

pcf_status pcf_curve_check(pcf_curve *self, bool succeeded) {
    return succeeded ? PCF_OK : pcf_fail_openssl(&self->error, "compute on the curve P-256");
}

pcf_status pcf_curve_open(pcf_curve *self, const EC_GROUP *group) {
    *self = (pcf_curve){.group = group, .numbers = BN_CTX_new(), .scalar = BN_new()};
    if (self->scalar) BN_set_flags(self->scalar, BN_FLG_CONSTTIME);
    self->point = EC_POINT_new(group);
    self->other = EC_POINT_new(group);
    return pcf_curve_check(self, self->numbers && self->scalar && self->point && self->other);
}

void pcf_curve_close(pcf_curve *self) {
    BN_CTX_free(self->numbers);
    BN_clear_free(self->scalar);
    EC_POINT_clear_free(self->point);
    EC_POINT_clear_free(self->other);
}

static pcf_status fail_point(pcf_curve *self) {
    ERR_clear_error();
    return pcf_fail(&self->error, PCF_PEER_FAULT,
                    "the peer sent an invalid curve point for oblivious transfer");
}

// OpenSSL checks that the point is on the curve. The curve's order is prime and this form cannot
// hold the point at infinity, so that is enough.
pcf_status pcf_curve_decode(pcf_curve *self, const uint8_t *bytes, EC_POINT *point) {
    if (bytes[0] != POINT_CONVERSION_UNCOMPRESSED ||
        EC_POINT_oct2point(self->group, point, bytes, PCF_POINT_SIZE, self->numbers) != 1)
        return fail_point(self);
    return PCF_OK;
}

pcf_status pcf_curve_encode(pcf_curve *self, const EC_POINT *point, uint8_t *bytes) {
    // Only a peer that sends a point made to cancel can bring this about.
    if (EC_POINT_is_at_infinity(self->group, point)) return fail_point(self);
    return pcf_curve_check(
        self, EC_POINT_point2oct(self->group, point, POINT_CONVERSION_UNCOMPRESSED, bytes,
                                 PCF_POINT_SIZE, self->numbers) == PCF_POINT_SIZE);
}

pcf_status pcf_curve_pick(pcf_curve *self, uint8_t *scalar) {
    const EC_GROUP *group = self->group;
    return pcf_curve_check(
        self, BN_priv_rand_range(self->scalar, EC_GROUP_get0_order(group)) == 1 &&
                  BN_bn2binpad(self->scalar, scalar, PCF_SCALAR_SIZE) == PCF_SCALAR_SIZE &&
                  EC_POINT_mul(group, self->point, self->scalar, NULL, NULL, self->numbers) == 1);
}

pcf_status pcf_curve_multiply(pcf_curve *self, const uint8_t *scalar, const EC_POINT *point,
                              EC_POINT *product) {
    return pcf_curve_check(self, BN_bin2bn(scalar, PCF_SCALAR_SIZE, self->scalar) &&
                                     EC_POINT_mul(self->group, product, NULL, point, self->scalar,
                                                  self->numbers) == 1);
}

pcf_status pcf_curve_complement(pcf_curve *self, const EC_POINT *total) {
    const EC_GROUP *group = self->group;
    return pcf_curve_check(
        self, EC_POINT_invert(group, self->point, self->numbers) == 1 &&
                  EC_POINT_add(group, self->point, self->point, total, self->numbers) == 1);
}

pcf_status pcf_curve_encode_if(pcf_curve *self, uint8_t mask, uint8_t *bytes) {
    uint8_t other[PCF_POINT_SIZE] = {0};
    PCF_TRY(pcf_curve_encode(self, self->point, other));
    for (size_t i = 0; i < PCF_POINT_SIZE; i++) bytes[i] ^= mask & (bytes[i] ^ other[i]);
    OPENSSL_cleanse(other, sizeof other);
    return PCF_OK;
}
