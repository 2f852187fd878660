// SPDX-License-Identifier: GPL-2.0
/* Colour and the pager, which are for terminals only. */
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "view/terminal.h"

static enum color_mode color_mode;
static bool pager_disabled;
static FILE *pager;

void funcprof_set_color(enum color_mode mode)
{
	color_mode = mode;
}

void funcprof_disable_pager(void)
{
	pager_disabled = true;
}

static bool capable_terminal(void)
{
	return isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "dumb", "dumb");
}

void funcprof_settle_color(void)
{
	if (color_mode == COLOR_AUTO)
		color_mode = capable_terminal() && !*(getenv("NO_COLOR") ?: "") ? COLOR_ALWAYS :
										  COLOR_NEVER;
}

static bool takes_color(FILE *out)
{
	funcprof_settle_color();
	return out == stdout && color_mode == COLOR_ALWAYS;
}

const char *funcprof_style(FILE *out, enum style style)
{
	static const char *const sequences[] = {
		[STYLE_PLAIN] = "", [STYLE_BOLD] = "\033[1m", [STYLE_DIM] = "\033[2m",
		[STYLE_RED] = "\033[31m", [STYLE_GREEN] = "\033[32m", [STYLE_YELLOW] = "\033[33m",
	};

	return takes_color(out) ? sequences[style] : "";
}

const char *funcprof_style_end(FILE *out)
{
	return takes_color(out) ? "\033[m" : "";
}

void funcprof_print_comment(enum style style, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	printf("%s# ", funcprof_style(stdout, style));
	funcprof_put_printable(stdout, text, strlen(text));
	puts(funcprof_style_end(stdout));
}

void funcprof_start_pager(void)
{
	/* Busybox's less has no --version, and shows colours as raw bytes. */
	const char *fallback = "less --version >/dev/null 2>&1 && exec less || exec cat";
	const char *command = getenv("FUNCPROF_PAGER") ?: getenv("PAGER") ?: fallback;

	if (pager || pager_disabled || !*command || !capable_terminal())
		return;
	funcprof_settle_color();
	setenv("LESS", "FRSX", 0);
	fflush(stdout);
	pager = popen(command, "we");
	if (!pager)
		return;
	dup2(fileno(pager), STDOUT_FILENO);
	/* Outlive the pager, or the shell would take the terminal from under it. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGINT, SIG_IGN);
}

/* errno cannot tell, since the write that failed may be long past. */
static bool reader_has_left(void)
{
	struct pollfd reader = { .fd = STDOUT_FILENO };

	return poll(&reader, 1, 0) > 0 && reader.revents & (POLLERR | POLLHUP);
}

int funcprof_finish_stdout(void)
{
	bool failed = fflush(stdout) || ferror(stdout);

	if (pager) {
		close(STDOUT_FILENO);
		pclose(pager);
		pager = NULL;
		return 0;
	}
	if (failed && !reader_has_left())
		return funcprof_error("cannot write standard output: %m");
	return 0;
}
