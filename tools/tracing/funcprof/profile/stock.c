// SPDX-License-Identifier: GPL-2.0
/* Reading the stock profiler's trace_stat/function<N>. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/stats.h"
#include "profile/tables.h"

#define STOCK_METRICS (BIT(METRIC_HITS) | BIT(METRIC_TOTAL) | BIT(METRIC_AVG) | BIT(METRIC_STDDEV))

/* Hit, then Time, Avg and s^2, each followed by "us". */
#define TIMED_FIELDS 7

void funcprof_stock_hint(struct stock_reader *stock, const char *line)
{
	const char *name = strstr(line, "function");
	unsigned long cpu;
	char *end;

	if (!name || !isdigit((unsigned char)name[strlen("function")]))
		return;
	cpu = strtoul(name + strlen("function"), &end, 10);
	if (cpu < PROFILE_MAX_CPUS && (!*end || *end == ' ') && !strstr(end, "function"))
		stock->named_cpu = cpu;
}

static int begin_cpu(struct stock_reader *stock, struct input *input, bool timed)
{
	int cpu = stock->named_cpu;

	if (cpu >= 0 && stock->seen[cpu])
		return funcprof_input_error(input, "CPU %d appears twice; keep one reading", cpu);
	if (cpu < 0)
		for (cpu = stock->cpu + 1; cpu < PROFILE_MAX_CPUS && stock->seen[cpu];)
			cpu++;
	if (cpu == PROFILE_MAX_CPUS)
		return funcprof_input_limit(input, PROFILE_MAX_CPUS, "CPUs");
	stock->seen[cpu] = true;
	stock->cpu = cpu;
	stock->named_cpu = -1;
	stock->in_table = true;
	stock->timed = timed;
	stock->profile->metrics |= timed ? STOCK_METRICS : BIT(METRIC_HITS);
	return 1;
}

static bool scan_microseconds(char *const *fields, u64 *ns)
{
	const char *end = funcprof_scan_decimal(fields[0], NSEC_PER_USEC, ns);

	return end && !*end && !strcmp(fields[1], "us");
}

static bool scan_row(const struct fields *fields, bool timed, u64 value[NR_METRICS])
{
	size_t needed = timed ? TIMED_FIELDS : 1;
	char *const *numbers;
	u64 variance = 0;

	/* The name is empty once its module has been unloaded. */
	if (fields->count != needed + 1 && (fields->count != needed || !timed))
		return false;
	numbers = fields->items + fields->count - needed;
	if (!funcprof_scan_u64(numbers[0], &value[METRIC_HITS]))
		return false;
	if (!timed)
		return !strpbrk(fields->items[0], ":;#$");
	if (!scan_microseconds(numbers + 1, &value[METRIC_TOTAL]) ||
	    !scan_microseconds(numbers + 3, &value[METRIC_AVG]) ||
	    !scan_microseconds(numbers + 5, &variance))
		return false;
	/* That was in thousandths of a square microsecond. */
	value[METRIC_STDDEV] = round_sat(sqrt(variance * 1000.0));
	return true;
}

static bool resembles_row(const struct fields *fields)
{
	char *const *items = fields->items;
	int units = 0;

	for (size_t i = 0; i < fields->count; i++)
		units += !strcmp(items[i], "us");
	return units > 1 || (fields->count > 1 && !strpbrk(items[0], ":;#$") &&
			     funcprof_is_number(items[1]) &&
			     (fields->count == 2 || isdigit((unsigned char)items[2][0])));
}

int funcprof_stock_line(struct stock_reader *stock, struct input *input,
			const struct fields *fields)
{
	int hit = funcprof_find_field(fields, "Hit");
	u64 value[NR_METRICS] = {};
	struct function *function;
	const char *name;

	if (hit > 0 && !strcmp(fields->items[hit - 1], "Function"))
		return begin_cpu(stock, input, funcprof_find_field(fields, "Time") > hit);
	if (!scan_row(fields, stock->timed || !stock->in_table, value)) {
		if (stock->in_table && stock->timed && resembles_row(fields))
			return funcprof_input_error(input, "damaged row: expected %s; %s",
						    "a name, Hit, Time us, Avg us and s^2 us",
						    "mend or delete the line");
		return 0;
	}
	/* The header has scrolled away, or the rows came through grep. */
	if (!stock->in_table && begin_cpu(stock, input, true) < 0)
		return -1;
	if (stock->profile->nr_symbols >= PROFILE_MAX_FUNCTIONS)
		return funcprof_input_limit(input, PROFILE_MAX_FUNCTIONS, "functions");

	name = fields->count == TIMED_FIELDS ? "[unloaded]" : fields->items[0];
	function = funcprof_intern(stock->profile, name, "", 0);
	funcprof_add_cpu_row(function, stock->cpu, value);
	return 1;
}
