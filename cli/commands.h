/* What each row of the command table performs. */
#pragma once

#include "cli.h"

int perform_run(const Invocation *invocation);
int perform_check(const Invocation *invocation);
int perform_resume(const Invocation *invocation);
int perform_study(const Invocation *invocation);
int perform_audit(const Invocation *invocation);
int perform_examples(const Invocation *invocation);
int perform_lab(const Invocation *invocation);
int perform_schema(const Invocation *invocation);
int perform_completion(const Invocation *invocation);
int perform_man(const Invocation *invocation);
int perform_help(const Invocation *invocation);
