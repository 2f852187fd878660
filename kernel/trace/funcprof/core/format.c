// SPDX-License-Identifier: GPL-2.0
/*
 * Printing rows without printf, which would be most of the cost of reading.
 */
#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/time64.h>

#include "core/format.h"

#define NAME_WIDTH	30
#define HIT_WIDTH	10
#define DURATION_WIDTH	8
#define DURATION_DIGITS	7

static unsigned int count_digits(u64 number)
{
	unsigned int digits = 1;
	u64 limit;

	for (limit = 10; digits < 20 && number >= limit; limit *= 10)
		digits++;
	return digits;
}

/* Write the last @digits digits of @number at @to, and return the end. */
static char *put_digits(char *to, u64 number, unsigned int digits)
{
	unsigned int i = digits;

	while (i--)
		to[i] = '0' + do_div(number, 10);
	return to + digits;
}

static char *put_whole(char *to, struct funcprof_u128 number)
{
	u64 low;

	if (likely(!number.high))
		return put_digits(to, number.low, count_digits(number.low));

	/* The callers have divided by a thousand, so what is left now fits. */
	low = funcprof_u128_div(&number, 1000000000000000000ULL);
	return put_digits(put_digits(to, number.low, count_digits(number.low)), low, 18);
}

/*
 * @thousandths of a unit, as the function graph tracer prints a duration: up to
 * three decimals, but none past the seventh digit. @to is filled with spaces.
 */
static __always_inline char *put_duration(char *to, struct funcprof_u128 thousandths)
{
	unsigned int decimals = funcprof_u128_div(&thousandths, 1000);
	char *end = put_whole(to, thousandths);
	size_t length = end - to;

	if (length < DURATION_DIGITS) {
		*end++ = '.';
		put_digits(end, decimals, 3);
		end += min_t(size_t, 3, DURATION_DIGITS - length);
	}
	end[0] = ' ';
	end[1] = 'u';
	end[2] = 's';
	return max(end, to + DURATION_WIDTH) + strlen(" us ");
}

/*
 * A row of the stock profiler, with the newline but no NUL; without @times, only
 * as far as Hit. @buffer holds @length + FUNCPROF_STAT_ROOM. Returns the bytes used.
 */
size_t funcprof_format_stat(char *buffer, const char *name, size_t length, u64 hits,
			    const struct funcprof_moments *times, u32 khz)
{
	unsigned int digits = count_digits(hits);
	char *end = buffer + 2 + max_t(size_t, length, NAME_WIDTH) + 2 + max(digits, HIT_WIDTH);

	buffer[0] = ' ';
	buffer[1] = ' ';
	memcpy(buffer + 2, name, length);
	memset(buffer + 2 + length, ' ', FUNCPROF_STAT_ROOM - 2);
	put_digits(end - digits, hits, digits);
	if (times) {
		struct funcprof_u128 variance = funcprof_variance_ns(times, khz);

		/* From square nanoseconds to thousandths of a square microsecond. */
		funcprof_u128_div(&variance, 1000);
		end = put_duration(end + 4, (struct funcprof_u128){
			.low = funcprof_ticks_to_ns(times->sum, khz)
		});
		end = put_duration(end + 4, (struct funcprof_u128){
			.low = funcprof_mean_ns(times, khz)
		});
		end = put_duration(end + 4, variance);
	}
	*end++ = '\n';
	return end - buffer;
}

/* A space, then @number. */
void funcprof_put_number(struct seq_file *m, u64 number)
{
	char buffer[1 + 20] = " ";

	seq_write(m, buffer, put_digits(buffer + 1, number, count_digits(number)) - buffer);
}

/* A space, then @ticks in nanoseconds. */
void funcprof_put_ticks(struct seq_file *m, u64 ticks, u32 khz)
{
	funcprof_put_number(m, funcprof_ticks_to_ns(ticks, khz));
}

/* Seven columns: total, min, avg, max, p50, p90 and p99. */
void funcprof_put_durations(struct seq_file *m, const struct funcprof_summary *summary, u32 khz)
{
	funcprof_put_ticks(m, summary->moments.sum, khz);
	funcprof_put_ticks(m, summary->min, khz);
	funcprof_put_number(m, funcprof_mean_ns(&summary->moments, khz));
	funcprof_put_ticks(m, summary->max, khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 50), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 90), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 99), khz);
}

/* The three columns that name a function. */
void funcprof_put_symbol(struct seq_file *m, const struct funcprof_symbol *symbol)
{
	seq_write(m, symbol->name, symbol->length);
	seq_putc(m, ' ');
	seq_puts(m, symbol->module);
	funcprof_put_number(m, symbol->offset);
}
