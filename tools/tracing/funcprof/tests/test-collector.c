// SPDX-License-Identifier: GPL-2.0
/* A collector joins record by registering itself, as this one does. */
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/changes.h"
#include "cmd/capture.h"
#include "tests/test.h"

#define WAITS "caller count\nf 2\n"

static bool wanted;

static error_t parse(int key, char *arg __maybe_unused, struct argp_state *state __maybe_unused)
{
	if (key != 'W')
		return ARGP_ERR_UNKNOWN;
	wanted = true;
	return 0;
}

static int start(void)
{
	return wanted ? funcprof_tracefs_set("waits_enabled", "1") : 0;
}

static int save(struct profile *profile)
{
	if (funcprof_tracefs_is("waits_enabled", "1"))
		funcprof_set_section(profile, "waits", funcprof_strdup(WAITS));
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){ { "test-waits", 'W', NULL, 0, "Waits", 0 }, {} },
	.parser = parse,
};

static const struct collector waits = { &argp, start, save, NULL, NULL };

FUNCPROF_COLLECTOR(waits);

static void write_file(const char *name, const char *text)
{
	FILE *file = fopen(name, "w");

	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}

static int remove_entry(const char *path, const struct stat *about __maybe_unused,
			int type __maybe_unused, struct FTW *walk __maybe_unused)
{
	return remove(path);
}

TEST(a_collector_gets_its_option_and_saves_its_section)
{
	char verb_name[] = "record", *argv[] = { verb_name, "--test-waits", "-d", "1ms", NULL };
	char folder[] = "/tmp/funcprof-test-XXXXXX";
	struct profile *profile;

	assert_non_null(mkdtemp(folder));
	assert_false(chdir(folder) || setenv("FUNCPROF_TRACEFS", folder, 1));
	assert_false(setenv("FUNCPROF_RUN_DIR", folder, 1));
	assert_false(mkdir("trace_stat", 0700));
	write_file("trace_stat/function0", "Function Hit\nf 2\n");
	write_file("function_profile_enabled", "0\n");
	write_file("waits_enabled", "0\n");

	for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
		if (!strcmp((*verb)->name, "record"))
			assert_int_equal((*verb)->run(ARRAY_SIZE(argv) - 1, argv), 0);
	profile = funcprof_load(PROFILE_DEFAULT_FILE);
	assert_non_null(profile);
	assert_string_equal(funcprof_section(profile, "waits")->text, WAITS);
	assert_true(funcprof_tracefs_is("waits_enabled", "0"));
	funcprof_profile_free(profile);
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_collector_gets_its_option_and_saves_its_section),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
