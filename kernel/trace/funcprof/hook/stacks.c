// SPDX-License-Identifier: GPL-2.0
/*
 * The tasks' shadow stacks.
 *
 * With many threads they are by far the most memory that profiling takes. So a task
 * gets one only if its calls can be recorded, and while the stacks are a modest share
 * of the memory that is available. A task without one has its calls counted but not
 * timed.
 *
 * A fork's is charged to the parent's cgroup, as its kernel stack is. Those of a start
 * are not: they would fill the starter's cgroup with other tasks' memory, and have its
 * tasks throttled or killed.
 */
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "hook/call.h"
#include "hook/fgraph.h"
#include "hook/hook.h"
#include "hook/stacks.h"
#include "lib/memory.h"

/* A 32-bit machine may have to do with a smaller power of two. */
#define STACK_BYTES	SZ_16K

/*
 * How much memory must stay available, as a multiple of what all stacks take. A start
 * leaves more, so that the tasks which are then forked to be profiled still get theirs.
 */
#define LEAVE_AT_START	3
#define LEAVE_AT_FORK	2

static atomic_long_t stack_bytes;

/* Whether there is a run that times calls. */
static bool wanted;

size_t funcprof_stacks_bytes(void)
{
	return atomic_long_read(&stack_bytes);
}

/* @task may be running, but pushes no call meanwhile. Returns whether it has a stack now. */
static bool give_stack(struct task_struct *task, unsigned int leave, gfp_t extra)
{
	struct funcprof_stack *stack = &task->funcprof.stack;
	struct funcprof_call *base, *call;
	size_t bytes = STACK_BYTES;

	if (stack->base)
		return true;
	if (!funcprof_can_spare(size_mul(leave, funcprof_stacks_bytes())))
		return false;
	base = funcprof_alloc_unfaulting(&bytes, extra, NUMA_NO_NODE);
	if (!base)
		return false;

	atomic_long_add(bytes, &stack_bytes);
	stack->base = base;
	stack->end = base + bytes / sizeof(*base);
	for (call = base; call < stack->end; call++)
		call->mark = 0;
	/* For the task's own returns through fgraph, and for unwinders. */
	smp_store_release(&stack->next, base + 1);
	return true;
}

void funcprof_stack_fork(struct task_struct *task)
{
	task->funcprof.stack = (struct funcprof_stack){};
	if (READ_ONCE(wanted) && funcprof_scope_may_have(task))
		give_stack(task, LEAVE_AT_FORK, __GFP_ACCOUNT);
}

static void stack_free_rcu(struct rcu_head *head)
{
	vfree(head);
}

/* A task can be freed under the scheduler's locks, where vfree() cannot be called. */
void funcprof_stack_exit(struct task_struct *task)
{
	struct funcprof_stack *stack = &task->funcprof.stack;
	void *memory = stack->base;

	if (!memory)
		return;
	atomic_long_sub(roundup_pow_of_two((void *)stack->end - memory), &stack_bytes);
	if (is_vmalloc_addr(memory))
		call_rcu(memory, stack_free_rcu);
	else
		kfree(memory);
}

/* The hotplug lock keeps a start and a CPU that comes online from both doing this. */
void funcprof_stacks_give_idle(int cpu)
{
	if (READ_ONCE(wanted))
		give_stack(idle_task(cpu), LEAVE_AT_FORK, 0);
}

/* From now new tasks get stacks. The caller must have one, to calibrate on. */
int funcprof_stacks_start(void)
{
	if (funcprof_run.settings.mode == FUNCPROF_MODE_COUNT)
		return 0;
	if (!give_stack(current, 0, 0))
		return -ENOMEM;
	WRITE_ONCE(wanted, true);
	return 0;
}

void funcprof_stacks_stop(void)
{
	WRITE_ONCE(wanted, false);
}

/* The first task from the id *@next on, with a reference; or NULL if there is none. */
static struct task_struct *next_task_from(int *next)
{
	struct task_struct *task = NULL;
	struct pid *pid;

	guard(rcu)();
	while (!task && (pid = find_ge_pid(*next, &init_pid_ns))) {
		*next = pid_nr(pid) + 1;
		task = get_pid_task(pid, PIDTYPE_PID);
	}
	return task;
}

/* Give a stack to each task that lacks and needs one, while memory lasts. */
void funcprof_stacks_give(void)
{
	struct task_struct *task;
	bool enough = wanted;
	int next = 1;

	while (enough && (task = next_task_from(&next))) {
		if (funcprof_scope_may_have(task))
			enough = give_stack(task, LEAVE_AT_START, 0);
		put_task_struct(task);
		cond_resched();
	}
}
