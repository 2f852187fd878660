# SPDX-License-Identifier: GPL-2.0
"""Usage: pages.py FOLDER

Click and type in the pages that test-export-pages.sh left in FOLDER. Prints TAP.
"""

import pathlib
import xml.etree.ElementTree as ET

from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from browser import contains, equal, run_tests

HOSTILE = '[task:</script>]]><img src=x onerror="hacked=1">&amp;\\033\\377é]'
SVG = "{http://www.w3.org/2000/svg}"


def check_flame_graph(page):
    whole = [("all", 0, 100), ("[hardirq]", 0, 5), ("tick", 0, 5), (HOSTILE, 5, 45),
             ("kthread", 5, 45), ("schedule", 5, 25), ("show", 30, 20), ("[task:dd]", 50, 50),
             ("vfs_read", 50, 50), ("ext4_read", 50, 45), ("schedule", 50, 15)]
    equal(whole, page.frames())
    equal([["CPU time", "9.00 ms (45.00%)", "6.00 ms"],
           ["Sleep time", "50.0 ms (71.43%)", "20.0 ms"],
           ["Calls", "13 (8.28%)", "10"]], page.tip("ext4_read"))

    page.click(".frames div", "ext4_read")
    equal([("vfs_read", 0, 100), ("[task:dd]", 0, 100), ("all", 0, 100), ("ext4_read", 0, 100),
           ("schedule", 0, 33)], page.frames())
    page.click("button", "Reset zoom")
    equal(whole, page.frames())

    # tiny is too narrow to draw until tick fills the width.
    page.click(".frames div", "tick")
    equal(("", 0, 1), page.frames()[-1])
    page.press(Keys.ESCAPE)
    equal(whole, page.frames())

    page.press("/sched")
    equal(["schedule", "schedule"], page.texts(".match"))
    for text, matched in (("sched", "8.00 ms (40.00%)"), ("_read$", "10.0 ms (50.00%)"),
                          ("tiny", "10.0 µs (0.05%)"), ("[task:d", "10.0 ms (50.00%)"),
                          ("nothing", "0 ns (0.00%)")):
        page.retype(".flame input", text)
        equal("Matched " + matched, page.find(".flame output").text)

    page.click("button", "Sleep time")
    equal([("all", 0, 100), (HOSTILE, 0, 29), ("kthread", 0, 29), ("schedule", 0, 29),
           ("[task:dd]", 29, 71), ("vfs_read", 29, 71), ("ext4_read", 29, 71),
           ("schedule", 29, 43)], page.frames())


def test_the_svg_zooms_and_searches(page):
    page.open("paths.svg")
    contains(page.find("p.loss").text, "lost_depth: 7 calls")
    check_flame_graph(page)


def test_the_report_zooms_and_searches(page):
    page.open("paths.html")
    check_flame_graph(page)


def test_the_svg_is_a_picture_without_scripts(page):
    still = ET.parse(page.folder / "sleep.svg").find(f"{SVG}g/{SVG}g")
    equal(["all", HOSTILE[:48] + "…", "kthread", "schedule", "[task:dd]", "vfs_read", "ext4_read",
           "schedule"], [text.text for text in still.iter(SVG + "text")])
    equal([(12, 1176), (12, 336), (12, 336), (12, 336), (348, 840), (348, 840), (348, 840),
           (348, 504)],
          [(float(rect.get("x")), float(rect.get("width")) + 0.5)
           for rect in still.iter(SVG + "rect")])


def test_the_differential_graph_shows_what_grew_shrank_and_went(page):
    def redness(name):
        colour = page.named(".frames div", name).value_of_css_property("background-color")
        red, _, blue = map(int, colour[colour.index("(") + 1:].split(",")[:3])
        return red - blue

    page.open("change.svg")
    contains(page.texts("p.note")[-1], "12.0 ms before, 20.0 ms after")
    contains(page.texts("p.note")[-1], "gone had 4.00 ms")
    equal(["Before: lost_paths: 3", "After: lost_depth: 7"],
          [text.split(" calls")[0] for text in page.texts("p.loss")])
    equal(["Change", "+6.00 ms (+200.00%)", "+3.00 ms (+100.00%)"], page.tip("ext4_read")[2])
    equal(["Change", "-3.00 ms (-75.00%)", "-3.01 ms (-75.25%)"], page.tip("tick")[2])
    assert redness("kthread") > redness("ext4_read") > redness("vfs_read") > 0 > redness("tick")
    assert "old_read" not in page.texts(".frames div")
    page.click("button", "Before")
    equal("-4.00 ms (gone)", page.tip("old_read")[2][1])


def test_losses_come_first(page):
    page.open("paths.html")
    equal(["", "loss"], page.each("body > *", "e.className")[:2])
    equal(1, len(page.texts(".loss")))
    contains(page.find(".loss").text, "lost_depth: 7 calls")
    page.open("count.html")
    equal([], page.texts(".loss"))


def test_the_table_sorts_and_filters(page):
    page.open("paths.html")
    equal(["schedule", "ext4_read", "show", "show", "vfs_read", "tick", "tiny*", "kthread"],
          page.names())
    equal({"function": "vfs_read", "module": "vmlinux", "hits": "10", "open": "0",
           "total": "60.0 ms", "self": "1.00 ms", "sleep": "50.0 ms", "min": "1.00 ms",
           "avg": "6.00 ms", "p50": "1.50 ms", "p90": "7.00 ms", "p99": "40.0 ms",
           "max": "40.0 ms", "stddev": "12.0 ms"},
          dict(zip(page.texts("th button"), page.rows()[4])))
    contains(page.find(".footnotes").text, "* A rough time")
    page.click("th button", "hits")
    equal(["100", "20", "10", "10", "10", "5", "1", "1"], [row[2] for row in page.rows()])
    page.click("th button", "max")
    page.click("th button", "max")
    equal(["10.0 µs", "10.0 µs", "125 µs", "150 µs", "12.5 ms", "39.0 ms", "40.0 ms", "-"],
          [row[12] for row in page.rows()])
    page.click("th button", "function")
    equal(sorted(page.names()), page.names())

    page.retype(".table input", "^sho")
    equal(["vmlinux+0x100", "vmlinux+0x200"], sorted(row[1] for row in page.rows()))
    equal("2 of 2 rows, filtered from 8", page.find(".table output").text)
    page.retype(".table input", ":mod:ext4")
    equal(["ext4_read"], page.names())
    assert "rough" not in page.find(".footnotes").text


def test_a_row_opens_its_histogram(page):
    page.open("paths.html")
    page.click("td", "vfs_read")
    heights = page.each(".bar rect:last-child", "e.height.baseVal.value")
    equal([7, 2, 1], [round(7 * height / heights[0], 3) for height in heights])
    for bar, text in zip(page.each(".bar", "e"),
                         ("1.00 ms to 2.00 ms: 7 (70.00%), 70.00% up to here",
                          "4.00 ms to 8.00 ms: 2 (20.00%), 90.00% up to here",
                          "32.0 ms or more: 1 (10.00%), 100.00% up to here")):
        page.hover(bar)
        equal(text, page.find(".histogram output").text)

    # p50, avg, p90 and p99 each fall on the bucket that holds them.
    bars = page.each(".bar rect:first-child", "[e.x.baseVal.value, e.width.baseVal.value]")
    equal([0, 1, 1, 2], [i for at in page.each("line.mark", "e.x1.baseVal.value")
                         for i, (x, width) in enumerate(bars) if x <= at <= x + width])

    page.find(".histogram input").click()
    heights = page.each(".bar rect:last-child", "e.height.baseVal.value")
    equal(3, round(heights[0] / heights[2], 3))
    page.click("button", "Show in the flame graph")
    equal(["vfs_read"], page.texts(".match"))
    page.click("td", "vfs_read")
    equal([], page.texts(".histogram"))


def test_a_further_section_sorts_and_draws_by_itself(page):
    section = pathlib.Path(__file__).with_name("section.html").read_text()
    report = (page.folder / "count.html").read_text(encoding="utf-8")
    (page.folder / "more.html").write_text(report.replace("</body>", section + "</body>"),
                                           encoding="utf-8")
    page.open("more.html")
    equal(["Functions", "Waits & more"], page.texts("h2"))
    equal([["<a>", "9.50 ms", "-1.50 µs", "12.50%", ""], ["-", "-", "+20 ns", "-", ""]],
          page.rows()[2:])
    page.click("th button", "change")
    equal(["often", "rare", "-", "<a>"], page.names())
    page.click("td", "<a>")
    equal("100 in all", page.find(".histogram output").text)
    page.hover(page.find(".bar"))
    contains(page.find(".histogram output").text, "0 ns to 2.00 µs: 90 (90.00%)")


def test_names_stay_text(page):
    for name in ("paths.html", "paths.svg", "markup.html"):
        page.open(name)
        equal("Kernel profile of </title><b>board</b>, 2026-01-02 03:04 UTC", page.driver.title)
        equal(page.driver.title, page.find("h1").text)
        contains(page.texts("p.note"), "Command: sh -c '<img src=x onerror=hacked=1>'")
        equal([], page.texts("img, h1 *"))
        equal("undefined", page.driver.execute_script("return typeof hacked"))
    contains(page.names(), '</script><img/src="x"onerror=hacked=1>\\033\\')


def test_lesser_profiles_show_what_they_have(page):
    page.open("flat.html")
    equal(["Functions"], page.texts("h2"))
    contains(page.find("section .note").text, "--paths")
    equal(2, len(page.texts(".spark")))
    page.open("count.html")
    equal([["often", "vmlinux", "4,294,967,297"], ["rare", "vmlinux", "3"]], page.rows())
    page.open("stock.html")
    equal([["outer", "2", "30.0 µs", "15.0 µs", "0"], ["inner", "8", "20.0 µs", "2.50 µs", "0"]],
          page.rows())
    page.open("stock.svg")
    equal([("all", 0, 100), ("inner", 0, 80), ("outer", 80, 20)], page.frames())
    equal(["Calls"], page.texts(".switch button"))
    page.open("empty.html")
    equal("0 of 0 rows", page.find(".table output").text)
    page.open("empty.svg")
    contains(page.find(".empty").text, "Nothing")


def test_a_large_profile_is_drawn_in_part_and_counted_in_full(page):
    page.open("large.html")
    assert len(page.frames()) < 10000
    equal("50 of 10,000 rows", page.find(".table output").text)
    equal("kernel_function_9999", page.names()[0])
    page.click("button", "Show more")
    equal(200, len(page.names()))
    page.retype(".table input", "n_7$")
    equal(["kernel_function_7"], page.names())
    equal(["CPU time", "100 ms (100.00%)", "0 ns"], page.tip("all")[0])


def test_the_performance_panel_of_devtools_reads_the_timeline(page):
    page.driver.get("devtools://devtools/bundled/models/trace/trace.js")
    threads = page.driver.execute_script("""return (async () => {
        const model = (await import(location.href)).TraceModel.Model.createWithAllHandlers();
        const slice = node => [node.entry.name, node.entry.dur, ...node.children.map(slice)];
        await model.parse(JSON.parse(arguments[0]).traceEvents);
        return [...model.parsedTrace().data.Renderer.processes.values()]
            .flatMap(process => [...process.threads.values()])
            .map(thread => [thread.name, ...[...thread.tree.roots].map(slice)]);
    })()""", (page.folder / "timeline.json").read_text())
    equal([["<b> x", ["vfs_write", 1000,
                      ["rw_verify_area", 0.3, ["security_file_permission", 0.1]],
                      ["down_write", 0.2],
                      ["pipe_write", 950, ["[switch]", 900]]]],
           ["[softirq]", ["vfs_write", 2000]]], threads)


def test_a_monitors_folder_is_drawn_over_time(page):
    page.open("night.html")
    equal(["All calls", "CPU time", "<b>f"], page.texts(".over-time .name"))
    equal(["10/s", "3.00 ms/s", "3.00 ms/s", "peak"], page.texts(".over-time .peak"))
    chart = page.each(".over-time svg", "e")[2]
    for share, expected in ((0.3, "2025-06-30 03:01:00, for 60.0 s: <b>f 3.00 ms/s"),
                            (0.9, "2025-06-30 03:04:00, for 60.0 s: <b>f 1.00 ms/s"),
                            (0.7, "no profile")):
        webdriver.ActionChains(page.driver, duration=0).move_to_element_with_offset(
            chart, int((share - 0.5) * chart.size["width"]), 0).perform()
        contains(page.find(".readout").text, expected)
    equal([False, True, False], page.driver.execute_script(
        "return [100, 300, 700].map(x => arguments[0].firstChild.isPointInFill({x, y: 50}))",
        chart))


def test_a_row_opens_its_callers_and_callees(page):
    page.open("paths.html")
    page.click("td", "schedule")
    equal([["ext4_read", "56.90%", 33000000, 3000000, 30000000, 3],
           ["kthread", "43.10%", 25000000, 5000000, 20000000, 2]], page.cells(".callers tbody tr"))
    contains(page.find(".callees").text, "None")
    page.click(".callers button", "ext4_read")
    equal(["ext4_read"], page.names())
    equal([["schedule", "55.93%", 33000000, 3000000, 30000000, 3]], page.cells(".callees tbody tr"))

    page.click(".frames div", "tick")
    page.click(".chosen button", "tick")
    equal(["[hardirq]"], page.texts(".callers td:first-child"))


def test_a_search_takes_labels_and_globs_as_the_command_does(page):
    page.open("paths.svg")
    page.press("/")
    for text, share in (("[hardirq]", "5.00%"), ("[softirq]", "0.00%"), ("*ext4*", "45.00%"),
                        ("ext4 ", "45.00%"), ("t?ck, show", "25.00%"), ("ext4*x", "0.00%"),
                        (":mod:ext4", "45.00%"), ("[task:*d]", "50.00%"), ("ext[24]_*", "45.00%")):
        page.retype(".flame input", text)
        contains(f"{text}: {page.find('.flame output').text}", f"({share})")


def test_a_search_is_of_the_zoomed_frame(page):
    page.open("paths.html")
    page.click(".frames div", "ext4_read")
    page.retype(".flame input", "schedule")
    equal("Matched 3.00 ms (33.33% of the zoomed frame, ext4_read)", page.find(".flame output").text)


def test_a_filter_is_of_names_and_not_of_modules(page):
    page.open("paths.html")
    page.retype(".table input", "vm")
    equal([], page.names())


def test_the_view_lives_in_the_address(page):
    def view():
        return (page.frames(), page.texts(".match"), page.texts("[aria-pressed=true]"), page.names(),
                page.texts(".detail dd"), page.each("input[type=search]", "e.value"))

    for name in ("paths.svg", "paths.html"):
        page.open(name)
        steps = [lambda: page.click(".frames div", "vfs_read"),
                 lambda: page.click("button", "Sleep time"),
                 lambda: page.find(".flame input").send_keys("sched")]
        if name.endswith("html"):
            steps += [lambda: page.click("th button", "hits"),
                      lambda: page.find(".table input").send_keys("read"),
                      lambda: page.click("td", "vfs_read")]
        views = [view()]
        for step in steps:
            step()
            assert view() not in views
            views.append(view())
        last = page.driver.current_url
        for before in reversed(views[:-1]):
            page.go(-1)
            equal(before, view())
        page.open(name + last[last.index("#"):])
        equal(views[-1], view())


def test_an_address_that_makes_no_sense_gives_the_first_view(page):
    page.open("paths.html")
    first = page.frames(), page.names()
    page.open("paths.html#flame-graph.zoom=1e9&flame-graph.weight=x&functions.sort=<b>&at=]"
              "&functions.open=99-x&functions.rows=-1")
    equal(first, (page.frames(), page.names()))


def test_the_keyboard_alone_reads_and_zooms_any_frame(page):
    def tab_to(selector):
        for _ in range(60):
            page.press(Keys.TAB)
            if page.each(selector + ":focus", "1"):
                return
        raise AssertionError(f"Tab does not reach {selector}")

    for name in ("paths.svg", "paths.html"):
        page.open(name)
        tab_to(".frames")
        page.press(Keys.DOWN)
        contains(page.find(".chosen").text, "[task:dd] 10.0 ms (50.00%)")
        page.press(Keys.LEFT + Keys.LEFT + Keys.DOWN + Keys.DOWN)
        equal("tiny 10.0 µs (0.05%) with callees, 10.0 µs self", page.find(".chosen").text)
        page.press(Keys.ENTER)
        equal(("tiny", 0, 100), page.frames()[-1])
    tab_to(".rows > tr")
    page.press(Keys.ENTER)
    tab_to(".histogram svg")
    page.press(Keys.RIGHT)
    contains(page.find(".histogram output").text, "11.0 ms to 13.0 ms: 5")


def test_header_and_names_stay_in_view_in_a_narrow_window(page):
    for width, phone in ((1280, False), (390, True)):
        page.resize(width, 700, phone)
        page.open("large.html#functions.open=9970")
        page.driver.execute_script("document.querySelector('.detail').scrollIntoView()")
        equal([[0, True]], page.each("th[aria-sort=descending]", """[
            Math.round(e.getBoundingClientRect().top), e.getBoundingClientRect().right <= innerWidth]"""))
        equal([True], page.each("html", f"e.scrollWidth <= {width}"))
        equal({True}, set(page.each(".rows td.text:first-child", "e.scrollWidth <= e.clientWidth")))
        contains(page.texts(".detail dt"), "max")
    page.find("select").send_keys("Sort by max")
    equal([False], page.each("th[aria-sort=descending]", "e.hidden"))
    equal(["max"], page.texts("th[aria-sort=descending]"))


def test_a_log_of_interrupts_has_no_function_table_and_its_losses_first(page):
    page.open("interrupts.html")
    equal("Kernel profile", page.driver.title)
    assert "Functions" not in page.texts("h2")
    equal([], page.texts("body > .note"))
    contains(page.find("h1 + .loss").text, "lost_no_start: 2")
    page.click("td", "poll+0x10")
    equal(["poll+0x48 [nic]", "kthread+0x90"], page.texts(".stack li"))
    page.open("nameless.html")
    equal("Kernel profile, 2026-01-02 03:04 UTC", page.driver.title)


def test_a_tree_and_a_chain_open_and_stay_open(page):
    page.open("why.html")
    contains(page.find("summary").text, "2.00 ms: vfs_write")
    page.each("summary", "e")[1].click()
    page.find("#failed-system-calls .rows > tr").click()
    page.driver.refresh()
    equal([False, True], page.each("details", "e.open"))
    contains(page.find("details[open] pre").text, "pipe_write")
    equal(page.texts("#failed-system-calls .latest td")[0], page.texts(".stack li")[0])


def test_a_function_with_many_callers_heads_the_changes(page):
    page.open("spread.html")
    equal(["Largest changes", "Flame graph", "Functions"], page.texts("h2"))
    equal(["copy", "slower", "+900 µs", "+900.00%"], page.rows()[0][:4])
    page.click("#largest-changes td", "copy")
    page.click("#largest-changes .detail button", "copy")
    equal(100, len(page.texts(".callers tbody tr")))
    page.open("spread.svg")
    contains(page.find("p.change").text, "copy, from 100 us to 1.00 ms")


run_tests(globals())
