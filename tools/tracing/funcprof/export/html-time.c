// SPDX-License-Identifier: GPL-2.0
/* The HTML report of a monitor's folder: how its figures went from interval to interval. */
#include <string.h>
#include <unistd.h>

#include "export/html.h"
#include "export/quote.h"
#include "export/series.h"
#include "profile/folder.h"
#include "profile/stats.h"
#include "view/summary.h"

#define FUNCTIONS_DRAWN 12

/* The sum has no offsets if the kernel changed on the way. */
static bool is_part_of(const struct function *row, const struct function *sum)
{
	return !strcmp(row->name, sum->name) && !strcmp(row->module, sum->module) &&
	       (!sum->offset || row->offset == sum->offset);
}

static int put_interval(FILE *out, const char *file, struct function *const *drawn, size_t count)
{
	struct profile *profile __free(profile) = NULL;

	/* A running monitor may have removed it meanwhile. */
	if (access(file, F_OK))
		return 0;
	profile = funcprof_load(file);
	if (!profile)
		return -1;

	fprintf(out, "{\"start\":%llu,\"ns\":%llu,\"values\":[%llu,%.0f",
		funcprof_interval_start(file) / NSEC_PER_MSEC,
		funcprof_get_u64(&profile->status, "duration_ns"),
		funcprof_sum(profile, METRIC_HITS), funcprof_work_ns(profile));
	for (size_t i = 0; i < count; i++) {
		u64 self = 0;

		for (size_t j = 0; j < profile->nr_functions; j++)
			if (is_part_of(profile->functions[j], drawn[i]))
				self += profile->functions[j]->value[METRIC_SELF];
		fprintf(out, ",%llu", self);
	}
	fputs("]},\n", out);
	return 0;
}

int funcprof_html_over_time(const struct export *export, FILE *out)
{
	struct function **drawn __free(free) = NULL;
	size_t count = min_u64(export->profile->nr_functions, FUNCTIONS_DRAWN);

	if (!export->intervals.count)
		return 0;
	drawn = funcprof_rank_by(export->profile, METRIC_SELF);
	funcprof_html_heading(out, "Over time",
			      "Calls, CPU time and the largest self times, per second. Each has its own scale.");
	fputs("<script>addOverTime({\"lines\":[{\"name\":\"All calls\",\"unit\":\"count\"},\n"
	      "{\"name\":\"CPU time\",\"unit\":\"ns\"}", out);
	for (size_t i = 0; i < count; i++) {
		char *name __free(free) = funcprof_display_name(drawn[i]);

		fputs(",\n{\"unit\":\"ns\",\"name\":", out);
		funcprof_put_script_string(out, name);
		putc('}', out);
	}
	fputs("],\"intervals\":[\n", out);
	for (size_t i = 0; i < export->intervals.count; i++)
		if (put_interval(out, export->intervals.items[i], drawn, count))
			return -1;
	fputs("]});</script>\n</section>\n", out);
	return 0;
}
