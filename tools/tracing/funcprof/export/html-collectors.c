// SPDX-License-Identifier: GPL-2.0
/* The HTML report's tables of the collectors, as their descriptors list them. */
#include <string.h>

#include "export/html.h"
#include "view/sections.h"

static void put_page(FILE *out, const struct profile *profile, const struct descriptor *descriptor,
		     const struct page *page, const char *note)
{
	char *title __free(free) = NULL, *columns __free(free) = NULL;
	const struct section *section = funcprof_part(profile, descriptor, page->file);
	struct html_table html = { .note = note };
	struct section_table table;

	if (!section)
		return;
	title = funcprof_asprintf("%s%s%s", descriptor->title, page->title ? ": " : "",
				  page->title ?: "");
	if (page->columns)
		columns = funcprof_asprintf("%s%s", page->columns,
					    section->kind->details ? " frames" : "");
	funcprof_section_table(&table, profile, section, columns, page->durations);
	for (size_t i = 0; i < table.table.nr_columns; i++)
		if (!strcmp(table.columns[i].name, page->sort))
			html.sort = i;
	html.title = title;
	html.table = &table.table;
	html.histogram = page->durations ? funcprof_section_histogram : NULL;
	funcprof_html_table(out, &html);
	funcprof_section_table_free(&table);
}

int funcprof_html_collectors(const struct export *export, FILE *out)
{
	const struct descriptor *descriptor;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++) {
		char *note __free(free) = NULL;

		if (funcprof_check_tables(export->profile, descriptor))
			return -1;
		note = funcprof_describe_run(export->profile, descriptor);
		for (const struct page *page = descriptor->pages; page->file; page++)
			put_page(out, export->profile, descriptor, page,
				 page == descriptor->pages ? note : NULL);
	}
	return 0;
}
