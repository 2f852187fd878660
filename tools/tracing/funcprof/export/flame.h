/* SPDX-License-Identifier: GPL-2.0 */
/* What the SVG and the HTML report share: a flame graph's colours, and its data. */
#ifndef FUNCPROF_FLAME_H
#define FUNCPROF_FLAME_H

#include "export/frames.h"

#define NR_SHADES 12

struct palette {
	u32 rgb[NR_SHADES];
	const char *const *legend;	/* by shade; NULL for most */
};

const struct palette *funcprof_palette(const struct frames *frames, size_t series);
/* The frame's place in any palette of @frames. */
u32 funcprof_shade(const struct frames *frames, const struct frame *frame);

/* Writes the JSON object that web/flame.js draws. */
void funcprof_put_flame_data(FILE *out, const struct frames *frames);

#endif
