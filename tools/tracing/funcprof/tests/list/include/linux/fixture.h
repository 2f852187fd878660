/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel in miniature, for test-list.sh, which knows the line numbers of these files. */

/* The script writes this one. */
#include <linux/attributes.h>

#define DEFINE_GETTER(name) int get_##name(void) { return leaf(7); }

int leaf(int value);
int other(int value);
int aka(int value);
void __rarely complain(int value);

static __inlined int helper(int value)
{
	return leaf(value) + 1;
}
