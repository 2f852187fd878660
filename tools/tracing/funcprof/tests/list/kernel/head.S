/* SPDX-License-Identifier: GPL-2.0 */
	.text
	.globl _stext, entry
_stext:
	nop
	.type entry, %function
entry:
	nop

	nop
	.size entry, . - entry
	nop
