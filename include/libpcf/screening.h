// Finds, with no peer, the asserts that one party's own inputs fail, like pcfrun --check.
#ifndef LIBPCF_SCREENING_H
#define LIBPCF_SCREENING_H

#include "libpcf/session.h"

#ifdef __cplusplus
extern "C" {
#endif

// Told of a line with asserts that the program may reach. They all hold, unless `is_decided` is
// false: some then depend on what this party does not have. `file` is empty if there is no line.
typedef void (*pcf_finder)(void *state, const char *file, uint32_t line, bool is_decided);

// Runs the program in the clear on this party's inputs. Those that the peer sets may be missing.
// PCF_PROGRAM_FAULT, with the line, if an assert or a pcf_bound fails whatever the other inputs
// are. Otherwise it tells `finder`, which may be null, of each line once. Its time depends on the
// secrets.
PCF_MUST_CHECK pcf_status pcf_instance_screen(pcf_instance *instance, pcf_finder finder,
                                              void *state, pcf_error *error);

// The same, but only up to the first joint work, and for a time that the inputs' size bounds.
PCF_MUST_CHECK pcf_status pcf_instance_screen_briefly(pcf_instance *instance, pcf_error *error);

// The same again, for when the peer is already there: its steps do not depend on the secrets. So it
// leaves out the asserts that stand under a secret condition, or that read at a secret index.
PCF_MUST_CHECK pcf_status pcf_instance_screen_evenly(pcf_instance *instance, pcf_error *error);

// Ends the session in place of a run that would fail a check. The peer's run then fails with
// PCF_PROGRAM_FAULT, before it uses any secret. It is not for a program with clients.
void pcf_session_withdraw(pcf_session *session);

#ifdef __cplusplus
}
#endif
#endif
