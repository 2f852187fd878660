// SPDX-License-Identifier: GPL-2.0
/* Folded stacks: "root;callee;callee VALUE", or with a base "... BEFORE AFTER". */
#include "export/export.h"

/* A label is escaped already, so its backslashes stay. */
static void put_name(FILE *out, const char *name)
{
	for (; *name; name++) {
		unsigned char byte = *name;

		if (byte <= ' ' || byte >= 0x7f || byte == ';')
			fprintf(out, "\\%03o", byte);
		else
			putc_unlocked(byte, out);
	}
}

int funcprof_export_folded(const struct export *export, FILE *out)
{
	const char **stack __free(free) = funcprof_calloc(PROFILE_MAX_DEPTH + 1, sizeof(*stack));
	struct frames frames;

	funcprof_frames_build(&frames, export->profile, export->base, export->weight);
	for (size_t i = 1; i < frames.count && !ferror(out); i++) {
		const struct frame *frame = &frames.items[i];

		stack[frame->depth] = funcprof_frame_symbol(&frames, frame)->name;
		if (!frame->self[frames.shown] && !(export->base && frame->self[0]))
			continue;
		for (u32 depth = 1; depth <= frame->depth; depth++) {
			put_name(out, stack[depth]);
			putc(depth < frame->depth ? ';' : ' ', out);
		}
		if (export->base)
			fprintf(out, "%llu ", frame->self[0]);
		fprintf(out, "%llu\n", frame->self[frames.shown]);
	}
	funcprof_frames_free(&frames);
	return 0;
}
