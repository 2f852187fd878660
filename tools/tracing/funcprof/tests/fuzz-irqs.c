// SPDX-License-Identifier: GPL-2.0
/* Whatever interrupt data loads can be shown, table by table, in every format. */
#include "tests/fuzz.h"
#include "view/irqs.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	struct profile *profile;
	bool found = false;

	funcprof_mute(true);
	profile = funcprof_load_memory("fuzz", data, size);
	for (enum irq_kind kind = 0; profile && kind < NR_IRQ_KINDS; kind++) {
		const char *const *table = funcprof_irq_kinds[kind].tables;

		if (!funcprof_has_irq_data(profile, kind))
			continue;
		found = true;
		/* The NULL at the end asks for the overview. */
		do
			funcprof_print_irq_data(profile, kind, *table, size % 3);
		while (*table++);
	}
	if (found)
		export_to_nowhere(profile, funcprof_export_html, WEIGHT_CALLS);
	funcprof_profile_free(profile);
	return 0;
}
