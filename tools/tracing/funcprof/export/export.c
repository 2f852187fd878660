// SPDX-License-Identifier: GPL-2.0
/* What an export says about its profile, besides the numbers. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "export/export.h"
#include "view/summary.h"

static u64 parse_date(const char *text)
{
	struct tm tm = {};
	time_t seconds;
	long zone;

	if (!text || !strptime(text, "%Y-%m-%dT%H:%M:%S%z", &tm))
		return 0;
	zone = tm.tm_gmtoff;
	seconds = timegm(&tm) - zone;
	return seconds > 0 ? seconds : 0;
}

static char *default_title(const struct export *export)
{
	const char *host = funcprof_get(&export->profile->settings, "host");
	time_t seconds = export->date;
	char date[64] = "";
	struct tm tm;

	if (export->base)
		return funcprof_asprintf("Change from %s to %s", export->base->name,
					 export->profile->name);
	/* That is Linux's name for a machine that was given none. */
	if (host && (!*host || !strcmp(host, "(none)")))
		host = NULL;
	if (seconds && gmtime_r(&seconds, &tm))
		strftime(date, sizeof(date), ", %Y-%m-%d %H:%M UTC", &tm);
	return funcprof_asprintf("Kernel profile%s%s%s", host ? " of " : "", host ?: "", date);
}

static void describe(struct export *export, const struct profile *profile, const char *prefix)
{
	struct strings lines __free(strings) = {};
	size_t nr_losses;

	funcprof_warn_of_losses(profile);
	funcprof_describe_losses(profile, &lines);
	nr_losses = lines.count;
	funcprof_describe(profile, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_strings_addf(i < nr_losses ? &export->losses : &export->notes, "%s%s",
				      prefix, lines.items[i]);
}

void funcprof_export_describe(struct export *export)
{
	export->date = parse_date(funcprof_get(&export->profile->settings, "date"));
	if (!export->title)
		export->title = default_title(export);
	if (export->base)
		describe(export, export->base, "Before: ");
	describe(export, export->profile, export->base ? "After: " : "");
}

void funcprof_export_note(struct export *export, const char *text)
{
	funcprof_note("%s", text);
	funcprof_strings_add(&export->notes, text);
}

void funcprof_export_free(struct export *export)
{
	free(export->title);
	funcprof_strings_free(&export->intervals);
	funcprof_strings_free(&export->losses);
	funcprof_strings_free(&export->notes);
	funcprof_strings_free(&export->label_names);
	funcprof_strings_free(&export->label_values);
}
