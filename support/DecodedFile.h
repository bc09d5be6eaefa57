// A file's text as UTF-8, a piece at a time. RapidJSON finds the encoding and decodes it.
#pragma once

#include "support/Files.h"
#include "support/Secret.h"

#include <array>
#include <rapidjson/encodedstream.h>

namespace pcf {

class DecodedFile {
public:
    // "-" is standard input.
    explicit DecodedFile(const std::string &path) : bytes(path), units(bytes) {}

    // Replaces `piece`, which is left empty only at the end. A file in UTF-8 is passed on
    // unchecked, so that a stray byte in a title or an unused column does no harm. It does not wait
    // for more of a pipe once it has a whole line.
    void read(SecretText &piece);

    [[nodiscard]] const InputFile &source() const { return bytes.file; }

private:
    // RapidJSON's byte stream. Its own cannot tell a NUL from the end, and ignores read errors.
    struct Bytes {
        using Ch = char;

        explicit Bytes(const std::string &path);
        Bytes(const Bytes &) = delete;
        Bytes &operator=(const Bytes &) = delete;
        ~Bytes() { explicit_bzero(first.data(), first.size()); }

        const char *Peek4();
        char Take();
        std::string_view takeBuffered();
        void refill();

        InputFile file;
        SecretText buffer;
        size_t next = 0;
        size_t takenPastEnd = 0;
        std::array<char, 4> first{};
    };

    Bytes bytes;
    rapidjson::AutoUTFInputStream<unsigned, Bytes> units; // one unit ahead
    bool isUnitSpent = false;                             // unless that has been passed on
};

} // namespace pcf
