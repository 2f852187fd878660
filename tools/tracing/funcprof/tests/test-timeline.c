// SPDX-License-Identifier: GPL-2.0
/* The timeline's fields and its dt, and the section of slow calls. */
#include "tests/test.h"
#include "view/slow.h"
#include "view/timeline.h"

/* A step of a scene: an event, or with @lost, a loss that lasts until @time_ns. */
struct step {
	u32 cpu, tid;
	u64 time_ns, lost;
};

/* Task 7 moves from CPU 0 to CPU 1; each CPU's idle task has two events. */
static const struct step calm[] = {
	{ 0, 7, 100, 0 }, { 1, 0, 130, 0 }, { 0, 0, 200, 0 }, { 1, 7, 450, 0 }, { 1, 0, 451, 0 },
	{ 0, 0, 1000, 0 }, {}
};

/* CPU 1 loses events between 130 and 500. */
static const struct step lossy[] = {
	{ 0, 7, 100, 0 }, { 1, 8, 130, 0 }, { 1, 0, 500, 3 }, { 0, 7, 200, 0 }, { 0, 7, 300, 0 },
	{ 1, 8, 500, 0 }, { 0, 7, 600, 0 }, { 1, 8, 700, 0 }, { 0, 7, 900, 0 }, {}
};

static void assert_scene(struct timeline timeline, const struct step *steps, const char *expected)
{
	struct event_sink sink;
	char text[1024] = "";

	timeline.stream.out = fmemopen(text, sizeof(text), "w");
	assert_non_null(timeline.stream.out);
	sink = funcprof_timeline_begin(&timeline);
	for (const struct step *at = steps; at->time_ns; at++) {
		const struct loss loss = { at->cpu, at->lost, at->time_ns };
		const struct event event = {
			.time_ns = at->time_ns, .cpu = at->cpu, .tid = at->tid,
			.comm = "=a\033[m", .name = "s:e", .text = "x=1,\ny=2",
		};

		if (at->lost)
			sink.loss(sink.data, &loss);
		else
			sink.event(sink.data, &event);
	}
	fclose(timeline.stream.out);
	funcprof_timeline_free(&timeline);
	assert_string_equal(text, expected);
}

static struct timeline dts(enum dt_mode mode, u64 min_dt_ns)
{
	return (struct timeline){ .fields = BIT(FIELD_DT), .dt_mode = mode, .min_dt_ns = min_dt_ns,
				  .stream.format = FORMAT_CSV };
}

TEST(dt_is_per_cpu_per_task_or_global)
{
	assert_scene(dts(DT_CPU, 0), calm, "dt_ns\n0\n0\n100\n320\n1\n800\n");
	assert_scene(dts(DT_TASK, 0), calm, "dt_ns\n0\n0\n0\n350\n321\n800\n");
	assert_scene(dts(DT_GLOBAL, 0), calm, "dt_ns\n0\n30\n70\n250\n1\n549\n");
}

TEST(hidden_events_still_end_a_gap)
{
	assert_scene(dts(DT_CPU, 320), calm, "dt_ns\n320\n800\n");
}

TEST(no_dt_spans_a_loss)
{
	assert_scene(dts(DT_CPU, 0), lossy, "dt_ns\n0\n0\n100\n100\n\n300\n200\n300\n");
	assert_scene(dts(DT_TASK, 0), lossy, "dt_ns\n0\n0\n\n\n\n\n200\n300\n");
	assert_scene(dts(DT_GLOBAL, 0), lossy, "dt_ns\n0\n30\n\n\n\n100\n100\n200\n");
}

TEST(text_stays_text_in_every_format)
{
	static const struct step steps[] = { { 1, 0, 2000000005, 3 }, { 1, 7, 2000000005, 0 }, {} };
	struct timeline timeline = { .fields = DEFAULT_FIELDS };

	assert_scene(timeline, steps, "# CPU 1 lost 3 events before 2.000000005\n"
		     "        =a\\033[m       7 [001]     2.000000005:            ? s:e: x=1,\\012y=2\n");
	timeline.stream.format = FORMAT_CSV;
	assert_scene(timeline, steps, "comm,tid,cpu,time_ns,dt_ns,event,trace\n"
		     "'=a\\033[m,7,1,2000000005,,s:e,\"x=1,\\012y=2\"\n");
	timeline.stream.format = FORMAT_JSON;
	timeline.fields = BIT(FIELD_COMM) | BIT(FIELD_DT) | BIT(FIELD_SYM);
	assert_scene(timeline, steps,
		     "{\"comm\": \"=a\\u001B[m\", \"dt_ns\": null, \"sym\": null}\n");
}

TEST(fields_are_listed_or_changed)
{
	u32 fields = DEFAULT_FIELDS;

	assert_false(funcprof_parse_fields("dt,comm", &fields));
	assert_false(funcprof_parse_fields("+ip,-comm", &fields));
	assert_true(funcprof_parse_fields("cpu,delta", &fields));
	assert_error_has("unknown field 'delta'; choose from comm, pid, tid, cpu, time, dt,");
	assert_true(funcprof_parse_fields("cpu,+sym", &fields));
	assert_true(funcprof_parse_fields("-ip,-dt", &fields));
	assert_true(funcprof_parse_fields("", &fields));
	assert_int_equal(fields, BIT(FIELD_DT) | BIT(FIELD_IP));
}

TEST(slow_calls_are_saved_slowest_first)
{
	static const struct slow_call calls[] = {
		{ "f", "m", "g+0x1", 5, 4, 3, 1, -2, RETVAL_NUMBER },
		{ .duration_ns = 9 },
	};
	struct slow_list list = {};
	struct event_sink sink = funcprof_slow_list_begin(&list);
	char *text;

	sink.event(sink.data, &(struct event){ .time_ns = 1, .comm = "a b", .slow = &calls[0] });
	sink.event(sink.data, &(struct event){ .time_ns = 2, .comm = "42", .slow = &calls[1] });
	text = funcprof_slow_list_end(&list);
	assert_string_equal(strchr(text, '\n'), "\n2 0 0 \\0642 9 0 0 0 - - - -\n"
			    "1 0 0 a\\040b 5 4 3 1 ENOENT f m g+0x1\n");
	free(text);
}

TEST(only_an_errno_is_named_as_one)
{
	static const struct {
		s64 retval;
		const char *shown;
	} cases[] = {
		{ -4095, " errno4095 " },
		{ -4096, " 0xfffffffffffff000 " },
		{ -(1LL << 32) - 2, " 0xfffffffefffffffe " },
		{ INT64_MIN, " 0x8000000000000000 " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct slow_call call = { .retval = cases[i].retval, .retval_type = RETVAL_NUMBER };
		struct slow_list list = {};
		struct event_sink sink = funcprof_slow_list_begin(&list);
		char *text;

		sink.event(sink.data, &(struct event){ .comm = "a", .slow = &call });
		text = funcprof_slow_list_end(&list);
		assert_non_null(strstr(text, cases[i].shown));
		free(text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dt_is_per_cpu_per_task_or_global),
		cmocka_unit_test(hidden_events_still_end_a_gap),
		cmocka_unit_test(no_dt_spans_a_loss),
		cmocka_unit_test(text_stays_text_in_every_format),
		cmocka_unit_test(fields_are_listed_or_changed),
		cmocka_unit_test(slow_calls_are_saved_slowest_first),
		cmocka_unit_test(only_an_errno_is_named_as_one),
	};

	funcprof_mute(true);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
