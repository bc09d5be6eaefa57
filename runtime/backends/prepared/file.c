#include "runtime/backends/prepared/file.h"

#include "runtime/backends/prepared/guard.h"
#include "runtime/base/failure.h"
#include "runtime/base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { TAIL_OFFSET = PCF_ENVELOPE_SIZE + sizeof(pcf_prepared_header), PIECE = 1 << 16 };

_Static_assert(sizeof(pcf_prepared_header) == 168, "docs/stored.md gives the layout");

static const char spent_mark[] = "USED";

uint64_t pcf_prepared_table_bytes(const pcf_prepared_header *header) {
    return header->and_count * pcf_table_size((pcf_scheme)header->binding.scheme);
}

uint64_t pcf_prepared_seals_offset(const pcf_prepared_header *header) {
    return pcf_prepared_table_bytes(header) + header->bob_bits * sizeof(pcf_block128);
}

pcf_status pcf_prepared_create(pcf_prepared_file *file, const char *path, pcf_error *error) {
    PCF_TRY(pcf_check_destination(PCF_FILE_PREPARED, path, error));
    return pcf_draft_open(&file->draft, path, error);
}

pcf_status pcf_prepared_append(pcf_prepared_file *file, const void *data, size_t size,
                               pcf_error *error) {
    file->tail_size += size;
    return pcf_write_bytes_at(file->draft.descriptor, file->draft.path.text, data, size,
                              TAIL_OFFSET + file->tail_size - size, error);
}

pcf_status pcf_prepared_read(const pcf_prepared_file *file, void *data, size_t size,
                             uint64_t offset, pcf_error *error) {
    return pcf_read_bytes_at(file->draft.descriptor, file->draft.path.text, data, size,
                             TAIL_OFFSET + offset, error);
}

// Damage is found before the file is spent.
static pcf_status find_checksum(const pcf_prepared_file *file, uint8_t checksum[16],
                                pcf_error *error) {
    XXH3_state_t *state = XXH3_createState();
    if (!state) return pcf_fail_memory(error);
    XXH3_128bits_reset(state);
    uint8_t piece[PIECE];
    pcf_status status = PCF_OK;
    for (uint64_t done = 0; status == PCF_OK && done < file->tail_size; done += PIECE) {
        size_t size = pcf_smaller(file->tail_size - done, PIECE);
        status = pcf_prepared_read(file, piece, size, done, error);
        if (status == PCF_OK) XXH3_128bits_update(state, piece, size);
    }
    XXH128_canonicalFromHash((XXH128_canonical_t *)checksum, XXH3_128bits_digest(state));
    XXH3_freeState(state);
    OPENSSL_cleanse(piece, sizeof piece);
    return status;
}

static pcf_status write_header(const pcf_prepared_file *file, const pcf_prepared_header *header,
                               const char *mark, pcf_error *error) {
    pcf_bytes head;
    PCF_TRY(pcf_envelope_new(PCF_FILE_PREPARED, mark, sizeof *header, &head, error));
    memcpy(head.data + PCF_BODY_OFFSET, header, sizeof *header);
    pcf_status status = pcf_envelope_seal(&head, error);
    if (status == PCF_OK)
        status = pcf_write_bytes_at(file->draft.descriptor, file->draft.path.text, head.data,
                                    head.size, 0, error);
    pcf_wipe_bytes(&head);
    return status;
}

pcf_status pcf_prepared_keep(pcf_prepared_file *file, pcf_error *error) {
    PCF_TRY(find_checksum(file, file->header.tail_checksum, error));
    PCF_TRY(write_header(file, &file->header, PCF_MARK_GOOD, error));
    return pcf_draft_keep(&file->draft, true, error);
}

static pcf_record record_of(const pcf_prepared_file *file) {
    return (pcf_record){PCF_FILE_PREPARED, (pcf_parties)file->header.binding.role, file->header.id};
}

static bool is_sound(const pcf_prepared_header *header, uint64_t size) {
    const pcf_binding *binding = &header->binding;
    const uint64_t most = UINT64_C(1) << 56;
    if (binding->scheme >= PCF_SCHEME_COUNT || header->is_whole > 1 || header->and_count > most ||
        header->bob_bits > most || header->opened_bits > most || header->opening_count > most ||
        memcmp(binding->zeros, (pcf_binding){0}.zeros, sizeof binding->zeros) != 0)
        return false;
    if (binding->role == PCF_PARTY_ALICE)
        return size == header->is_whole * ((header->opened_bits + 7) / 8);
    return binding->role == PCF_PARTY_BOB &&
           size == pcf_prepared_seals_offset(header) + header->opening_count * sizeof(pcf_seals);
}

static pcf_status read_header(pcf_prepared_file *file, const char *name, uint8_t head[TAIL_OFFSET],
                              pcf_error *error) {
    struct stat status;
    if (fstat(file->draft.descriptor, &status) != 0)
        return pcf_fail_file("read", name, errno, error);
    size_t size = pcf_smaller((size_t)status.st_size, TAIL_OFFSET);
    PCF_TRY(pcf_read_bytes_at(file->draft.descriptor, name, head, size, 0, error));
    pcf_cursor body;
    PCF_TRY(pcf_envelope_open(PCF_FILE_PREPARED, name, head, size, &body, error));
    file->tail_size = (uint64_t)status.st_size - size;
    file->is_spent = pcf_has_mark(head, spent_mark);
    if (file->is_spent || (pcf_has_mark(head, PCF_MARK_GOOD) &&
                           pcf_take_copy(&body, &file->header, sizeof file->header) &&
                           is_sound(&file->header, file->tail_size)))
        return PCF_OK;
    return pcf_fail_damaged(PCF_FILE_PREPARED, name, error);
}

static pcf_status check_unspent(const pcf_prepared_file *file, const char *name, pcf_error *error) {
    if (!file->is_spent) return pcf_ledger_check(file->ledger, record_of(file), name, error);
    return pcf_fail(error, PCF_BAD_INPUT,
                    "the prepared file '%s' has been used already; run --prepare again", name);
}

pcf_status pcf_prepared_open(pcf_prepared_file *file, const char *path, const pcf_ledger *ledger,
                             pcf_error *error) {
    pcf_draft *draft = &file->draft;
    file->ledger = ledger;
    PCF_TRY(pcf_name_file(&draft->path, path, "", error));
    draft->descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (draft->descriptor < 0) return pcf_fail_file("open", path, errno, error);
    draft->is_open = draft->is_named = true;
    // Another run of this very file may have a ledger of its own.
    if (flock(draft->descriptor, LOCK_EX | LOCK_NB) != 0)
        return errno != EWOULDBLOCK
                   ? pcf_fail_file("lock", path, errno, error)
                   : pcf_fail(error, PCF_BAD_INPUT,
                              "the prepared file '%s' is busy: another run is using it", path);
    uint8_t head[TAIL_OFFSET], checksum[sizeof file->header.tail_checksum];
    pcf_status status = read_header(file, path, head, error);
    OPENSSL_cleanse(head, sizeof head);
    PCF_TRY(status);
    PCF_TRY(check_unspent(file, path, error));
    PCF_TRY(find_checksum(file, checksum, error));
    if (memcmp(checksum, file->header.tail_checksum, sizeof checksum) != 0)
        return pcf_fail_damaged(PCF_FILE_PREPARED, path, error);
    return PCF_OK;
}

pcf_status pcf_prepared_check(const pcf_prepared_file *file, const pcf_binding *binding,
                              bool has_inputs, pcf_error *error) {
    const pcf_binding *own = &file->header.binding;
    const char *name = file->draft.path.text, *mismatch = NULL;
    PCF_TRY(check_unspent(file, name, error));
    if (own->role != binding->role)
        mismatch = own->role == PCF_PARTY_ALICE ? "is Alice's" : "is Bob's";
    else if (own->interpreter_version != binding->interpreter_version ||
             own->protocol_version != binding->protocol_version)
        mismatch = "is for the gates of another release; run --prepare again";
    else if (memcmp(own->program, binding->program, sizeof own->program) != 0)
        mismatch = "is for another program";
    else if (own->scheme != binding->scheme)
        mismatch = own->scheme == PCF_HALF_GATES ? "needs --backend half-gates"
                                                 : "needs --backend three-halves";
    else if (has_inputs && memcmp(own->inputs, binding->inputs, sizeof own->inputs) != 0)
        mismatch = "is for other public inputs";
    if (!mismatch) return PCF_OK;
    return pcf_fail(error, PCF_BAD_INPUT, "the prepared file '%s' %s", name, mismatch);
}

pcf_status pcf_prepared_spend(pcf_prepared_file *file, pcf_error *error) {
    const char *path = file->draft.path.text;
    file->is_spent = true;
    PCF_TRY(pcf_ledger_add(file->ledger, record_of(file), path, error));
    PCF_TRY(pcf_ledger_sync(file->ledger, error));
    PCF_TRY(write_header(file, &(pcf_prepared_header){0}, spent_mark, error));
    file->is_stub = true;
    return fsync(file->draft.descriptor) == 0 ? PCF_OK : pcf_fail_file("sync", path, errno, error);
}

void pcf_prepared_close(pcf_prepared_file *file) {
    if (file->is_stub) (void)!ftruncate(file->draft.descriptor, TAIL_OFFSET); // only to save room
    pcf_draft_close(&file->draft);
    OPENSSL_cleanse(file, sizeof *file);
}
