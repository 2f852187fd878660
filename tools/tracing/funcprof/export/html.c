// SPDX-License-Identifier: GPL-2.0
/* The HTML report: one file that needs no other. Losses come first, then the sections. */
#include "collectors/collectors.h"
#include "export/assets.h"
#include "export/flame.h"
#include "export/html.h"
#include "export/quote.h"

static void put_flame(FILE *out, const char *title, const struct profile *paths,
		      const struct profile *base, enum weight weight)
{
	struct frames frames;

	if (funcprof_is_flat(paths, base))
		return;
	funcprof_frames_build(&frames, paths, base, weight);
	funcprof_html_heading(out, title, NULL);
	fputs("<script>addFlameGraph(", out);
	funcprof_put_flame_data(out, &frames);
	fputs(");</script>\n</section>\n", out);
	funcprof_frames_free(&frames);
}

static int flame_section(const struct export *export, FILE *out)
{
	put_flame(out, "Flame graph", export->profile, export->base, export->weight);
	return 0;
}

static int waits_section(const struct export *export, FILE *out)
{
	struct profile *paths __free(profile) = NULL;

	if (!funcprof_has_data(export->profile, &funcprof_waits))
		return 0;
	paths = funcprof_waits_as_paths(export->profile);
	if (!paths)
		return -1;
	put_flame(out, "Time off the CPU: flame graph", paths, NULL, WEIGHT_SLEEP);
	return 0;
}

static int (*const sections[])(const struct export *export, FILE *out) = {
	funcprof_html_changes,
	funcprof_html_over_time,
	flame_section,
	funcprof_html_functions,
	funcprof_html_trees,
	funcprof_html_collectors,
	waits_section,
	funcprof_html_calls,
	funcprof_html_sources,
};

static void put_element(FILE *out, const char *tag, const char *class, const char *text)
{
	if (class)
		fprintf(out, "<%s class=\"%s\">", tag, class);
	else
		fprintf(out, "<%s>", tag);
	funcprof_put_markup(out, text);
	fprintf(out, "</%s>\n", tag);
}

static void put_losses(const struct export *export, FILE *out)
{
	struct strings losses __free(strings) = {};
	const struct descriptor *descriptor;

	for (size_t i = 0; i < export->losses.count; i++)
		funcprof_strings_add(&losses, export->losses.items[i]);
	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		funcprof_collector_losses(export->profile, descriptor, &losses);
	for (size_t i = 0; i < losses.count; i++)
		put_element(out, "p", "loss", losses.items[i]);
}

int funcprof_export_html(const struct export *export, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';"
	      " script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n", out);
	put_element(out, "title", NULL, export->title);
	fprintf(out, "<style>\n%s</style>\n<script>\n%s</script>\n</head>\n<body class=\"page\">\n",
		funcprof_html_style, funcprof_html_script);

	put_element(out, "h1", NULL, export->title);
	put_losses(export, out);
	for (size_t i = 0; i < export->notes.count; i++)
		put_element(out, "p", "note", export->notes.items[i]);
	fputs("<noscript><p>The graph and the tables need JavaScript.</p></noscript>\n", out);

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++)
		if (sections[i](export, out))
			return -1;
	fputs("</body>\n</html>\n", out);
	return 0;
}
