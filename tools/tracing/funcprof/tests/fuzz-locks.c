// SPDX-License-Identifier: GPL-2.0
/* Whatever lock waits load can be shown in every format. */
#include "tests/fuzz.h"
#include "view/locks.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct profile *profile;

	funcprof_mute(true);
	profile = funcprof_load_memory("fuzz", data, size);
	for (enum format format = FORMAT_TABLE; profile && format <= FORMAT_JSON; format++)
		funcprof_print_locks(profile, &(struct lock_view){
			.sort = format, .histograms = true }, format);
	if (profile && funcprof_has_data(profile, &funcprof_locks))
		export_to_nowhere(profile, funcprof_export_html, WEIGHT_CALLS);
	funcprof_profile_free(profile);
	return 0;
}
