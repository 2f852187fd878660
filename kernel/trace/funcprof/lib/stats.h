/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Statistics of durations: sum, extremes, an exact sum of squares, a histogram.
 *
 * The histogram has a bucket for each value below 16, then eight buckets for
 * each doubling. So the middle of a bucket is within 6.25% of all it holds.
 */
#ifndef _FUNCPROF_STATS_H
#define _FUNCPROF_STATS_H

#include <linux/bitops.h>
#include <linux/limits.h>

#include "lib/math.h"

struct funcprof_arena;
struct funcprof_cursor;

#define FUNCPROF_BUCKETS	496
#define FUNCPROF_GROUP_BUCKETS	32
#define FUNCPROF_GROUPS		16

/* Values below FUNCPROF_SHORT fall in the first FUNCPROF_SHORT_BUCKETS buckets. */
#define FUNCPROF_SHORT		16384
#define FUNCPROF_SHORT_BUCKETS	96

/*
 * One 16-bit digit of each count in a group of buckets. A count that wraps
 * carries into the chunk of the next digit, so counts are 64 bits wide, and
 * only the digits in use take memory.
 */
struct funcprof_chunk {
	struct funcprof_chunk	*next;
	u8			group;
	u8			digit;
	u16			counts[FUNCPROF_GROUP_BUCKETS];
};

#define FUNCPROF_DIGITS		4
#define FUNCPROF_MAX_CHUNKS	(FUNCPROF_GROUPS * FUNCPROF_DIGITS)

/* What one context of one CPU records. The number of values is the histogram's sum. */
struct funcprof_stats {
	u64			sum;
	u64			min;
	u64			max;
	struct funcprof_u128	squares;
	u16			counts[FUNCPROF_SHORT_BUCKETS];	/* the lowest digits */
	struct funcprof_chunk	*chunks;
};

/* The first and second moments of some values. */
struct funcprof_moments {
	u64			count;
	u64			sum;
	struct funcprof_u128	squares;
};

/* What a reader adds statistics up in. All zeroes is empty. */
struct funcprof_summary {
	struct funcprof_moments	moments;
	u64			min;
	u64			max;
	u64			**groups;	/* the histogram, if it was asked for */
};

/* A bar of a histogram, in nanoseconds. All zeroes comes before the first. */
struct funcprof_bar {
	unsigned int		next_bucket;
	u64			low_ns;
	u64			high_ns;
	u64			count;
};

static __always_inline unsigned int funcprof_bucket(u64 value)
{
	unsigned int shift = fls64(value | 8) - 4;

	return shift * 8 + (value >> shift);
}

/* The least value in @bucket. */
static inline u64 funcprof_bucket_low(unsigned int bucket)
{
	if (bucket >= FUNCPROF_BUCKETS)
		return U64_MAX;
	return bucket < 16 ? bucket : (u64)(8 + bucket % 8) << (bucket / 8 - 1);
}

/* @stats must be zeroed. */
static inline void funcprof_stats_init(struct funcprof_stats *stats)
{
	stats->min = U64_MAX;
}

/* All but the histogram. The square of a @narrow value fits in 64 bits. */
static __always_inline void __funcprof_stats_add(struct funcprof_stats *stats, u64 value,
						 bool narrow)
{
	stats->sum += value;
	if (unlikely(value < stats->min))
		stats->min = value;
	if (unlikely(value > stats->max))
		stats->max = value;
	funcprof_u128_add(&stats->squares, narrow ? (struct funcprof_u128){ .low = value * value } :
						    funcprof_u128_mul(value, value));
}

/* Add @value @count times. The sum of those must fit in 64 bits. */
static __always_inline void funcprof_moments_add(struct funcprof_moments *moments, u64 value,
						 u32 count)
{
	moments->count += count;
	moments->sum += value * count;
	funcprof_u128_add(&moments->squares, funcprof_u128_mul(value * count, value));
}

static inline void funcprof_moments_merge(struct funcprof_moments *to,
					  const struct funcprof_moments *from)
{
	to->count += from->count;
	to->sum += from->sum;
	funcprof_u128_add(&to->squares, from->squares);
}

bool funcprof_stats_count(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			  unsigned int bucket, u16 count);

/* The same for the bucket of @value, with the common case inline. */
static __always_inline bool funcprof_stats_count_value(struct funcprof_stats *stats,
						       struct funcprof_cursor *cursor, u64 value,
						       u16 count)
{
	unsigned int bucket = funcprof_bucket(value);

	if (unlikely(bucket >= FUNCPROF_SHORT_BUCKETS || stats->counts[bucket] > U16_MAX - count))
		return funcprof_stats_count(stats, cursor, bucket, count);
	stats->counts[bucket] += count;
	return true;
}

/* Returns false, with no value changed, if the histogram could not grow. */
static __always_inline bool funcprof_stats_add(struct funcprof_stats *stats,
					       struct funcprof_cursor *cursor, u64 value)
{
	if (!funcprof_stats_count_value(stats, cursor, value, 1))
		return false;

	__funcprof_stats_add(stats, value, false);
	return true;
}

bool funcprof_stats_add_many(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			     u64 value, u16 count);

size_t funcprof_stats_detach(struct funcprof_stats *copy, struct funcprof_chunk *room);
u64 funcprof_stats_total(const struct funcprof_stats *stats);

int funcprof_summary_add(struct funcprof_summary *summary, const struct funcprof_stats *stats,
			 struct funcprof_arena *arena);
int funcprof_summary_add_scaled(struct funcprof_summary *summary,
				const struct funcprof_summary *other, u64 count,
				struct funcprof_arena *arena);
u64 funcprof_summary_bucket(const struct funcprof_summary *summary, unsigned int bucket);
u64 funcprof_summary_percentile(const struct funcprof_summary *summary, unsigned int percent);
bool funcprof_summary_next_bar(const struct funcprof_summary *summary, u32 khz,
			       struct funcprof_bar *bar);

struct funcprof_moments funcprof_moments_scaled(const struct funcprof_moments *moments, u64 count);
void funcprof_moments_set_sum(struct funcprof_moments *moments, u64 sum);
u64 funcprof_regress(const struct funcprof_moments *moments, u64 other_sum,
		     struct funcprof_u128 products, u64 rise);

u64 funcprof_ticks_to_ns(u64 ticks, u32 khz);
u64 funcprof_ns_to_ticks(u64 ns, u32 khz);
u64 funcprof_mean_ns(const struct funcprof_moments *moments, u32 khz);
struct funcprof_u128 funcprof_variance_ns(const struct funcprof_moments *moments, u32 khz);

#endif /* _FUNCPROF_STATS_H */
