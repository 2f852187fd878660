// SPDX-License-Identifier: GPL-2.0
/* The HTML report's table of slow calls. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "export/html.h"
#include "view/sections.h"
#include "view/slow.h"

struct slow_page {
	FILE *out;
	char *note;
};

static void put_table(const struct table *table, void *data)
{
	const struct slow_page *page = data;
	struct html_table section = { .title = "Slow calls", .note = page->note, .table = table };

	for (size_t i = 0; i < table->nr_columns; i++)
		if (!strcmp(table->columns[i].name, "duration_ns"))
			section.sort = i;
	funcprof_html_table(page->out, &section);
}

int funcprof_html_slow_calls(const struct export *export, FILE *out)
{
	u64 threshold_ns = funcprof_get_u64(&export->profile->settings, SLOW_SETTING);
	struct slow_page page = { .out = out };
	char threshold[UNITS_MAX];

	if (threshold_ns)
		page.note = funcprof_asprintf("Each call that took %s or longer.",
					      funcprof_format_duration(threshold, threshold_ns));
	funcprof_with_section(export->profile, SLOW_SECTION, put_table, &page);
	free(page.note);
	return 0;
}
