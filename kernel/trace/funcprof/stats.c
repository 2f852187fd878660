// SPDX-License-Identifier: GPL-2.0
/*
 * Statistics of durations: growing a histogram, adding statistics up, and what
 * is derived from them.
 */
#include <linux/errno.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>
#include <linux/unaligned.h>

#include "arena.h"
#include "pool.h"
#include "stats.h"

/* Where @digit of @bucket's count is kept, or NULL for lack of memory. */
static u16 *stats_digit(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			unsigned int bucket, unsigned int digit)
{
	unsigned int group = bucket / FUNCPROF_GROUP_BUCKETS;
	struct funcprof_chunk *chunk;

	if (!digit && bucket < FUNCPROF_SHORT_BUCKETS)
		return &stats->counts[bucket];

	for (chunk = stats->chunks; chunk; chunk = chunk->next) {
		if (chunk->group == group && chunk->digit == digit)
			break;
	}
	if (!chunk) {
		chunk = funcprof_pool_alloc(cursor, sizeof(*chunk));
		if (!chunk)
			return NULL;
		chunk->group = group;
		chunk->digit = digit;
		chunk->next = stats->chunks;
		/* An NMI can get here while this CPU walks the list to copy it. */
		barrier();
		stats->chunks = chunk;
	}
	return &chunk->counts[bucket % FUNCPROF_GROUP_BUCKETS];
}

/* Add one to @bucket, or return false. Contexts as for funcprof_pool_alloc(). */
bool funcprof_stats_count(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			  unsigned int bucket)
{
	u16 *digits[FUNCPROF_DIGITS];
	unsigned int n = 0;

	/* Find every digit that the carry reaches before changing any. */
	do {
		digits[n] = stats_digit(stats, cursor, bucket, n);
		if (!digits[n])
			return false;
	} while (*digits[n++] == U16_MAX && n < FUNCPROF_DIGITS);

	while (n--)
		(*digits[n])++;
	return true;
}

/*
 * Give @copy, a shallow copy of live statistics, chunks of its own in @room,
 * which must hold FUNCPROF_MAX_CHUNKS. Returns the number of bytes used.
 */
size_t funcprof_stats_detach(struct funcprof_stats *copy, struct funcprof_chunk *room)
{
	struct funcprof_chunk **link;
	size_t n = 0;

	for (link = &copy->chunks; *link; link = &room[n++].next) {
		room[n] = **link;
		*link = &room[n];
	}
	return n * sizeof(*room);
}

/* The sum of @n counts, a multiple of four, taken in two lanes of 32 bits. */
static __always_inline u32 sum_counts(const u16 *counts, unsigned int n)
{
	const u64 mask = 0x0000ffff0000ffffULL;
	u64 lanes = 0;
	unsigned int i;

	for (i = 0; i < n; i += 4) {
		u64 four = get_unaligned((const u64 *)&counts[i]);

		lanes += (four & mask) + (four >> 16 & mask);
	}
	return lanes + (lanes >> 32);
}

/* How many values @stats holds. */
u64 funcprof_stats_total(const struct funcprof_stats *stats)
{
	unsigned int first = round_down(funcprof_bucket(stats->min), 4);
	unsigned int end = min((funcprof_bucket(stats->max) | 3) + 1, FUNCPROF_SHORT_BUCKETS);
	u64 total = first < end ? sum_counts(&stats->counts[first], end - first) : 0;
	const struct funcprof_chunk *chunk;

	for (chunk = stats->chunks; chunk; chunk = chunk->next)
		total += (u64)sum_counts(chunk->counts, FUNCPROF_GROUP_BUCKETS) <<
			 16 * chunk->digit;
	return total;
}

static int summary_add_group(struct funcprof_summary *summary, const u16 *counts,
			     unsigned int group, unsigned int digit, struct funcprof_arena *arena)
{
	u64 **sums = &summary->groups[group];
	unsigned int i;

	if (!sum_counts(counts, FUNCPROF_GROUP_BUCKETS))
		return 0;
	if (!*sums)
		*sums = funcprof_arena_alloc(arena, FUNCPROF_GROUP_BUCKETS * sizeof(u64));
	if (!*sums)
		return -ENOMEM;

	for (i = 0; i < FUNCPROF_GROUP_BUCKETS; i++)
		(*sums)[i] += (u64)counts[i] << 16 * digit;
	return 0;
}

static int summary_add_histogram(struct funcprof_summary *summary,
				 const struct funcprof_stats *stats, struct funcprof_arena *arena)
{
	const struct funcprof_chunk *chunk;
	unsigned int i;
	int err = 0;

	if (!summary->groups)
		summary->groups = funcprof_arena_alloc(arena, FUNCPROF_GROUPS * sizeof(u64 *));
	if (!summary->groups)
		return -ENOMEM;

	for (i = 0; i < FUNCPROF_SHORT_BUCKETS && !err; i += FUNCPROF_GROUP_BUCKETS)
		err = summary_add_group(summary, &stats->counts[i], i / FUNCPROF_GROUP_BUCKETS, 0,
					arena);
	for (chunk = stats->chunks; chunk && !err; chunk = chunk->next)
		err = summary_add_group(summary, chunk->counts, chunk->group, chunk->digit, arena);
	return err;
}

/* Add @stats to @summary: with an @arena to keep it in, the histogram too. */
int funcprof_summary_add(struct funcprof_summary *summary, const struct funcprof_stats *stats,
			 struct funcprof_arena *arena)
{
	struct funcprof_moments *moments = &summary->moments;
	u64 count = funcprof_stats_total(stats);

	if (!count)
		return 0;

	summary->min = moments->count ? min(summary->min, stats->min) : stats->min;
	summary->max = max(summary->max, stats->max);
	moments->count += count;
	moments->sum += stats->sum;
	funcprof_u128_add(&moments->squares, stats->squares);

	return arena ? summary_add_histogram(summary, stats, arena) : 0;
}

u64 funcprof_summary_bucket(const struct funcprof_summary *summary, unsigned int bucket)
{
	const u64 *group = NULL;

	if (summary->groups)
		group = summary->groups[bucket / FUNCPROF_GROUP_BUCKETS];
	return group ? group[bucket % FUNCPROF_GROUP_BUCKETS] : 0;
}

/* The least value that @percent of the values do not exceed, as near as buckets tell. */
u64 funcprof_summary_percentile(const struct funcprof_summary *summary, unsigned int percent)
{
	u64 count = summary->moments.count;
	u64 rank = count - mul_u64_u32_div(count, 100 - percent, 100);
	unsigned int bucket, last = funcprof_bucket(summary->max);
	u64 seen = 0, low;

	if (rank == count)
		return summary->max;

	for (bucket = funcprof_bucket(summary->min); bucket < last; bucket++) {
		seen += funcprof_summary_bucket(summary, bucket);
		if (seen >= rank)
			break;
	}
	low = funcprof_bucket_low(bucket);
	return clamp(low + (funcprof_bucket_low(bucket + 1) - low) / 2, summary->min, summary->max);
}

/* Step @bar to the next one that is not empty. Buckets within one nanosecond are joined. */
bool funcprof_summary_next_bar(const struct funcprof_summary *summary, u32 khz,
			       struct funcprof_bar *bar)
{
	unsigned int bucket = max(bar->next_bucket, funcprof_bucket(summary->min));
	unsigned int last = funcprof_bucket(summary->max);

	while (bucket <= last && !funcprof_summary_bucket(summary, bucket))
		bucket++;
	if (bucket > last)
		return false;

	bar->low_ns = funcprof_ticks_to_ns(funcprof_bucket_low(bucket), khz);
	bar->count = 0;
	do {
		bar->count += funcprof_summary_bucket(summary, bucket++);
		bar->high_ns = funcprof_ticks_to_ns(funcprof_bucket_low(bucket), khz);
	} while (bar->high_ns == bar->low_ns && bucket < FUNCPROF_BUCKETS);
	bar->next_bucket = bucket;
	return true;
}

u64 funcprof_ticks_to_ns(u64 ticks, u32 khz)
{
	struct funcprof_u128 ns = funcprof_u128_mul(ticks, NSEC_PER_MSEC);

	funcprof_u128_div(&ns, khz);
	return ns.high ? U64_MAX : ns.low;
}

/* The fewest ticks that read as @ns or more. */
u64 funcprof_ns_to_ticks(u64 ns, u32 khz)
{
	struct funcprof_u128 ticks = funcprof_u128_mul(ns, khz);

	funcprof_u128_add(&ticks, (struct funcprof_u128){ .low = NSEC_PER_MSEC - 1 });
	funcprof_u128_div(&ticks, NSEC_PER_MSEC);
	return ticks.high ? U64_MAX : ticks.low;
}

u64 funcprof_mean_ns(const struct funcprof_moments *moments, u32 khz)
{
	return div64_u64(funcprof_ticks_to_ns(moments->sum, khz), moments->count ?: 1);
}

/* The sample variance, in square nanoseconds. */
struct funcprof_u128 funcprof_variance_ns(const struct funcprof_moments *moments, u32 khz)
{
	struct funcprof_u128 variance = moments->squares;
	struct funcprof_u128 square = funcprof_u128_mul(moments->sum, moments->sum);

	if (moments->count < 2)
		return (struct funcprof_u128){};

	/* (sum of squares - square of sum / n) / (n - 1): no step overflows. */
	funcprof_u128_div(&square, moments->count);
	funcprof_u128_sub(&variance, square);
	funcprof_u128_scale(&variance, NSEC_PER_MSEC, khz);
	funcprof_u128_scale(&variance, NSEC_PER_MSEC, khz);
	funcprof_u128_div(&variance, moments->count - 1);
	return variance;
}
