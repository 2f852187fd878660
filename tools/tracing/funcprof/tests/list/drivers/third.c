// SPDX-License-Identifier: GPL-2.0
#include <linux/fixture.h>

static __kept __in_section(".init.text") int probe(int value)
{
	return leaf(value) * 5;
}
