// SPDX-License-Identifier: GPL-2.0
/* What the SVG and the HTML report share: a flame graph's colours, and its data. */
#include <string.h>

#include "base/text.h"
#include "export/flame.h"
#include "export/quote.h"

/* Neighbours are told apart by tones of one hue. */
enum { SHADE_LABEL, SHADE_MODULE, SHADE_KERNEL = 4 };

static const char *const owner_legend[NR_SHADES] = {
	[SHADE_LABEL] = "task, cgroup or interrupt",
	[SHADE_MODULE] = "module",
	[SHADE_KERNEL] = "built in",
};

static const struct palette weight_palettes[NR_WEIGHTS] = {
	[WEIGHT_CPU] = { { 0xcfd4db, 0x8fd19e, 0xa9dba3, 0x7cc9a5, 0xf7a54f, 0xf58f55,
			   0xfabb57, 0xf28060, 0xfccb66, 0xf69a68, 0xf9b06b, 0xf4c04a },
			 owner_legend },
	[WEIGHT_SLEEP] = { { 0xcfd4db, 0x8fd19e, 0xa9dba3, 0x7cc9a5, 0x86b6f0, 0x9cc6f5,
			     0x7aa7ea, 0xa9d3f5, 0x8fc3e8, 0x9db4f2, 0x7fbcec, 0xb0c8f7 },
			   owner_legend },
	[WEIGHT_CALLS] = { { 0xcfd4db, 0x8fd19e, 0xa9dba3, 0x7cc9a5, 0xe3c26b, 0xd9b36a,
			     0xecd283, 0xd6bd7c, 0xe8c98f, 0xdcc75f, 0xe6b97d, 0xefdb95 },
			   owner_legend },
};

/* The changes, as parts of the larger value, at which the colour gets a step stronger. */
static const double change_steps[] = { 0.02, 0.1, 0.25, 0.5, 1 };

#define SHADE_SAME ARRAY_SIZE(change_steps)

static const char *const change_legend[NR_SHADES] = {
	[0] = "gone", [2] = "less", [SHADE_SAME] = "within 2%", [8] = "more", [10] = "new",
};

static const struct palette change_palette = {
	{ 0x5c9ce6, 0x7fb2ec, 0xa0c6f1, 0xbdd7f4, 0xd5e3f3, 0xe2e3e5,
	  0xf5dcd7, 0xf7c3b9, 0xf6a596, 0xf28673, 0xec6650 },
	change_legend,
};

const struct palette *funcprof_palette(const struct frames *frames, size_t series)
{
	if (frames->differential)
		return &change_palette;
	return &weight_palettes[frames->series[series].weight];
}

static u32 change_shade(u64 before, u64 after)
{
	u64 larger = max_u64(before, after);
	double change = larger ? (double)(larger - min_u64(before, after)) / larger : 0;
	u32 steps = 0;

	while (steps < ARRAY_SIZE(change_steps) && change >= change_steps[steps])
		steps++;
	return after > before ? SHADE_SAME + steps : SHADE_SAME - steps;
}

u32 funcprof_shade(const struct frames *frames, const struct frame *frame)
{
	const struct function *symbol = funcprof_frame_symbol(frames, frame);
	u32 tone = 0;

	if (frames->differential)
		return change_shade(frame->total[0], frame->total[1]);
	if (funcprof_is_label(symbol))
		return SHADE_LABEL;
	/* By name, so that a function looks the same in every graph. */
	for (const char *c = symbol->name; *c; c++)
		tone = tone * 37 + (unsigned char)*c;
	if (*symbol->module && strcmp(symbol->module, "vmlinux"))
		return SHADE_MODULE + tone % (SHADE_KERNEL - SHADE_MODULE);
	return SHADE_KERNEL + tone % (NR_SHADES - SHADE_KERNEL);
}

static void put_symbols(FILE *out, const struct profile *names)
{
	fputs("\"names\":[", out);
	for (size_t i = 0; i < names->nr_symbols; i++) {
		char *name __free(free) = funcprof_unescape(names->symbols[i]->name);

		fputs(i ? "," : "", out);
		funcprof_put_script_string(out, name);
	}
	fputs("],\n\"modules\":[", out);
	for (size_t i = 0; i < names->nr_symbols; i++) {
		const struct function *symbol = names->symbols[i];

		fputs(i ? "," : "", out);
		funcprof_put_script_string(out, funcprof_is_label(symbol) ? "" : symbol->module);
	}
	fputs("],\n", out);
}

static void put_series(FILE *out, const struct frames *frames, size_t index)
{
	const struct weight_info *weight = &funcprof_weights[frames->series[index].weight];
	const struct palette *palette = funcprof_palette(frames, index);
	const char *label = weight->label;

	if (frames->differential)
		label = index ? "After" : "Before";
	fprintf(out, "{\"label\":\"%s\",\"unit\":\"%s\",\"palette\":[", label,
		weight->is_time ? "ns" : "count");
	for (size_t i = 0; i < NR_SHADES; i++)
		fprintf(out, "%s\"#%06x\"", i ? "," : "", palette->rgb[i]);
	fputs("],\"legend\":[", out);
	for (size_t i = 0; i < NR_SHADES; i++)
		fprintf(out, "%s\"%s\"", i ? "," : "", palette->legend[i] ?: "");
	fputs("],\"self\":[", out);
	for (size_t i = 0; i < frames->count; i++)
		fprintf(out, "%s%llu", i ? "," : "", frames->items[i].self[index]);
	fputs("]}", out);
}

void funcprof_put_flame_data(FILE *out, const struct frames *frames)
{
	const struct frame *items = frames->items;

	fprintf(out, "{\"differential\":%s,\"shown\":%zu,\n",
		frames->differential ? "true" : "false", frames->shown);
	put_symbols(out, frames->names);
	fputs("\"symbol\":[", out);
	for (size_t i = 0; i < frames->count; i++)
		fprintf(out, "%s%u", i ? "," : "", items[i].symbol);
	fputs("],\n\"depth\":[", out);
	for (size_t i = 0; i < frames->count; i++)
		fprintf(out, "%s%u", i ? "," : "", items[i].depth);
	fputs("],\n\"shade\":[", out);
	for (size_t i = 0; i < frames->count; i++)
		fprintf(out, "%s%u", i ? "," : "", funcprof_shade(frames, &items[i]));
	fputs("],\n\"series\":[", out);
	for (size_t i = 0; i < frames->nr_series; i++) {
		fputs(i ? ",\n" : "", out);
		put_series(out, frames, i);
	}
	fputs("]}", out);
}
