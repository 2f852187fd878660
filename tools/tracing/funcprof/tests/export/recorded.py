# SPDX-License-Identifier: GPL-2.0
"""Usage: recorded.py FOLDER

Compare the report that tests/kernel/pages.sh left in FOLDER with the CSV beside it. Prints TAP.
"""

import csv
import pathlib
import sys

from browser import contains, equal, run_tests

FOLDER = pathlib.Path(sys.argv[1])


def read(name):
    with open(FOLDER / f"{name}.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert rows, f"{name}.csv is empty"
    return rows


def figure(row, name):
    text = row.get(f"{name}_ns", row.get(name))
    return int(text) if text else "-"


def open_row(page, section, name):
    page.open("report.html")
    page.retype(f"#{section} input", name)
    page.find(f"#{section} .rows > tr").click()


def test_every_functions_figures_are_those_of_report(page):
    page.open("report.html#functions.rows=10000")
    names = page.texts("#functions th button")[2:]
    shown = [[row[0].rstrip("*"), *row[2:2 + len(names)]]
             for row in page.cells("#functions .rows > tr")]
    equal(sorted(([row["function"], *(figure(row, name) for name in names)]
                  for row in read("functions")), key=str), sorted(shown, key=str))


def test_callers_and_callees_are_those_of_graph(page):
    open_row(page, "functions", "^vfs_write$")
    for tree in ("callers", "callees"):
        own, *others = [row for row in read("graph") if row["tree"] == tree]
        equal([[row["function"], f"{100 * int(row['total_ns']) / int(own['total_ns']):.2f}%",
                *(figure(row, name) for name in ("total", "self", "sleep", "hits"))]
               for row in others], page.cells(f".{tree} tbody tr"))
    contains(page.texts(".callees button"), "fpw_two_sites")


def test_a_lock_wait_opens_its_stack(page):
    wait, = [row for row in read("locks") if row["caller"] == "fpl_wait_semaphore"]
    open_row(page, "lock-waits", "^fpl_wait_semaphore$")
    equal(wait["stack"].split(";"), page.texts(".stack li"))
    contains(page.cells("#lock-waits .rows > tr")[0], int(wait["total_ns"]))
    page.find(".stack button").click()
    equal(["vfs_write"], [name.rstrip("*") for name in page.texts("#functions .latest td:first-child")])


def test_a_wait_opens_both_stacks(page):
    wait = next(row for row in read("waits") if "fpl_wait_semaphore" in row["stack"])
    open_row(page, "time-off-the-cpu", "^fpl_wait_semaphore")
    equal(f"{wait['stack']};{wait['waker_stack']}".split(";"), page.texts(".stack li"))


def test_a_slow_call_has_its_stack_and_exact_time_stamp(page):
    call = read("slow")[0]
    open_row(page, "slow-calls", call["function"])
    equal(call["stack"].split(";"), page.texts(".stack li"))
    contains(page.texts(".detail dd"), "%d.%09d" % divmod(int(call["time_ns"]), 10 ** 9))


if (FOLDER / "list.csv").exists():
    def test_the_source_has_the_figures_of_list(page):
        open_row(page, "functions", "fpw_two_sites")
        equal([[*((int(row["hits"]), int(row["total_ns"])) if row["hits"] != "0" else ("", "")),
                row["line"], row["text"].replace("\\011", "\t").expandtabs()]
               for row in read("list")], page.cells(".listing tbody tr"))
        contains([row[0] for row in page.cells(".listing tbody tr")], 30)


if (FOLDER / "stacks.csv").exists():
    def test_the_worst_section_opens_its_stack(page):
        open_row(page, "interrupts-off-the-worst-sections", "")
        equal([row["frame"] for row in read("stacks") if row["rank"] == "1"],
              [frame.split()[0] for frame in page.texts(".stack li")])
        contains(page.find(".stack").text, "fpl_locked")


run_tests(globals())
