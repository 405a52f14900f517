from itertools import count

OPCODES = {"+": "iadd", "-": "isub", "*": "imul", "/": "idiv"}


def generate(statements):
    """Return the Jasmin text of a class Main that carries out `statements`."""
    code, slots, labels = [], {}, count()

    def emit(node):
        """Append the code for `node`, and return how deep a stack it needs."""
        match node:
            case int():
                code.append(f"ldc {node}")
            case str():
                code.append(f"iload {slots[node]}")
            case ("read",):
                code.append("invokestatic Io/read()I")
            case ("set", name, value):
                depth = emit(value)
                code.append(f"istore {slots.setdefault(name, len(slots) + 1)}")
                return depth
            case ("print", value):
                depth = emit(value)
                code.append("invokestatic Io/print(I)V")
                return depth
            case ("while", condition, body):
                n = next(labels)
                code.append(f"Test{n}:")
                depth = emit(condition)
                code.append(f"ifeq Done{n}")
                depth = max([depth, *map(emit, body)])
                code.extend([f"goto Test{n}", f"Done{n}:"])
                return depth
            case (operator, left, right):
                depth = max(emit(left), 1 + emit(right))  # The left value waits under the right one.
                code.append(OPCODES[operator])
                return depth
        return 1

    stack = max(map(emit, statements), default=0)
    head = [".class public Main", ".super java/lang/Object", ".method public static main([Ljava/lang/String;)V"]
    return "\n".join(
        [*head, f".limit stack {stack}", f".limit locals {len(slots) + 1}", *code, "return", ".end method"]
    )
