#include "pcf/scanner.h"

#include "pcf/shape.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool pcf_is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '.';
}

void pcf_scan_fail(const pcf_scanner *scanner, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    pcf_task_fail(scanner->task, "line %u: %s", scanner->line, reason);
}

void pcf_scan_expected(pcf_scanner *scanner, const char *what) {
    char next = pcf_scan_peek(scanner);
    if (next == '\n') pcf_scan_fail(scanner, "expected %s before the end of the line", what);
    if (next < ' ' || next > '~')
        pcf_scan_fail(scanner, "expected %s, found byte 0x%02x", what, (uint8_t)next);
    int length = 1;
    while (length < 40 && pcf_is_name_character(scanner->next[length])) length++;
    pcf_scan_fail(scanner, "expected %s, found '%.*s'", what, length, scanner->next);
}

char pcf_scan_peek(pcf_scanner *scanner) {
    scanner->next += strspn(scanner->next, " \t\r");
    if (*scanner->next == ';') scanner->next += strcspn(scanner->next, "\n");
    if (*scanner->next == '\0') return '\n';
    return *scanner->next;
}

bool pcf_scan_next_line(pcf_scanner *scanner) {
    if (pcf_scan_peek(scanner) != '\n') pcf_scan_expected(scanner, "the end of the line");
    if (*scanner->next == '\0') return false;
    scanner->next++;
    scanner->line++;
    return true;
}

bool pcf_scan_accept(pcf_scanner *scanner, const char *token) {
    size_t length = strlen(token);
    if (pcf_scan_peek(scanner) == '\n' || strncmp(scanner->next, token, length) != 0) return false;
    if (pcf_is_name_character(*token) && pcf_is_name_character(scanner->next[length])) return false;
    scanner->next += length;
    return true;
}

void pcf_scan_expect(pcf_scanner *scanner, const char *token) {
    if (pcf_scan_accept(scanner, token)) return;
    char quoted[32];
    (void)snprintf(quoted, sizeof quoted, "'%s'", token);
    pcf_scan_expected(scanner, quoted);
}

const char *pcf_scan_name(pcf_scanner *scanner) {
    if (!pcf_is_name_character(pcf_scan_peek(scanner))) pcf_scan_expected(scanner, "a name");
    const char *start = scanner->next;
    while (pcf_is_name_character(*scanner->next)) scanner->next++;
    return pcf_task_copy(scanner->task, start, (size_t)(scanner->next - start));
}

// 16 if `c` is no digit.
static uint32_t digit_value(char c) {
    if (c >= '0' && c <= '9') return (uint32_t)(c - '0');
    if (c >= 'a' && c <= 'f') return (uint32_t)(c - 'a' + 10);
    if (c >= 'A' && c <= 'F') return (uint32_t)(c - 'A' + 10);
    return 16;
}

static uint8_t scan_escape(pcf_scanner *scanner) {
    char c = *scanner->next++;
    if (c == 'n') return '\n';
    if (c == 't') return '\t';
    if (c == '"' || c == '\\') return (uint8_t)c;
    if (digit_value(c) == 16 || digit_value(*scanner->next) == 16)
        pcf_scan_fail(scanner, "a backslash needs n, t, \", \\ or two hex digits after it");
    return (uint8_t)(digit_value(c) << 4 | digit_value(*scanner->next++));
}

void pcf_scan_bytes(pcf_scanner *scanner, pcf_buffer *to) {
    if (!pcf_scan_accept(scanner, "\"")) pcf_scan_expected(scanner, "a string");
    for (char c = *scanner->next++; c != '"'; c = *scanner->next++) {
        if (c == '\n' || c == '\0') pcf_scan_fail(scanner, "a string has no closing quote");
        pcf_buffer_byte(to, c == '\\' ? scan_escape(scanner) : (uint8_t)c);
    }
}

const char *pcf_scan_string(pcf_scanner *scanner) {
    pcf_buffer bytes = {.task = scanner->task};
    pcf_scan_bytes(scanner, &bytes);
    const char *text = pcf_task_copy(scanner->task, bytes.data, bytes.size);
    if (strlen(text) != bytes.size) pcf_scan_fail(scanner, "this string cannot hold a NUL");
    return text;
}

static void set_bits(const pcf_scanner *scanner, const char *digits, uint8_t *bytes, uint32_t width,
                     size_t position, uint64_t bits) {
    for (; bits != 0; bits >>= 1, position++) {
        if (position >= width) pcf_scan_fail(scanner, "%.40s does not fit %u bits", digits, width);
        bytes[position / 8] |= (uint8_t)((bits & 1) << position % 8);
    }
}

void pcf_scan_digits(const pcf_scanner *scanner, const char *digits, uint8_t *bytes,
                     uint32_t width) {
    size_t length = strlen(digits);
    bool is_hex = length > 2 && strncmp(digits, "0x", 2) == 0;
    uint64_t decimal = 0;
    for (size_t i = is_hex ? 2 : 0; i < length; i++) {
        uint32_t digit = digit_value(digits[i]);
        if (digit >= (is_hex ? 16 : 10)) pcf_scan_fail(scanner, "%.40s is not a number", digits);
        if (is_hex)
            set_bits(scanner, digits, bytes, width, 4 * (length - 1 - i), digit);
        else if (decimal > (UINT64_MAX - digit) / 10)
            pcf_scan_fail(scanner, "%.40s passes 64 bits, so write it in hex", digits);
        else
            decimal = 10 * decimal + digit;
    }
    set_bits(scanner, digits, bytes, width, 0, decimal);
}

static uint64_t scan_number(pcf_scanner *scanner, uint32_t width) {
    if (digit_value(pcf_scan_peek(scanner)) >= 10) pcf_scan_expected(scanner, "a number");
    // A circuit has millions of short numbers, which must not each leave a copy in the task.
    enum { DIGITS_THAT_FIT = 9 };
    size_t length = strspn(scanner->next, "0123456789");
    if (length <= DIGITS_THAT_FIT && !pcf_is_name_character(scanner->next[length])) {
        uint32_t number = 0;
        for (; length > 0; length--) number = 10 * number + digit_value(*scanner->next++);
        return number;
    }
    uint8_t bytes[8] = {0};
    pcf_scan_digits(scanner, pcf_scan_name(scanner), bytes, width);
    return pcf_word_at(bytes);
}

uint32_t pcf_scan_u32(pcf_scanner *scanner) {
    return (uint32_t)scan_number(scanner, 32);
}

uint64_t pcf_scan_u64(pcf_scanner *scanner) {
    return scan_number(scanner, 64);
}

uint32_t pcf_scan_width(pcf_scanner *scanner) {
    uint32_t width = pcf_scan_u32(scanner);
    if (width == 0 || width > PCF_MAX_WIDTH)
        pcf_scan_fail(scanner, "a width must be 1 to %d, not %u", PCF_MAX_WIDTH, width);
    return width;
}
