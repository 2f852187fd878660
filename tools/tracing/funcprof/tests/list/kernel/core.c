// SPDX-License-Identifier: GPL-2.0
#include <linux/fixture.h>

static __kept int twin(int value)
{
	return leaf(value) + 1;
}

int two_sites(int value)
{
	int sum;

	/* A brace in a comment, } and in a literal, ends nothing. */
	sum = leaf('}');
	if (value)
		sum += leaf(value);

	return sum + 1;
}

int inlines(int value)
{
	value = helper(value);
	return helper(value) * 3;
}

int recurse(int value)
{
	if (value)
		value = other(recurse(value - 1));
	return value + 1;
}

int tail(int value)
{
	if (value)
		return leaf(value);
	return other(5);
}

static __not_inlined int cloned(int value, int factor)
{
	return leaf(value) * factor;
}

int has_cold(int value)
{
	if (value == 42) {
		complain(value);
		return other(1) + 2;
	}
	return cloned(value, 9) + 1;
}

DEFINE_GETTER(seven)

int aka(int value) __alias_of(tail);

int end(void) { return 0; }
