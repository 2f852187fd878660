/* SPDX-License-Identifier: GPL-2.0 */
/* Names for the addresses and the task ids in trace events. Each struct starts zeroed. */
#ifndef FUNCPROF_NAMES_H
#define FUNCPROF_NAMES_H

#include "base/base.h"

struct kernel_symbol {
	u64 address;
	char *name;
	char *module;			/* NULL for the kernel itself */
};

struct kernel_module {
	u64 address;
	u64 size;
	const char *name;
};

struct kernel_modules {
	struct kernel_module *items;
	size_t count;
	char *text;			/* holds their names */
};

struct kernel_symbols {
	struct kernel_symbol *items;	/* by address */
	size_t count;
	char *text;			/* holds their strings */
	struct kernel_modules modules;	/* those that were loaded */
	bool stale;			/* set this when a module may have been loaded */
};

/* kallsyms.c. It warns if the kernel hides its symbols; then none is found. */
void funcprof_kallsyms_load(struct kernel_symbols *symbols);
/* NULL if there is none. The result lasts until a look-up that finds @stale set. */
const struct kernel_symbol *funcprof_kallsyms_find(struct kernel_symbols *symbols, u64 address);
void funcprof_kallsyms_free(struct kernel_symbols *symbols);
/* These take over @text. The first returns whether a module has come since its last call. */
bool funcprof_parse_modules(struct kernel_symbols *symbols, char *text);
void funcprof_parse_kallsyms(struct kernel_symbols *symbols, char *text);

struct task_name {
	u32 tid, pid;			/* @pid is 0 if it is not known */
	char *comm;			/* or NULL */
	u64 round;
	u64 told;			/* 1 + the losses so far, when an event gave @comm */
};

struct task_names {
	void *tree;
	u64 round;			/* from 1; each task is looked up once in a round */
	u64 losses;			/* add one when such an event may have been lost */
	bool saved;			/* ftrace saves the names of the tasks, for us */
	char *saved_comms, *saved_pids;
};

/* tasks.c */
const struct task_name *funcprof_task_name(struct task_names *names, u32 tid);
/* Notes the names of @tids, or if there are none of all tasks, in case they end soon. */
void funcprof_task_names_learn(struct task_names *names, const struct strings *tids);
/* An event says that the task is called @comm from now on. */
void funcprof_task_renamed(struct task_names *names, u32 tid, const char *comm);
/* Tasks may have changed their names, and new ones may have taken old ids. */
void funcprof_task_names_expire(struct task_names *names);
void funcprof_task_names_free(struct task_names *names);

#endif
