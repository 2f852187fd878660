// SPDX-License-Identifier: GPL-2.0
/* Keeps other people's text from being read as the syntax around it. */
#include <string.h>

#include "base/text.h"
#include "export/quote.h"

struct syntax {
	const char *special;
	const char *escape;	/* printf() format of a special character */
	const char *octal;	/* of a byte that cannot be shown */
	const char *quote;
};

static void put_quoted(FILE *out, const char *text, const struct syntax *syntax)
{
	size_t length = strlen(text);

	fputs(syntax->quote, out);
	for (size_t i = 0; i < length;) {
		size_t size = funcprof_printable_char(text + i, length - i);

		if (!size)
			fprintf(out, syntax->octal, (unsigned char)text[i]);
		else if (strchr(syntax->special, text[i]))
			fprintf(out, syntax->escape, text[i]);
		else
			fwrite(text + i, 1, size, out);
		i += size ?: 1;
	}
	fputs(syntax->quote, out);
}

void funcprof_put_markup(FILE *out, const char *text)
{
	put_quoted(out, text, &(struct syntax){ "<>&\"'", "&#%d;", "\\%03o", "" });
}

void funcprof_put_script_string(FILE *out, const char *text)
{
	put_quoted(out, text, &(struct syntax){ "<>\"\\", "\\u%04x", "\\\\%03o", "\"" });
}

void funcprof_put_label_value(FILE *out, const char *text)
{
	put_quoted(out, text, &(struct syntax){ "\"\\", "\\%c", "\\\\%03o", "\"" });
}
