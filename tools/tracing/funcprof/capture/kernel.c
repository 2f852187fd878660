// SPDX-License-Identifier: GPL-2.0
/* Which kernel and modules a profile is of, so that it can be read elsewhere. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "capture/profiler.h"
#include "capture/tracefs.h"

#define BUILD_ID_MAX 64
#define NOTE_PADDED(size) (((u64)(size) + 3) & ~3ULL)

/* Sets @key to the GNU build id among the ELF notes in @file, if there is one. */
static void note_build_id(struct pairs *pairs, const char *key, const char *file)
{
	FILE *in __free(fclose) = funcprof_fopen(file);
	unsigned char notes[4096];
	size_t size = in ? fread(notes, 1, sizeof(notes), in) : 0;
	Elf32_Nhdr note;

	for (u64 at = 0; at + sizeof(note) <= size;) {
		char hex[2 * BUILD_ID_MAX + 1] = "";
		u64 name = at + sizeof(note), id;

		memcpy(&note, notes + at, sizeof(note));
		id = name + NOTE_PADDED(note.n_namesz);
		at = id + NOTE_PADDED(note.n_descsz);
		if (at > size || note.n_type != NT_GNU_BUILD_ID || note.n_descsz > BUILD_ID_MAX ||
		    note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			continue;
		for (size_t i = 0; i < note.n_descsz; i++)
			sprintf(hex + 2 * i, "%02x", notes[id + i]);
		funcprof_set(pairs, key, "%s", hex);
	}
}

static void note_module(struct pairs *build_ids, const char *module)
{
	char *file = funcprof_asprintf("/sys/module/%s/notes/.note.gnu.build-id", module);

	note_build_id(build_ids, module, file);
	free(file);
}

void funcprof_note_modules(struct pairs *build_ids)
{
	struct strings modules __free(strings) = funcprof_list_folder("/sys/module");

	for (size_t i = 0; i < modules.count; i++)
		note_module(build_ids, modules.items[i]);
}

static void note_used_modules(struct profile *profile, const struct pairs *earlier)
{
	for (size_t i = 0; i < profile->nr_symbols && !profile->stock; i++) {
		const char *module = profile->symbols[i]->module, *id;

		if (!strcmp(module, "vmlinux") || funcprof_is_label(profile->symbols[i]) ||
		    funcprof_get(&profile->build_ids, module))
			continue;
		/* It may have been unloaded since. */
		id = earlier ? funcprof_get(earlier, module) : NULL;
		if (id)
			funcprof_set(&profile->build_ids, module, "%s", id);
		note_module(&profile->build_ids, module);
	}
}

bool funcprof_ftrace_is_disabled(void)
{
	char *enabled __free(free) = funcprof_read_file("/proc/sys/kernel/ftrace_enabled");

	return funcprof_tracefs_is_real() && *enabled == '0';
}

void funcprof_warn_of_offline_cpus(const char *list)
{
	char *text __free(free) = NULL;
	bool online[PROFILE_MAX_CPUS] = {}, chosen[PROFILE_MAX_CPUS] = {};

	if (!list || !funcprof_tracefs_is_real())
		return;
	text = funcprof_read_file("/sys/devices/system/cpu/online");
	text[strcspn(text, "\n")] = '\0';
	if (!*text || funcprof_parse_cpus(text, online) || funcprof_parse_cpus(list, chosen))
		return;
	for (int cpu = 0; cpu < PROFILE_MAX_CPUS; cpu++) {
		if (!chosen[cpu] || online[cpu])
			continue;
		funcprof_warn("-C %s: CPU %d is offline, so nothing runs there; online are %s",
			      list, cpu, text);
		return;
	}
}

void funcprof_describe_kernel(struct pairs *status)
{
	struct utsname machine;

	uname(&machine);
	funcprof_set(status, "kernel", "%s", machine.release);
	funcprof_set(status, "arch", "%s", machine.machine);
	note_build_id(status, "build_id", "/sys/kernel/notes");
}

void funcprof_describe_machine(struct profile *profile, const struct pairs *earlier_build_ids)
{
	time_t now = time(NULL);
	struct utsname machine;
	char date[32];
	struct tm utc;

	uname(&machine);
	strftime(date, sizeof(date), "%FT%TZ", gmtime_r(&now, &utc));
	funcprof_set(&profile->settings, "date", "%s", date);
	funcprof_set(&profile->settings, "host", "%s", machine.nodename);
	funcprof_set(&profile->settings, "kernel_version", "%s", machine.version);
	funcprof_set(&profile->settings, "funcprof_version", "%s", FUNCPROF_VERSION);
	note_used_modules(profile, earlier_build_ids);
	if (profile->stock)
		funcprof_describe_kernel(&profile->status);
}
