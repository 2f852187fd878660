/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzz targets share. */
#ifndef FUNCPROF_TESTS_FUZZ_H
#define FUNCPROF_TESTS_FUZZ_H

#include "export/export.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

typedef int (*exporter)(const struct export *export, FILE *out);

/* By @weight if the profile allows, and else by calls. */
static inline void export_to_nowhere(const struct profile *profile, exporter write,
				     enum weight weight)
{
	struct export export = { .profile = profile, .weight = weight, .top = 3 };
	FILE *out = fopen("/dev/null", "we");

	if (funcprof_weight_obstacle(profile, weight, funcprof_is_flat(profile, NULL)))
		export.weight = WEIGHT_CALLS;
	funcprof_export_describe(&export);
	write(&export, out);
	funcprof_export_free(&export);
	fclose(out);
}

#endif
