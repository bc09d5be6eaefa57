// Where a program may fault on a secret, and who would learn that it did.
#pragma once

#include "tools/report/Disclosure.h"

namespace pcf {

struct SecretFaults {
    // The C library's go to the lines that call it.
    std::vector<Opening> places;
    pcf_parties learners = PCF_PARTY_NOBODY;
};

SecretFaults findSecretFaults(const pcf_program &program);

} // namespace pcf
