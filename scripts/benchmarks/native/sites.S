/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an ftrace site can call besides a profiler. See main.h.
 */
	.globl workload_fentry, count_and_go_on
	.comm counted_calls, 8
	.comm counted_trampoline, 8

workload_fentry:
	ret

count_and_go_on:
	incq counted_calls(%rip)
	jmp *counted_trampoline(%rip)
