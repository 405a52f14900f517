from operator import add, floordiv, mul, sub


def run(method, arguments):
    stack = []
    for instruction in method.instructions:
        yield instruction.pc, arguments, stack
        function = {"iadd": add, "isub": sub, "imul": mul, "idiv": floordiv}.get(instruction.opcode)
        if function:
            stack.append(function(stack.pop(), stack.pop()))
        elif instruction.opcode.startswith("iload"):
            stack.append(arguments[instruction.operands[0]])
        elif instruction.operands:
            stack.append(instruction.operands[0])
