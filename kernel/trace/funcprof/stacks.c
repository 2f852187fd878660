// SPDX-License-Identifier: GPL-2.0
/*
 * The tasks' shadow stacks, for funcprof and every other fgraph user.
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
#include <linux/vmalloc.h>

#include "fgraph.h"
#include "frame.h"
#include "memory.h"

/*
 * How much memory must stay available, as a multiple of what all stacks take. A start
 * leaves more, so that the tasks which are then forked to be profiled still get theirs.
 */
#define LEAVE_AT_START	3
#define LEAVE_AT_FORK	2

static atomic_long_t stack_bytes;

size_t funcprof_stacks_bytes(void)
{
	return atomic_long_read(&stack_bytes);
}

static unsigned long *stack_alloc(unsigned int leave, gfp_t extra)
{
	size_t bytes = FUNCPROF_STACK_SIZE;
	unsigned long *stack;

	/* Other users have no way to say what they missed, so they get all that can be spared. */
	if (funcprof_graph_is_only_user() &&
	    !funcprof_can_spare(size_mul(leave, funcprof_stacks_bytes())))
		return NULL;
	stack = funcprof_alloc_unfaulting(&bytes, extra, NUMA_NO_NODE);
	if (!stack)
		return NULL;

	atomic_long_add(bytes, &stack_bytes);
	if (FUNCPROF_STACK_HEADER)
		*stack++ = bytes / sizeof(long) - FUNCPROF_STACK_HEADER;
	return stack;
}

static bool needs_stack(const struct task_struct *task)
{
	return !funcprof_graph_is_only_user() || funcprof_scope_may_have(task);
}

/* For a task that is being forked, or the idle task of a CPU; or NULL. */
unsigned long *funcprof_stack_alloc(struct task_struct *task)
{
	if (is_idle_task(task))
		return stack_alloc(LEAVE_AT_FORK, 0);
	return needs_stack(task) ? stack_alloc(LEAVE_AT_FORK, __GFP_ACCOUNT) : NULL;
}

static void stack_free_rcu(struct rcu_head *head)
{
	vfree(head);
}

/* A task can be freed under the scheduler's locks, where vfree() cannot be called. */
void funcprof_stack_free(unsigned long *stack)
{
	void *memory = stack - FUNCPROF_STACK_HEADER;

	atomic_long_sub((funcprof_stack_words(stack) + FUNCPROF_STACK_HEADER) * sizeof(long),
			&stack_bytes);
	if (is_vmalloc_addr(memory))
		call_rcu(memory, stack_free_rcu);
	else
		kfree(memory);
}

/* @task may be running. Since its fork, its other fields have been those of an empty stack. */
static bool give_stack(struct task_struct *task, unsigned int leave)
{
	unsigned long *stack = stack_alloc(leave, 0);

	if (!stack)
		return false;

	memset(stack + funcprof_stack_words(stack) - FUNCPROF_STACK_VARS, 0,
	       FUNCPROF_STACK_VARS * sizeof(long));
	atomic_set(&task->trace_overrun, 0);
	/* Pairs with the barrier in ftrace_push_return_trace(), and with a reader's dependency. */
	smp_store_release(&task->ret_stack, stack);
	return true;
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

/*
 * A user of fgraph is being registered, under ftrace_lock: give a stack to each task
 * that lacks and needs one. funcprof can do with a stack for this task, to calibrate on.
 */
int funcprof_stacks_give(void)
{
	struct task_struct *task;
	bool enough = true;
	int next = 1;

	if (!current->ret_stack && !give_stack(current, 0))
		return -ENOMEM;

	while (enough && (task = next_task_from(&next))) {
		if (!task->ret_stack && needs_stack(task))
			enough = give_stack(task, LEAVE_AT_START);
		put_task_struct(task);
		cond_resched();
	}
	return enough || funcprof_graph_is_only_user() ? 0 : -ENOMEM;
}
