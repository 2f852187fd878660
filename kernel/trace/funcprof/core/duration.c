// SPDX-License-Identifier: GPL-2.0
/*
 * Durations as people type them.
 */
#include <linux/ctype.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "core/files.h"

static u64 unit_ns(const char *unit)
{
	if (!strcmp(unit, "ns"))
		return 1;
	if (!*unit || !strcmp(unit, "us"))
		return NSEC_PER_USEC;
	if (!strcmp(unit, "ms"))
		return NSEC_PER_MSEC;
	return strcmp(unit, "s") ? 0 : NSEC_PER_SEC;
}

/*
 * Read "250ns", "10us", "1.5ms" or "2s"; a bare number is microseconds. Parts of
 * a nanosecond are dropped. Returns -EINVAL or -ERANGE if it cannot.
 */
int funcprof_parse_duration(const char *text, u64 *ns)
{
	static const char digits[] = "0123456789";
	size_t whole = strspn(text, digits);
	const char *decimals = text + whole + (text[whole] == '.');
	size_t places = strspn(decimals, digits), i;
	u64 unit = unit_ns(skip_spaces(decimals + places)), sum = 0;

	if (!unit || !(whole + places))
		return -EINVAL;

	for (i = 0; i < whole; i++) {
		if (check_mul_overflow(sum, 10, &sum) ||
		    check_add_overflow(sum, (text[i] - '0') * unit, &sum))
			return -ERANGE;
	}
	for (i = 0; i < places; i++) {
		unit = div_u64(unit, 10);
		if (check_add_overflow(sum, (decimals[i] - '0') * unit, &sum))
			return -ERANGE;
	}
	*ns = sum;
	return 0;
}

/* The same for a write to @control, with the reason in error_log. */
int funcprof_read_duration(const struct funcprof_control *control, const char *text, u64 *ns)
{
	switch (funcprof_parse_duration(text, ns)) {
	case 0:
		return 0;
	case -ERANGE:
		return funcprof_refuse(control, text, -EINVAL,
				       "Too long a duration: it must fit 64 bits of nanoseconds");
	default:
		return funcprof_refuse(control, text, -EINVAL,
				       "Not a duration; write a number that is not negative, and ns, us (the default), ms or s");
	}
}

/* With its unit, so that what is read can be written back. */
int funcprof_duration_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%lluns\n", *(u64 *)control->value);
	return 0;
}

int funcprof_duration_store(const struct funcprof_control *control, const char *text)
{
	return funcprof_read_duration(control, text, control->value);
}
