// Usage: rogue cheat|pry PROG.pcf HOST:PORT
// Is Bob for a program with a public `k` and his own `b`, and exits with the library's status. The
// cheat gives a false answer in the base transfers. The other asks for every input.
#include "runtime/backends/malicious/dialogue.h"
#include "runtime/session/peer_inputs.h"

#include <libpcf.h>

__typeof__(pcf_dialogue_trade) __real_pcf_dialogue_trade;

pcf_status __wrap_pcf_dialogue_trade(pcf_dialogue *self, pcf_message message, const void *own,
                                     size_t own_size, void *peers, size_t peer_size,
                                     pcf_error *error) {
    const pcf_block128 guess = {0, 0};
    return __real_pcf_dialogue_trade(self, message,
                                     message == PCF_MESSAGE_BASE_ANSWER ? &guess : own, own_size,
                                     peers, peer_size, error);
}

pcf_status __wrap_pcf_ask_for_inputs(const pcf_job *job, const pcf_taker *taker,
                                     pcf_channel *channel, pcf_error *error) {
    (void)job, (void)taker;
    return pcf_channel_write(channel, &(uint8_t){UINT8_MAX}, 1, error);
}

static pcf_status play(pcf_instance *bob, bool pries, pcf_channel *channel, pcf_error *error) {
    const int one = 1;
    const pcf_protocol *protocol = NULL;
    PCF_TRY(pcf_protocol_secure(&protocol, PCF_MALICIOUS, error));
    PCF_TRY(pcf_instance_set(bob, "b", &one, sizeof one, error));
    PCF_TRY(pries ? pcf_instance_take_from_peer(bob, "k", error)
                  : pcf_instance_set(bob, "k", &one, sizeof one, error));
    return pcf_instance_run(bob, protocol, channel, error);
}

int main(int argc, char **argv) {
    pcf_module *module = NULL;
    pcf_instance *bob = NULL;
    pcf_channel *channel = NULL;
    pcf_error error;
    pcf_status status = argc == 4 ? pcf_module_from_file(argv[2], &module, &error) : PCF_BAD_INPUT;
    if (status == PCF_OK) status = pcf_instance_new(module, PCF_PARTY_BOB, &bob, &error);
    if (status == PCF_OK)
        status =
            pcf_tcp_open(&(pcf_tcp_options){.address = argv[3], .timeout = 120}, &channel, &error);
    if (status == PCF_OK) status = play(bob, strcmp(argv[1], "pry") == 0, channel, &error);
    pcf_channel_free(channel);
    pcf_instance_free(bob);
    pcf_module_free(module);
    return status;
}
