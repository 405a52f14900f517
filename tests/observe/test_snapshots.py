"""What a step shows: frames, slots, objects and the heap."""

import pytest

import jvmlab


def cells(slots):
    """Each slot's number, or its type and the id or class of its object."""

    def cell(slot):
        if slot.type in ("reference", "uninitialized") and slot.value is not None:
            return f"{slot.type} {slot.value.id if slot.value.id < 2**31 else slot.value.class_name}"
        return slot.type if slot.value is None else slot.value

    return [cell(slot) for slot in slots]


def at_end(source, **options):
    """The step before the last `return` of a compact program."""
    return jvmlab.compile(source).trace(**options)[-1]


ARGS, OUT, THIS, NEW = (
    "reference [Ljava.lang.String;",
    "reference java.io.PrintStream",
    "reference 1",
    "uninitialized 1",
)
HELLO = [
    ("main", 0, "new", [ARGS, "top"], []),
    ("main", 3, "dup", [ARGS, "top"], [NEW]),
    ("main", 4, "invokespecial", [ARGS, "top"], [NEW, NEW]),
    ("<init>", 0, "aload_0", [NEW], []),
    ("<init>", 1, "invokespecial", [NEW], [NEW]),
    ("<init>", 4, "return", [THIS], []),
    ("main", 7, "astore_1", [ARGS, "top"], [THIS]),
    ("main", 8, "getstatic", [ARGS, THIS], []),
    ("main", 11, "aload_1", [ARGS, THIS], [OUT]),
    ("main", 12, "bipush", [ARGS, THIS], [OUT, THIS]),
    ("main", 14, "bipush", [ARGS, THIS], [OUT, THIS, 10]),
    ("main", 16, "invokevirtual", [ARGS, THIS], [OUT, THIS, 10, 20]),
    ("add", 0, "iload_1", [THIS, 10, 20, "top"], []),
    ("add", 1, "iload_2", [THIS, 10, 20, "top"], [10]),
    ("add", 2, "iadd", [THIS, 10, 20, "top"], [10, 20]),
    ("add", 3, "istore_3", [THIS, 10, 20, "top"], [30]),
    ("add", 4, "iload_3", [THIS, 10, 20, 30], []),
    ("add", 5, "ireturn", [THIS, 10, 20, 30], [30]),
    ("main", 19, "invokevirtual", [ARGS, THIS], [OUT, 30]),
    ("main", 22, "return", [ARGS, THIS], []),
]


def row(step):
    return step.method.name, step.pc, step.instruction.opcode, cells(step.frame.locals), cells(step.frame.stack)


def test_every_slot_of_hello_world_live_and_kept(lecture):
    vm, live, kept = lecture("HelloWorld").start(), [], []
    vm.on_instruction(lambda step: live.append(row(step)))
    vm.on_instruction(kept.append)
    vm.run()
    assert live == HELLO
    assert [row(step) for step in reversed(kept)] == HELLO[::-1]
    assert [step.stdout for step in kept[-2:]] == ["", "30\n"]
    assert [row(step) for step in lecture("HelloWorld").trace()] == HELLO


def test_a_call_moves_its_arguments_and_leaves_a_return_address(lecture):
    step = lecture("HelloWorld").trace()[12]
    main, add = step.frames
    assert (add, add.caller, main.caller) == (step.frame, main, None)
    assert (main.pc, add.return_address, main.return_address) == (16, 19, None)
    assert cells(main.stack) == [OUT]
    assert add.locals["this"].index == 0
    assert add.locals["this"].value == main.locals["helloWorld"].value
    assert list(add.locals.variables) == ["this", "a", "b"]
    assert (add.line, step.depth, add.stack.capacity, len(add.locals)) == (8, 2, 2, 4)
    with pytest.raises(jvmlab.UnknownName, match=r"no variable sum .* this, a, b"):
        add.locals["sum"]
    with pytest.raises(IndexError):
        add.locals[4]


def test_a_long_takes_two_slots(lecture):
    vm = lecture("FiveInvokes").start()
    vm.run(until="FiveInvokes.scale")
    slots = [(slot.type, slot.value, slot.width, slot.name) for slot in vm.frame.locals]
    assert slots == [("long", 5_000_000_000, 2, "value"), ("top", None, 1, None), ("int", 2, 1, "factor")]
    stack = vm.step(3).frame.stack
    assert (stack.values, len(stack), stack.depth, stack[1].index) == ([5_000_000_000, 2], 2, 4, 2)


def test_small_types_are_ints_in_slots_and_themselves_in_fields():
    step = at_end("""
        boolean on = true; char letter = 'x'; byte small = -3; float half = 0.5f;
        void main() { boolean flag = true; char c = 'a'; byte b = -1; double d = -0.25; }""")
    slots = [(slot.type, slot.value, slot.declared_type) for slot in step.frame.locals[1:5]]
    assert slots == [("int", 1, "boolean"), ("int", 97, "char"), ("int", -1, "byte"), ("double", -0.25, "double")]
    assert step.frame.locals[0].value.fields == {"on": True, "letter": "x", "small": -3, "half": 0.5}


def test_a_subroutine_has_its_return_address_in_a_slot():
    program = jvmlab.assemble("""
        .class Sub
        .super java/lang/Object
        .method static run()V
            jsr Routine
            return
        Routine:
            astore_0
            ret 0
        .end method""")
    slot = program.trace("Sub.run")[2].frame.locals[0]
    assert (slot.type, slot.value) == ("returnAddress", 3)


def test_an_initialiser_returns_to_the_instruction_that_needed_it():
    program = jvmlab.compile("class A { static int get() { return 1 + B.x; } } class B { static int x = 7; }")
    step = program.start("A.get").run(until="B.<clinit>")
    assert (step.frame.return_address, step.frames[0].pc, step.frames[0].stack.values) == (1, 1, [1])
    assert {name: loaded.state for name, loaded in step.classes.items()} == {"A": "initialized", "B": "initializing"}


def test_callbacks_have_library_frames_between_their_watched_ones():
    program = jvmlab.compile("void main() { List.of(1).forEach(x -> show(x)); } static void show(int x) {}")
    step = program.start().run(until="Main.show")
    assert [frame.method.name for frame in step.frames] == ["main", "lambda$main$0", "show"]
    assert "forEach" in [frame.method.name for frame in step.thread.all_frames]
    assert step.frames[1].caller == step.frames[0]


def test_constant_pool_entries_become_resolved(lecture):
    trace = lecture("FiveInvokes").trace()
    for opcode in ("invokestatic", "invokedynamic"):
        call = trace.find(opcode=opcode)[0]
        index = call.instruction.constant.index
        assert (call.frame.constant_pool[index].resolved, trace[-1].frame.constant_pool[index].resolved) == (
            False,
            True,
        )


def test_hidden_fields_are_both_there(lecture):
    child = lecture("HiddenFields").trace()[-1].frame.locals["p"].value
    assert (child["size"], child["Parent.size"], child["HiddenFields$Parent.size"], child["Child.size"]) == (4, 2, 2, 4)
    assert child.fields == {"Parent.size": 2, "size": 4}
    with pytest.raises(jvmlab.UnknownName, match=r"Parent\.size, size"):
        child["weight"]


COLLECTIONS = {
    '"h\\u00e9\\u4e2d\\ud800"': "hé中\ud800",
    'new StringBuilder("ab").append(1)': "ab1",
    "(Object) 'c'": "c",
    "new long[][] {{1}, {}}": [[1], []],
    "new boolean[] {true}": [True],
    "new ArrayList<>(List.of(1, 2.5))": [1, 2.5],
    "new LinkedList<>(Arrays.asList(null, 2))": [None, 2],
    "new ArrayDeque<Integer>(2) {{ add(2); add(3); addFirst(1); }}": [1, 2, 3],
    "new Stack<Integer>() {{ push(1); push(2); pop(); }}": [1],
    "new PriorityQueue<>(List.of(2, 1))": [1, 2],
    "new CopyOnWriteArrayList<>(List.of(1))": [1],
    "List.of(List.of(), List.of(1), List.of(1, 2), List.of(1, 2, 3))": [[], [1], [1, 2], [1, 2, 3]],
    "List.of(Set.of(), Set.of(1), Set.of(1, 2, 3))": [set(), {1}, {1, 2, 3}],
    "List.of(Map.of(), Map.of(1, 2), Map.of(1, 2, 3, 4))": [{}, {1: 2}, {1: 2, 3: 4}],
    "List.of(Collections.emptyList(), Collections.singleton(1), Collections.singletonMap(1, 2))": [[], {1}, {1: 2}],
    "Collections.unmodifiableMap(Collections.synchronizedMap(new Hashtable<>(Map.of(1, 2))))": {1: 2},
    "new HashSet<>(Set.of(List.of(1), Set.of(2)))": {(1,), frozenset({2})},
    "new TreeSet<>(IntStream.range(0, 50).boxed().toList())": set(range(50)),
    "LongStream.range(0, 99).boxed().collect(Collectors.toMap(n -> n << 32 | n, n -> n))": {
        n << 32 | n: n for n in range(99)
    },
    "LongStream.range(0, 99).boxed().collect(Collectors.toConcurrentMap(n -> n << 32 | n, n -> n))": {
        n << 32 | n: n for n in range(99)
    },
    "new Properties() {{ put(1, 2); }}": {1: 2},
    "new LinkedHashMap<>() {{ put(3, 0); put(1, 0); }}": {3: 0, 1: 0},
    "new HashMap<>()": {},
}


def test_common_collections_become_python_values():
    step = at_end(f"void main() {{ Object[] all = {{ {', '.join(COLLECTIONS)} }}; }}")
    found = step.frame.locals["all"].value.to_python()
    assert dict(zip(COLLECTIONS, found, strict=True)) == COLLECTIONS
    assert list(found[-2]) == [3, 1]


def test_a_collection_can_be_read_in_the_middle_of_any_change():
    program = jvmlab.compile("""void main() {
        var tree = new TreeMap<Integer, Integer>(); var deque = new ArrayDeque<Integer>(1);
        var list = new LinkedList<>(); var hash = new HashMap<Integer, Integer>(1); var text = new StringBuilder(1);
        for (int i = 0; i < 6; i++) { tree.put(i, i); deque.push(i); list.add(i); hash.put(i, i); text.append("é中"); }
    }""")
    trace = program.trace(watch=["java.util.*", "java.lang.AbstractStringBuilder"])
    sizes = set()
    for step in trace[trace.find(method="Main.main")[0] :]:
        for value in step.frames[0].locals.values[1:6] + step.frame.locals.values[:1]:
            if isinstance(value, jvmlab.JavaObject) and isinstance(copy := value.to_python(), (dict, list, str)):
                sizes.add(len(copy))
    assert sizes >= set(range(7))


def test_cycles_stay_cycles_and_deep_nesting_is_refused():
    step = at_end("""void main() {
        Object[] ring = new Object[1]; ring[0] = ring;
        Object[] deep = {}; for (int i = 0; i < 100_000; i++) deep = new Object[] {deep, deep};
    }""")
    ring = step.frame.locals["ring"].value.to_python()
    assert ring[0] is ring
    with pytest.raises(ValueError, match="nested"):
        step.frame.locals["deep"].value.to_python()


def test_arrays_index_and_slice():
    slots = at_end("void main() { int[] a = {5, 6, 7}; }").frame.locals
    array = slots["a"].value
    assert (len(array), array[-1], array[::2], list(array), array.elements(2)) == (3, 7, [5, 7], [5, 6, 7], (3, [5, 6]))
    assert (array.class_name, array.size, repr(array)) == ("[I", 32, "<int[3] #2>")
    with pytest.raises(IndexError):
        array[3]
    with pytest.raises(TypeError, match="no array"):
        len(slots["this"].value)


def test_a_stale_slot_keeps_its_object_alive(lecture):
    trace = lecture("SlotReuse").trace("SlotReuse.outOfScope")
    step = trace.find(opcode="invokestatic")[0]
    slot = step.frame.locals[0]
    assert (slot.stale, slot.name, len(slot.value)) == (True, None, 64 << 20)
    (root,) = step.heap.roots(slot.value)  # The weak reference in a static field is none.
    assert (root.kind, root.frame, root.slot, root.path) == ("local", step.frame, slot, [slot.value])
    assert str(root) == "slot 0 (out of scope) of SlotReuse.outOfScope"
    reused = lecture("SlotReuse").trace("SlotReuse.slotReused")
    assert slot.value not in reused.find(opcode="invokestatic")[0].heap.objects
    assert slot.value.id not in reused[-1].heap


def test_a_slot_that_javac_gave_no_name_is_stale_once_nothing_reads_it():
    program = jvmlab.compile("""class T {
        static void block() { { int[] big = {}; } Thread.yield(); }
        static void loop() { for (int x : new int[1]) Thread.yield(); Thread.yield(); } }""")
    (block,), (inside, after) = (program.trace(name).find(opcode="invokestatic") for name in ("T.block", "T.loop"))
    assert [[slot.stale for slot in step.frame.locals] for step in (block, inside, after)] == [
        [True],
        [False] * 4,
        [True, True, True, False],
    ]


def test_roots_give_paths_and_ids_survive_collections():
    step = at_end("""
        static class Node { Node next; Node(Node next) { this.next = next; } }
        static Node[] table;
        void main() {
            new Object(); Node last = new Node(null); table = new Node[] {null, new Node(last)}; System.gc(); }""")
    last = step.frame.locals["last"].value
    assert [obj.id for obj in step.heap.objects] == [1, 3, 4, 5]
    assert step.heap[3] == last == step.statics["Main"]["table"][1]["next"]
    paths = ["slot 1 (last) of Main.main", "the static field Main.table, through [1].next"]
    assert [str(root) for root in step.heap.roots(last)] == paths
    with pytest.raises(KeyError):
        step.heap[2]


def test_threads_show_what_they_hold_and_wait_for():
    program = jvmlab.compile("""
        static synchronized void guarded() {}
        static void look() {}
        void main() throws Exception {
            synchronized (getClass()) { new Thread(() -> guarded(), "worker").start(); Thread.sleep(1); look(); }
        }""")
    main, worker = program.start().run(until="Main.look").threads
    assert [(t.name, t.state) for t in (main, worker)] == [("main", "RUNNABLE"), ("worker", "BLOCKED")]
    assert (main.holds, main.waiting_for, worker.holds) == ([worker.waiting_for], None, [])
    assert [frame.method.name for frame in worker.frames] == ["lambda$main$0", "guarded"]


def test_every_snapshot_has_a_readable_repr(lecture):
    step = lecture("HelloWorld").trace()[14]
    frame = step.frame
    assert [repr(it) for it in (step, frame.stack, frame.locals[1], frame.locals[3], step.thread)] == [
        "<Step 14 in HelloWorld.add, line 8, pc 2: iadd>",
        "<OperandStack [10, 20]>",
        "<Slot 1: int a=10>",
        "<Slot 3: top>",
        '<Thread "main" RUNNABLE, depth 2>',
    ]
    assert repr(frame) == "<Frame HelloWorld.add pc=2 locals=[this=<HelloWorld #1>, a=10, b=20, top] stack=[10, 20]>"
