/* SPDX-License-Identifier: GPL-2.0 */
/* From the functions of a profile to their source, through DWARF. */
#ifndef FUNCPROF_SYMBOLS_H
#define FUNCPROF_SYMBOLS_H

#include "profile/descriptor.h"

/* Where the user said to look; all zero means the usual places. */
struct debug_options {
	const char *vmlinux;		/* the file, or its folder */
	struct strings modules;		/* files, or folders of them */
	const char *source_dir;
};

/* What the profile given to funcprof_debug_open() is. */
enum debug_target {
	/* A recorded one. The build ids must match. */
	TARGET_PROFILE,
	/* The running kernel, likewise. An offset is the address of an ftrace call site. */
	TARGET_RUNNING,
	/* Only a hint of where to look: any kernel will do. */
	TARGET_ANY,
};

/* Opens no file until one is needed. Both arguments must outlast the result. */
struct debug *funcprof_debug_open(const struct debug_options *options,
				  const struct profile *profile, enum debug_target target);
void funcprof_debug_close(struct debug *debug);
DEFINE_FREE(debug, struct debug *, funcprof_debug_close(*it))

/*
 * Sets function->source to "file:line": in every row if @all, or else in those
 * that share a name. Then a lack of debug information is an error only if
 * @options says where it should be.
 */
int funcprof_add_sources(struct profile *profile, const struct debug_options *options, bool all);

/* True for FUNCTION@FILE, and for a path such as fs/ext4/inode.c or a glob of paths. */
bool funcprof_is_source_pattern(const char *pattern);
/* Sets @marks, by symbol index, for the rows that such a pattern matches; an error if none. */
int funcprof_mark_source_pattern(struct debug *debug, const char *pattern, bool *marks);

/*
 * sections.c: for each of a collector's places, such as "start", adds the column
 * start_source: "file:line", or "-". Lines that were found before are kept.
 * Debug information that is missing or of another build is an error only if
 * @options says where it should be.
 */
int funcprof_add_section_sources(struct profile *profile, const struct descriptor *descriptor,
				 const struct debug_options *options);

/*
 * user.c: in the column "stack", gives each 0xOFFSET[PATH#INODE] the name of its function,
 * if that file is still there and has one. This replaces @section.
 */
void funcprof_name_user_frames(struct profile *profile, const struct section *section);

/*
 * types.c: where there is DWARF or BTF, gives the values in the trees' section their names and
 * types. The trees must be of the running kernel.
 */
void funcprof_type_trees(struct debug *debug, struct profile *profile);
/* An error if the user has named a vmlinux that cannot be used. */
int funcprof_check_named_vmlinux(struct debug *debug);

#endif
