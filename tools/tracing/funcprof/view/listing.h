/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines, with their numbers and the time of their calls. */
#ifndef FUNCPROF_VIEW_LISTING_H
#define FUNCPROF_VIEW_LISTING_H

#include "symbols/listing.h"
#include "view/table.h"

/* The part of a listing to print, in the file's line numbers. */
struct excerpt {
	const struct listing *listing;
	u32 first, last;
};

struct listing_view {
	enum format format;
	bool by_source, all_inlinings;
	const struct profile *profile;	/* or NULL */
};

void funcprof_print_excerpts(const struct excerpt *excerpts, size_t count,
			     const struct listing_view *view);

#endif
