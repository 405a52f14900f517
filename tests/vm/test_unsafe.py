"""`sun.misc.Unsafe` works inside an object, and can neither leave it nor forge a reference."""

import pytest

import jvmlab

PROGRAM = """
import sun.misc.Unsafe;
public class Main {{
    static Object shared = "shared";
    Object reference = "text";
    int number = 7;
    public static void main(String[] args) throws Exception {{
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        Main main = new Main();
        long reference = unsafe.objectFieldOffset(Main.class.getDeclaredField("reference"));
        long number = unsafe.objectFieldOffset(Main.class.getDeclaredField("number"));
        long shared = unsafe.staticFieldOffset(Main.class.getDeclaredField("shared"));
        System.out.print(unsafe.getInt(main, number) + " " + unsafe.getObject(main, reference) + " ");
        System.out.print(unsafe.getObject(Main.class, shared) + " ");
        try {{ {misuse}; }} catch (InternalError e) {{ System.out.print("refused"); }}
        System.gc();
    }}
}}"""


@pytest.mark.parametrize(
    "misuse",
    [
        "unsafe.putInt(main, reference, 0x7ffffff)",
        "unsafe.putByte(main, reference + 3, (byte) 1)",
        "unsafe.getObject(main, number)",
        "unsafe.putInt(Main.class, shared, 0x7ffffff)",
        "unsafe.putInt(new Object[1], 16L, 0x7ffffff)",
        "unsafe.getObject(new int[] {0x7ffffff}, 16L)",
        "unsafe.putInt(new int[1], 12L, 1000)",
        "unsafe.getLong(main, 4096L)",
        "unsafe.getLong(main, -8L)",
        "unsafe.getLong(0x7fff0000L)",
    ],
)
def test_misuse_throws(misuse):
    result = jvmlab.compile(PROGRAM.format(misuse=misuse)).run()
    assert (result.stdout, result.exit_code) == ("7 text shared refused", 0)
