// SPDX-License-Identifier: GPL-2.0
/* /proc/modules, a "|", and /proc/kallsyms: each symbol is found at its address. */
#include <stdlib.h>
#include <string.h>

#include "capture/names.h"
#include "tests/fuzz.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	char *modules = funcprof_strndup((const char *)data, size), *rest = modules;
	struct kernel_symbols symbols = {};
	char *kallsyms;

	strsep(&rest, "|");
	kallsyms = funcprof_strdup(rest ?: "");
	funcprof_parse_modules(&symbols, modules);
	funcprof_parse_kallsyms(&symbols, kallsyms);
	for (size_t i = 0; i < symbols.count; i++) {
		u64 address = symbols.items[i].address;
		const struct kernel_symbol *found = funcprof_kallsyms_find(&symbols, address);

		if (!found || found->address != address)
			abort();
	}
	funcprof_kallsyms_free(&symbols);
	return 0;
}
