/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The two kinds of file that a collector has in tracefs: views and controls.
 */
#ifndef _FUNCPROF_FILES_H
#define _FUNCPROF_FILES_H

#include <linux/seq_file.h>

#include "core/collector.h"

/**
 * struct funcprof_snapshot - a reader's own copy of a table. All zeroes is empty.
 * @symtab: the names; its arena holds everything else too
 * @header: if set, stands in for the view's
 * @rows: pointers to rows, in the order to print them. Their type depends on the view.
 * @nr_rows: how many
 * @khz: the frequency of the ticks in them
 *
 * It stays whole, names included, whatever happens to the collection afterwards.
 */
struct funcprof_snapshot {
	struct funcprof_symtab	symtab;
	const char		*header;
	void			**rows;
	size_t			nr_rows;
	u32			khz;
};

/**
 * struct funcprof_view - a file that takes a snapshot when opened, and prints it
 * @name: the file's name; needed only to make it, unless @take looks at it
 * @take: fills in the snapshot, and takes the collector's mutex for as long as it must
 * @header: the text above the rows
 * @show: prints one of the snapshot's rows
 * @mode: the permissions, if they are not the usual ones for reading
 * @cpu: for @take, if the file is about one CPU
 * @collector: whose it is; the core sets this
 */
struct funcprof_view {
	const char	*name;
	int		(*take)(struct funcprof_snapshot *snapshot,
				const struct funcprof_view *view);
	const char	*header;
	void		(*show)(struct seq_file *m, const struct funcprof_snapshot *snapshot,
				const void *row);
	umode_t		mode;
	int		cpu;
	struct funcprof_collector *collector;
};

/**
 * struct funcprof_control - a file that is printed and written whole, under the collector's mutex
 * @name: the file's name
 * @show: prints it; NULL if there is nothing to read
 * @store: takes what was written, without the white space around it; NULL for
 *	a read-only file. It fails through funcprof_refuse().
 * @value: the setting, for the functions below and for any others
 * @names: the words for a number's values, then NULL; or NULL if it is written in digits
 * @min: the least number
 * @max: the greatest
 * @remedy: what to tell someone who writes anything else
 * @any_time: whether it can change while the collector runs
 * @changed: if set, is called after each write that succeeds
 * @collector: whose it is; the core sets this
 */
struct funcprof_control {
	const char		*name;
	int			(*show)(struct seq_file *m, const struct funcprof_control *control);
	int			(*store)(const struct funcprof_control *control, const char *text);
	void			*value;
	const char * const	*names;
	unsigned int		min;
	unsigned int		max;
	const char		*remedy;
	bool			any_time;
	void			(*changed)(struct funcprof_collector *collector);
	struct funcprof_collector *collector;
};

/* The start of a control for an unsigned int, and for a u64 of nanoseconds. */
#define FUNCPROF_NUMBER(file, setting) \
	.name = file, .show = funcprof_number_show, .store = funcprof_number_store, .value = setting
#define FUNCPROF_DURATION(file, ns) \
	.name = file, .show = funcprof_duration_show, .store = funcprof_duration_store, .value = ns

int funcprof_number_show(struct seq_file *m, const struct funcprof_control *control);
int funcprof_number_store(const struct funcprof_control *control, const char *text);
int funcprof_duration_show(struct seq_file *m, const struct funcprof_control *control);
int funcprof_duration_store(const struct funcprof_control *control, const char *text);

/* text.c: for a control whose value is a char *, from kmalloc() or NULL. */
int funcprof_text_show(struct seq_file *m, const struct funcprof_control *control);
int funcprof_text_store(const struct funcprof_control *control, const char *text);

/* What stands between the words of a list. */
#define FUNCPROF_SEPARATORS	", \t\r\n"

int funcprof_parse_words(const char *text, int (*parse)(void *data, char *word), void *data,
			 size_t *position);

int funcprof_parse_duration(const char *text, u64 *ns);
int funcprof_read_duration(const struct funcprof_control *control, const char *text, u64 *ns);

/* Make files in @dir from copies of a list, which ends with an empty one, or is NULL. */
int funcprof_add_views(struct funcprof_collector *collector, struct dentry *dir,
		       const struct funcprof_view *views);
int funcprof_add_controls(struct funcprof_collector *collector, struct dentry *dir,
			  const struct funcprof_control *controls);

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

/* What every status file is made from. Without a collection, @clock is NULL. */
struct funcprof_status {
	const char			*state;
	const struct funcprof_clock	*clock;
	u64				duration_ns;
	u64				counters[FUNCPROF_COUNTERS];
	struct funcprof_usage		usage;
	unsigned int			lost_cpus;
	bool				clock_unstable;
};

/* standard_files.c, for a collector's own status file or switch. */
struct funcprof_status funcprof_status_of(struct funcprof_collector *collector);
void funcprof_show_counters(struct seq_file *m, const struct funcprof_collector *collector,
			    const struct funcprof_status *status);
void funcprof_show_health(struct seq_file *m, const struct funcprof_status *status);
int funcprof_standard_status_show(struct seq_file *m, const struct funcprof_control *control);
int funcprof_enable_show(struct seq_file *m, const struct funcprof_control *control);
int funcprof_enable(const struct funcprof_control *control, const char *text, bool on);

#endif /* _FUNCPROF_FILES_H */
