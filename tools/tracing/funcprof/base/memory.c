// SPDX-License-Identifier: GPL-2.0
/* Allocation that cannot fail, growing arrays and lists of strings. */
#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"

void funcprof_out_of_memory(void)
{
	funcprof_mute(false);
	funcprof_print_error("out of memory");
	exit(EXIT_TROUBLE);
}

static void *checked(void *memory)
{
	if (!memory)
		funcprof_out_of_memory();
	return memory;
}

void *funcprof_calloc(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size));
}

void *funcprof_realloc(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ?: 1, size));
}

char *funcprof_strdup(const char *text)
{
	return checked(strdup(text));
}

char *funcprof_strndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

static __printf(1, 0) char *format_text(const char *format, va_list args)
{
	char *text;

	return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *funcprof_asprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text(format, args);
	va_end(args);
	return text;
}

void funcprof_check_memory(void)
{
	if (errno == ENOMEM)
		funcprof_out_of_memory();
}

FILE *funcprof_fopen(const char *name)
{
	FILE *file = fopen(name, "re");

	if (!file)
		funcprof_check_memory();
	return file;
}

char *funcprof_read_file(const char *format, ...)
{
	char *name __free(free) = NULL, *text = funcprof_strdup("");
	size_t size = 1;
	va_list args;
	FILE *file;

	va_start(args, format);
	name = format_text(format, args);
	va_end(args);
	file = funcprof_fopen(name);
	if (!file)
		return text;
	if (getdelim(&text, &size, '\0', file) < 0 && !feof(file))
		funcprof_check_memory();
	fclose(file);
	return text;
}

struct strings funcprof_list_folder(const char *name)
{
	DIR *folder = opendir(name);
	const struct dirent *entry;
	struct strings names = {};

	if (!folder)
		funcprof_check_memory();
	while (folder && (entry = readdir(folder)))
		if (*entry->d_name != '.')
			funcprof_strings_add(&names, entry->d_name);
	if (folder)
		closedir(folder);
	return names;
}

struct growing_text {
	char *data, **text;
	size_t length, room, *size;
	bool failed;
};

/* exit() would flush this stream and so come back here; the failure waits for the close. */
static ssize_t text_write(void *cookie, const char *data, size_t size)
{
	struct growing_text *text = cookie;

	if (!text->failed && size >= text->room - text->length) {
		size_t room = text->room + text->room / 2 + size;
		char *grown = room > text->room ? realloc(text->data, room) : NULL;

		text->failed = !grown;
		text->data = grown ?: text->data;
		text->room = room;
	}
	if (!text->failed) {
		memcpy(text->data + text->length, data, size);
		text->length += size;
	}
	return size;
}

static int text_close(void *cookie)
{
	struct growing_text *text = cookie;

	if (text->failed)
		funcprof_out_of_memory();
	text->data[text->length] = '\0';
	*text->text = text->data;
	if (text->size)
		*text->size = text->length;
	free(text);
	return 0;
}

FILE *funcprof_open_text(char **text, size_t *size)
{
	static const cookie_io_functions_t functions = { .write = text_write, .close = text_close };
	struct growing_text *cookie = funcprof_calloc(1, sizeof(*cookie));

	*cookie = (struct growing_text){
		.data = funcprof_calloc(1, 1), .room = 1, .text = text, .size = size,
	};
	return checked(fopencookie(cookie, "w", functions));
}

void *funcprof_grow(void *array, size_t count, size_t size)
{
	/* The capacity is implied: the power of two at or above @count. */
	if (!(count & (count - 1)))
		array = funcprof_realloc(array, count * 2, size);
	memset((char *)array + count * size, 0, size);
	return array;
}

static void strings_take(struct strings *list, char *text)
{
	list->items = funcprof_grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = text;
}

void *funcprof_tree_get(void **tree, const void *key, size_t size,
			int (*compare)(const void *a, const void *b))
{
	void **node = checked(tsearch(key, tree, compare));

	if (*node == key)
		*node = memcpy(funcprof_calloc(1, size), key, size);
	return *node;
}

void funcprof_strings_add(struct strings *list, const char *text)
{
	strings_take(list, funcprof_strdup(text));
}

void funcprof_strings_addf(struct strings *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strings_take(list, format_text(format, args));
	va_end(args);
}

void funcprof_strings_split(struct strings *list, const char *text, const char *separators)
{
	for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
		size_t length = strcspn(text, separators);

		strings_take(list, funcprof_strndup(text, length));
		text += length;
	}
}

int funcprof_compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

bool funcprof_strings_has(const struct strings *list, const char *text)
{
	for (size_t i = list->count; i--;)
		if (!strcmp(list->items[i], text))
			return true;
	return false;
}

char *funcprof_strings_join(const struct strings *list, const char *separator)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < list->count; i++)
		size += strlen(list->items[i]) + strlen(separator);
	text = funcprof_calloc(size, 1);
	end = text;
	for (size_t i = 0; i < list->count; i++)
		end = stpcpy(i ? stpcpy(end, separator) : end, list->items[i]);
	return text;
}

void funcprof_strings_free(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strings){};
}
