#include "api/message.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// In UTF-8, the controls from U+0080 to U+009F.
static bool starts_high_control(const uint8_t *text) {
    return text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0;
}

static bool is_low_control(uint8_t byte) {
    return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f;
}

pcf_status pcf_escape_failure(pcf_status status, pcf_error *error) {
    if (status == PCF_OK) return status;
    const pcf_error raw = *error;
    const uint8_t *text = (const uint8_t *)raw.message;
    size_t used = 0;
    for (size_t i = 0; text[i] && used + sizeof "\\xNN" <= sizeof error->message; i++) {
        bool is_control = is_low_control(text[i]) || starts_high_control(text + i) ||
                          (i > 0 && starts_high_control(text + i - 1));
        used += (size_t)snprintf(error->message + used, sizeof error->message - used,
                                 is_control ? "\\x%02x" : "%c", text[i]);
    }
    return status;
}
