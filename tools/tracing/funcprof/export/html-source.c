// SPDX-License-Identifier: GPL-2.0
/* For the HTML report: each function's source with its times, as funcprof list gives it. */
#include <string.h>

#include "export/html.h"
#include "export/quote.h"
#include "symbols/listing.h"

#define TAB_WIDTH 8

/* A tab would be escaped, as a control character. */
static void put_text(FILE *out, const struct line *line)
{
	char *text __free(free) = funcprof_calloc(line->length + 1, TAB_WIDTH);
	size_t length = 0;

	for (size_t i = 0; i < line->length; i++) {
		do
			text[length++] = line->text[i] == '\t' ? ' ' : line->text[i];
		while (line->text[i] == '\t' && length % TAB_WIDTH);
	}
	funcprof_put_script_string(out, text);
}

static void put_listing(FILE *out, const struct listing *listing)
{
	const char *comma = "";

	fputs("{\"file\":", out);
	funcprof_put_script_string(out, listing->start.file->relative);
	fprintf(out, ",\"first\":%u,\"unplaced\":[%llu,%llu],\"lines\":[", listing->start.line,
		listing->unplaced.hits, listing->unplaced.total_ns);
	for (u32 i = listing->start.line; i <= listing->end; i++) {
		fputs(i > listing->start.line ? "," : "", out);
		put_text(out, &listing->lines[i]);
	}
	fputs("],\"calls\":{", out);
	for (u32 i = listing->start.line; i <= listing->end; i++) {
		const struct calls *calls = &listing->lines[i].calls;

		if (!calls->hits)
			continue;
		fprintf(out, "%s\"%u\":[%llu,%llu]", comma, i, calls->hits, calls->total_ns);
		comma = ",";
	}
	fputs("}}", out);
}

/* Where it has none, the reason stands in its place. Returns whether it has. */
static bool put_source(FILE *out, struct debug *debug, const struct function *function)
{
	struct listings found = {};
	bool has_source;

	funcprof_mute(true);
	has_source = !funcprof_list_function(debug, function, &found);
	funcprof_mute(false);
	if (has_source) {
		put_listing(out, found.items[0]);
	} else {
		char *reason __free(free) = funcprof_strdup(funcprof_last_error());

		*strchrnul(reason, '\n') = '\0';
		funcprof_put_script_string(out, reason);
	}
	funcprof_listings_free(&found);
	return has_source;
}

int funcprof_html_sources(const struct export *export, FILE *out)
{
	const struct profile *profile = export->profile;
	struct debug *debug __free(debug) = NULL;
	char *text __free(free) = NULL;
	size_t count = 0;
	FILE *memory;

	if (!export->debug)
		return 0;
	debug = funcprof_debug_open(export->debug, profile, TARGET_PROFILE);
	if (!debug || funcprof_check_named_vmlinux(debug))
		return -1;

	memory = funcprof_open_text(&text, NULL);
	for (size_t i = 0; i < profile->nr_functions; i++) {
		fputs(i ? ",\n" : "", memory);
		count += put_source(memory, debug, profile->functions[i]);
	}
	fclose(memory);
	if (count) {
		fprintf(out, "<script type=\"application/json\" id=\"sources\">[%s]</script>\n",
			text);
		funcprof_note("the report holds the source of %zu of %zu functions; %s", count,
			      profile->nr_functions, "--no-source leaves it out");
	} else if (profile->nr_functions &&
		   (export->debug->vmlinux || export->debug->modules.count)) {
		funcprof_warn("the report has no source: %s", funcprof_last_error());
	}
	return 0;
}
