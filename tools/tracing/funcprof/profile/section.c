// SPDX-License-Identifier: GPL-2.0
/* A profile's sections: each is read once, into a table with typed columns, or into a status. */
#include <stdlib.h>
#include <string.h>

#include "profile/descriptor.h"

const struct section *funcprof_section(const struct profile *profile, const char *name)
{
	for (size_t i = 0; i < profile->nr_sections; i++)
		if (!strcmp(profile->sections[i]->name, name))
			return profile->sections[i];
	return NULL;
}

bool funcprof_has_collector_data(const struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_sections; i++)
		if (profile->sections[i]->kind && profile->sections[i]->kind->keys)
			return true;
	return false;
}

void funcprof_section_free(struct section *section)
{
	funcprof_rows_free(&section->rows);
	funcprof_pairs_free(&section->pairs);
	free(section->name);
	free(section->text);
	free(section);
}

void funcprof_parse_pairs(struct pairs *pairs, const char *text)
{
	struct strings lines __free(strings) = {};

	funcprof_strings_split(&lines, text, "\n");
	for (size_t i = 0; i < lines.count && i < PROFILE_MAX_KEYS; i++) {
		char *value = lines.items[i], *key = strsep(&value, ":");

		if (value)
			funcprof_set(pairs, key, "%s", value + strspn(value, " "));
	}
}

char *funcprof_status_text(const struct pairs *status, bool as_table)
{
	struct strings keys = {}, values = {};
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	for (size_t i = 0; i < status->count; i++) {
		const struct pair *pair = &status->items[i];

		if (!as_table) {
			fprintf(out, "%s: %s\n", pair->key, pair->value);
		} else if (funcprof_is_number(pair->value)) {
			funcprof_strings_add(&keys, pair->key);
			funcprof_strings_add(&values, pair->value);
		}
	}
	funcprof_put_fields(out, &keys);
	funcprof_put_fields(out, &values);
	fclose(out);
	return text;
}

static bool holds_text(const struct rows *rows, size_t column)
{
	for (size_t row = 0; row < rows->nr_rows; row++)
		if (!funcprof_is_figure(funcprof_rows_cell(rows, row, column)))
			return true;
	return false;
}

static void read_section(struct section *section)
{
	const struct descriptor *descriptor = funcprof_descriptor_of(section->name, &section->kind);
	bool status = descriptor && !section->kind;
	struct rows *rows = &section->rows;

	if (status)
		funcprof_parse_pairs(&section->pairs, section->text);
	if (status && descriptor->status_is_table && section->pairs.count) {
		free(section->text);
		section->text = funcprof_status_text(&section->pairs, true);
	}
	funcprof_rows_parse(rows, section->text);
	for (size_t i = 0; i < rows->nr_columns; i++) {
		section->is_text[i] = holds_text(rows, i) ||
				      (section->kind &&
				       funcprof_lists(section->kind->text, rows->names[i]));
		if (status && rows->nr_rows)
			funcprof_set(&section->pairs, rows->names[i], "%s",
				     funcprof_rows_cell(rows, 0, i));
	}
}

void funcprof_set_section(struct profile *profile, const char *name, char *text)
{
	struct section *section = funcprof_calloc(1, sizeof(*section));
	size_t at = 0;

	section->name = funcprof_strdup(name);
	section->text = text;
	read_section(section);

	while (at < profile->nr_sections && strcmp(profile->sections[at]->name, section->name))
		at++;
	if (at < profile->nr_sections)
		funcprof_section_free(profile->sections[at]);
	else
		profile->sections = funcprof_grow(profile->sections, profile->nr_sections++,
						  sizeof(section));
	profile->sections[at] = section;
}
