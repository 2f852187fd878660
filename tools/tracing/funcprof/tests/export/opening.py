# SPDX-License-Identifier: GPL-2.0
"""Usage: opening.py FOLDER

Print the most milliseconds, of five tries, from asking for FOLDER/large.html to its being drawn.
"""

import sys

from browser import Browser

page = Browser(sys.argv[1])
try:
    times = []
    for _ in range(5):
        page.open("large.html")
        times.append(page.driver.execute_async_script(
            "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"))
        assert page.rows() and page.texts(".frames div")
    print(round(max(times)))
finally:
    page.driver.quit()
