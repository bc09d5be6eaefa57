#include "libpcf/screening.h"

#include "api/instance.h"
#include "api/message.h"
#include "interpreter/screening/screening.h"
#include "runtime/base/failure.h"
#include "runtime/session/handshake.h"

#include <stdlib.h>

// An open parameter's size is a secret, so it stays unknown.
static screened_parameter view_of(const pcf_instance *self, uint32_t index) {
    const pcf_parameter *parameter = pcf_instance_parameter(self, index);
    const pcf_argument *argument = &self->arguments[index];
    if (pcf_parameter_is_open(parameter)) return (screened_parameter){0};
    if (argument->image) return (screened_parameter){argument->image, argument->size, true};
    size_t size = 0;
    const bool has_size =
        pcf_instance_shape(self, parameter->name, &size, NULL, &(pcf_error){0}) == PCF_OK;
    return (screened_parameter){NULL, size, has_size};
}

static void tell(const pcf_program *program, uint8_t *findings, pcf_finder finder, void *state) {
    const pcf_location *all = program->locations;
    for (uint32_t i = 0; i < program->location_count; i++) {
        if (!findings[i]) continue;
        for (uint32_t k = i + 1; k < program->location_count; k++) {
            if (all[k].source != all[i].source || all[k].line != all[i].line) continue;
            findings[i] |= findings[k];
            findings[k] = 0;
        }
        finder(state, program->sources[all[i].source].name, all[i].line,
               findings[i] == ASSERT_HELD);
    }
    const uint8_t rest = findings[program->location_count];
    if (rest) finder(state, "", 0, rest == ASSERT_HELD);
}

typedef enum screening_kind { WHOLE, BRIEF, EVEN } screening_kind;

static pcf_status screen(pcf_instance *self, screening_kind kind, pcf_finder finder, void *state,
                         pcf_error *error) {
    const pcf_program *program = self->module->program;
    pcf_instance_reset(self);
    pcf_instance_forget_taken(self);
    PCF_TRY(pcf_instance_check_inputs(self, error));
    screened_parameter *views = calloc((size_t)program->parameter_count + 1, sizeof *views);
    uint8_t *findings = calloc((size_t)program->location_count + 1, 1);
    for (uint32_t i = 0; views && i < program->parameter_count; i++) views[i] = view_of(self, i);
    const pcf_screening task = {program,       self->here,   views,   self->limits,
                                kind != WHOLE, kind == EVEN, findings};
    const pcf_status status = views && findings ? pcf_screen(&task, error) : pcf_fail_memory(error);
    if (status == PCF_OK && finder && findings) tell(program, findings, finder, state);
    free(views);
    free(findings);
    return status;
}

pcf_status pcf_instance_screen(pcf_instance *instance, pcf_finder finder, void *state,
                               pcf_error *error) {
    return pcf_escape_failure(screen(instance, WHOLE, finder, state, error), error);
}

pcf_status pcf_instance_screen_briefly(pcf_instance *instance, pcf_error *error) {
    if (!pcf_has_checks(instance->module->program)) return PCF_OK;
    return pcf_escape_failure(screen(instance, BRIEF, NULL, NULL, error), error);
}

pcf_status pcf_instance_screen_evenly(pcf_instance *instance, pcf_error *error) {
    if (!pcf_has_checks(instance->module->program)) return PCF_OK;
    return pcf_escape_failure(screen(instance, EVEN, NULL, NULL, error), error);
}

void pcf_session_withdraw(pcf_session *session) {
    pcf_channel *channel = NULL;
    if (pcf_session_channel(session, &channel, &(pcf_error){0}) == PCF_OK) pcf_withdraw(channel);
    pcf_session_end(session, false);
}
