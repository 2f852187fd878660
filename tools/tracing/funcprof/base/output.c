// SPDX-License-Identifier: GPL-2.0
/* Files that appear whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"

static int fail(struct output *output)
{
	const char *remedy = "";

	if (errno == ENOMEM)
		remedy = "; funcprof is out of memory";
	else if (errno == ENOSPC || errno == EDQUOT)
		remedy = "; free some space or choose another place with -o";
	else if (errno == EACCES || errno == EROFS || errno == ENOENT || errno == EISDIR)
		remedy = "; choose another place with -o";
	funcprof_print_error("cannot write %s: %m%s", output->name, remedy);
	funcprof_output_abort(output);
	return -1;
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
	char *name;
	int fd;

	output->target = realpath(output->name, NULL) ?: funcprof_strdup(output->name);
	name = funcprof_asprintf("%s.XXXXXX", output->target);
	fd = mkostemp(name, O_CLOEXEC);
	if (fd < 0) {
		free(name);
		return NULL;
	}
	output->temporary = name;
	/* Some file systems have no modes; the file is as good without. */
	fchmod(fd, mode);
	return fdopen(fd, "w");
}

int funcprof_output_open(struct output *output, const char *name)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	*output = (struct output){ .name = name };
	if (!*name)
		return funcprof_error("the output's name is empty; give a file, or - for stdout");
	if (!strcmp(name, "-")) {
		output->name = "standard output";
		output->file = stdout;
	} else if (stat(name, &old)) {
		output->file = open_temporary(output, 0666 & ~mask);
	} else if (S_ISREG(old.st_mode)) {
		output->file = open_temporary(output, old.st_mode & 0777);
	} else {
		output->file = fopen(name, "we");
	}
	return output->file ? 0 : fail(output);
}

int funcprof_output_commit(struct output *output)
{
	if (fflush(output->file) || ferror(output->file))
		return fail(output);
	if (output->temporary) {
		if (fsync(fileno(output->file)) || rename(output->temporary, output->target))
			return fail(output);
		free(output->temporary);
		output->temporary = NULL;
	}
	funcprof_output_abort(output);
	return 0;
}

void funcprof_output_abort(struct output *output)
{
	if (output->file == stdout)
		clearerr(stdout);
	else if (output->file)
		fclose(output->file);
	if (output->temporary)
		unlink(output->temporary);
	free(output->temporary);
	free(output->target);
	*output = (struct output){ .name = output->name };
}
