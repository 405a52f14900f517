def run(method, arguments):
    """Carry out `method`, and yield (pc, locals, stack) before each instruction."""
    pc, stack = 0, []
    slots = arguments + [None] * (method.max_locals - len(arguments))
    while True:
        yield pc, slots, stack
        instruction = method.at(pc)
        pc = instruction.next_pc
        if instruction.opcode.startswith("iload"):
            stack.append(slots[instruction.operands[0]])
        elif instruction.opcode == "ireturn":
            return
        else:
            raise NotImplementedError(instruction.opcode)
