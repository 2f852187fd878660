// SPDX-License-Identifier: GPL-2.0
/* A collector joins the command by registering itself, as these two do. */
#include <ftw.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/changes.h"
#include "cmd/capture.h"
#include "profile/descriptor.h"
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

static int save(struct profile *profile, const struct debug_options *debug_options __maybe_unused)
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

/* All that the command needs for the kernel's example, collectors/example/timers.c. */
static const struct descriptor timers = {
	.folder = "timers",
	.prefix = "timers",
	.title = "Timers",
	.needs = "CONFIG_FUNCPROF_EXAMPLE",
	.record_help = "Also save how long each timer's callback runs",
	.defaults = { { "max_memory_kb", "1024" } },
	.tables = {
		{
			.file = "callbacks",
			.keys = "callback module",
			.example = "offset",
			.durations = { { .name = "", .count = "count" } },
			.histograms = "histograms",
		},
		{ .file = "histograms" },
	},
	.pages = { { .file = "callbacks", .sort = "total_ns", .durations = "" } },
};

FUNCPROF_DESCRIPTOR(timers);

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

static char folder[32] = "/tmp/funcprof-test-XXXXXX";

/* Goes to a new folder that stands in for tracefs. */
static int enter_tracefs(void **state __maybe_unused)
{
	assert_non_null(mkdtemp(folder));
	assert_false(chdir(folder) || setenv("FUNCPROF_TRACEFS", folder, 1));
	assert_false(setenv("FUNCPROF_RUN_DIR", folder, 1));
	assert_false(mkdir("trace_stat", 0700));
	write_file("trace_stat/function0", "Function Hit\nf 2\n");
	write_file("function_profile_enabled", "0\n");
	write_file("waits_enabled", "0\n");
	return 0;
}

static int remove_tracefs(void **state __maybe_unused)
{
	return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* Runs a verb in a process of its own, as each run of the command has, and returns its status. */
static int run(const char *line)
{
	struct strings words = {};
	int status = 0;

	fflush(stdout);
	if (fork()) {
		wait(&status);
		return WEXITSTATUS(status);
	}
	funcprof_strings_split(&words, line, " ");
	words.items = funcprof_grow(words.items, words.count, sizeof(*words.items));
	if (!freopen("/dev/null", "w", stdout))
		_exit(EXIT_TROUBLE);
	for (const struct verb *const *verb = VERBS_START; verb < VERBS_END; verb++)
		if (!strcmp((*verb)->name, words.items[0]))
			status = (*verb)->run(words.count, words.items);
	_exit(status);
}

static void assert_file_has(const char *name, const char *part)
{
	char *text __free(free) = funcprof_read_file("%s", name);

	if (!strstr(text, part))
		fail_msg("'%s' is not in %s", part, name);
}

TEST(a_collector_gets_its_option_and_saves_its_section)
{
	struct profile *profile;

	assert_int_equal(run("record --test-waits -d 1ms"), 0);
	profile = funcprof_load(PROFILE_DEFAULT_FILE);
	assert_non_null(profile);
	assert_string_equal(funcprof_section(profile, "waits")->text, WAITS);
	assert_file_has("waits_enabled", "0");
	funcprof_profile_free(profile);
}

#define CALLBACKS "callback module offset count total_ns min_ns avg_ns max_ns p50_ns p90_ns p99_ns\n"
#define BARS "callback module offset low_ns high_ns count\n"

TEST(a_descriptor_is_enough_to_record_merge_compare_and_export)
{
	struct profile *sum;

	assert_false(mkdir("funcprof", 0700) || mkdir("funcprof/timers", 0700));
	write_file("funcprof/timers/enable", "0\n");
	write_file("funcprof/timers/status", "state: stopped\nlost_memory: 3\n");
	write_file("funcprof/timers/callbacks",
		   CALLBACKS "tick vmlinux 8 3 300 100 100 100 100 100 100\n");
	write_file("funcprof/timers/histograms", BARS "tick vmlinux 8 96 104 3\n");
	assert_int_equal(run("record --timers -d 1ms -o before"), 0);
	write_file("funcprof/timers/callbacks",
		   CALLBACKS "tick vmlinux 8 1 500 500 500 500 500 500 500\n");
	write_file("funcprof/timers/histograms", BARS "tick vmlinux 8 480 512 1\n");
	assert_int_equal(run("record --timers -d 1ms -o after"), 0);

	assert_int_equal(run("merge -o sum before after"), 0);
	sum = funcprof_load("sum");
	assert_non_null(sum);
	assert_string_equal(funcprof_part(sum, &timers, "callbacks")->text,
			    CALLBACKS "tick vmlinux 8 4 800 100 200 500 100 496 496\n");
	funcprof_profile_free(sum);

	assert_int_equal(run("diff --section timers_callbacks --fail-above 10 before after"), 1);
	assert_int_equal(run("export -i sum --format html -o page"), 0);
	assert_file_has("page",
			"[\"tick\",\"vmlinux\",8,4,800,100,200,500,100,496,496],\"h\":[96,8,3,");
	assert_file_has("page", "timers lost_memory: 6 ");
	assert_int_equal(run("export -i sum --format prometheus -o series"), 0);
	assert_file_has("series",
			"_timers_callbacks_events{callback=\"tick\",module=\"vmlinux\"} 4");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_collector_gets_its_option_and_saves_its_section),
		cmocka_unit_test(a_descriptor_is_enough_to_record_merge_compare_and_export),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, enter_tracefs, remove_tracefs);
}
