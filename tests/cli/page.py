"""The page, with every kind of block, as a browser shows it."""

import re
import subprocess
import unittest

from browser import DARK, evaluate, needs_browser
from support import BUILD, CommandTest

HOSTILE = "</title></svg><script>window.ran=1</script><img src=x>'\"&lt;"

LOOK = """
    const outside = (text) => {
        const inner = text.getBoundingClientRect();
        const outer = text.closest(".scrolls > svg").getBoundingClientRect();
        return inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
            inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
    };
    const texts = [...document.querySelectorAll("svg text")].filter((text) => text.textContent);
    const brightness = (colour) => Math.max(...colour.match(/\\d+/g).slice(0, 3));
    const root = document.documentElement;
    return {
        labels: texts.map((text) => text.textContent),
        clipped: texts.filter(outside).map((text) => text.textContent),
        paper: brightness(getComputedStyle(document.body).backgroundColor),
        ink: brightness(getComputedStyle(texts[0]).fill),
        overflow: root.scrollWidth - root.clientWidth,
    };
"""


def gallery(name):
    command = [BUILD / "tests" / "report-gallery", "html", name]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


class Page(CommandTest):
    def test_traffic_between_the_levels(self):
        """Four lines are written through a cache of one line, into one that holds them all."""
        trace = self.write("t.txt", "".join(f" S {64 * i:x},4\n" for i in range(4)))
        page = self.cachesim("--cache", "64,1,64", "--cache", "1K,4,64", trace, "--html", "-").stdout
        self.assertEqual(
            re.findall(r">([^<]* (?:writes|fetched|sent down))</text>", page),
            ["4 writes", "256 B fetched", "192 B sent down", "256 B fetched"],
        )

    def test_a_verdict_of_one_sentence_is_all_headline(self):
        page = self.cachesim("steps", "0", "4", "--html", "-").stdout
        self.assertIn("<strong>1 hit and 1 miss: 1 cold.</strong></p>", page)

    def test_refers_to_nothing_outside_itself(self):
        page = gallery("out")
        self.assertIn("default-src 'none'", page)
        self.assertIsNone(re.search(r"https?:|src=|href=|url\(|@import", page))

    @needs_browser
    def test_markup_in_a_name_stays_text(self):
        seen = evaluate(
            gallery(HOSTILE),
            """
            const text = (selector) => document.querySelector(selector).textContent;
            return {
                ran: "ran" in window,
                intruders: document.querySelectorAll("img, script").length - 1,
                names: [document.title, text("h1"), text("td"), text(".legend li"),
                        text("figcaption"), text(".after-gap .code")],
            };""",
        )
        self.assertEqual(seen, {"ran": False, "intruders": 0, "names": [HOSTILE] * 6})

    @needs_browser
    def test_light_and_wide(self):
        seen = evaluate(gallery("out"), LOOK, "--window-size=1200,800")
        self.assertLessEqual({"cache size (log scale)", "miss ratio", "64 KiB"}, {*seen["labels"]})
        self.assertEqual(seen["clipped"], [])
        self.assertGreater(seen["paper"] - seen["ink"], 180)

    @needs_browser
    def test_dark_and_narrow(self):
        seen = evaluate(gallery("out"), LOOK, DARK, "--window-size=500,800")
        self.assertEqual(seen["overflow"], 0)
        self.assertGreater(seen["ink"] - seen["paper"], 180)


if __name__ == "__main__":
    unittest.main()
