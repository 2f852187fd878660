// SPDX-License-Identifier: GPL-2.0
/* Whatever lock waits, time off the CPU or errors load, can be shown in every format. */
#include "tests/fuzz.h"
#include "view/collected.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct profile *profile;

	funcprof_mute(true);
	profile = funcprof_load_memory("fuzz", data, size);
	for (enum format format = FORMAT_TABLE; profile && format <= FORMAT_JSON; format++) {
		const struct row_view view = { .sort = format ? "count" : NULL,
					       .histograms = true };

		funcprof_print_collected(profile, &funcprof_locks, &view, format);
		funcprof_print_collected(profile, &funcprof_waits, &view, format);
		funcprof_print_collected(profile, &funcprof_errors, &view, format);
	}
	if (profile && profile->nr_sections) {
		export_to_nowhere(profile, funcprof_export_html, WEIGHT_CALLS);
		export_to_nowhere(profile, funcprof_export_perfetto, WEIGHT_CALLS);
	}
	funcprof_profile_free(profile);
	return 0;
}
