// SPDX-License-Identifier: GPL-2.0
/*
 * The numbers that a function's row shows, and a compact form of them.
 *
 * A row for each function on each CPU can be millions of rows, so those are packed:
 * first total_ns, to sort by, and then every figure. A number takes a byte for each
 * seven bits, lowest first, and the top bit says that another byte follows.
 */
#include "collectors/functions/figures.h"

#define DIGIT_BITS	7
#define MORE		BIT(DIGIT_BITS)
#define MAX_DIGITS	DIV_ROUND_UP(64, DIGIT_BITS)

static_assert(sizeof(union funcprof_figures) == sizeof_field(union funcprof_figures, all));

static u64 percentile_ns(const struct funcprof_summary *summary, unsigned int percent, u32 khz)
{
	return funcprof_ticks_to_ns(funcprof_summary_percentile(summary, percent), khz);
}

union funcprof_figures funcprof_row_figures(const struct funcprof_row *row, u32 khz)
{
	const struct funcprof_summary *summary = &row->summary;
	const struct funcprof_moments *moments = &summary->moments;
	u64 overhead = funcprof_elapsed(moments->sum, row->raw);

	return (union funcprof_figures){
		.hits		= row->hits,
		.open		= row->open,
		.untimed	= row->untimed,
		.total_ns	= funcprof_ticks_to_ns(row->total, khz),
		.sleep_ns	= funcprof_ticks_to_ns(row->sleep, khz),
		.irq_ns		= funcprof_ticks_to_ns(row->irq, khz),
		.runq_ns	= funcprof_ticks_to_ns(row->runq, khz),
		.self_ns	= funcprof_ticks_to_ns(row->self, khz),
		.min_ns		= funcprof_ticks_to_ns(summary->min, khz),
		.avg_ns		= funcprof_mean_ns(moments, khz),
		.max_ns		= funcprof_ticks_to_ns(summary->max, khz),
		.stddev_ns	= funcprof_u128_sqrt(funcprof_variance_ns(moments, khz)),
		.p50_ns		= percentile_ns(summary, 50, khz),
		.p90_ns		= percentile_ns(summary, 90, khz),
		.p99_ns		= percentile_ns(summary, 99, khz),
		.sum_ns		= funcprof_ticks_to_ns(moments->sum, khz),
		.overhead_ns	= funcprof_ticks_to_ns(overhead, khz),
		.total_error_ns	= row->error ? funcprof_ticks_to_ns(row->error, khz) ?: 1 : 0,
		.cpu		= row->cpu,
	};
}

static u8 *pack_number(u8 *to, u64 number)
{
	for (; number >= MORE; number >>= DIGIT_BITS)
		*to++ = number | MORE;
	*to++ = number;
	return to;
}

static u64 unpack_number(const u8 **from)
{
	unsigned int shift = 0;
	u64 number = 0;
	u8 digit;

	do {
		digit = *(*from)++;
		number |= (u64)(digit & ~MORE) << shift;
		shift += DIGIT_BITS;
	} while (digit & MORE);
	return number;
}

/* Returns NULL for lack of memory. */
struct funcprof_packed_row *funcprof_row_pack(const struct funcprof_row *row, u32 khz,
					      struct funcprof_arena *arena)
{
	union funcprof_figures figures = funcprof_row_figures(row, khz);
	u8 bytes[(1 + ARRAY_SIZE(figures.all)) * MAX_DIGITS] __uninitialized;
	u8 *end = pack_number(bytes, figures.total_ns);
	struct funcprof_packed_row *packed;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(figures.all); i++)
		end = pack_number(end, figures.all[i]);

	packed = funcprof_arena_alloc(arena, struct_size(packed, bytes, end - bytes));
	if (packed) {
		packed->symbol = row->symbol;
		memcpy(packed->bytes, bytes, end - bytes);
	}
	return packed;
}

union funcprof_figures funcprof_row_unpack(const struct funcprof_packed_row *row)
{
	const u8 *from = row->bytes;
	union funcprof_figures figures;
	unsigned int i;

	unpack_number(&from);
	for (i = 0; i < ARRAY_SIZE(figures.all); i++)
		figures.all[i] = unpack_number(&from);
	return figures;
}

/* Above 0 if @a comes after @b: by falling total time, by falling hits, and then by name. */
int funcprof_packed_compare(const struct funcprof_packed_row *a,
			    const struct funcprof_packed_row *b)
{
	const u8 *from_a = a->bytes, *from_b = b->bytes;
	unsigned int i;

	for (i = 0; i < 2; i++) {
		u64 of_a = unpack_number(&from_a), of_b = unpack_number(&from_b);

		if (of_a != of_b)
			return of_a < of_b ? 1 : -1;
	}
	return a->symbol == b->symbol ? 0 : funcprof_symbol_compare(a->symbol, b->symbol);
}
