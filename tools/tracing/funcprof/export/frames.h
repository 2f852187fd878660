/* SPDX-License-Identifier: GPL-2.0 */
/* Call paths as flame graphs see them: by name alone, with values that add up. */
#ifndef FUNCPROF_FRAMES_H
#define FUNCPROF_FRAMES_H

#include "profile/profile.h"

enum weight { WEIGHT_CPU, WEIGHT_SLEEP, WEIGHT_CALLS, NR_WEIGHTS };

struct weight_info {
	const char *label;
	bool is_time;
};

/* "cpu", "sleep", "calls", NULL */
extern const char *const funcprof_weight_names[NR_WEIGHTS + 1];
extern const struct weight_info funcprof_weights[NR_WEIGHTS];

/* One value for each frame. */
struct series {
	const struct profile *profile;
	enum weight weight;
};

struct frame {
	u32 symbol;		/* an index into frames->names->symbols; 0 is the root's */
	u32 depth;
	u64 self[NR_WEIGHTS];	/* by series */
	u64 total[NR_WEIGHTS];	/* with all that it called */
};

struct frames {
	/* Either each weight that one profile has, or one weight of a base and a profile. */
	struct series series[NR_WEIGHTS];
	size_t nr_series;
	size_t shown;		/* the series that was asked for */
	bool differential;
	bool flat;		/* no call paths: each function hangs from the root */

	/* In preorder, siblings by name. The first is the root. */
	struct frame *items;
	size_t count;
	struct profile *names;	/* holds only symbols, all at offset 0 */
};

/* Why @profile cannot be split among frames by @weight, with the remedy; NULL if it can. */
const char *funcprof_weight_obstacle(const struct profile *profile, enum weight weight, bool flat);

static inline bool funcprof_is_flat(const struct profile *profile, const struct profile *base)
{
	return !funcprof_has_stacks(profile) || (base && !funcprof_has_stacks(base));
}

/* @base may be NULL. Neither profile may have an obstacle to @weight. */
void funcprof_frames_build(struct frames *frames, const struct profile *profile,
			   const struct profile *base, enum weight weight);
void funcprof_frames_free(struct frames *frames);

static inline const struct function *funcprof_frame_symbol(const struct frames *frames,
							   const struct frame *frame)
{
	return frames->names->symbols[frame->symbol];
}

#endif
