// Usage: adopt listen|connect [insecure | CERT KEY CA [NAME]]
// Makes a channel of the socket on standard input, and exits with the library's status.
#include <libpcf.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    pcf_tls *tls = NULL;
    pcf_channel *channel = NULL;
    pcf_error error;
    pcf_status status = PCF_OK;
    if (argc > 4)
        status =
            pcf_tls_with_certificates(&(pcf_certificates){argv[2], argv[3], argv[4]}, &tls, &error);
    const pcf_tcp_options options = {.listens = strcmp(argv[1], "listen") == 0,
                                     .allows_remote = argc == 3,
                                     .timeout = 120,
                                     .tls = tls,
                                     .peer_name = argc > 5 ? argv[5] : NULL};
    if (status == PCF_OK)
        status = pcf_channel_from_socket(STDIN_FILENO, &options, &channel, &error);
    // Whoever connects is not known to be accepted until it is answered.
    char byte = 0;
    if (status == PCF_OK) status = pcf_channel_write(channel, &byte, 1, &error);
    if (status == PCF_OK) status = pcf_channel_read(channel, &byte, 1, &error);
    if (status != PCF_OK) (void)fprintf(stderr, "%s\n", error.message);
    pcf_channel_free(channel);
    pcf_tls_free(tls);
    return status;
}
