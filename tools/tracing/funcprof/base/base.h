/* SPDX-License-Identifier: GPL-2.0 */
/* Types, messages and memory: what every file of the command needs. */
#ifndef FUNCPROF_BASE_H
#define FUNCPROF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned long long u64;
typedef long long s64;
typedef unsigned int u32;

#define U64_MAX (~0ULL)
#define MAX_ERRNO 4095
#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

#define BIT(n) (1U << (n))
#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define __printf(a, b) __attribute__((__format__(printf, a, b)))
#define __maybe_unused __attribute__((unused))
#define __noreturn __attribute__((__noreturn__))
#define __weak __attribute__((__weak__))
#define __constructor __attribute__((__constructor__))
#define __nonnull_result __attribute__((__returns_nonnull__))

/* As in the kernel: `char *text __free(free) = ...` is freed when it goes out of scope. */
#define __free(kind) __attribute__((__cleanup__(cleanup_##kind)))
#define DEFINE_FREE(kind, type, action) static inline void cleanup_##kind(type(*it)) { action; }

DEFINE_FREE(free, void, free(*(void **)it))
DEFINE_FREE(fclose, FILE *, if (*it) fclose(*it))

/* Adds a pointer to @object to a list that the linker puts together. */
#define FUNCPROF_REGISTER(list, object) \
	static const void *const object##_entry \
	__attribute__((__used__, __section__(#list))) = &(object)

/* As for diff(1): 1 is a finding, such as --fail-above, and 2 is trouble. */
#define EXIT_FINDING 1
#define EXIT_TROUBLE 2
/* As in the shell, a signal's number is added to this. */
#define EXIT_SIGNAL 128

static inline u64 min_u64(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max_u64(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline int cmp_u64(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* Sums of numbers from a file stop at the ends of the range; they never wrap. */
static inline u64 add_sat(u64 a, u64 b)
{
	return a + b < a ? U64_MAX : a + b;
}

static inline u64 sub_sat(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

static inline u64 round_sat(double value)
{
	if (!(value > 0))
		return 0;
	return value + 0.5 >= 0x1p64 ? U64_MAX : (u64)(value + 0.5);
}

/*
 * Whoever finds a fault reports it once, with the cause and the remedy, and
 * returns -1 or NULL. Callers only pass that on. Messages go to stderr, with
 * control characters other than newline made harmless. %m works.
 */
enum message_kind { MESSAGE_ERROR, MESSAGE_WARNING, MESSAGE_NOTE };

__printf(2, 3) void funcprof_message(enum message_kind kind, const char *format, ...);
#define funcprof_print_error(...) funcprof_message(MESSAGE_ERROR, __VA_ARGS__)
#define funcprof_error(...) (funcprof_print_error(__VA_ARGS__), -1)
#define funcprof_warn(...) funcprof_message(MESSAGE_WARNING, __VA_ARGS__)
#define funcprof_note(...) funcprof_message(MESSAGE_NOTE, __VA_ARGS__)

/* For tests, and for while ncurses owns the screen. */
void funcprof_mute(bool mute);
const char *funcprof_last_error(void);

/* These end the program, through exit(), when memory runs out. */
__noreturn void funcprof_out_of_memory(void);
__nonnull_result void *funcprof_calloc(size_t count, size_t size);
__nonnull_result void *funcprof_realloc(void *old, size_t count, size_t size);
__nonnull_result char *funcprof_strdup(const char *text);
__nonnull_result char *funcprof_strndup(const char *text, size_t length);
__nonnull_result __printf(1, 2) char *funcprof_asprintf(const char *format, ...);
/* After a call that has failed and set errno: returns only if the cause was another. */
void funcprof_check_memory(void);
/* For reading what may well be absent. NULL never means a lack of memory. */
FILE *funcprof_fopen(const char *name);
/* The text of the file of that name, or "" if it cannot be read. Free it. */
__nonnull_result __printf(1, 2) char *funcprof_read_file(const char *format, ...);
/*
 * As open_memstream(), which drops text without a sign when it cannot grow. Both
 * results are there after fclose(), which cannot fail. @size may be NULL.
 */
__nonnull_result FILE *funcprof_open_text(char **text, size_t *size);

/*
 * Makes room for element @count of an array that starts as NULL and grows only
 * this way, and zeroes that element:
 *
 *	items = funcprof_grow(items, nr_items, sizeof(*items));
 *	items[nr_items++].name = name;
 */
__nonnull_result void *funcprof_grow(void *array, size_t count, size_t size);

/* Finds @key in a tree of tsearch(3), or else adds a copy of its @size bytes. */
__nonnull_result void *funcprof_tree_get(void **tree, const void *key, size_t size,
					 int (*compare)(const void *a, const void *b));

/* A list of strings that owns them. Starts zeroed. */
struct strings {
	char **items;
	size_t count;
};

void funcprof_strings_add(struct strings *list, const char *text);
__printf(2, 3) void funcprof_strings_addf(struct strings *list, const char *format, ...);
/* Adds each non-empty piece of @text between any of the @separators. */
void funcprof_strings_split(struct strings *list, const char *text, const char *separators);
bool funcprof_strings_has(const struct strings *list, const char *text);
/* For qsort() and bsearch() on a list's items. */
int funcprof_compare_strings(const void *a, const void *b);
char *funcprof_strings_join(const struct strings *list, const char *separator);
void funcprof_strings_free(struct strings *list);
/* The names in a folder that do not start with a dot; none if it cannot be read. */
struct strings funcprof_list_folder(const char *name);
DEFINE_FREE(strings, struct strings, funcprof_strings_free(it))

#endif
