/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file for each run that says how to undo its changes to tracefs. Each is
 * written down before it is made, so a run that is killed leaves a whole list.
 * The run holds a lock on its file, which tells whether it is alive.
 */
#ifndef FUNCPROF_JOURNAL_H
#define FUNCPROF_JOURNAL_H

#include "base/base.h"

/* The letters are what a journal holds. */
enum change_kind {
	CHANGE_CLAIM = 'C',		/* the switch @file is ours; there is nothing to undo */
	CHANGE_SETTING = 'S',		/* write @text to @file */
	CHANGE_COMMAND = 'A',		/* append @text to @file */
	CHANGE_FILTER = 'F',		/* write @text, or better the functions in @names */
	CHANGE_INSTANCE = 'I',		/* remove the folder @file */
};

/* How to undo one change. No string is NULL. */
struct change {
	enum change_kind kind;
	char *file, *text, *names;
	struct change *earlier;
};

struct change *funcprof_change_new(enum change_kind kind, const char *file, const char *text,
				   const char *names);
/* Frees one, and returns the one before. */
struct change *funcprof_change_free(struct change *change);

/* Adds to our own journal. If that fails it warns, once, and the run goes on. */
void funcprof_journal_add(const struct change *change);
/* Ends our own journal, and removes it unless @keep. A signal handler may call this. */
void funcprof_journal_close(bool keep);

/* Another run's journal. */
struct journal {
	char *path;
	int fd;
	bool alive, damaged;
	char *owner;			/* for messages: "funcprof 123" */
	struct change *last;		/* as far as it is whole; NULL if @alive */
	struct journal *earlier;
};

/* Those for this tracefs, the latest first. With @lock, no other reset can take them. */
struct journal *funcprof_journals_read(bool lock);
int funcprof_journal_remove(const struct journal *journal);
void funcprof_journals_free(struct journal *journals);

#endif
