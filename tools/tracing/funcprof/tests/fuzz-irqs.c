// SPDX-License-Identifier: GPL-2.0
/* Whatever interrupt data loads can be shown, table by table, in every format. */
#include "tests/fuzz.h"
#include "view/irqs.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	static const struct descriptor *const all[] = {
		&funcprof_irqsoff, &funcprof_preemptoff, &funcprof_irqs,
	};
	struct profile *profile;
	bool found = false;

	funcprof_mute(true);
	profile = funcprof_load_memory("fuzz", data, size);
	for (size_t i = 0; profile && i < ARRAY_SIZE(all); i++) {
		const struct table_kind *kind = all[i]->tables;

		if (!funcprof_has_data(profile, all[i]))
			continue;
		found = true;
		/* The empty one at the end asks for the overview. */
		do
			funcprof_print_irq_data(profile, all[i], kind->file, size % 3);
		while (kind++->file);
	}
	if (found)
		export_to_nowhere(profile, funcprof_export_html, WEIGHT_CALLS);
	funcprof_profile_free(profile);
	return 0;
}
