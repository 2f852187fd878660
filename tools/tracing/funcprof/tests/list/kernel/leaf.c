// SPDX-License-Identifier: GPL-2.0
#include <linux/fixture.h>

int leaf(int value)
{
	return value * 3;
}

int other(int value)
{
	return value * 5;
}

void complain(int value)
{
}

int spaced(int value)

{
	return value * 7;
}

static __inlined int queue_lock(int flags)
{
	return aka(flags) + 1;
}

int guarded(int value)
{
	return queue_lock(value) * 5;
}
