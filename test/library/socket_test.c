// A socket that the caller hands over gets the checks that pcf_tcp_open's own would.
#include "test/library/harness.h"

#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { OTHER_USER = 54321 };

// Two joined sockets of `user`, or false if this process cannot act as that user.
static bool join_as(uid_t user, int family, int ends[2]) {
    const uid_t own = geteuid();
    if (seteuid(user) != 0) return false;
    if (family == AF_UNIX) {
        CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    } else {
        struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        struct sockaddr *any = (struct sockaddr *)&address;
        socklen_t size = sizeof address;
        const int door = socket(AF_INET, SOCK_STREAM, 0);
        ends[0] = socket(AF_INET, SOCK_STREAM, 0);
        CHECK(door >= 0 && ends[0] >= 0 && bind(door, any, size) == 0 && listen(door, 1) == 0);
        CHECK(getsockname(door, any, &size) == 0 && connect(ends[0], any, size) == 0);
        ends[1] = accept(door, NULL, NULL);
        CHECK(ends[1] >= 0 && close(door) == 0);
    }
    CHECK(seteuid(own) == 0);
    return true;
}

static void checks_the_user(uid_t user, int family, bool listens, bool allows_remote) {
    int ends[2];
    if (!join_as(user, family, ends)) {
        puts("skipped: only root can make a socket as another user");
        return;
    }
    CHECK(write(ends[1], "PCFF\0\0\1\0", 8) == 8);
    const pcf_tcp_options options = {
        .listens = listens, .allows_remote = allows_remote, .timeout = 120};
    const bool is_allowed = allows_remote || user == geteuid();
    pcf_channel *channel = NULL;
    FAILS(pcf_channel_from_socket(ends[0], &options, &channel, error),
          is_allowed ? PCF_OK : PCF_PEER_FAULT, is_allowed ? "" : "another user");
    char first = 0;
    CHECK((read(ends[1], &first, 1) == 1) == is_allowed);
    pcf_channel_free(channel);
    close(ends[1]);
}

void test_sockets(void) {
    for (int choice = 0; choice < 16; choice++)
        checks_the_user(choice & 1 ? OTHER_USER : geteuid(), choice & 2 ? AF_INET : AF_UNIX,
                        choice & 4, choice & 8);
}
