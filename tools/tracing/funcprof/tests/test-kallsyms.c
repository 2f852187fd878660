// SPDX-License-Identifier: GPL-2.0
/* Names for addresses, from the text of /proc/modules and /proc/kallsyms. */
#include "capture/names.h"
#include "tests/test.h"

static void assert_name_at_1000(const char *modules, const char *kallsyms, const char *name)
{
	struct kernel_symbols symbols = {};
	const struct kernel_symbol *found;

	funcprof_parse_modules(&symbols, funcprof_strdup(modules));
	funcprof_parse_kallsyms(&symbols, funcprof_strdup(kallsyms));
	found = funcprof_kallsyms_find(&symbols, 0x1000);
	assert_non_null(found);
	assert_string_equal(found->name, name);
	funcprof_kallsyms_free(&symbols);
}

TEST(an_init_function_gives_way_to_the_module_that_has_its_place)
{
	assert_name_at_1000("loop 256 0 - Live 0x2000\nbrd 256 0 - Live 0x1000\n",
			    "1000 T loop_init [loop]\n1000 t brd_open [brd]\n", "brd_open");
}

TEST(a_module_whose_size_is_white_space_displaces_nothing)
{
	assert_name_at_1000("0 \v 0 - Live 0x1000\n", "1000 T lo_open [loop]\n", "lo_open");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_init_function_gives_way_to_the_module_that_has_its_place),
		cmocka_unit_test(a_module_whose_size_is_white_space_displaces_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
