"""The class-file inspector and the control-flow graph, in a browser."""

from pathlib import Path

import pytest

import jvmlab

PROGRAMS = Path(__file__).parents[1] / "programs"
MARKUP = "</script><b>'bold'</b>"
SOURCE = f"""class Demo {{
    public static void main(String[] args) {{ for (int i = 0; i < 3; i++) System.out.println("{MARKUP}"); }}
}}"""


@pytest.fixture(scope="module")
def demo():
    return jvmlab.compile(SOURCE).classes["Demo"]


def marked(page):
    return bytes.fromhex("".join(page.locator(".byte.marked").all_inner_texts()))


def test_links_lead_to_constants_and_their_bytes(page, demo):
    page.set_content(demo._repr_html_())
    page.locator(".row", has_text="ldc").locator(".link").click()
    assert "String" in page.locator("[aria-selected]").inner_text()
    page.locator(".detail .link").click()
    assert marked(page) == b"\1\0" + bytes([len(MARKUP)]) + MARKUP.encode()
    assert page.locator("b").all_inner_texts() == ["class Demo"]
    page.get_by_role("button", name="Back").click()
    assert marked(page)[0] == 8


def test_a_byte_leads_to_its_item(page, demo):
    page.set_content(demo._repr_html_())
    increment = next(i for i in demo.methods["main"].instructions if i.opcode == "iinc")
    page.locator(f'.byte[data-at="{increment.span.start + 1}"]').click()
    assert "iinc 1, 1" in page.locator(".row.marked text").nth(1).text_content()
    assert marked(page) == b"\x84\1\1"


def test_keys_walk_the_tree_of_one_inspector_among_two(page, demo):
    page.set_content(demo._repr_html_() * 2)
    page.locator(".line", has_text="Header").first.click()
    page.keyboard.press("ArrowDown")
    first, second = page.locator("jvmlab-inspector").all()
    assert marked(first) == b"\xca\xfe\xba\xbe"
    assert "main" in second.locator("[aria-selected]").inner_text()


def test_the_theme_follows_the_notebook(page, demo):
    page.set_content(f'<body data-jp-theme-light="true">{demo._repr_html_()}')
    page.locator('[data-theme="light"]').wait_for()
    page.evaluate("document.body.dataset.jpThemeLight = 'false'")
    assert page.locator('[data-theme="dark"]').evaluate("root => getComputedStyle(root).colorScheme") == "dark"


OVERLAPS = """svg => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const isClipped = (box) => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom;
    const faulty = texts.filter(([, a], n) => isClipped(a) || texts.slice(0, n).some(([, b]) => meet(a, b)));
    return faulty.map(([text]) => text);
}"""


@pytest.mark.parametrize("name", ["jasmin/Finally.j", "language/FinallyPaths.java", "language/SwitchKinds.java"])
def test_no_text_of_a_graph_overlaps_or_is_clipped(page, name):
    methods = [method for file in jvmlab.load(PROGRAMS / name).classes.values() for method in file.methods]
    methods = [method for method in methods if method.instructions]
    page.set_content("".join(method._repr_html_() for method in methods))
    assert page.locator(".row").count() == sum(len(method.instructions) for method in methods)
    assert [text for graph in page.locator("svg").all() for text in graph.evaluate(OVERLAPS)] == []
