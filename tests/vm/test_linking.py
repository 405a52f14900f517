"""Linkage errors, which need classes that were compiled apart, against HotSpot's own."""

import subprocess

import pytest

import jvmlab

DRIVER = """
public class Main {{
    public static void main(String[] args) {{
        for (int attempt = 0; attempt < 2; attempt++) {{
            try {{ {code}; System.out.println("fine"); }}
            catch (Throwable t) {{ System.out.println(t + " / " + t.getCause()); }}
        }}
    }}
}}"""

CLASS = "public class A { public int x; public static int s; public void m() {} public static void f() {} }"
INTERFACE = "public interface I { void m(); }"
IMPLEMENTATION = "public class B implements I { public void m() {} }"

# The code, what it was compiled against, and what has changed since.
CHANGES = {
    "missing field": ("new A().x = 1", [CLASS], ["public class A {}"]),
    "field type": ("new A().x = 1", [CLASS], ["public class A { public long x; }"]),
    "field became static": ("new A().x = 1", [CLASS], ["public class A { public static int x; }"]),
    "field became instance": ("A.s = 1", [CLASS], ["public class A { public int s; }"]),
    "field became private": ("A.s = 1", [CLASS], ["public class A { private static int s; }"]),
    "field became final": ("new A().x = 1", [CLASS], ["public class A { public final int x = 2; }"]),
    "missing method": ("new A().m()", [CLASS], ["public class A {}"]),
    "missing constructor": ("new A()", [CLASS], ["public class A { A(int x) {} }"]),
    "method became static": ("new A().m()", [CLASS], ["public class A { public static void m() {} }"]),
    "method became instance": ("A.f()", [CLASS], ["public class A { public void f() {} }"]),
    "method became private": ("new A().m()", [CLASS], ["public class A { private void m() {} }"]),
    "class became abstract": ("new A()", [CLASS], ["public abstract class A {}"]),
    "class became interface": ("A.f()", [CLASS], ["public interface A { static void f() {} }"]),
    "receiver became interface": ("A a = null; a.m()", [CLASS], ["public interface A { void m(); }"]),
    "class became hidden": ("new p.A()", [f"package p; {CLASS}"], ["package p; class A { public A() {} }"]),
    "method became protected": (
        "p.A.f()",
        [f"package p; {CLASS}"],
        ["package p; public class A { protected static void f() {} }"],
    ),
    "superclass became final": ("new B()", [CLASS, "class B extends A {}"], ["public final class A {}"]),
    "superclass became interface": ("new B()", [CLASS, "class B extends A {}"], ["public interface A {}"]),
    "method became final": (
        "new B()",
        [CLASS, "class B extends A { public void m() {} }"],
        ["public class A { public final void m() {} }"],
    ),
    "no longer implemented": ("I i = new B(); i.m()", [INTERFACE, IMPLEMENTATION], ["public class B {}"]),
    "new abstract method": (
        "I i = new B(); i.m()",
        ["public interface I { default void m() {} }", "class B implements I {}"],
        [INTERFACE],
    ),
    "conflicting defaults": (
        "new B().m()",
        ["interface I { default void m() {} }", "interface J {}", "class B implements I, J {}"],
        ["interface J { default void m() {} }"],
    ),
    "circular": (
        "new B()",
        ["class A {}", "class B extends A {}"],
        [".class A\n.super B\n"],
    ),
    "initialiser fails": ("A.f()", [CLASS], ["public class A { static int s = 1 / 0; static void f() {} }"]),
    "monitor forgotten": (
        "A.f()",
        [CLASS],
        ['.class A\n.super java/lang/Object\n.method static f()V\nldc "x"\nmonitorenter\nreturn\n.end method\n'],
    ),
    "monitor of the caller": (
        'synchronized ("x") { A.f(); }',
        [CLASS],
        ['.class A\n.super java/lang/Object\n.method static f()V\nldc "x"\nmonitorexit\nreturn\n.end method\n'],
    ),
}


def assert_same_output(program, hotspot, folder):
    program.save(folder)
    assert program.run("Main").stdout == hotspot("-cp", str(folder), "Main").stdout


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_class_fails_as_on_hotspot(change, hotspot, tmp_path):
    code, before, after = CHANGES[change]
    build = jvmlab.assemble if after[0].startswith(".class") else jvmlab.compile
    program = build(*after) + jvmlab.compile(DRIVER.format(code=code), *before)
    assert program.run("Main").stdout.startswith("java.lang.")
    assert_same_output(program, hotspot, tmp_path)


def test_a_missing_class_fails_only_where_it_is_needed(hotspot, tmp_path):
    code = "Object o = null; System.out.println(o instanceof A); A a = (A) o; new A()"
    jvmlab.compile(DRIVER.format(code=code), CLASS).save(tmp_path)
    (tmp_path / "A.class").unlink()
    assert_same_output(jvmlab.load(tmp_path), hotspot, tmp_path)


def test_two_loaders_must_agree_on_a_shared_type(hotspot, tmp_path):
    program = jvmlab.compile("""
public class Main {
    public static class Shared {}
    public static Shared make() { return new Shared(); }
    public static class Guest implements Runnable { public void run() { new Shared(); Object o = make(); } }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new ClassLoader() {
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith("Main$")) return super.loadClass(name, resolve);
                try {
                    byte[] bytes = getSystemResourceAsStream(name + ".class").readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (java.io.IOException e) { throw new ClassNotFoundException(name); }
            }
        };
        make();
        try { ((Runnable) loader.loadClass("Main$Guest").getConstructor().newInstance()).run(); }
        catch (LinkageError e) { System.out.println(e.toString().substring(0, 51)); }
    }
}""")
    assert "loader constraint violation" in program.run("Main").stdout
    assert_same_output(program, hotspot, tmp_path)


NULLS = """
public class Main {
    int[] numbers; Main next; static Main[][] grid = new Main[2][2]; long wide;
    static Main none() { return null; }
    void parameters(long first, String second, Object third) {
        for (int which = 0; which < 3; which++) {
            try {
                if (which == 0) second.length();
                if (which == 1) next.wide += first;
                if (which == 2) { third = second; third.hashCode(); }
            } catch (NullPointerException e) { System.out.println(e.getMessage()); }
        }
    }
    public static void main(String[] args) {
        Main self = new Main(), local = null;
        self.parameters(1, null, null);
        int one = 1;
        for (int which = 0; which < 12; which++) {
            try {
                switch (which) {
                    case 0 -> local.numbers[0]++;
                    case 1 -> self.numbers[one] = 3;
                    case 2 -> grid[one][one - 1].next = self;
                    case 3 -> (which > 0 ? local : self).toString();
                    case 4 -> ((Main) (Object) none()).parameters(1L, "", null);
                    case 5 -> none().wide = 5L;
                    case 6 -> { self.next = self; self.next.next.next.next.next.next.numbers[0] = 1; }
                    case 7 -> ((long[]) null)[0] = 1;
                    case 8 -> grid[grid.length - 1][1].wide++;
                    case 9 -> { String[] texts = {null}; texts[0].compareTo("a" + one); }
                    case 10 -> { Integer boxed = null; one += boxed; }
                    default -> new StringBuilder((String) null);
                }
            } catch (NullPointerException e) { System.out.println(e.getMessage()); }
        }
    }
}"""


@pytest.mark.parametrize("debug", ["-g", "-g:none"])
def test_null_messages_equal_hotspots(debug, jdk, hotspot, tmp_path):
    (tmp_path / "Main.java").write_text(NULLS)
    subprocess.run([jdk / "bin" / "javac", debug, "-d", tmp_path / "out", tmp_path / "Main.java"], check=True)
    assert_same_output(jvmlab.load(tmp_path / "out"), hotspot, tmp_path / "saved")
