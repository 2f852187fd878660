// SPDX-License-Identifier: GPL-2.0
/* The trees of slow calls, read from their section. */
#include "base/units.h"
#include "profile/trees.h"

static bool read_step(struct step *step, const struct rows *rows, size_t row)
{
	*step = (struct step){
		.function = funcprof_rows_text(rows, row, "function"),
		.module = funcprof_rows_text(rows, row, "module"),
		.retval = funcprof_rows_text(rows, row, "retval"),
		.start_ns = funcprof_rows_number(rows, row, "start_ns"),
		.sleep_ns = funcprof_rows_number(rows, row, "sleep_ns"),
		.runq_ns = funcprof_rows_number(rows, row, "runq_ns"),
		.size = 1,
		.comm = funcprof_rows_text(rows, row, "comm"),
		.arguments = funcprof_rows_text(rows, row, "arguments"),
		.time_ns = funcprof_rows_number(rows, row, "time_ns"),
		.cpu = funcprof_rows_number(rows, row, "cpu"),
		.tid = funcprof_rows_number(rows, row, "tid"),
		.missing = funcprof_rows_number(rows, row, "missing"),
	};
	return *step->function &&
	       funcprof_scan_u64(funcprof_rows_text(rows, row, "call"), &step->call) &&
	       funcprof_scan_u64(funcprof_rows_text(rows, row, "depth"), &step->depth) &&
	       funcprof_scan_u64(funcprof_rows_text(rows, row, "duration_ns"), &step->duration_ns);
}

/*
 * Taking the profiler's cost out can leave a step's start a little outside its caller. Move each
 * after the one before it, and so far back that the rest of them still fit.
 */
static void place_callees(struct step *caller)
{
	u64 at = caller->start_ns, end = add_sat(at, caller->duration_ns), rest = 0;

	for (struct step *step = caller + 1; step < caller + caller->size; step += step->size)
		rest = add_sat(rest, step->duration_ns);
	for (struct step *step = caller + 1; step < caller + caller->size; step += step->size) {
		step->start_ns = max_u64(at, min_u64(step->start_ns, sub_sat(end, rest)));
		rest = sub_sat(rest, step->duration_ns);
		step->duration_ns = min_u64(step->duration_ns, end - step->start_ns);
		at = step->start_ns + step->duration_ns;
	}
}

int funcprof_read_steps(struct steps *steps, const struct profile *profile)
{
	const struct section *section = funcprof_section(profile, TREES_SECTION);
	struct step *step;

	if (!section)
		return funcprof_error("%s has no trees of slow calls; use %s", profile->name,
				      "funcprof slow --tree -o FILE, or record --slow TIME --slow-tree");
	if (!section->rows.nr_columns)
		return funcprof_error("%s: damaged: %s is not a table", profile->name,
				      TREES_SECTION);
	steps->count = section->rows.nr_rows;
	steps->items = funcprof_calloc(steps->count + 1, sizeof(*steps->items));
	for (size_t row = 0; row < steps->count; row++) {
		step = &steps->items[row];
		if (!read_step(step, &section->rows, row) || step->depth >= PROFILE_MAX_DEPTH ||
		    step->depth > (row ? step[-1].depth + 1 : 0))
			return funcprof_error("%s: damaged: row %zu of %s fits in no tree",
					      profile->name, row + 1, TREES_SECTION);
	}

	/* The spare item at the end has depth 0. */
	for (step = steps->items + steps->count; step-- > steps->items;)
		while (step[step->size].depth > step->depth)
			step->size += step[step->size].size;
	for (step = steps->items; step < steps->items + steps->count; step++)
		place_callees(step);
	return 0;
}
