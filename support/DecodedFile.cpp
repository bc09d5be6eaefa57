#include "support/DecodedFile.h"

#include "support/Error.h"

#include <utility>

namespace pcf {
namespace {

constexpr size_t pieceSize = size_t{1} << 15;

struct PieceSink {
    using Ch = char;
    void Put(char byte) { piece += byte; }

    SecretText &piece;
};

} // namespace

void DecodedFile::read(SecretText &piece) {
    piece.clear();
    if (std::exchange(isUnitSpent, false)) units.Take();
    if (units.GetType() == rapidjson::kUTF8) {
        if (bytes.takenPastEnd != 0) return;
        piece += static_cast<char>(units.Peek());
        piece += bytes.takeBuffered();
        isUnitSpent = true;
        return;
    }
    using ToUtf8 = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    PieceSink sink{piece};
    bool isSound = true;
    while (isSound && bytes.takenPastEnd == 0 && piece.size() < pieceSize && !isUnitSpent) {
        isUnitSpent = units.Peek() == '\n';
        if (isUnitSpent)
            piece += '\n';
        else
            isSound = ToUtf8::Transcode(units, sink);
    }
    const size_t unitSize = units.GetType() < rapidjson::kUTF32LE ? 2 : 4;
    if (!isSound || bytes.takenPastEnd % unitSize != 0)
        throw Error(source().name() + ": this UTF-" + std::to_string(8 * unitSize) +
                    " text is damaged");
}

// The encoding shows in four bytes. Only a line of no inputs is shorter, and must not wait for
// them.
DecodedFile::Bytes::Bytes(const std::string &path) : file(path) {
    refill();
    const size_t size = buffer.size();
    if (size >= first.size() || buffer == "{}\n") return;
    buffer.resize(first.size());
    buffer.resize(size + file.read(&buffer[size], first.size() - size));
}

// A file of fewer than four bytes is repeated, which keeps its mark and its pattern of zeros.
const char *DecodedFile::Bytes::Peek4() {
    if (buffer.empty()) return nullptr;
    for (size_t i = 0; i < first.size(); i++) first[i] = buffer[i % buffer.size()];
    return first.data();
}

char DecodedFile::Bytes::Take() {
    if (next == buffer.size()) refill();
    if (next < buffer.size()) return buffer[next++];
    takenPastEnd++;
    return 0;
}

std::string_view DecodedFile::Bytes::takeBuffered() {
    return std::string_view(buffer).substr(std::exchange(next, buffer.size()));
}

void DecodedFile::Bytes::refill() {
    buffer.resize(pieceSize);
    buffer.resize(file.readSome(buffer.data(), pieceSize));
    next = 0;
}

} // namespace pcf
