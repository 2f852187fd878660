// SPDX-License-Identifier: GPL-2.0
/* Finding vmlinux and modules with debug information, and of the right build. */
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "symbols/prototype.h"

#define DEBUG_DIR "/usr/lib/debug"
#define WRONG_BUILD "Name the files of that very build with -k and --module-dir."
#define NO_DWARF "Build with CONFIG_DEBUG_INFO_DWARF5, or install the debug package."

void funcprof_drop_image(struct image *image)
{
	struct debug *debug = image->debug;

	if (debug->images[debug->nr_images - 1] != image)
		return;
	debug->nr_images--;
	funcprof_image_close(image);
	free(image->module);
	free(image->problem);
	free(image);
}

void funcprof_debug_close(struct debug *debug)
{
	if (!debug)
		return;
	while (debug->nr_images)
		funcprof_drop_image(debug->images[debug->nr_images - 1]);
	for (size_t i = 0; i < debug->nr_module_files; i++) {
		free(debug->module_files[i].module);
		free(debug->module_files[i].file);
	}
	funcprof_free_files(debug);
	funcprof_free_prototypes(debug);
	free(debug->module_files);
	free(debug->images);
	free(debug->source_dir);
	free(debug);
}

/* The release of the kernel in question, if it is known and can be part of a path. */
static const char *release_of(const struct debug *debug)
{
	const char *release = funcprof_get(&debug->profile->status, "kernel");

	return release && *release && *release != '.' && !strchr(release, '/') ? release : NULL;
}

char *funcprof_module_of_file(const char *file)
{
	static const char *const endings[] = {
		".ko", ".ko.debug", ".ko.gz", ".ko.xz", ".ko.zst"
	};
	const char *name = basename(file);
	size_t length = strlen(name);

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		size_t stem = length - strlen(endings[i]);
		char *module;

		if (length <= strlen(endings[i]) || strcmp(name + stem, endings[i]))
			continue;
		module = funcprof_strndup(name, stem);
		for (char *dash = module; (dash = strchr(dash, '-'));)
			*dash = '_';
		return module;
	}
	return NULL;
}

static void add_module_file(struct debug *debug, const char *file, bool named)
{
	char *module = funcprof_module_of_file(file);

	if (!module)
		return;
	debug->module_files = funcprof_grow(debug->module_files, debug->nr_module_files,
					    sizeof(*debug->module_files));
	debug->module_files[debug->nr_module_files++] =
		(struct module_file){ module, funcprof_strdup(file), named };
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_modules_below(struct debug *debug, char *top, bool named)
{
	FTS *walk = fts_open((char *[]){ top, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT,
			     compare_entries);
	const FTSENT *entry;

	if (!walk) {
		funcprof_check_memory();
		return;
	}
	while ((entry = fts_read(walk))) {
		if (entry->fts_errno == ENOMEM)
			funcprof_out_of_memory();
		if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
			add_module_file(debug, entry->fts_path, named);
	}
	/* At the true end, errno is 0. */
	funcprof_check_memory();
	fts_close(walk);
}

/* A kbuild folder lists its modules, as NAME.o or NAME.ko, so it need not be walked. */
static void add_built_modules(struct debug *debug, const char *vmlinux)
{
	char *folder __free(free) = funcprof_strndup(vmlinux, basename(vmlinux) - vmlinux);
	char *name __free(free) = funcprof_asprintf("%smodules.order", folder);
	char *order __free(free) = funcprof_is_file(name) ? funcprof_read_file("%s", name) : NULL;

	for (char *rest = order; rest;) {
		char *file __free(free) = NULL;
		const char *line = strsep(&rest, "\n"), *dot = strrchr(line, '.');

		if (!dot)
			continue;
		file = funcprof_asprintf("%s%.*s.ko", folder, (int)(dot - line), line);
		add_module_file(debug, file, false);
	}
}

static char *named_vmlinux(const struct debug *debug)
{
	char *inside __free(free) = funcprof_join_path(debug->options->vmlinux, VMLINUX);

	return funcprof_strdup(funcprof_is_file(inside) ? inside : debug->options->vmlinux);
}

void funcprof_list_usual_modules(struct debug *debug)
{
	char *vmlinux __free(free) = NULL;
	const char *release = release_of(debug);
	struct strings folders __free(strings) = {};

	if (debug->listed_usual)
		return;
	debug->listed_usual = true;
	vmlinux = debug->options->vmlinux ? named_vmlinux(debug) : funcprof_strdup(VMLINUX);
	add_built_modules(debug, vmlinux);
	/* With nothing to check them against, this machine's modules suit no other kernel. */
	if (release && (debug->target != TARGET_ANY || !funcprof_is_file(vmlinux))) {
		funcprof_strings_addf(&folders, DEBUG_DIR "/lib/modules/%s", release);
		funcprof_strings_addf(&folders, "/lib/modules/%s", release);
	}
	for (size_t i = 0; i < folders.count; i++)
		add_modules_below(debug, folders.items[i], false);
}

static int list_named_modules(struct debug *debug)
{
	const struct strings *named = &debug->options->modules;

	for (size_t i = 0; i < named->count; i++) {
		size_t before = debug->nr_module_files;

		if (access(named->items[i], R_OK))
			return funcprof_error("cannot read %s: %m", named->items[i]);
		add_modules_below(debug, named->items[i], true);
		if (debug->nr_module_files == before)
			return funcprof_error("%s is no module and holds none; %s", named->items[i],
					      "name a .ko file, or a folder with some");
	}
	return 0;
}

struct debug *funcprof_debug_open(const struct debug_options *options,
				  const struct profile *profile, enum debug_target target)
{
	struct debug *debug = funcprof_calloc(1, sizeof(*debug));

	debug->options = options;
	debug->profile = profile;
	debug->target = target;
	if (options->source_dir)
		debug->source_dir = realpath(options->source_dir, NULL);
	if (options->source_dir && !debug->source_dir)
		funcprof_print_error("cannot read %s: %m", options->source_dir);
	else if (!list_named_modules(debug))
		return debug;
	funcprof_debug_close(debug);
	return NULL;
}

/* Where debug packages, perf and debuginfod clients keep files. */
static void add_build_id_places(struct strings *places, const char *id)
{
	const char *home = getenv("HOME");

	if (!id || strlen(id) < 3 || id[strspn(id, "0123456789abcdef")])
		return;
	funcprof_strings_addf(places, DEBUG_DIR "/.build-id/%.2s/%s.debug", id, id + 2);
	if (!home)
		return;
	funcprof_strings_addf(places, "%s/.debug/.build-id/%.2s/%s/debug", home, id, id + 2);
	funcprof_strings_addf(places, "%s/.debug/.build-id/%.2s/%s/elf", home, id, id + 2);
	funcprof_strings_addf(places, "%s/.cache/debuginfod_client/%s/debuginfo", home, id);
}

/* Keeps the first reason, unless a wrong build, which says more, turns up later. */
static bool reject(struct image *image, bool mismatch, char *problem)
{
	if (!image->problem || (mismatch && !image->mismatch)) {
		free(image->problem);
		image->problem = problem;
		image->mismatch = mismatch;
	} else {
		free(problem);
	}
	funcprof_image_close(image);
	return false;
}

/* @id is the build id that it must have, or NULL. A stripped file adds to @elsewhere. */
static bool try_file(struct image *image, const char *file, const char *id,
		     struct strings *elsewhere, char **stripped_id)
{
	const char *error;

	if (!funcprof_is_file(file))
		return false;
	error = funcprof_image_open(image, file);
	if (error && funcprof_ends_with(file, ".zst"))
		error = "this libdw is too old for zstd; unpack it with unzstd for -M";
	if (error)
		return reject(image, false, funcprof_asprintf("cannot read %s: %s", file, error));
	if (id && strcmp(id, image->build_id ?: ""))
		return reject(image, true,
			      funcprof_asprintf("%s has build id %s, but %s in %s has %s\n%s", file,
						image->build_id ?: "(none)", image->module,
						image->debug->profile->name, id, WRONG_BUILD));
	if (funcprof_image_read_dwarf(image))
		return true;
	error = dwfl_errmsg(0) ?: "it is damaged";
	if (funcprof_image_has_dwarf(image))
		return reject(image, false,
			      funcprof_asprintf("libdw cannot read the debug information of %s: %s",
						file, error));
	if (elsewhere && image->build_id) {
		*stripped_id = funcprof_strdup(image->build_id);
		funcprof_strings_addf(elsewhere, "%s.debug", file);
		funcprof_strings_addf(elsewhere, DEBUG_DIR "/%s", file);
		funcprof_strings_addf(elsewhere, DEBUG_DIR "/%s.debug", file);
		add_build_id_places(elsewhere, image->build_id);
	}
	return reject(image, false,
		      funcprof_asprintf("%s has no debug information\n%s", file, NO_DWARF));
}

static bool try_places(struct image *image, const struct strings *places, const char *id)
{
	bool found = false;

	for (size_t i = 0; i < places->count && !found; i++) {
		char *stripped_id __free(free) = NULL;
		struct strings elsewhere __free(strings) = {};

		found = try_file(image, places->items[i], id, &elsewhere, &stripped_id);
		for (size_t j = 0; j < elsewhere.count && !found; j++)
			found = try_file(image, elsewhere.items[j], stripped_id, NULL, NULL);
	}
	return found;
}

static void add_vmlinux_places(const struct debug *debug, struct strings *places, const char *id)
{
	const char *release = release_of(debug);

	if (debug->options->vmlinux) {
		char *file __free(free) = named_vmlinux(debug);

		funcprof_strings_add(places, file);
		return;
	}
	funcprof_strings_add(places, VMLINUX);
	add_build_id_places(places, id);
	if (!release)
		return;
	funcprof_strings_addf(places, DEBUG_DIR "/boot/vmlinux-%s", release);
	funcprof_strings_addf(places, DEBUG_DIR "/boot/vmlinux-%s.debug", release);
	funcprof_strings_addf(places, DEBUG_DIR "/lib/modules/%s/vmlinux", release);
	funcprof_strings_addf(places, "/lib/modules/%s/build/vmlinux", release);
	funcprof_strings_addf(places, "/boot/vmlinux-%s", release);
}

static void add_module_files(const struct debug *debug, struct strings *places, const char *module,
			     bool named)
{
	for (size_t i = 0; i < debug->nr_module_files; i++) {
		const struct module_file *file = &debug->module_files[i];

		if (file->named == named && !strcmp(file->module, module))
			funcprof_strings_add(places, file->file);
	}
}

static void add_module_places(struct debug *debug, struct strings *places, const char *module,
			      const char *id)
{
	add_module_files(debug, places, module, true);
	if (places->count)
		return;
	funcprof_list_usual_modules(debug);
	add_module_files(debug, places, module, false);
	add_build_id_places(places, id);
}

static char *describe_absence(const struct image *image)
{
	const char *given = image->debug->options->vmlinux;

	if (strcmp(image->module, VMLINUX))
		return funcprof_asprintf("found no file of the module %s; %s", image->module,
					 "name its folder with --module-dir");
	if (given)
		return funcprof_asprintf(access(given, F_OK) ? "cannot read %s: %m" :
					 "%s is neither a vmlinux nor a folder with one", given);
	return funcprof_asprintf("found no vmlinux with debug information for %s\n%s",
				 image->debug->profile->name,
				 "Name it with -k, or install the kernel's debug package.");
}

struct image *funcprof_image(struct debug *debug, const char *module)
{
	const char *id = funcprof_build_id(debug->profile, module);
	struct strings places __free(strings) = {};
	struct image *image;

	for (size_t i = 0; i < debug->nr_images; i++)
		if (!strcmp(debug->images[i]->module, module))
			return debug->images[i];
	image = funcprof_calloc(1, sizeof(*image));
	image->debug = debug;
	image->module = funcprof_strdup(module);
	debug->images = funcprof_grow(debug->images, debug->nr_images, sizeof(*debug->images));
	debug->images[debug->nr_images++] = image;

	if (strcmp(module, VMLINUX))
		add_module_places(debug, &places, module, id);
	else
		add_vmlinux_places(debug, &places, id);
	if (try_places(image, &places, debug->target == TARGET_ANY ? NULL : id)) {
		free(image->problem);
		image->problem = NULL;
		image->mismatch = false;
	} else if (!image->problem) {
		image->problem = describe_absence(image);
	}
	return image;
}
