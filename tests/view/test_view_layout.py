"""The diagram's geometry: cards keep apart, and arrows keep out of cards."""

import itertools
import re
from pathlib import Path

import pytest

import jvmlab
from jvmlab.view import layout
from jvmlab.view.options import ViewOptions
from jvmlab.view.scene import SceneBuilder, mark_changes


def scene_of(step, **options):
    return SceneBuilder(ViewOptions(**options)).step(step)


def inside(card, x, y):
    return card.x < x < card.x + card.width and card.y < y < card.y + card.height


def assert_tidy(scene):
    picture = layout.draw(scene)
    cards = scene.cards()
    for a, b in itertools.combinations(cards, 2):
        apart = a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y
        assert apart, (a.key, b.key)
    assert all(c.x + c.width <= picture.width and c.y + c.height <= picture.height for c in cards)

    homes = {card.key: card for card in cards}
    arrows = re.findall(r'<g class="arrow[^>]*data-target="([^"]*)"><path d="([^"]*)"', picture.markup)
    assert len(arrows) == sum(link.target in homes for card in cards for _, link in card.links())
    for target, path in arrows:
        points = [(float(x), float(y)) for x, y in re.findall(r"([-\d.]+) ([-\d.]+)", path)]
        assert all(0 <= x <= picture.width and 0 <= y <= picture.height for x, y in points)
        end, home = points[-1], homes[target]
        assert home.y < end[1] < home.y + home.height
        assert min(abs(end[0] - home.x), abs(end[0] - home.x - home.width)) < 5
        for segment, ((x0, y0), (x1, y1)) in enumerate(itertools.pairwise(points)):
            for card in cards:
                crosses = min(x0, x1) < card.x + card.width and max(x0, x1) > card.x
                crosses = crosses and min(y0, y1) < card.y + card.height and max(y0, y1) > card.y
                assert not crosses or (segment < 2 and inside(card, *points[0])), (target, card.key)


@pytest.mark.parametrize("panes", [ViewOptions().panes, ["heap"], ["heap", "method_area"], ["frame", "method_area"]])
def test_random_graphs_are_tidy(panes):
    program = jvmlab.load(Path(__file__).parent / "scenes" / "Tangle.java")
    for seed in range(30):
        assert_tidy(scene_of(program.trace("Tangle.build", [seed])[-1], panes=panes))


@pytest.mark.parametrize("name", ["Linked", "Three", "Assorted", "HiddenFields", "FiveInvokes"])
def test_every_step_is_tidy(traced, name):
    for step in traced(name):
        assert_tidy(scene_of(step))


def test_a_deep_stack_folds_in_the_middle(traced):
    step = traced("Deep").find(opcode="idiv")[0]
    titles = [card.title for card in scene_of(step).stacks[0]]
    assert titles == ['Thread "main"', "Deep.down", "Deep.down", "Deep.down", "… 4,996 more frames", "Deep.main"]


def test_a_large_array_folds(traced):
    (card,) = [card for card in scene_of(traced("Assorted")[-1]).heap if card.title == "byte[1048576]"]
    assert len(list(card.cells())) == 20
    assert card.rows[-1].left == "… 1,048,556 more"


def test_slots_are_numbered_named_and_typed(traced):
    cells = {cell.name: cell for cell in scene_of(traced("Assorted")[-1]).stacks[0][1].cells()}
    wide = cells["aVeryLongVariableNameIndeed"]
    assert (wide.index, wide.span, wide.type, wide.value) == ("2 3", 2, "long", "-9223372036854775808")
    assert (cells["tenth"].index, cells["tenth"].value) == ("4", "0.1")
    assert (cells["letter"].type, cells["letter"].value) == ("char", "120 ('x')")


def test_collections_show_their_contents(traced):
    heap = {card.title: card for card in scene_of(traced("Assorted")[-1]).heap}
    assert [cell.value for cell in heap["ArrayList"].cells()] == ["1", "4", "9", "16"]
    assert [cell.name for cell in heap["TreeMap"].cells()] == ['"latest"']


def test_a_library_object_shows_only_its_value():
    program = jvmlab.compile("void main() { var count = new AtomicInteger(7); var random = new Random(); }")
    heap = {
        card.title: [(cell.name, cell.value) for cell in card.cells()] for card in scene_of(program.trace()[-1]).heap
    }
    assert (heap["AtomicInteger"], heap["Random"]) == ([("value", "7")], [])


def test_a_class_object_is_named_after_its_class():
    program = jvmlab.compile("void main() { Class<?> one = String.class, other = int[].class; }")
    assert {card.title for card in scene_of(program.trace()[-1]).heap} >= {"String.class", "int[].class"}


def test_a_stale_slot_is_set_apart(traced):
    step = traced("SlotReuse").find(method="SlotReuse.outOfScope", opcode="invokestatic")[0]
    (cell,) = [cell for cell in scene_of(step).stacks[0][1].cells() if cell.link]
    assert (cell.index, cell.style, cell.name) == ("0", "stale", "stale")


def test_only_what_the_last_instruction_changed_is_highlighted(traced):
    def changed(trace, opcode):
        before = trace.find(opcode=opcode)[0]
        scene = scene_of(before.next)
        mark_changes(scene, scene_of(before))
        return [(cell.key, cell.value) for card in scene.cards() for cell in card.cells() if "changed" in cell.style]

    hello = traced("HelloWorld")
    assert changed(hello, "iadd") == [("stack 0", "30")]
    assert changed(hello, "ireturn") == [("stack 1", "30")]
    assert changed(hello, "invokevirtual") == [("local 0", "#1"), ("local 1", "10"), ("local 2", "20")]
    assert changed(traced("Linked"), "putfield") == [("value", "50")]


def test_the_pool_entry_in_use_is_symbolic_until_it_has_been_used(traced):
    def state(step):
        return scene_of(step).method_area[1].rows[0].right

    assert [state(step) for step in traced("Linked").find(opcode="new")[:2]] == ["symbolic", "resolved"]
