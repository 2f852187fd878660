/* SPDX-License-Identifier: GPL-2.0 */
/* For tests/test-*.c: cmocka, and what it needs included first. */
#ifndef FUNCPROF_TEST_H
#define FUNCPROF_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"

#include <cmocka.h>

#define TEST(name) static void name(void **state __maybe_unused)

static inline void assert_error_has(const char *part)
{
	if (!strstr(funcprof_last_error(), part))
		fail_msg("'%s' is not in '%s'", part, funcprof_last_error());
}

#endif
