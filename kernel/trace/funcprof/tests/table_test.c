// SPDX-License-Identifier: GPL-2.0
/*
 * The hash tables, against plain arrays; and the accounting of a call whose
 * clock misbehaves, which no real call can be made to show.
 */
#include <kunit/test.h>
#include <linux/sizes.h>

#include "hook/frame.h"
#include "random.h"

#define FUNCTIONS	600
#define PATHS		1000

KUNIT_DEFINE_ACTION_WRAPPER(destroy_store, funcprof_tables_destroy, struct funcprof_store *);

static struct funcprof_tables *new_store(struct kunit *test, enum funcprof_mode mode,
					 unsigned int cap_kb)
{
	struct funcprof_tables *store = funcprof_tables_create(0, mode, cap_kb);

	KUNIT_ASSERT_NOT_NULL(test, store);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, destroy_store, &store->base), 0);
	return store;
}

/* Far enough apart that many share a slot. */
static unsigned long address(unsigned int function)
{
	return 0x1000 + function * 0x4000UL;
}

static void records_match_an_array(struct kunit *test)
{
	struct funcprof_table *table = &new_store(test, FUNCPROF_MODE_TIME, 32768)->normal;
	u32 *hits = kunit_kcalloc(test, FUNCTIONS, sizeof(*hits), GFP_KERNEL);
	struct rnd_state state = seeded(5);
	struct funcprof_record *record;
	unsigned int i, distinct = 0;

	KUNIT_ASSERT_NOT_NULL(test, hits);
	for (i = 0; i < 3 * FUNCTIONS; i++) {
		unsigned int function = prandom_u32_state(&state) % FUNCTIONS;

		distinct += !hits[function]++;
		record = funcprof_table_get(table, address(function));
		KUNIT_ASSERT_NOT_NULL(test, record);
		record->hits++;
	}
	for (record = funcprof_table_records(table); record; record = record->older)
		distinct--;
	KUNIT_EXPECT_EQ(test, distinct, 0);

	/* However long its chain, a record that was just used is within the short entry's reach. */
	for (i = 0; i < FUNCTIONS; i++) {
		KUNIT_ASSERT_NOT_NULL(test, funcprof_table_get(table, address(i)));
		KUNIT_ASSERT_TRUE(test, funcprof_find(&table->hash, address(i), &record));
		KUNIT_ASSERT_EQ(test, record->hits, hits[i]);
	}
}

static void paths_match_an_array(struct kunit *test)
{
	struct funcprof_table *table = &new_store(test, FUNCPROF_MODE_PATHS, 1024)->normal;
	struct funcprof_node **nodes = kunit_kcalloc(test, PATHS, sizeof(*nodes), GFP_KERNEL);
	unsigned int pass, i;

	KUNIT_ASSERT_NOT_NULL(test, nodes);
	for (pass = 0; pass < 2; pass++) {
		struct rnd_state state = seeded(6);

		for (i = 0; i < PATHS; i++) {
			struct funcprof_node *node, *parent = NULL;
			union funcprof_node_key key = { .words = {} };

			if (i)
				parent = nodes[prandom_u32_state(&state) % i];
			key.ip = address(i % 7);
			key.site = i;
			node = funcprof_path_get(table, parent, FUNCPROF_NODE_CALL, key);
			KUNIT_ASSERT_NOT_NULL(test, node);
			KUNIT_ASSERT_PTR_EQ(test, node->parent, parent);
			KUNIT_ASSERT_EQ(test, node->index, i);
			nodes[i] = node;
		}
	}
	KUNIT_EXPECT_EQ(test, table->nr_nodes, PATHS);
}

static size_t store_bytes(const struct funcprof_tables *store)
{
	return store->base.fixed_bytes + funcprof_pool_bytes(&store->base.pool);
}

static void a_store_stays_under_its_cap(struct kunit *test)
{
	unsigned int cap_kb, mode, i;

	for (cap_kb = FUNCPROF_MIN_MEMORY_KB; cap_kb < 300; cap_kb += 71) {
		for (mode = FUNCPROF_MODE_TIME; mode <= FUNCPROF_MODE_PATHS; mode++) {
			struct funcprof_tables *store = new_store(test, mode, cap_kb);

			for (i = 0; funcprof_table_get(&store->normal, 16 + 16 * i); i++)
				;
			KUNIT_EXPECT_LE(test, store_bytes(store), cap_kb * SZ_1K);
			KUNIT_EXPECT_EQ(test, store->normal.nr_records, i);
		}
	}
	KUNIT_EXPECT_LE(test, store_bytes(new_store(test, FUNCPROF_MODE_PATHS, 32768)), SZ_1M);
}

#ifdef CONFIG_FUNCPROF_TIME
static void a_step_back_is_clamped_and_counted(struct kunit *test)
{
	struct funcprof_tables *store = new_store(test, FUNCPROF_MODE_TIME, 64);
	struct funcprof_cpu cpu = { .dest.table = &store->normal };
	struct funcprof_task *task = kunit_kzalloc(test, sizeof(*task), GFP_KERNEL);
	struct funcprof_call call = {};
	struct funcprof_record *record;

	KUNIT_ASSERT_NOT_NULL(test, task);
	if (funcprof_run.subtree)
		kunit_skip(test, "a subtree is being profiled");
	task->context.top = &task->root;

	KUNIT_ASSERT_TRUE(test, funcprof_frame_open(&cpu, task, &call.frame, 0x1000, 0, 1ULL << 40,
						    FUNCPROF_ROUTE_FULL));
	funcprof_frame_close(&cpu, task, &call, 1000, 0);

	record = cpu.dest.table->records;
	KUNIT_EXPECT_EQ(test, funcprof_stats_total(&record->stats), 1);
	KUNIT_EXPECT_EQ(test, record->stats.max, 0);
	KUNIT_EXPECT_EQ(test, record->self, 0);
	KUNIT_EXPECT_EQ(test, record->raw, 0);
	KUNIT_EXPECT_EQ(test, cpu.dest.table->clamped, 1);
}
#endif

static struct kunit_case cases[] = {
	KUNIT_CASE(records_match_an_array),
	KUNIT_CASE(paths_match_an_array),
	KUNIT_CASE(a_store_stays_under_its_cap),
#ifdef CONFIG_FUNCPROF_TIME
	KUNIT_CASE(a_step_back_is_clamped_and_counted),
#endif
	{}
};

static struct kunit_suite suite = { .name = "funcprof_table", .test_cases = cases };

kunit_test_suite(suite);
