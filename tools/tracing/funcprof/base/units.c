// SPDX-License-Identifier: GPL-2.0
/* Numbers and durations, as people type and read them. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"

#define DIGITS "0123456789"

static const char *scan_digits(const char *text, u64 *value)
{
	for (*value = 0; *text >= '0' && *text <= '9'; text++)
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *text - '0', value))
			return NULL;
	return text;
}

bool funcprof_scan_u64(const char *text, u64 *value)
{
	const char *end = scan_digits(text, value);

	return end && end != text && !*end;
}

const char *funcprof_scan_decimal(const char *text, u64 scale, u64 *value)
{
	const char *end = scan_digits(text, value);
	size_t places = 0;
	u64 tenths = 0;

	errno = ERANGE;
	if (!end || __builtin_mul_overflow(*value, scale, value))
		return NULL;
	if (*end == '.')
		places = strspn(end + 1, DIGITS);
	if (end == text && !places) {
		errno = EINVAL;
		return NULL;
	}
	/* Horner's rule from the last place, in tenths of the result's unit. */
	for (size_t i = places; i; i--)
		tenths = tenths / 10 + (end[i] - '0') * scale;
	if (__builtin_add_overflow(*value, (tenths + 5) / 10, value))
		return NULL;
	return end + places + (*end == '.');
}

int funcprof_parse_number(const char *option, const char *text, u64 min, u64 max, u64 *value)
{
	if (funcprof_scan_u64(text, value) && *value >= min && *value <= max)
		return 0;
	if (max == U64_MAX)
		return funcprof_error("%s: '%s' is not a whole number of %llu or more",
				      option, text, min);
	return funcprof_error("%s: '%s' is not a whole number from %llu to %llu",
			      option, text, min, max);
}

int funcprof_parse_duration(const char *option, const char *text, u64 bare_ns, u64 *ns)
{
	const struct {
		const char *name;
		u64 ns;
	} units[] = {
		{ "", bare_ns }, { "ns", 1 }, { "us", NSEC_PER_USEC },
		{ "\u00b5s", NSEC_PER_USEC }, { "\u03bcs", NSEC_PER_USEC },
		{ "ms", NSEC_PER_MSEC }, { "s", NSEC_PER_SEC }, { "m", 60 * NSEC_PER_SEC },
		{ "min", 60 * NSEC_PER_SEC }, { "h", 3600 * NSEC_PER_SEC },
	};
	const char *number_end = text + strspn(text, DIGITS ".");
	const char *unit = number_end + strspn(number_end, " ");

	if (*text == '-')
		return funcprof_error("%s: the duration '%s' is negative", option, text);
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		const char *end;

		if (strcasecmp(unit, units[i].name))
			continue;
		end = funcprof_scan_decimal(text, units[i].ns, ns);
		if (end == number_end)
			return 0;
		if (!end && errno == ERANGE)
			return funcprof_error("%s: '%s' is too long; the limit is 584 years",
					      option, text);
	}
	return funcprof_error("%s: '%s' is not a duration such as 1.5ms; the units are %s",
			      option, text, "ns, us, ms, s, m and h");
}

int funcprof_parse_percent(const char *option, const char *text, double *percent)
{
	u64 millionths;
	const char *end = funcprof_scan_decimal(text, 1000000, &millionths);

	if (!end || (*end && strcmp(end, "%")))
		return funcprof_error("%s: '%s' is not a percentage such as 10%% or 2.5%%",
				      option, text);
	*percent = millionths / 1e6;
	return 0;
}

char *funcprof_format_duration(char buffer[UNITS_MAX], u64 ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = ns;
	size_t unit = 0;
	int places = 0;

	for (; value >= 999.5 && unit < ARRAY_SIZE(units) - 1; unit++)
		value /= 1000;
	if (unit)
		places = (value < 99.95) + (value < 9.995);
	snprintf(buffer, UNITS_MAX, "%.*f %s", places, value, units[unit]);
	return buffer;
}
