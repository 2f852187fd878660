// SPDX-License-Identifier: GPL-2.0
/*
 * The flame graph as an SVG. It holds a still picture, for viewers that run no
 * scripts, and the data from which web/svg.js makes a live one in its place.
 */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "export/assets.h"
#include "export/export.h"
#include "export/flame.h"
#include "export/quote.h"

/* In pixels */
#define PAGE_WIDTH 1200
#define MARGIN 12
#define GRAPH_WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define ROW_HEIGHT 18
#define CHAR_WIDTH 6.7
#define MIN_FRAME_WIDTH 1.0

#define CHANGES_NAMED 3

struct text_style {
	const char *class;	/* for web/svg.js */
	const char *attributes;
	size_t line_chars;
};

static const struct text_style title_style = { "title", "font-size=\"18\"", 110 };
static const struct text_style loss_style = { "loss", "fill=\"#a3210f\"", 160 };
static const struct text_style note_style = { "note", "fill=\"#626b77\"", 160 };
static const struct text_style change_style = { "change", "font-weight=\"bold\"", 150 };

struct picture {
	FILE *out;		/* NULL to only measure it */
	const struct frames *frames;
	u32 height;		/* so far */
};

/* The length of the start of @text that fits on a line, up to a space if there is one. */
static size_t line_length(const char *text, size_t line_chars)
{
	size_t length = strnlen(text, line_chars);
	const char *space = memrchr(text, ' ', length);

	if (!text[length])
		return length;
	return space ? (size_t)(space - text) + 1 : length + strcspn(text + length, " ");
}

static void draw_paragraph(struct picture *picture, const struct text_style *style,
			   const char *text)
{
	FILE *out = picture->out;

	if (out)
		fprintf(out, "<text class=\"%s\" %s>", style->class, style->attributes);
	for (size_t length; *text; text += length) {
		char *line __free(free) = NULL;

		length = line_length(text, style->line_chars);
		picture->height += ROW_HEIGHT;
		if (!out)
			continue;
		line = funcprof_strndup(text, length);
		fprintf(out, "<tspan x=\"%d\" y=\"%u\">", MARGIN, picture->height);
		funcprof_put_markup(out, line);
		fputs("</tspan>", out);
	}
	if (out)
		fputs("</text>\n", out);
}

/* As much of @name as fits in @width. */
static void put_label(FILE *out, const char *name, double width)
{
	char *part __free(free) = NULL;
	size_t room = width > CHAR_WIDTH ? width / CHAR_WIDTH - 1 : 0, length = 0;
	size_t whole = strlen(name);
	bool cut = funcprof_printable_width(name) > room;

	if (room < 3)
		return;
	for (size_t used = cut; used < room && length < whole; used++)
		length += funcprof_printable_char(name + length, whole - length);
	part = funcprof_strndup(name, length);
	funcprof_put_markup(out, part);
	fputs(cut ? "&#8230;" : "", out);
}

static void draw_frame(const struct picture *picture, const struct frame *frame, double x,
		       double width)
{
	char *name __free(free) = NULL;
	const struct frames *frames = picture->frames;
	const struct palette *palette = funcprof_palette(frames, frames->shown);
	u32 y = picture->height + frame->depth * ROW_HEIGHT;
	FILE *out = picture->out;

	fprintf(out, "<rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\" fill=\"#%06x\"/>",
		MARGIN + x, y, width - 0.5, ROW_HEIGHT - 1,
		palette->rgb[funcprof_shade(frames, frame)]);
	if (width >= 4 * CHAR_WIDTH) {
		fprintf(out, "<text x=\"%.1f\" y=\"%u\">", MARGIN + x + 3, y + 12);
		name = funcprof_unescape(funcprof_frame_symbol(frames, frame)->name);
		put_label(out, name, width);
		fputs("</text>", out);
	}
	putc('\n', out);
}

static void draw_frames(struct picture *picture)
{
	double *next_x __free(free) = funcprof_calloc(PROFILE_MAX_DEPTH + 2, sizeof(*next_x));
	const struct frames *frames = picture->frames;
	double scale = (double)GRAPH_WIDTH / (frames->items[0].total[frames->shown] ?: 1);
	u32 rows = 0;

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame *frame = &frames->items[i];
		double x = next_x[frame->depth], width = frame->total[frames->shown] * scale;

		next_x[frame->depth] = x + width;
		next_x[frame->depth + 1] = x;
		if (width < MIN_FRAME_WIDTH)
			continue;
		rows = max_u64(rows, frame->depth + 1);
		if (picture->out)
			draw_frame(picture, frame, x, width);
	}
	picture->height += rows * ROW_HEIGHT;
}

static char *format_value(char buffer[UNITS_MAX], const struct frames *frames, u64 value)
{
	if (funcprof_weights[frames->series[frames->shown].weight].is_time)
		return funcprof_format_duration(buffer, value);
	snprintf(buffer, UNITS_MAX, "%llu", value);
	return buffer;
}

/* What the widths are; for two profiles, also what the widths cannot show. */
static char *describe(const struct frames *frames)
{
	const char *label = funcprof_weights[frames->series[frames->shown].weight].label;
	char after[UNITS_MAX], before[UNITS_MAX], gone[UNITS_MAX];
	u64 sum = 0;

	format_value(after, frames, frames->items[0].total[frames->shown]);
	if (!frames->differential)
		return funcprof_asprintf("%s: %s in all.", label, after);
	for (size_t i = 0; i < frames->count; i++)
		if (!frames->items[i].total[1])
			sum = add_sat(sum, frames->items[i].self[0]);
	return funcprof_asprintf("%s: %s before, %s after. Frames that are gone had %s.", label,
				 format_value(before, frames, frames->items[0].total[0]),
				 after, format_value(gone, frames, sum));
}

/* A function with many callers is many narrow frames, whose change no colour can show. */
static void draw_changes(struct picture *picture)
{
	u64 *before __free(free) = NULL, *after __free(free) = NULL;
	const struct frames *frames = picture->frames;
	size_t count = frames->names->nr_symbols;

	before = funcprof_calloc(count, sizeof(*before));
	after = funcprof_calloc(count, sizeof(*after));
	for (const struct frame *at = frames->items; at < frames->items + frames->count; at++) {
		before[at->symbol] = add_sat(before[at->symbol], at->self[0]);
		after[at->symbol] = add_sat(after[at->symbol], at->self[1]);
	}
	for (int rank = 1; rank <= CHANGES_NAMED; rank++) {
		char *name __free(free) = NULL, *text __free(free) = NULL;
		char from[UNITS_MAX], to[UNITS_MAX];
		size_t largest = 0;
		u64 most = 0;

		for (size_t i = 0; i < count; i++) {
			u64 size = max_u64(before[i], after[i]) - min_u64(before[i], after[i]);

			largest = size > most ? i : largest;
			most = max_u64(most, size);
		}
		if (!most)
			return;
		name = funcprof_unescape(frames->names->symbols[largest]->name);
		text = funcprof_asprintf("Change %d: %s, from %s to %s of its own, in all.",
					 rank, name, format_value(from, frames, before[largest]),
					 format_value(to, frames, after[largest]));
		draw_paragraph(picture, &change_style, text);
		before[largest] = after[largest];
	}
}

static void draw(struct picture *picture, const struct export *export)
{
	char *description __free(free) = describe(picture->frames);

	picture->height = MARGIN;
	draw_paragraph(picture, &title_style, export->title);
	picture->height += MARGIN / 2;
	for (size_t i = 0; i < export->losses.count; i++)
		draw_paragraph(picture, &loss_style, export->losses.items[i]);
	for (size_t i = 0; i < export->notes.count; i++)
		draw_paragraph(picture, &note_style, export->notes.items[i]);
	draw_paragraph(picture, &note_style, description);
	if (picture->frames->differential)
		draw_changes(picture);
	picture->height += MARGIN;
	if (picture->out)
		fputs("<g font-family=\"monospace\" font-size=\"11\">\n", picture->out);
	draw_frames(picture);
	if (picture->out)
		fputs("</g>\n", picture->out);
	picture->height += MARGIN;
}

int funcprof_export_svg(const struct export *export, FILE *out)
{
	struct frames frames;
	struct picture picture = { .frames = &frames };

	funcprof_frames_build(&frames, export->profile, export->base, export->weight);
	draw(&picture, export);

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\"",
		PAGE_WIDTH, picture.height);
	fprintf(out, " viewBox=\"0 0 %d %u\">\n<title>", PAGE_WIDTH, picture.height);
	funcprof_put_markup(out, export->title);
	fputs("</title>\n<g id=\"still\" font-family=\"sans-serif\" font-size=\"13\">\n"
	      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
	picture.out = out;
	draw(&picture, export);
	fprintf(out, "</g>\n<style><![CDATA[\n%s]]></style>\n<script><![CDATA[\n%sstartSvg(",
		funcprof_svg_style, funcprof_svg_script);
	funcprof_put_flame_data(out, &frames);
	fputs(");\n]]></script>\n</svg>\n", out);
	funcprof_frames_free(&frames);
	return 0;
}
