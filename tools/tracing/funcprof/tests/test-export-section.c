// SPDX-License-Identifier: GPL-2.0
/* Any table can be a section of the HTML report. export/pages.py opens the same section. */
#include <math.h>

#include "export/html.h"
#include "tests/test.h"

static const struct column columns[] = {
	{ "caller", CELL_TEXT }, { "max_ns", CELL_DURATION }, { "change_ns", CELL_CHANGE },
	{ "time_percent", CELL_PERCENT },
};

static const struct cell cells[][ARRAY_SIZE(columns)] = {
	{ { .text = "<a>" }, { .number = 9500000 }, { .change = -1500 }, { .real = 12.5 } },
	{ { .text = NULL }, { .missing = true }, { .change = 20 }, { .real = NAN } },
};

static void get_cell(void *data __maybe_unused, size_t row, size_t column, struct cell *cell)
{
	*cell = cells[row][column];
}

static size_t get_histogram(void *data __maybe_unused, size_t row, const struct bucket **buckets)
{
	static const struct bucket limits[] = {
		{ 0, 2000, 90 }, { 2000, 4000, 9 }, { 9000000, U64_MAX, 1 },
	};

	*buckets = limits;
	return row ? 0 : ARRAY_SIZE(limits);
}

TEST(a_table_of_any_cells_becomes_a_section)
{
	const struct table table = {
		.columns = columns,
		.nr_columns = ARRAY_SIZE(columns),
		.nr_rows = ARRAY_SIZE(cells),
		.get = get_cell,
	};
	const struct html_table section = {
		.title = "Waits & more",
		.table = &table,
		.sort = 1,
		.histogram = get_histogram,
	};
	char *name = funcprof_asprintf("%s/../export/section.html", getenv("DATA"));
	char written[1024] = "", expected[1024] = "";
	FILE *file = fmemopen(written, sizeof(written), "w");

	assert_non_null(file);
	funcprof_html_table(file, &section);
	fclose(file);

	file = fopen(name, "r");
	assert_non_null(file);
	assert_true(fread(expected, 1, sizeof(expected) - 1, file));
	assert_string_equal(written, expected);
	fclose(file);
	free(name);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_table_of_any_cells_becomes_a_section),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
