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

static const char *const prefixes[] = {
	[MESSAGE_ERROR] = "", [MESSAGE_WARNING] = "warning: ", [MESSAGE_NOTE] = "",
};

static void say(const char *prefix, const char *message)
{
	fflush(stdout);
	fprintf(stderr, "funcprof: %s", prefix);
	for (;;) {
		size_t length = strcspn(message, "\n");

		funcprof_put_printable(stderr, message, length);
		fputc('\n', stderr);
		if (!message[length])
			break;
		message += length + 1;
		fputs("  ", stderr);
	}
}

void funcprof_message(enum message_kind kind, const char *format, ...)
{
	char message[MESSAGE_MAX];
	int saved_errno = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (kind == MESSAGE_ERROR)
		memcpy(last_error, message, strlen(message) + 1);
	if (!muted)
		say(prefixes[kind], message);
	errno = saved_errno;
}

void funcprof_mute(bool mute)
{
	muted = mute;
}

const char *funcprof_last_error(void)
{
	return last_error;
}
