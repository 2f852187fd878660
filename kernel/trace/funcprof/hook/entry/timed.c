// SPDX-License-Identifier: GPL-2.0
/*
 * The ftrace_ops of the modes that time calls. funcprof is no client of fgraph's, so ftrace
 * decides for each function whether its site leads straight to the fused path.
 */
#include <linux/ftrace.h>

#include "../../../ftrace_internal.h"
#include "hook/entry/fused_generic.h"
#include "hook/entry/shared_path.h"
#include "hook/frame.h"

/*
 * Whether a probe that ran before has sent this call straight back to its caller, as error
 * injection does outside x86. It would never reach a displaced return address.
 */
static __always_inline bool is_skipped(unsigned long parent_ip, struct ftrace_regs *fregs)
{
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) && !defined(CONFIG_X86)
	return ftrace_regs_get_instruction_pointer(fregs) == parent_ip;
#else
	return false;
#endif
}

/* Any context. */
static void timed_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	if (unlikely(is_skipped(parent_ip, fregs)))
		return;

#if defined(CONFIG_ARM64) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
	struct __arch_ftrace_regs *regs = arch_ftrace_regs(fregs);

	if (funcprof_may_fuse()) {
		regs->lr = funcprof_fuse_entry(regs->lr, ip, (unsigned long *)regs->fp);
		return;
	}
#endif
	funcprof_shared_callback(ip, parent_ip, ops, fregs);
}

/* Any context. Without callbacks, the call may be the graph tracer's too. */
static __always_inline bool sample_counts(unsigned long ip)
{
	if (!funcprof_may_fuse() || (FTRACE_OPS_GRAPH_STUB && READ_ONCE(ftrace_graph_active)))
		return false;

	guard(funcprof_irqsave)();
	return funcprof_sample_pass(ip);
}

asmlinkage bool funcprof_sample_counts(unsigned long ip)
{
	return static_branch_likely(&funcprof_sample_key) && sample_counts(ip);
}

static void sample_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	if (!sample_counts(ip))
		timed_call(ip, parent_ip, ops, fregs);
}

static struct ftrace_ops timed_ops = { .func = ftrace_stub, .flags = FTRACE_OPS_GRAPH_STUB };

/* Whether @ip is in funcprof's filter. Interrupts are off. */
bool funcprof_timed_hooks(unsigned long ip)
{
	return (READ_ONCE(timed_ops.flags) & FTRACE_OPS_FL_ENABLED) &&
	       ftrace_ops_test(&timed_ops, ip, NULL);
}

/*
 * Without callbacks, ftrace's trampoline is patched to call function_graph_enter(). That
 * must be so while either fgraph or funcprof is on, whichever of them has sent @command.
 */
int funcprof_graph_caller_command(int command)
{
	static bool patched;
	bool needed;

	if (!FTRACE_OPS_GRAPH_STUB)
		return command;

	needed = ftrace_enabled &&
		 (ftrace_graph_active || (timed_ops.flags & FTRACE_OPS_FL_ENABLED));
	if (needed == patched)
		return 0;
	patched = needed;
	return needed ? FTRACE_START_FUNC_RET : FTRACE_STOP_FUNC_RET;
}

static int timed_hook_start(unsigned long only_ip)
{
	int err = funcprof_hook_filter(&timed_ops, only_ip);

	if (err)
		return err;

	guard(mutex)(&ftrace_lock);
	if (!FTRACE_OPS_GRAPH_STUB)
		WRITE_ONCE(timed_ops.func, funcprof_sampling() ? sample_call : timed_call);
#ifdef CONFIG_FUNCPROF_TRAMPOLINES
	timed_ops.trampoline = (unsigned long)(funcprof_run.profile->tallies ?
					       funcprof_sample_caller : funcprof_caller);
#endif
	return ftrace_startup(&timed_ops, FTRACE_OPS_GRAPH_STUB ? FTRACE_START_FUNC_RET : 0);
}

static void timed_hook_stop(void)
{
	guard(mutex)(&ftrace_lock);
	ftrace_shutdown(&timed_ops, FTRACE_OPS_GRAPH_STUB ? FTRACE_STOP_FUNC_RET : 0);
}

const struct funcprof_hook funcprof_timed_hook = {
	.ops = &timed_ops,
	.start = timed_hook_start,
	.stop = timed_hook_stop,
};
