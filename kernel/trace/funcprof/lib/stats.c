// SPDX-License-Identifier: GPL-2.0
/*
 * Statistics of durations: growing a histogram, adding statistics up, and what
 * is derived from them.
 */
#include <linux/errno.h>
#include <linux/math64.h>
#include <linux/sizes.h>
#include <linux/minmax.h>
#include <linux/time64.h>
#include <linux/unaligned.h>

#include "lib/arena.h"
#include "lib/pool.h"
#include "lib/stats.h"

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

/* Add @count to @bucket, or return false. Contexts as for funcprof_pool_alloc(). */
bool funcprof_stats_count(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			  unsigned int bucket, u16 count)
{
	unsigned int n = 0, carry = count;
	u16 *digits[FUNCPROF_DIGITS];

	/* Find every digit that the carry reaches before changing any. */
	do {
		digits[n] = stats_digit(stats, cursor, bucket, n);
		if (!digits[n])
			return false;
		carry = (*digits[n++] + carry) >> 16;
	} while (carry && n < FUNCPROF_DIGITS);

	while (--n)
		(*digits[n])++;
	*digits[0] += count;
	return true;
}

/* As @count calls of funcprof_stats_add(). The sum of those values must fit in 64 bits. */
bool funcprof_stats_add_many(struct funcprof_stats *stats, struct funcprof_cursor *cursor,
			     u64 value, u16 count)
{
	if (!funcprof_stats_count_value(stats, cursor, value, count))
		return false;

	stats->sum += value * count;
	stats->min = min(stats->min, value);
	stats->max = max(stats->max, value);
	funcprof_u128_add(&stats->squares, funcprof_u128_mul(value * count, value));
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

/* The counts of @group, or NULL for lack of memory. */
static u64 *summary_group(struct funcprof_summary *summary, unsigned int group,
			  struct funcprof_arena *arena)
{
	u64 **sums = &summary->groups[group];

	if (!*sums)
		*sums = funcprof_arena_alloc(arena, FUNCPROF_GROUP_BUCKETS * sizeof(u64));
	return *sums;
}

static int summary_add_group(struct funcprof_summary *summary, const u16 *counts,
			     unsigned int group, unsigned int digit, struct funcprof_arena *arena)
{
	unsigned int i;
	u64 *sums;

	if (!sum_counts(counts, FUNCPROF_GROUP_BUCKETS))
		return 0;
	sums = summary_group(summary, group, arena);
	if (!sums)
		return -ENOMEM;

	for (i = 0; i < FUNCPROF_GROUP_BUCKETS; i++)
		sums[i] += (u64)counts[i] << 16 * digit;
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

/*
 * Add @count values to @summary that are spread as those of @other are. They must lie within
 * the extremes of @summary, which must have a histogram if @other has. The two may share it.
 */
int funcprof_summary_add_scaled(struct funcprof_summary *summary,
				const struct funcprof_summary *other, u64 count,
				struct funcprof_arena *arena)
{
	struct funcprof_moments moments = funcprof_moments_scaled(&other->moments, count);
	unsigned int bucket, last = funcprof_bucket(other->max);
	u64 seen = 0, added = 0, due, *sums;

	for (bucket = funcprof_bucket(other->min); other->groups && bucket <= last; bucket++) {
		/* Rounding the running sum keeps the total exact. */
		seen += funcprof_summary_bucket(other, bucket);
		due = funcprof_scale(seen, count, other->moments.count);
		if (due == added)
			continue;
		sums = summary_group(summary, bucket / FUNCPROF_GROUP_BUCKETS, arena);
		if (!sums)
			return -ENOMEM;
		sums[bucket % FUNCPROF_GROUP_BUCKETS] += due - added;
		added = due;
	}

	funcprof_moments_merge(&summary->moments, &moments);
	return 0;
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

/* The sum of products that @count equal pairs of values with these sums have. */
static struct funcprof_u128 even_products(u64 sum, u64 other_sum, u64 count)
{
	struct funcprof_u128 products = funcprof_u128_mul(sum, other_sum);

	funcprof_u128_div(&products, count);
	return products;
}

/* How far the pairs' @products are above that, or 0. */
static struct funcprof_u128 excess(struct funcprof_u128 products, u64 sum, u64 other_sum, u64 count)
{
	funcprof_u128_sub(&products, even_products(sum, other_sum, count));
	return (s64)products.high < 0 ? (struct funcprof_u128){} : products;
}

/* The sum of the squared distances from the mean. */
static struct funcprof_u128 spread_of(const struct funcprof_moments *moments)
{
	return excess(moments->squares, moments->sum, moments->sum, moments->count);
}

/*
 * The slope, from 0 to 1, of the line that best fits other values against those in @moments;
 * times @rise. The others have the sum @other_sum, and the pairs the sum of @products.
 */
u64 funcprof_regress(const struct funcprof_moments *moments, u64 other_sum,
		     struct funcprof_u128 products, u64 rise)
{
	struct funcprof_u128 shared = excess(products, moments->sum, other_sum, moments->count);
	struct funcprof_u128 spread = spread_of(moments);

	while (shared.high || spread.high) {
		funcprof_u128_div(&shared, SZ_64K);
		funcprof_u128_div(&spread, SZ_64K);
	}
	return funcprof_scale(rise, min(shared.low, spread.low), spread.low ?: 1);
}

/* The moments of @count values that are spread as these are. Neither count may be 0. */
struct funcprof_moments funcprof_moments_scaled(const struct funcprof_moments *moments, u64 count)
{
	unsigned int shift = fls64((count | moments->count) >> 32);
	struct funcprof_moments scaled = {
		.count = count,
		.sum = funcprof_scale(moments->sum, count, moments->count),
		.squares = spread_of(moments),
	};

	funcprof_u128_scale(&scaled.squares, count >> shift, moments->count >> shift ?: 1);
	funcprof_u128_add(&scaled.squares, even_products(scaled.sum, scaled.sum, count));
	return scaled;
}

/* Move all the values by the same amount. There must be some. */
void funcprof_moments_set_sum(struct funcprof_moments *moments, u64 sum)
{
	moments->squares = spread_of(moments);
	funcprof_u128_add(&moments->squares, even_products(sum, sum, moments->count));
	moments->sum = sum;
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
	struct funcprof_u128 variance;

	if (moments->count < 2)
		return (struct funcprof_u128){};

	/* (sum of squares - square of sum / n) / (n - 1): no step overflows. */
	variance = spread_of(moments);
	funcprof_u128_scale(&variance, NSEC_PER_MSEC, khz);
	funcprof_u128_scale(&variance, NSEC_PER_MSEC, khz);
	funcprof_u128_div(&variance, moments->count - 1);
	return variance;
}
