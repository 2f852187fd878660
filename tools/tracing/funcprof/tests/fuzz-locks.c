// SPDX-License-Identifier: GPL-2.0
/* Whatever lock waits load can be shown in every format. */
#include "tests/fuzz.h"
#include "view/locks.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct lock_waits locks = {};
	struct profile *profile;

	funcprof_mute(true);
	profile = funcprof_load_memory("fuzz", data, size);
	if (profile && !funcprof_locks_load(&locks, profile))
		for (enum format format = FORMAT_TABLE; format <= FORMAT_JSON; format++)
			funcprof_print_locks(&locks, &(struct lock_view){
				.sort = format, .histograms = true, .format = format });
	if (locks.waits.nr_rows)
		export_to_nowhere(profile, funcprof_export_html, WEIGHT_CALLS);
	funcprof_locks_free(&locks);
	funcprof_profile_free(profile);
	return 0;
}
