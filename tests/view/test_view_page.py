"""The saved page, driven in Chromium."""

import pytest

import jvmlab

MARKUP = "</script><b>bold</b>"

# Lists each text of the diagram that leaves its card or touches another text, as the browser has really set them.
MISPLACED = """() => {
  const faults = [];
  const overlap = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  for (const card of document.querySelectorAll(".card")) {
    const edge = (card.querySelector(".body") ?? card).getBoundingClientRect();
    const texts = [...card.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    texts.forEach(([content, box], n) => {
      if (Math.max(edge.left - box.left, box.right - edge.right, box.bottom - edge.bottom) > 0.5) faults.push(content);
      for (const [other, otherBox] of texts.slice(n + 1)) if (overlap(box, otherBox)) faults.push([content, other]);
    });
  }
  for (const part of document.querySelectorAll("html, .jvm-pane > *:not(header)")) {
    if (part.scrollWidth > part.clientWidth) faults.push(part.className);
  }
  return faults;
}"""


@pytest.fixture
def opened(page, tmp_path):
    def open_page(trace, *args, **options):
        page.goto(trace.save_html(tmp_path / "a page 页.html", *args, **options).as_uri())
        page.wait_for_selector(".jvm-viewer")

    return open_page


def reaches(page, step):
    page.wait_for_selector(f'.jvm-viewer[data-step="{step if isinstance(step, int) else step.index}"]')


def go(page, step):
    page.fill("input[type=number]", str(step.index))
    page.keyboard.press("Enter")
    reaches(page, step)
    page.focus(".jvm-viewer")


def test_buttons_and_keys_move_both_ways(page, opened, traced):
    trace = traced("HelloWorld")
    opened(trace)
    page.click("[data-action=step]")
    page.keyboard.press("ArrowRight")
    reaches(page, 2)
    page.click("[data-action=back]")
    reaches(page, 1)
    assert page.inner_text(".jvm-bytecode .jvm-here .jvm-text") == "dup"
    assert "new HelloWorld()" in page.inner_text(".jvm-source .jvm-here")
    assert page.inner_text(".jvm-words p") == trace[1].explain()

    call, back = trace.find(opcode="invokevirtual")
    go(page, call)
    page.keyboard.press("ArrowDown")
    reaches(page, back)
    page.keyboard.press("Shift+ArrowDown")
    reaches(page, call)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowUp")
    reaches(page, back)
    assert page.inner_text(".jvm-output pre") == ""
    page.keyboard.press("End")
    reaches(page, trace[-1])
    assert page.inner_text(".jvm-output pre") == "30"


def test_scrubbing_playing_and_marks(page, opened, traced):
    trace = traced("Caught")
    opened(trace)
    track = page.locator(".jvm-track").bounding_box()
    page.mouse.move(track["x"] + 5, track["y"] + 20)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] + 20, track["y"] + 20, steps=8)
    page.mouse.up()
    reaches(page, trace[-1])
    page.click(".jvm-mark.jvm-throws")
    reaches(page, trace.find(opcode="idiv")[0])
    page.select_option(".jvm-toolbar select", "20")
    page.click("[data-action=play]")
    reaches(page, trace[-1])


def test_a_line_is_run_to_by_mouse_and_by_keyboard(page, opened, traced):
    trace = traced("Linked")
    opened(trace)
    turns = [step for step in trace.find(method="Linked.reverse", line=17) if step.instruction.opcode == "aload_0"]
    page.click(".jvm-source .jvm-row:has-text('node.next = done')")
    reaches(page, turns[0])
    page.focus("[data-action=fullscreen]")
    for key in ("Tab", "Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    reaches(page, trace.find(method="Linked.reverse", line=18)[0])
    page.click(".jvm-source .jvm-row:has-text('node.next = done')")
    reaches(page, turns[1])


def test_panes_and_themes(page, opened, traced):
    page.emulate_media(color_scheme="dark")
    opened(traced("HelloWorld"), lang="zh")
    assert page.get_attribute(".jvm-viewer", "data-theme") == "dark"
    page.keyboard.press("t")
    assert page.get_attribute(".jvm-viewer", "data-theme") == "light"
    assert page.inner_text("[data-action=step]") == "单步"
    assert page.is_visible(".card.object")
    page.click("summary")
    page.uncheck("input[name=heap]")
    page.uncheck("input[name=source]")
    page.wait_for_selector(".card.object", state="hidden")
    assert page.is_visible(".card.frame") and page.is_visible(".jvm-bytecode") and not page.is_visible(".jvm-source")


def test_java_text_stays_text(page, opened, traced):
    trace = traced("Assorted")
    opened(trace)
    go(page, trace[-1])
    for part in (".jvm-source", ".jvm-bytecode", ".jvm-words", ".jvm-output", ".jvm-diagram"):
        assert MARKUP in page.text_content(part)
    assert page.locator("b").count() == 0


def test_a_part_of_a_run_says_so(page, opened, traced):
    opened(traced("Deep"), range(20_000, 20_150))
    reaches(page, 20_000)
    assert "steps 20,000 to 20,149 of" in page.inner_text(".jvm-notice")
    page.keyboard.press("End")
    reaches(page, 20_149)


def test_a_truncated_run_says_so(page, opened):
    opened(jvmlab.compile("void main() { while (true); }").trace(limits=jvmlab.Limits(steps=20)))
    assert "cut short by its steps limit" in page.inner_text(".jvm-notice")


def test_a_run_without_steps_says_so(page, opened):
    opened(jvmlab.compile("void main() {}").trace(unwatch=["Main"]))
    assert "no steps" in page.inner_text(".jvm-notice")


def test_jasmin_is_shown_as_it_was_written(page, opened):
    text = ".class A\n.super java/lang/Object\n.method static f()I\n  iconst_1 ; one\n  ireturn\n.end method\n"
    opened(jvmlab.assemble(text).trace("A.f"))
    assert page.inner_text(".jvm-source .jvm-here .jvm-text").strip() == "iconst_1 ; one"


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("name", "opcode"),
    [("Assorted", "athrow"), ("Three", "putfield"), ("Deep", "idiv"), ("Linked", "areturn"), ("FiveInvokes", "lmul")],
)
def test_no_text_overlaps_or_leaves_its_box(page, opened, traced, name, opcode, lang):
    index = traced(name).find(opcode=opcode)[0].index
    opened(traced(name), range(index, index + 1), lang=lang)
    assert page.locator(".card text").count() > 10
    assert page.evaluate(MISPLACED) == []


@pytest.mark.parametrize("steps", [range(0, 10, 2), range(-1, 5), range(10**6, 10**6 + 1), range(25_000), [1, 2]])
def test_a_bad_range_is_refused(traced, tmp_path, steps):
    with pytest.raises(ValueError, match="steps"):
        traced("Deep").save_html(tmp_path / "page.html", steps)
    assert not (tmp_path / "page.html").exists()
