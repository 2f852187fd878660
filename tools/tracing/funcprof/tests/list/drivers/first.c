// SPDX-License-Identifier: GPL-2.0
#include <linux/fixture.h>

static __kept int probe(int value)
{
	return leaf(value) * 3;
}

int driver_sites(int value)
{
	value = leaf(value);
	value = leaf(value);
	return value + 1;
}
