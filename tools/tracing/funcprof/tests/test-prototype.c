// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>

#include "symbols/prototype.h"
#include "tests/test.h"

/* void log(...), and size_t fill(const struct pair *to, int sign, struct pair from). */
static struct btf *two_functions(void)
{
	struct btf *btf = btf__new_empty();
	int integer = btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	int size = btf__add_typedef(btf, "size_t", btf__add_int(btf, "unsigned long", 8, 0));
	int pair = btf__add_struct(btf, "pair", 16);
	int pointer = btf__add_ptr(btf, btf__add_const(btf, pair));
	int prototype = btf__add_func_proto(btf, size);

	btf__add_func_param(btf, "to", pointer);
	btf__add_func_param(btf, "sign", integer);
	btf__add_func_param(btf, "from", pair);
	btf__add_func(btf, "fill", BTF_FUNC_GLOBAL, prototype);
	prototype = btf__add_func_proto(btf, 0);
	btf__add_func_param(btf, NULL, 0);
	btf__add_func(btf, "log", BTF_FUNC_GLOBAL, prototype);
	return btf;
}

static void assert_type(struct value_type type, u64 size, bool is_integer, bool is_signed)
{
	assert_int_equal(type.size, size);
	assert_int_equal(type.is_integer, is_integer);
	assert_int_equal(type.is_signed, is_signed);
}

TEST(btf_gives_each_parameter_its_name_and_type)
{
	struct btf *btf = two_functions();
	struct prototype fill = {};

	assert_true(funcprof_btf_prototype(btf, "fill", &fill));
	assert_type(fill.result, 8, true, false);
	assert_int_equal(fill.count, 3);
	assert_string_equal(fill.parameters[0].declaration, "struct pair *to");
	assert_type(fill.parameters[0].type, sizeof(void *), false, false);
	assert_string_equal(fill.parameters[1].declaration, "int sign");
	assert_type(fill.parameters[1].type, 4, true, true);
	assert_type(fill.parameters[2].type, 16, false, false);
	funcprof_prototype_free(&fill);
	btf__free(btf);
}

TEST(void_and_an_ellipsis_are_nothing_and_an_unknown_name_is_not_found)
{
	struct btf *btf = two_functions();
	struct prototype found = {};

	assert_false(funcprof_btf_prototype(btf, "pair", &found));
	assert_false(funcprof_btf_prototype(NULL, "log", &found));
	assert_true(funcprof_btf_prototype(btf, "log", &found));
	assert_type(found.result, 0, false, false);
	assert_int_equal(found.count, 0);
	btf__free(btf);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(btf_gives_each_parameter_its_name_and_type),
		cmocka_unit_test(void_and_an_ellipsis_are_nothing_and_an_unknown_name_is_not_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
