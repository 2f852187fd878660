/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracefs files share.
 */
#ifndef _FUNCPROF_FILES_H
#define _FUNCPROF_FILES_H

#include <linux/seq_file.h>

#include "collectors/functions/snapshot.h"

/**
 * struct funcprof_view - a file that takes a snapshot when opened, and prints it
 * @take: fills in the snapshot
 * @header: the text above the rows
 * @show: prints one of the snapshot's rows
 * @mode: the permissions, if they are not the usual ones for reading
 */
struct funcprof_view {
	int		(*take)(struct funcprof_snapshot *snapshot,
				const struct funcprof_view *view);
	const char	*header;
	void		(*show)(struct seq_file *m, const struct funcprof_snapshot *snapshot,
				const void *row);
	umode_t		mode;
};

/**
 * struct funcprof_control - a file that is printed and written whole
 * @name: the file's name
 * @show: prints it; NULL if there is nothing to read
 * @store: takes what was written, without the white space around it; NULL for
 *	a read-only file. It fails through funcprof_refuse().
 */
struct funcprof_control {
	const char	*name;
	int		(*show)(struct seq_file *m, const struct funcprof_control *control);
	int		(*store)(const struct funcprof_control *control, const char *text);
};

/* The funcprof folder, for device initcalls and later; NULL if tracefs is locked down. */
extern struct dentry *funcprof_dir;

void funcprof_create_view(const char *name, struct dentry *dir, const struct funcprof_view *view);
void funcprof_create_control(struct dentry *dir, const struct funcprof_control *control);

int __funcprof_refuse(const struct funcprof_control *control, const char *text, size_t position,
		      int err, const char * const *reason);

/* Say in error_log why @text is refused, and return @err. @reason must be a literal. */
#define funcprof_refuse_at(control, text, position, err, reason) ({		\
	static const char * const __reason = reason;				\
										\
	__funcprof_refuse(control, text, position, err, &__reason);		\
})

#define funcprof_refuse(control, text, err, reason) \
	funcprof_refuse_at(control, text, 0, err, reason)

void funcprof_show_health(struct seq_file *m, const struct funcprof_usage *usage,
			  bool clock_unstable);

int funcprof_parse_duration(const char *text, u64 *ns);
int funcprof_store_duration(const struct funcprof_control *control, const char *text, u64 *ns);

/* The kernel's ELF notes, from the linker script. */
extern const char __start_notes[], __stop_notes[];

void funcprof_settings_create(struct dentry *dir);
void funcprof_status_create(struct dentry *dir);
void funcprof_stat_create(void);
void funcprof_functions_create(struct dentry *dir);
void funcprof_paths_create(struct dentry *dir);

#endif /* _FUNCPROF_FILES_H */
