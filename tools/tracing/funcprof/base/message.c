// SPDX-License-Identifier: GPL-2.0
/* Errors, warnings and notes on stderr. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/base.h"
#include "base/text.h"

#define MESSAGE_MAX 4096

static char last_error[MESSAGE_MAX];
static bool muted;

static void say(const char *kind, const char *message)
{
	int saved_errno = errno;

	if (muted)
		return;
	fflush(stdout);
	fprintf(stderr, "funcprof: %s", kind);
	for (;;) {
		size_t length = strcspn(message, "\n");

		funcprof_put_printable(stderr, message, length);
		fputc('\n', stderr);
		if (!message[length])
			break;
		message += length + 1;
		fputs("  ", stderr);
	}
	errno = saved_errno;
}

void funcprof_print_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(last_error, sizeof(last_error), format, args);
	va_end(args);
	say("", last_error);
}

void funcprof_warn(const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	say("warning: ", message);
}

void funcprof_note(const char *format, ...)
{
	char message[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	say("", message);
}

void funcprof_mute(bool mute)
{
	muted = mute;
}

const char *funcprof_last_error(void)
{
	return last_error;
}
