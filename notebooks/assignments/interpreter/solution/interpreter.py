import operator


def wrap(value):
    """The low 32 bits, as a signed number."""
    return (value + 2**31) % 2**32 - 2**31


def divide(a, b):
    quotient = abs(a) // abs(b)
    return quotient if (a < 0) == (b < 0) else -quotient


ARITHMETIC = {
    "iadd": operator.add,
    "isub": operator.sub,
    "imul": operator.mul,
    "idiv": divide,
    "irem": lambda a, b: a - divide(a, b) * b,
}


def run(method, arguments):
    """Carry out `method`, and yield (pc, locals, stack) before each instruction."""
    pc, stack = 0, []
    slots = arguments + [None] * (method.max_locals - len(arguments))
    while True:
        yield pc, slots, stack
        instruction = method.at(pc)
        pc = instruction.next_pc
        match instruction.opcode.partition("_")[0], *instruction.operands:
            case "iconst" | "bipush" | "sipush", value:
                stack.append(value)
            case "iload", slot:
                stack.append(slots[slot])
            case "istore", slot:
                slots[slot] = stack.pop()
            case "iinc", slot, amount:
                slots[slot] = wrap(slots[slot] + amount)
            case "goto", target:
                pc = target
            case name, target:  # `ifle` compares with zero, and `if_icmple` compares two values.
                right = stack.pop() if name == "if" else 0
                if getattr(operator, instruction.opcode[-2:])(stack.pop(), right):
                    pc = target
            case ("ireturn",):
                return
            case (name,):
                right = stack.pop()
                stack.append(wrap(ARITHMETIC[name](stack.pop(), right)))
