// SPDX-License-Identifier: GPL-2.0
/* Which CPU a table of trace_stat is of. The table does not say, but the text around it may. */
#include <ctype.h>
#include <string.h>

#include "base/units.h"
#include "profile/stock.h"

#define FILE_STEM "function"

/* The number after the next whole @word in *@text and any of @between; or -1. Moves on past it. */
static int next_number(const char *line, const char **text, const char *word, const char *between)
{
	const char *at;

	while ((at = strcasestr(*text, word))) {
		const char *digits = at + strlen(word);
		unsigned long cpu;
		char *end;

		digits += strspn(digits, between);
		*text = digits;
		if ((at > line && isalnum((unsigned char)at[-1])) ||
		    !isdigit((unsigned char)*digits))
			continue;
		cpu = strtoul(digits, &end, 10);
		if (cpu < PROFILE_MAX_CPUS && !isalnum((unsigned char)*end) && *end != '*')
			return cpu;
	}
	return -1;
}

static int only_number(const char *text, const char *word, const char *between)
{
	const char *rest = text;
	int cpu = next_number(text, &rest, word, between);

	return cpu < 0 || next_number(text, &rest, word, between) >= 0 ? -1 : cpu;
}

int funcprof_cpu_in(const char *text)
{
	int cpu = only_number(text, FILE_STEM, "");

	return cpu >= 0 ? cpu : only_number(text, "cpu", " \t#:=_[");
}

void funcprof_note_cpu_label(struct cpu_labels *labels, const char *line)
{
	bool globbed = strstr(line, FILE_STEM "*") || strstr(line, "trace_stat/*");
	const char *rest = line;
	size_t count = 0;
	int cpu;

	while (count < PROFILE_MAX_CPUS && (cpu = next_number(line, &rest, FILE_STEM, "")) >= 0)
		labels->named[count++] = cpu;
	/* Several names are those of the tables to come only after a command that prints them. */
	if (count > 1 && !strstr(line, "cat ")) {
		labels->nr_named = 0;
	} else if (count || globbed) {
		labels->nr_named = count;
		labels->nr_used = 0;
	}
	labels->globbed |= globbed;
	labels->mention = globbed || count ? -1 : funcprof_cpu_in(line);
	labels->mentioned = labels->mention >= 0;
}

int funcprof_next_cpu(struct cpu_labels *labels, struct input *input, int own)
{
	int cpu = own >= 0 ? own : labels->mentioned ? labels->mention :
		  labels->nr_used < labels->nr_named ? labels->named[labels->nr_used++] : -1;

	if (cpu >= 0 && labels->seen[cpu])
		return funcprof_input_error(input, "CPU %d appears twice; keep one reading", cpu);
	labels->nr_guessed += cpu < 0;
	if (cpu < 0)
		for (cpu = labels->next; cpu < PROFILE_MAX_CPUS && labels->seen[cpu];)
			cpu++;
	if (cpu == PROFILE_MAX_CPUS)
		return funcprof_input_limit(input, PROFILE_MAX_CPUS, "CPUs");
	labels->seen[cpu] = true;
	labels->next = cpu + 1;
	labels->mentioned = false;
	labels->nr_tables++;
	return cpu;
}

static int compare_as_text(const void *a, const void *b)
{
	char left[UNITS_MAX], right[UNITS_MAX];

	snprintf(left, sizeof(left), "%u", *(const u32 *)a);
	snprintf(right, sizeof(right), "%u", *(const u32 *)b);
	return strcmp(left, right);
}

/* A shell puts function10 before function2. */
static void follow_shell(struct profile *profile, size_t count)
{
	u32 *cpus __free(free) = funcprof_calloc(count, sizeof(*cpus));

	for (size_t i = 0; i < count; i++)
		cpus[i] = i;
	qsort(cpus, count, sizeof(*cpus), compare_as_text);
	for (size_t i = 0; i < profile->nr_symbols; i++) {
		struct function *function = profile->symbols[i];

		for (size_t j = 0; j < function->nr_cpus; j++)
			if (function->cpus[j].cpu < count)
				function->cpus[j].cpu = cpus[function->cpus[j].cpu];
	}
}

void funcprof_settle_cpus(const struct cpu_labels *labels, struct profile *profile)
{
	if (labels->globbed && labels->nr_guessed == labels->nr_tables)
		follow_shell(profile, labels->nr_tables);
	else if (labels->nr_guessed)
		funcprof_set(&profile->settings, UNLABELLED_SETTING, "%zu", labels->nr_guessed);
}
