def run(method, arguments):
    variables, stack, i = arguments + [0] * (method.max_locals - len(arguments)), [], method.at(0)
    while i.opcode != "ireturn":
        yield i.pc, variables, stack
        op, jump = i.opcode, False
        if "const" in op or "push" in op:
            stack.append(i.operands[0])
        elif "load" in op:
            stack.append(variables[i.operands[0]])
        elif "store" in op:
            variables[i.operands[0]] = stack.pop()
        elif op == "iinc":
            variables[i.operands[0]] += i.operands[1]
        elif op in ("goto", "ifeq"):
            jump = op == "goto" or stack.pop() == 0
        elif op == "if_icmpgt":
            jump = stack.pop(-2) > stack.pop()
        else:
            a, b = stack[-2:]
            stack[-2:] = [{"iadd": a + b, "isub": a - b, "imul": a * b, "idiv": a // b, "irem": a % b}[op]]
        i = method.at(i.operands[0] if jump else i.next_pc)
    yield i.pc, variables, stack
