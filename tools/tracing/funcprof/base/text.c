// SPDX-License-Identifier: GPL-2.0
/* Other people's text: searching it, escaping it, and guessing what was meant. */
#include <ctype.h>
#include <string.h>

#include "base/text.h"

/* Longer names are compared by their start. */
#define SUGGEST_MAX 64

bool funcprof_ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

bool funcprof_lists(const char *list, const char *name)
{
	for (size_t length; list && *list; list += length + !!list[length]) {
		length = strcspn(list, " ");
		if (length == strlen(name) && !strncmp(list, name, length))
			return true;
	}
	return false;
}

size_t funcprof_printable_char(const char *text, size_t length)
{
	static const u32 smallest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t size;
	u32 code;

	if (!length || bytes[0] < ' ' || bytes[0] >= 0xf8)
		return 0;
	if (bytes[0] < 0xc0)
		return bytes[0] < 0x7f;
	size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	if (size > length)
		return 0;
	code = bytes[0] & (0x7f >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	/* Line separators and bidirectional controls rearrange the text around them. */
	if ((code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069))
		return 0;
	return code == 0xfffe || code == 0xffff ? 0 : size;
}

void funcprof_put_printable(FILE *out, const char *text, size_t length)
{
	size_t done = 0;

	for (size_t i = 0; i < length;) {
		size_t size = funcprof_printable_char(text + i, length - i);

		if (size) {
			i += size;
			continue;
		}
		fwrite(text + done, 1, i - done, out);
		fprintf(out, "\\%03o", (unsigned char)text[i]);
		done = ++i;
	}
	fwrite(text + done, 1, length - done, out);
}

size_t funcprof_printable_width(const char *text)
{
	size_t length = strlen(text), width = 0;

	for (size_t i = 0; i < length;) {
		size_t size = funcprof_printable_char(text + i, length - i);

		width += size ? 1 : strlen("\\ooo");
		i += size ?: 1;
	}
	return width;
}

static char *put_octal(char *to, unsigned char byte)
{
	return to + sprintf(to, "\\%03o", byte);
}

static bool is_escape(const char *text)
{
	return text[0] == '\\' && strspn(text + 1, "01234567") >= 3 && text[1] <= '3';
}

char *funcprof_unescape(const char *text)
{
	char *raw __free(free) = funcprof_strdup(text), *result, *to;
	size_t length = 0;

	while (*text) {
		if (is_escape(text)) {
			raw[length++] = (text[1] - '0') * 64 + (text[2] - '0') * 8 + text[3] - '0';
			text += strlen("\\ooo");
		} else {
			raw[length++] = *text++;
		}
	}
	result = funcprof_calloc(length + 1, strlen("\\ooo"));
	to = result;
	for (size_t i = 0; i < length;) {
		size_t size = funcprof_printable_char(raw + i, length - i);

		to = size ? mempcpy(to, raw + i, size) : put_octal(to, raw[i]);
		i += size ?: 1;
	}
	return result;
}

char *funcprof_escape(const char *text)
{
	char *result = funcprof_calloc(strlen(text) + 1, strlen("\\ooo")), *to = result;

	for (; *text; text++) {
		unsigned char byte = *text;

		if (byte <= ' ' || byte >= 0x7f || byte == ';' || byte == '\\')
			to = put_octal(to, byte);
		else
			*to++ = byte;
	}
	return result;
}

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t row[SUGGEST_MAX + 1];

	for (size_t j = 0; j <= SUGGEST_MAX; j++)
		row[j] = j;
	for (size_t i = 0; i < a_length; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < b_length; j++) {
			bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
			size_t best = min_u64(diagonal + differ, min_u64(row[j], row[j + 1]) + 1);

			diagonal = row[j + 1];
			row[j + 1] = best;
		}
	}
	return row[b_length];
}

void funcprof_suggest(struct suggestions *near, const char *name)
{
	size_t length = 0, name_length = strnlen(name, SUGGEST_MAX), distance, limit;
	size_t slots = ARRAY_SIZE(near->names), at;
	char letters[SUGGEST_MAX + 1] = "";
	bool open_ended = false;

	for (const char *c = near->wanted; *c && length < SUGGEST_MAX; c++) {
		open_ended = *c == '*';
		if (!open_ended)
			letters[length++] = *c;
	}
	limit = length < 6 ? 2 : 3;
	distance = edit_distance(letters, length, name,
				 open_ended ? min_u64(length, name_length) : name_length);
	if (distance > limit || distance >= length) {
		if (length < 4 || !strcasestr(name, letters))
			return;
		distance = limit + 1;
	}
	/* Of two that are as near, the shorter name wins. */
	distance = distance * (SUGGEST_MAX + 1) + name_length;

	for (at = 0; at < slots && near->names[at] && near->distances[at] <= distance; at++)
		if (!strcmp(near->names[at], name))
			return;
	if (at == slots)
		return;
	for (size_t i = slots - 1; i > at; i--) {
		near->names[i] = near->names[i - 1];
		near->distances[i] = near->distances[i - 1];
	}
	near->names[at] = name;
	near->distances[at] = distance;
}

char *funcprof_suggestions_text(const struct suggestions *near)
{
	const char *const *names = near->names;

	if (names[2])
		return funcprof_asprintf("; did you mean %s, %s or %s?", names[0], names[1],
					 names[2]);
	if (names[1])
		return funcprof_asprintf("; did you mean %s or %s?", names[0], names[1]);
	if (names[0])
		return funcprof_asprintf("; did you mean %s?", names[0]);
	return funcprof_strdup("");
}

int funcprof_choose(const char *what, const char *word, const char *const *choices)
{
	char *all __free(free) = NULL;
	struct strings list = { .items = (char **)choices };

	for (; choices[list.count]; list.count++)
		if (!strcmp(word, choices[list.count]))
			return list.count;
	all = funcprof_strings_join(&list, ", ");
	return funcprof_error("unknown %s '%s'; choose from %s", what, word, all);
}
