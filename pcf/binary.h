// Private to pcf/: what the reader and the writer of the binary form agree on.
#ifndef PCF_BINARY_H
#define PCF_BINARY_H

#include <stddef.h>
#include <stdint.h>

#define PCF_MAGIC "\x89PCF"

// The header and the checksum keep their layout in every version.
enum {
    PCF_MAGIC_SIZE = 4,
    PCF_VERSION_OFFSET = 4,
    PCF_SIZE_OFFSET = 8,
    PCF_HEADER_SIZE = 12,
    PCF_CHECKSUM_SIZE = 4,
};

enum {
    PCF_FLAGS_SHIFT = 8,   // an instruction's flags lie above its opcode, in one number
    PCF_ADDRESS_WIDTH = 0, // stands for the width of a constant that has an object
};

typedef enum pcf_section {
    PCF_SECTION_STRINGS = 1,
    PCF_SECTION_SOURCES = 2,
    PCF_SECTION_LOCATIONS = 3,
    PCF_SECTION_TYPES = 4,
    PCF_SECTION_SIGNATURE = 5,
    PCF_SECTION_CONSTANTS = 6,
    PCF_SECTION_GLOBALS = 7,
    PCF_SECTION_FUNCTIONS = 8,
    PCF_SECTION_CIRCUITS = 9, // absent if there are none
    PCF_SECTION_FIRST_UNKNOWN = 10,
    PCF_SECTION_FIRST_SKIPPABLE = 64,
} pcf_section;

// The CRC-32 of zlib and PNG.
static inline uint32_t pcf_crc32(const uint8_t *data, size_t size) {
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * UINT32_C(0xedb88320);
        table[byte] = crc;
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ table[(crc ^ data[i]) & 0xff];
    return ~crc;
}

#endif
