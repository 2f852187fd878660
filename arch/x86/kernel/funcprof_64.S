/* SPDX-License-Identifier: GPL-2.0 */
/*
 * funcprof's trampolines: a pair for timing calls, and one each for count and sample mode.
 *
 * An entry first looks at the CPU's gate, with %rax and %r10, which carry nothing at an
 * ftrace site. Past it, each saves only the registers that do carry something. The pair
 * turns interrupts off and calls the fused path in kernel/trace/funcprof/, which takes the
 * address of the function's return address and finds the rest of the stack from there.
 */

#include <linux/funcprof_gate.h>
#include <linux/linkage.h>
#include <linux/objtool.h>
#include <asm/alternative.h>
#include <asm/cpufeatures.h>
#include <asm/frame.h>
#include <asm/ibt.h>
#include <asm/nospec-branch.h>
#include <asm/percpu.h>
#include <asm/processor-flags.h>
#include <asm/unwind_hints.h>

	.text

/* A Xen PV guest cannot run cli, and so never takes the fused path. */
.macro SAVE_FLAGS_AND_CLI
	pushfq
#ifdef CONFIG_XEN_PV
	ALTERNATIVE "cli", "", X86_FEATURE_XENPV
#else
	cli
#endif
.endm

/* Undo that. popfq would do so in one instruction, but in dozens of cycles. */
.macro RESTORE_IRQS
	popq %r10
	testl $X86_EFLAGS_IF, %r10d
	jz .Loff\@
#ifdef CONFIG_XEN_PV
	ALTERNATIVE "sti", "", X86_FEATURE_XENPV
#else
	sti
#endif
.Loff\@:
.endm

/*
 * With frame pointers, show an unwinder the function whose return address is
 * @offset bytes up the stack.
 */
.macro PUSH_FRAME offset:req
#ifdef CONFIG_FRAME_POINTER
	pushq \offset(%rsp)
	pushq %rbp
	movq %rsp, %rbp
#endif
.endm

.macro POP_FRAME
#ifdef CONFIG_FRAME_POINTER
	popq %rbp
	addq $8, %rsp
#endif
.endm

/* The argument registers that the short entry can do without. */
.macro PUSH_SPARE_ARGS
	pushq %rsi
	pushq %rcx
	pushq %r8
	pushq %r9
.endm

.macro POP_SPARE_ARGS
	popq %r9
	popq %r8
	popq %rcx
	popq %rsi
.endm

/*
 * Pass the call to @entry, and return. It uses @args of the argument registers, 2 or 6.
 * Above those are the flags, the site and the return address.
 */
.macro ENTER_HOOK entry:req, args:req
	SAVE_FLAGS_AND_CLI
	pushq %rdi
	pushq %rdx
.if \args > 2
	PUSH_SPARE_ARGS
.endif
	leaq (\args*8+16)(%rsp), %rdi
	PUSH_FRAME (\args*8+16)
	PUSH_FRAME (\args*8+24)

	call \entry

	POP_FRAME
	POP_FRAME
.if \args > 2
	POP_SPARE_ARGS
.endif
	popq %rdx
	popq %rdi
	RESTORE_IRQS
	RET
.endm

/* The flags are those of comparing the gate with FUNCPROF_GATE_ROOTS. A root goes to @enter. */
.macro TURN_AWAY enter:req
	je .Lunless_root\@
	incq PER_CPU_VAR(funcprof_shut_out)
	RET

.Lunless_root\@:
	movl (%rsp), %eax
	shrl $FUNCPROF_SITE_SHIFT, %eax
	andl $(FUNCPROF_ROOT_BITS - 1), %eax
	btl %eax, funcprof_root_bits(%rip)
	jc \enter
	incq PER_CPU_VAR(funcprof_no_root)
	RET
.endm

/* Put the site in %rax and its first slot in %r10, and compare the two. */
.macro FIND_SLOT mask:vararg
	movq (%rsp), %rax
	movl %eax, %r10d
	andl \mask, %r10d
	addq funcprof_tally_slots(%rip), %r10
	cmpq %rax, (%r10)
.endm

/* Called from the first instruction of a function that only funcprof hooks, to time it. */
SYM_FUNC_START(funcprof_caller)
	ANNOTATE_NOENDBR
	/* ftrace patches in a plain call, and leaves its accounting to the trampoline. */
	CALL_DEPTH_ACCOUNT
	cmpb $FUNCPROF_GATE_ROOTS, PER_CPU_VAR(funcprof_cpu)
	jae .Lturn_away
.Lenter:
#ifdef CONFIG_FUNCPROF_FIXED_REGS
	ENTER_HOOK funcprof_fused_enter, 2
#else
	ENTER_HOOK funcprof_fused_enter, 6
#endif
.Lturn_away:
	TURN_AWAY .Lenter
SYM_FUNC_END(funcprof_caller)
STACK_FRAME_NON_STANDARD_FP(funcprof_caller)

/* The same for one that only count mode hooks. hook/tables/tally.c has the rules. */
SYM_FUNC_START(funcprof_count_caller)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	cmpb $FUNCPROF_GATE_TALLY, PER_CPU_VAR(funcprof_cpu)
	jne .Lno_tallies

	FIND_SLOT $FUNCPROF_TALLY_MASK
	jne .Lother_slot
.Ltally:
	movq 8(%r10), %r10
	incq __percpu (%r10)
	RET

.Lother_slot:
	xorq $(1 << FUNCPROF_SITE_SHIFT), %r10
	cmpq %rax, (%r10)
	je .Ltally

.Lno_tallies:
	cmpb $FUNCPROF_GATE_UNCOUNTED, PER_CPU_VAR(funcprof_cpu)
	jne .Lmiss
	incq PER_CPU_VAR(funcprof_shut_out)
	RET

.Lmiss:
	pushq %rdi
	pushq %rdx
	PUSH_SPARE_ARGS
	movq 6*8(%rsp), %rdi
	PUSH_FRAME 7*8
	PUSH_FRAME 8*8

	call funcprof_count_miss

	POP_FRAME
	POP_FRAME
	POP_SPARE_ARGS
	popq %rdx
	popq %rdi
	RET
SYM_FUNC_END(funcprof_count_caller)
STACK_FRAME_NON_STANDARD_FP(funcprof_count_caller)

/*
 * The same for sample mode. It tallies a call and returns, unless that takes the tally above
 * zero; then it is the function's turn to be timed. The CPU's mask stands in for its gate.
 */
SYM_FUNC_START(funcprof_sample_caller)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	FIND_SLOT PER_CPU_VAR(funcprof_cpu + FUNCPROF_CPU_TALLY_MASK)
	jne .Lsample_other_slot
.Lsample_tally:
	movq 8(%r10), %r10
	incq __percpu (%r10)
	jg .Lturn
	incq PER_CPU_VAR(funcprof_tallied)
	RET

.Lsample_other_slot:
	cmpb $FUNCPROF_GATE_ROOTS, PER_CPU_VAR(funcprof_cpu)
	jae .Lsample_turn_away
	xorq $(1 << FUNCPROF_SITE_SHIFT), %r10
	cmpq %rax, (%r10)
	je .Lsample_tally
.Lsample_enter:
	ENTER_HOOK funcprof_fused_sample, 6

.Lturn:
	decq __percpu (%r10)
	jmp .Lsample_enter
.Lsample_turn_away:
	TURN_AWAY .Lsample_enter
SYM_FUNC_END(funcprof_sample_caller)
STACK_FRAME_NON_STANDARD_FP(funcprof_sample_caller)

#ifdef CONFIG_FUNCPROF_FIXED_REGS
SYM_FUNC_START(funcprof_fused_miss)
	FRAME_BEGIN
	PUSH_SPARE_ARGS
	call funcprof_fused_enter_other
	POP_SPARE_ARGS
	FRAME_END
	RET
SYM_FUNC_END(funcprof_fused_miss)
#endif

/*
 * An empty function that is always hooked, for calibration. It has the landing pad of the
 * C function that it is compared with, which SYM_FUNC_START() does not give in every Linux.
 */
.macro EMPTY name:req, trampoline:req
SYM_START(\name, SYM_L_GLOBAL, SYM_F_ALIGN)
	ENDBR
	call \trampoline
	FRAME_BEGIN
	FRAME_END
	RET
SYM_FUNC_END(\name)
STACK_FRAME_NON_STANDARD_FP(\name)
.endm

EMPTY funcprof_empty_fused, funcprof_caller
EMPTY funcprof_empty_sampled, funcprof_sample_caller

SYM_CODE_START(funcprof_return)
	UNWIND_HINT_UNDEFINED
	ANNOTATE_NOENDBR

	/*
	 * Refill the slot that the function returned through. An unwinder
	 * looks it up on the shadow stack, until the real address is put back.
	 */
	pushq $funcprof_return
	UNWIND_HINT_FUNC
	movq %rsp, %rdi
	pushq %rax
	SAVE_FLAGS_AND_CLI
	pushq %rdx

	call funcprof_fused_return

	/*
	 * An interrupt that has been waiting comes after the instruction that
	 * follows sti. It must still find the return address on the stack.
	 */
	popq %rdx
	RESTORE_IRQS
	popq %rax

	/*
	 * The function's ret has used up its entry in the return stack buffer,
	 * so leave with a jump; or, where indirect jumps are guarded, with a
	 * ret that has a call of its own.
	 */
	popq %rdi
	UNWIND_HINT_UNDEFINED
#if defined(CONFIG_X86_KERNEL_IBT) || defined(CONFIG_MITIGATION_RETPOLINE)
	ANNOTATE_INTRA_FUNCTION_CALL
	call .Lleave
	int3
.Lleave:
	movq %rdi, (%rsp)
	ALTERNATIVE __stringify(RET), __stringify(ANNOTATE_UNRET_SAFE; ret; int3), \
		    X86_FEATURE_CALL_DEPTH
#else
	jmp *%rdi
	int3
#endif
SYM_CODE_END(funcprof_return)
