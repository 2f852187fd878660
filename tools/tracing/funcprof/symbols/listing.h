/* SPDX-License-Identifier: GPL-2.0 */
/* The source of a function or of a file, with all that is known of its lines. */
#ifndef FUNCPROF_LISTING_H
#define FUNCPROF_LISTING_H

#include "symbols/symbols.h"

#define LINE_NONE (~0U)

/* FUNCTION[@FILE][:RANGE] or FILE[:RANGE] */
struct request {
	char *function, *file;		/* either may be NULL */
	u32 first, last;		/* as typed; 0 and LINE_NONE if not */
};

int funcprof_parse_request(const char *text, struct request *request);
void funcprof_request_free(struct request *request);

/* One for each file, so pointers can be compared. */
struct source_file {
	char *path;			/* without "." and ".." */
	const char *relative;		/* to the kernel's tree; @path if it is outside */
	char *built;			/* as the compiler spelt it */
};

struct place {
	const struct source_file *file;
	u32 line;
};

/* A piece of a function's code that stands alone: itself, or a clone. */
struct copy {
	struct image *image;
	const char *module;
	const char *symbol;		/* NULL if it has none */
	u64 address;
};

struct inlining {
	const char *module;
	const char *host;		/* the function whose code holds it */
	const char *caller;		/* @host, or another that was inlined there */
	struct place call;
};

struct calls {
	u64 hits, total_ns;
};

struct line {
	const char *text;
	size_t length;
	bool code;
	struct calls calls;		/* made from this line */
};

struct listing {
	const char *function;		/* NULL for a file */
	struct place start;
	u32 end;			/* the last line of the function or file */
	bool assembly;			/* DWARF has its lines, but no function */
	struct copy *copies;
	size_t nr_copies;
	struct inlining *inlinings;
	size_t nr_inlinings;

	/* From funcprof_read_listing(). */
	char *path;			/* where the source was found */
	struct line *lines;		/* by line number, up to @end */
	const struct function **rows;	/* the profile's, for the copies */
	size_t nr_rows;
	bool stale;			/* the file seems to have changed since the build */
	struct calls unplaced;		/* made from an unknown line */

	/* private */
	struct debug *debug;
	struct unit **units;		/* those with code of it */
	size_t nr_units;
	u32 *inline_calls;		/* lines where it calls inlined functions */
	size_t nr_inline_calls;
	char *text;
};

struct listings {
	struct listing **items;
	size_t count;
};

/*
 * Every function that @request names, or the one file; an error if there is
 * none. @module, unless NULL, is the only one to look in.
 */
int funcprof_find_listings(struct debug *debug, const struct request *request, const char *module,
			   struct listings *found);
/* Reads the source, and adds the figures of the profile if there is one. */
int funcprof_read_listing(struct listing *listing);
/* Both of those for one row of the profile, by its address, which is far quicker than by name. */
int funcprof_list_function(struct debug *debug, const struct function *function,
			   struct listings *found);
void funcprof_listings_free(struct listings *listings);

/* The module that a file such as dm-mod.ko.xz holds; NULL for any other name. Free it. */
char *funcprof_module_of_file(const char *file);

#endif
