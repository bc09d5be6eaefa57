// Private to pcf/: what a program from an older file needs to mean the same today.
#ifndef PCF_MIGRATE_H
#define PCF_MIGRATE_H

#include "pcf/task.h"

// Takes a verified program whose tables the task owns, and keeps it valid.
void pcf_migrate_from_format_1(pcf_task *task, pcf_program *program);

#endif
