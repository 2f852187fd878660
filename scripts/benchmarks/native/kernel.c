// SPDX-License-Identifier: GPL-2.0
/*
 * The little of a running kernel that the hooks stand on: one CPU, one task and memory.
 */
#include <linux/ftrace.h>
#include <linux/jump_label.h>
#include <linux/sched.h>

#include <asm/nops.h>
#include <asm/text-patching.h>

#include "kernel.h"

/* The kernel's linker script gives the current task a second, constant name. */
#ifdef DEFINE_PER_CPU_CACHE_HOT
DEFINE_PER_CPU_CACHE_HOT(struct task_struct *, current_task);
DEFINE_PER_CPU_CACHE_HOT(unsigned long, __preempt_count);
DEFINE_PER_CPU_CACHE_HOT(unsigned long, this_cpu_off);
asm(".globl const_current_task; const_current_task = current_task");
#else
DEFINE_PER_CPU_ALIGNED(struct pcpu_hot, pcpu_hot);
DEFINE_PER_CPU_READ_MOSTLY(unsigned long, this_cpu_off);
asm(".globl const_pcpu_hot; const_pcpu_hot = pcpu_hot");
#define current_task pcpu_hot.current_task
#endif

unsigned long __per_cpu_offset[NR_CPUS];
unsigned int nr_cpu_ids = 1;
struct cpumask __cpu_online_mask = { { 1 } };
struct cpumask __cpu_possible_mask = { { 1 } };

static char *memory;

void *native_alloc(size_t bytes)
{
	static size_t used;

	bytes = PAGE_ALIGN(bytes);
	if (bytes > NATIVE_MEMORY - used)
		return NULL;
	used += bytes;
	return memory + used - bytes;
}

static void put_jump(u8 *code, u8 opcode, void *to)
{
	int size = text_opcode_size(opcode);
	s32 distance = (u8 *)to - code - size;

	*code = opcode;
	memcpy(code + 1, &distance, size - 1);
}

void native_patch_branches(void)
{
	static const u8 short_nop[] = { BYTES_NOP2 }, long_nop[] = { BYTES_NOP5 };
	struct jump_entry *entry;

	for (entry = __start___jump_table; entry < __stop___jump_table; entry++) {
		bool enabled = atomic_read(&jump_entry_key(entry)->enabled);
		u8 *code = (u8 *)jump_entry_code(entry);
		bool is_short = *code == JMP8_INSN_OPCODE || *code == *short_nop;

		if (enabled != jump_entry_is_branch(entry))
			put_jump(code, is_short ? JMP8_INSN_OPCODE : JMP32_INSN_OPCODE,
				 (void *)jump_entry_target(entry));
		else if (is_short)
			memcpy(code, short_nop, sizeof(short_nop));
		else
			memcpy(code, long_nop, sizeof(long_nop));
	}
}

/* ftrace would make a copy of it for the one callback, with the same instructions. */
void *native_trampoline(void *func)
{
	put_jump((u8 *)ftrace_call, CALL_INSN_OPCODE, func);
	return ftrace_caller;
}

void native_boot(unsigned long offset, void *ram)
{
	memory = ram;
	__per_cpu_offset[0] = offset;
	raw_cpu_write(this_cpu_off, offset);
	raw_cpu_write(current_task, native_alloc(sizeof(struct task_struct)));
	clear_preempt_need_resched();
	native_patch_branches();
}
