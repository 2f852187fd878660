# SPDX-License-Identifier: GPL-2.0
"""Chromium, for the tests of the pages."""

import os
import pathlib
import shutil
import sys
import traceback

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys


def equal(expected, actual):
    assert expected == actual, f"expected {expected!r}, got {actual!r}"


def contains(text, part):
    assert part in text, f"expected {part!r} in {text!r}"


class Browser:
    def __init__(self, folder):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND",
                     "window-size=1400,1200"):
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.folder = pathlib.Path(folder).resolve()
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)

    def open(self, name):
        """Afresh, also if only the part after a "#" differs."""
        file, mark, view = name.partition("#")
        self.driver.get("about:blank")
        self.driver.get((self.folder / file).as_uri() + mark + view)

    def resize(self, width, height, phone=False):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone})

    def go(self, steps):
        """Back or forward, and wait until the page has heard of it."""
        self.driver.execute_async_script(
            "addEventListener('popstate', () => arguments[1]()); history.go(arguments[0])", steps)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        """The value of a JavaScript expression in e, for each element that matches."""
        return self.driver.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})",
            selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def named(self, selector, text):
        return self.each(selector, "e")[self.texts(selector).index(text)]

    def click(self, selector, text):
        self.named(selector, text).click()

    def hover(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        webdriver.ActionChains(self.driver, duration=0).move_to_element(element).perform()

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def retype(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text)

    def frames(self):
        """(name, left, width) of each frame as drawn, in percent of the graph's width."""
        left, width = self.each(".frames", "[e.getBoundingClientRect().x, e.clientWidth]")[0]
        return [(name, round(100 * (box["x"] - left) / width), round(100 * box["width"] / width))
                for name, box in self.each(".frames div",
                                           "[e.textContent, e.getBoundingClientRect().toJSON()]")]

    def tip(self, name):
        self.hover(self.named(".frames div", name))
        return self.each(".tip tr", "[...e.children].map(cell => cell.textContent)")[1:]

    def rows(self):
        return self.each(".rows > tr:not(.detail)", "[...e.cells].map(cell => cell.textContent)")

    def names(self):
        return [row[0] for row in self.rows()]

    def cells(self, selector):
        """The rows that match: for a figure its exact value, and otherwise its text."""
        return self.each(selector, """[...e.children].map(cell => cell.title ?
            parseInt(cell.title.replaceAll(",", "")) : cell.textContent)""")


def run_tests(functions):
    """Those whose names begin with test_, on the folder of the command line. Prints TAP."""
    page = Browser(sys.argv[1])
    failed = False
    try:
        for name, test in list(functions.items()):
            if not name.startswith("test_"):
                continue
            title = name[len("test_"):].replace("_", " ")
            try:
                page.resize(1400, 1100)
                test(page)
                # A script's error, or a load that the page's policy blocked, is logged here.
                equal([], page.driver.get_log("browser"))
                print("ok -", title)
            except Exception:
                failed = True
                print("not ok -", title)
                print(*("# " + line for line in traceback.format_exc().splitlines()), sep="\n")
    finally:
        page.driver.quit()
    sys.exit(failed)
