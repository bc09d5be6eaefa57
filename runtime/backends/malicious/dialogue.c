#include "runtime/backends/malicious/dialogue.h"

#include "runtime/base/failure.h"

// A message's kind is not sent, as both parties know what comes next. It lets a test stand between
// a party and these two functions, and deviate.

pcf_status pcf_dialogue_trade(pcf_dialogue *self, pcf_message message, const void *own,
                              size_t own_size, void *peers, size_t peer_size, pcf_error *error) {
    (void)message;
    self->flights++;
    return pcf_channel_exchange(self->channel, own, own_size, peers, peer_size, error);
}

pcf_status pcf_dialogue_send(pcf_dialogue *self, pcf_message message, const void *own, size_t size,
                             pcf_error *error) {
    (void)message;
    return pcf_channel_write(self->channel, own, size, error);
}

pcf_status pcf_dialogue_require(pcf_dialogue *self, pcf_check check, bool holds, pcf_error *error) {
    static const char *const findings[PCF_CHECKS] = {
        [PCF_CHECK_COMMITMENT] = "opened a commitment to something else",
        [PCF_CHECK_BASE_PROOF] = "set a false challenge in the base transfers",
        [PCF_CHECK_BASE_ANSWER] = "gave a false answer in the base transfers",
        [PCF_CHECK_TREES] = "sent seeds that do not fit together",
        [PCF_CHECK_CHOICES] = "made inconsistent choices in oblivious transfer",
        [PCF_CHECK_TRIPLES] = "spoilt a triple",
        [PCF_CHECK_OPENING] = "opened a false share",
        [PCF_CHECK_RECALL] = "changed an input that had entered",
        [PCF_CHECK_LABELS] = "claimed labels that evaluation does not give",
        [PCF_CHECK_GATES] = "garbled a gate wrongly",
    };
    if (holds) return PCF_OK;
    self->has_caught_cheat = true;
    return pcf_fail(error, PCF_PEER_FAULT,
                    "the peer cheated: %s %s, so there is no result. Find out why before you run "
                    "with this peer again",
                    pcf_is_alice(self) ? "Bob" : "Alice", findings[check]);
}

pcf_status pcf_dialogue_hash(const pcf_dialogue *self, uint64_t series, pcf_hashing work,
                             pcf_error *error) {
    work.key = self->hash_key ^ (pcf_block128) { 0, series };
    return self->path->hash(&work) ? PCF_OK : pcf_fail_openssl(error, "run AES");
}

void pcf_dialogue_close(pcf_dialogue *self) {
    pcf_room_free(&self->own);
    pcf_room_free(&self->peers);
    pcf_room_free(&self->rows);
}
