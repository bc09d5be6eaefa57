// The value of --security.
#pragma once

#include "libpcf/protocol.h"
#include "support/Error.h"
#include "support/Text.h"

namespace pcf {

inline pcf_security securityNamed(const std::string &level) {
    if (level == "semi-honest") return PCF_SEMI_HONEST;
    if (level == "malicious") return PCF_MALICIOUS;
    throw Error("--security takes semi-honest or malicious, not " + quote(level));
}

} // namespace pcf
