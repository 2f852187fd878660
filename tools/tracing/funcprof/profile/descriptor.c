// SPDX-License-Identifier: GPL-2.0
/* Finding a collector's descriptor, and its sections in a profile. */
#include <string.h>

#include "base/units.h"
#include "profile/descriptor.h"

const struct descriptor *funcprof_descriptor_in(const char *folder)
{
	const struct descriptor *descriptor;

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++)
		if (descriptor->folder && !strcmp(descriptor->folder, folder))
			break;
	return descriptor;
}

const struct descriptor *funcprof_descriptor_of(const char *name, const struct table_kind **kind)
{
	const struct descriptor *descriptor;
	char own[SECTION_NAME_MAX];

	for (int i = 0; (descriptor = funcprof_descriptor(i)); i++) {
		for (*kind = descriptor->tables; (*kind)->file; ++*kind)
			if (!strcmp(name, funcprof_section_name(own, descriptor, (*kind)->file)))
				return descriptor;
		if (!strcmp(name, funcprof_section_name(own, descriptor, "status")))
			break;
	}
	*kind = NULL;
	return descriptor;
}

char *funcprof_file_path(char *buffer, const struct descriptor *descriptor, const char *file)
{
	snprintf(buffer, FILE_PATH_MAX, "funcprof/%s/%s", descriptor->folder, file);
	return buffer;
}

char *funcprof_section_name(char buffer[SECTION_NAME_MAX], const struct descriptor *descriptor,
			    const char *file)
{
	snprintf(buffer, SECTION_NAME_MAX, "%s_%s", descriptor->prefix, file);
	return buffer;
}

const struct section *funcprof_part(const struct profile *profile,
				    const struct descriptor *descriptor, const char *file)
{
	const struct section *section;
	char name[SECTION_NAME_MAX];

	if (!file)
		return NULL;
	section = funcprof_section(profile, funcprof_section_name(name, descriptor, file));
	return section && (section->kind || !strcmp(file, "status")) ? section : NULL;
}

static const struct section no_section;

const struct rows *funcprof_part_rows(const struct profile *profile,
				      const struct descriptor *descriptor, const char *file)
{
	return &(funcprof_part(profile, descriptor, file) ?: &no_section)->rows;
}

const struct pairs *funcprof_part_status(const struct profile *profile,
					 const struct descriptor *descriptor)
{
	return &(funcprof_part(profile, descriptor, "status") ?: &no_section)->pairs;
}

char *funcprof_describe_run(const struct profile *profile, const struct descriptor *descriptor)
{
	const struct pairs *status = funcprof_part_status(profile, descriptor);
	const char *clock = funcprof_get(status, "clock"), *khz = funcprof_get(status, "clock_khz");
	char duration[UNITS_MAX];

	if (descriptor->describe)
		return descriptor->describe(profile, descriptor);
	if (!status->count)
		return funcprof_strdup(descriptor->title);
	funcprof_format_duration(duration, funcprof_get_u64(status, "duration_ns"));
	if (!clock || !khz)
		return funcprof_asprintf("%s: watched for %s", descriptor->title, duration);
	return funcprof_asprintf("%s: watched for %s, by the %s clock at %s kHz", descriptor->title,
				 duration, clock, khz);
}

void funcprof_collector_losses(const struct profile *profile, const struct descriptor *descriptor,
			       struct strings *lines)
{
	char *who __free(free) = funcprof_asprintf("%s ", descriptor->folder ?: descriptor->prefix);

	funcprof_describe_trouble(funcprof_part_status(profile, descriptor), who,
				  descriptor->losses, lines);
}

void funcprof_warn_of_collector(const struct profile *profile, const struct descriptor *descriptor)
{
	struct strings lines __free(strings) = {};

	funcprof_collector_losses(profile, descriptor, &lines);
	for (size_t i = 0; i < lines.count; i++)
		funcprof_warn("%s", lines.items[i]);
}
