def expression(e):
    if isinstance(e, int):
        return f"ldc {e}\n"
    if isinstance(e, str):
        return f"iload {ord(e)}\n"
    if e[0] == "read":
        return "invokestatic Io/read()I\n"
    return expression(e[1]) + expression(e[2]) + {"+": "iadd\n", "-": "isub\n", "*": "imul\n", "/": "idiv\n"}[e[0]]


def statement(s):
    if s[0] == "set":
        return f"{expression(s[2])}istore {ord(s[1])}\n"
    if s[0] == "print":
        return f"{expression(s[1])}invokestatic Io/print(I)V\n"
    return f"A{id(s)}:\n{expression(s[1])}ifeq B{id(s)}\n{''.join(map(statement, s[2]))}goto A{id(s)}\nB{id(s)}:\n"


def generate(statements):
    return f""".class Main
.super java/lang/Object
.method public static main([Ljava/lang/String;)V
.limit stack 100
.limit locals 200
{"".join(map(statement, statements))}return
.end method"""
