// Linked into pcfrun, it goes wrong as PCF_FAULT says. A step is a write, a sync, a rename or a
// send, and steps are counted from the first write or sync after the first send.
//
//   kill N    dies before step N
//   full N    finds the disk full from step N on
//   trace 0   prints each step
//   share N   flips bit N of each share that it gives to the circuit
//   later N   does so only from its second run on
//   number N  numbers its ANDs from N, as another release might
#include "interpreter/io/clients.h"
#include "interpreter/io/parcel_bits.h"
#include "runtime/backends/garbling/engine.h"
#include "runtime/net/socket.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long number_for(const char *fault) {
    const char *wanted = getenv("PCF_FAULT");
    size_t length = strlen(fault);
    return wanted && strncmp(wanted, fault, length) == 0 ? strtol(wanted + length, NULL, 10) : -1;
}

// Says whether the disk is full.
static bool take_step(const char *name) {
    static bool has_sent;
    static long steps;
    if (syscall(SYS_gettid) != getpid()) return false; // a pulse
    bool sends = strcmp(name, "send") == 0;
    has_sent |= sends;
    if (!has_sent || (sends && steps == 0)) return false;
    steps++;
    if (number_for("trace") >= 0) (void)fprintf(stderr, "step %s\n", name);
    if (steps == number_for("kill")) (void)raise(SIGKILL);
    errno = ENOSPC;
    return number_for("full") >= 0 && steps >= number_for("full");
}

__typeof__(pwrite) __real_pwrite;
__typeof__(fsync) __real_fsync;
__typeof__(rename) __real_rename;
__typeof__(pcf_socket_send) __real_pcf_socket_send;
__typeof__(pcf_join_shares) __real_pcf_join_shares;
__typeof__(pcf_engine_new) __real_pcf_engine_new;

pcf_status __wrap_pcf_engine_new(pcf_scheme scheme, const pcf_path *path, bool garbles,
                                 pcf_channel *channel, pcf_engine **engine, pcf_error *error) {
    PCF_TRY(__real_pcf_engine_new(scheme, path, garbles, channel, engine, error));
    if (number_for("number") >= 0) (*engine)->and_number = (uint64_t)number_for("number");
    return PCF_OK;
}

// Half of it is written first.
ssize_t __wrap_pwrite(int descriptor, const void *data, size_t size, off_t offset) {
    if (take_step("write")) return -1;
    return __real_pwrite(descriptor, data, size > 128 ? size / 2 : size, offset);
}

int __wrap_fsync(int descriptor) {
    struct stat status;
    bool is_folder = fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
    return take_step(is_folder ? "sync-folder" : "sync") ? -1 : __real_fsync(descriptor);
}

int __wrap_rename(const char *from, const char *to) {
    return take_step("rename") ? -1 : __real_rename(from, to);
}

pcf_status __wrap_pcf_socket_send(int descriptor, pcf_parts *parts, pcf_error *error) {
    take_step("send");
    return __real_pcf_socket_send(descriptor, parts, error);
}

static long runs;

__typeof__(pcf_admit_clients) __real_pcf_admit_clients;

bool __wrap_pcf_admit_clients(machine *m, placed_parameters all) {
    bool are_sound = __real_pcf_admit_clients(m, all);
    runs++;
    return are_sound;
}

// Flips the bit if it is among those, and flips it back when it is called again.
static void flip(machine *m, const uint8_t *const shares[2], uint64_t first, uint32_t count) {
    uint8_t *own = (uint8_t *)shares[holds_parcels(m, 1)];
    const long bit =
        runs > 0 && number_for("later") >= 0 ? number_for("later") : number_for("share");
    if (bit >= 0 && (uint64_t)bit - first < count) own[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

void __wrap_pcf_join_shares(machine *m, const uint8_t *const shares[2], uint64_t first,
                            uint32_t count, uint32_t index, pcf_bit *bits) {
    flip(m, shares, first, count);
    __real_pcf_join_shares(m, shares, first, count, index, bits);
    flip(m, shares, first, count);
}

__typeof__(pcf_is_altered) __real_pcf_is_altered;

pcf_bit __wrap_pcf_is_altered(machine *m, const uint8_t *const shares[2], const pcf_bit *message,
                              uint32_t count) {
    flip(m, shares, UINT64_C(8) * bytes_for(count), 2 * TAG_BITS);
    pcf_bit verdict = __real_pcf_is_altered(m, shares, message, count);
    flip(m, shares, UINT64_C(8) * bytes_for(count), 2 * TAG_BITS);
    return verdict;
}
