"""Ordinary mistakes end with a clear result, and Python goes on."""

import pytest

import jvmlab
from jvmlab import Limits

SMALL = Limits(instructions=30_000_000, output=1 << 20, heap=32 << 20)

ENDLESS = {
    "loop": "while (true) {}",
    "in the library": "Stream.iterate(0, n -> n + 1).filter(n -> n < 0).findFirst();",
    "in a regex": '("a".repeat(60) + "!").matches("(a|a?)+\\\\1+b");',
    "in arithmetic": "BigInteger.valueOf(7).pow(20_000_000).toString();",
    "catching everything": "while (true) try { for (;;) {} } catch (Throwable t) {} finally { continue; }",
    "around arraycopy": "long[] a = new long[2_000_000]; while (true) System.arraycopy(a, 0, a, 1, a.length - 1);",
    "around fill": "byte[] a = new byte[20_000_000]; while (true) Arrays.fill(a, (byte) 1);",
    "around clone": "int[] a = new int[2_000_000]; while (true) a.clone();",
    "around indexOf": 'String s = "a".repeat(9_000_000); while (true) s.indexOf("ab");',
    "around concatenation": 'String s = "a".repeat(4_000_000), t; while (true) t = s + args.length;',
    "around intern": 'String s = "a".repeat(4_000_000); while (true) s.intern();',
    "around gc": "var all = new int[500_000][1]; while (true) System.gc();",
    "around sleep": "while (true) Thread.sleep(1000);",
    "around overflow": "while (true) try { main(args); } catch (StackOverflowError e) {}",
    "around a full heap": "var all = new LinkedList<>(); while (true) try { all.add(1); } catch (Error e) {}",
    "around a stream's end": "while (System.in.read() != 'q') {}",
    "around a missing file": 'while (!new File("ready").exists()) {}',
    "around reading": 'Path p = Files.write(Path.of("a"), new byte[900_000]); while (true) Files.readAllBytes(p);',
    "around gzip": "byte[] a = new byte[9_000_000]; while (true) "
    "try (var z = new GZIPOutputStream(OutputStream.nullOutputStream())) { z.write(a); }",
    "in an initialiser": "class C { static int n; static { while (n == 0) {} } } new C();",
    "in a shutdown hook": "Runtime.getRuntime().addShutdownHook(new Thread(() -> { for (;;) {} }));",
    "in a cleaner": "Cleaner.create().register(new Object(), () -> { for (;;) {} }); System.gc(); Thread.sleep(999);",
    "in a pool": "Executors.newScheduledThreadPool(1).scheduleAtFixedRate(() -> {}, 0, 1, TimeUnit.SECONDS);",
    "starting threads": "while (true) { Thread t = new Thread(() -> {}); t.start(); t.join(); }",
}

FLOODS = {
    "stdout": 'while (true) System.out.println("y".repeat(999));',
    "stderr": 'while (true) try { System.err.println("y".repeat(999)); } catch (Throwable t) {}',
    "one file": 'var out = new FileOutputStream("log"); while (true) out.write(new byte[5000]);',
    "rewriting": 'while (true) Files.write(Path.of("/tmp/log"), new byte[5000]);',
    "empty files": 'for (int i = 0; ; i++) new File("f" + i).createNewFile();',
    "folders": 'for (int i = 0; ; i++) new File("d" + i).mkdir();',
    "a length": 'new RandomAccessFile("big", "rw").setLength(Long.MAX_VALUE);',
    "a seek": 'var file = new RandomAccessFile("big", "rw"); file.seek(1L << 50); file.write(1);',
}

ERRORS = {
    "recursion": ("main(args);", "StackOverflowError"),
    "recursion in the library": ("var a = new ArrayList<>(); a.add(List.of(a)); a.toString();", "StackOverflowError"),
    "allocation": ("var all = new ArrayList<>(); while (true) all.add(new int[9999]);", "OutOfMemoryError"),
    "doubling": ('for (String s = "x"; ; ) s += s;', "OutOfMemoryError"),
    "a huge table": ("var table = new long[100_000][100_000];", "OutOfMemoryError"),
    "direct buffers": (
        "var a = new ArrayList<>(); for (;;) a.add(ByteBuffer.allocateDirect(1 << 22));",
        "OutOfMemoryError",
    ),
    "deflaters": ("var all = new ArrayList<>(); while (true) all.add(new Deflater());", "OutOfMemoryError"),
    "threads": (
        "while (true) Thread.ofPlatform().daemon().start(() -> { for (;;) LockSupport.park(); });",
        "OutOfMemoryError",
    ),
    "open files": ('new File("a").createNewFile(); while (true) new FileInputStream("a");', "FileNotFoundException"),
    "the end of stdin": ("var in = new Scanner(System.in); while (true) in.nextInt();", "NoSuchElementException"),
}


def each(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=list(cases))


@each(ENDLESS)
def test_an_endless_run_reaches_the_instruction_limit(java, case):
    with pytest.raises(jvmlab.LimitExceeded) as caught:
        java(case).run(limits=SMALL)
    assert caught.value.limit == "instructions"


@each(FLOODS)
def test_endless_writing_reaches_the_output_limit(java, case):
    with pytest.raises(jvmlab.LimitExceeded) as caught:
        java(case).run(limits=SMALL)
    result = caught.value.result
    assert caught.value.limit == "output"
    assert len(result.stdout) + len(result.stderr) + sum(map(len, result.files.values())) <= 1 << 20


@each(ERRORS)
def test_a_mistake_that_java_reports_is_an_exception(java, case):
    body, name = case
    result = java(body).run(limits=SMALL, stdin="1 2")
    assert result.exit_code == 1
    assert result.exception.class_name.endswith(f".{name}")


def test_output_is_kept_up_to_the_limit(java):
    program = java('System.out.print("0123456789");')
    assert program.run(limits=Limits(output=10)).stdout == "0123456789"
    with pytest.raises(jvmlab.LimitExceeded) as caught:
        program.run(limits=Limits(output=9))
    assert caught.value.result.stdout == "012345678"


def test_a_long_sleep_costs_nothing(java):
    assert java('Thread.sleep(Duration.ofDays(9999)); IO.print("awake");').run(limits=SMALL).stdout == "awake"


def test_exit_ends_only_the_program(java):
    program = java('new Thread(() -> { for (;;) {} }).start(); try { System.exit(7); } finally { IO.print("late"); }')
    result = program.run(limits=SMALL)
    assert (result.exit_code, result.stdout) == (7, "")


@pytest.mark.parametrize(
    "body",
    [
        "Thread.sleep(Long.MAX_VALUE);",
        "Thread.currentThread().join();",
        "new Semaphore(0).acquire();",
        "Executors.newFixedThreadPool(1).submit(() -> 1);",
    ],
    ids=["the longest sleep", "joining itself", "no permit", "a pool left running"],
)
def test_waiting_for_ever_is_a_deadlock(java, body):
    with pytest.raises(jvmlab.Deadlock):
        java(body).run(limits=SMALL)


def test_ten_gigabytes_of_garbage_fit_in_a_small_heap(java):
    program = java("long total = 0; while (total < 10_000_000_000L) total += new byte[1000].length; IO.print(total);")
    assert program.run(limits=Limits(heap=64 << 20)).stdout == "10000000000"
