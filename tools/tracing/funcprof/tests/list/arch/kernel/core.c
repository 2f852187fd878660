// SPDX-License-Identifier: GPL-2.0
#include <linux/fixture.h>

int counter;

static __kept int twin(int value)
{
	counter = helper(value);
	counter *= 5;
	return other(counter) + 2;
}
