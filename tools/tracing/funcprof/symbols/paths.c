// SPDX-License-Identifier: GPL-2.0
/* The names of source files, and what the user may call them. */
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "symbols/image.h"

#define MATCH_TAIL 1
#define MATCH_WHOLE SIZE_MAX

bool funcprof_is_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* A dot alone is not enough: foo.isra.0 is a function. */
bool funcprof_looks_like_file(const char *word)
{
	const char *dot = strrchr(word, '.') ?: "";

	return strchr(word, '/') || !strcmp(dot, ".c") || !strcmp(dot, ".h") ||
	       !strcmp(dot, ".S") || !strcmp(dot, ".rs");
}

char *funcprof_join_path(const char *folder, const char *name)
{
	if (*name == '/' || !*folder)
		return funcprof_strdup(name);
	return funcprof_asprintf("%s/%s", folder, name);
}

/* By its spelling alone: the file may be on another machine. */
char *funcprof_tidy_path(const char *path)
{
	char *tidy = funcprof_calloc(strlen(path) + 2, 1), *end = tidy, *floor;

	if (*path == '/')
		*end++ = '/';
	for (floor = end; *path; path += strspn(path, "/")) {
		size_t length = strcspn(path, "/");
		bool up = length == 2 && !strncmp(path, "..", 2);

		if (up && end > floor) {
			for (end--; end > floor && end[-1] != '/';)
				end--;
		} else if (length > 1 || (length && *path != '.')) {
			end = mempcpy(end, path, length);
			*end++ = '/';
			floor = up ? end : floor;
		}
		path += length;
	}
	end[end > tidy + 1 ? -1 : 0] = '\0';
	return tidy;
}

/* What follows @folder in @path; or @path, if it is not in there. */
static const char *below(const char *folder, const char *path)
{
	size_t length = folder ? strlen(folder) : 0;

	if (length && !strncmp(path, folder, length) && path[length] == '/')
		return path + length + 1;
	return path;
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct source_file *)a)->path, ((const struct source_file *)b)->path);
}

static void free_file(void *data)
{
	struct source_file *file __free(free) = data;

	free(file->path);
	free(file->built);
}

const struct source_file *funcprof_intern_file(struct image *image, const char *build_dir,
					       const char *name)
{
	struct source_file *file = funcprof_calloc(1, sizeof(*file)), **known;

	file->built = funcprof_join_path(build_dir, name);
	file->path = funcprof_tidy_path(file->built);
	file->relative = below(image->root, file->path);
	known = tsearch(file, &image->debug->files, compare_files);
	if (!known)
		funcprof_out_of_memory();
	if (*known != file)
		free_file(file);
	return *known;
}

void funcprof_free_files(struct debug *debug)
{
	tdestroy(debug->files, free_file);
}

/* A folder stands for all that is below it. */
static bool path_matches(const char *pattern, const char *path)
{
	return !strcmp(pattern, path) || !fnmatch(pattern, path, FNM_PATHNAME | FNM_LEADING_DIR);
}

static size_t score(const char *pattern, const struct source_file *file)
{
	size_t length = strlen(file->relative), extra = sub_sat(strlen(pattern), length);

	if (path_matches(pattern, file->relative) || path_matches(pattern, file->path))
		return MATCH_WHOLE;
	/* The same file in another copy of the tree. */
	if (*pattern == '/')
		return extra && pattern[extra - 1] == '/' &&
		       !strcmp(pattern + extra, file->relative) ? MATCH_TAIL + length : 0;
	for (const char *slash = file->relative; (slash = strchr(slash, '/')); slash++)
		if (path_matches(pattern, slash + 1))
			return MATCH_TAIL;
	return 0;
}

/* So kernel/signal.c is that file, although arch/x86/kernel/signal.c ends the same. */
size_t funcprof_match_file(const struct debug *debug, const char *pattern,
			   const struct source_file *file)
{
	char *tidy __free(free) = funcprof_tidy_path(pattern);

	return max_u64(score(tidy, file), score(below(debug->source_dir, tidy), file));
}
