def lines(node, path):
    if not isinstance(node, tuple):
        yield f"ldc {node}" if isinstance(node, int) else f"iload {ord(node)}"
    elif node[0] == "while":
        yield from [f"{path}top:", *lines(node[1], path), f"ifeq {path}end"]
        for number, inner in enumerate(node[2]):
            yield from lines(inner, f"{path}_{number}")
        yield from [f"goto {path}top", f"{path}end:"]
    elif node[0] == "set":
        yield from [*lines(node[2], path), f"istore {ord(node[1])}"]
    else:
        for operand in node[1:]:
            yield from lines(operand, path)
        calls = {"read": "invokestatic Io/read()I", "print": "invokestatic Io/print(I)V"}
        yield calls.get(node[0]) or ["iadd", "isub", "imul", "idiv"]["+-*/".index(node[0])]


def generate(statements):
    text = ".class Main\n.super java/lang/Object\n.method public static main([Ljava/lang/String;)V\n"
    text += ".limit stack 2 ; an operator has two operands\n"
    for number, node in enumerate(statements):
        text += "".join(f"{line}\n" for line in lines(node, f"L{number}"))
    return text + "return\n.end method\n"
