//! The helpful message of a `NullPointerException`: what the instruction could not do, and which
//! expression was null. The expression is rebuilt by following the operand back to what pushed it.

use crate::classfile::Opcode::{self, *};
use crate::classfile::{ConstantPool, Instruction, MemberRef, Operand, descriptor, flags};
use crate::runtime::Method;
use crate::verify::Flow;

/// How deeply an expression is spelt out.
const MAX_DETAIL: usize = 5;
const ARRAY_TYPES: [&str; 8] = ["int", "long", "float", "double", "object", "byte/boolean", "char", "short"];

pub fn describe(method: &Method, node: usize) -> Option<String> {
    let flow = &method.body().flow;
    let mut predecessors = vec![Vec::new(); flow.nodes.len()];
    for (index, from) in flow.nodes.iter().enumerate().filter(|(_, node)| node.reachable) {
        let next = from.instruction.opcode.falls_through().then_some(index + 1);
        next.into_iter()
            .chain(flow.jumps(index))
            .filter(|&to| to < flow.nodes.len())
            .for_each(|to| predecessors[to].push(index));
    }
    let analysis = Analysis { method, flow, pool: &method.file().pool, predecessors };
    let (action, above) = analysis.action(&flow.nodes[node].instruction)?;
    let Some(source) = analysis.source(node, above) else { return Some(action) };
    Some(match (analysis.expression(source, node, 0), flow.nodes[source].instruction.opcode) {
        (None, _) => action,
        (Some(call), Invokevirtual | Invokespecial | Invokestatic | Invokeinterface) => {
            format!("{action} because the return value of \"{call}\" is null")
        }
        (Some(expression), _) => format!("{action} because \"{expression}\" is null"),
    })
}

struct Analysis<'a> {
    method: &'a Method,
    flow: &'a Flow,
    pool: &'a ConstantPool,
    predecessors: Vec<Vec<usize>>,
}

fn between(opcode: Opcode, first: Opcode, last: Opcode) -> Option<usize> {
    (first as u8..=last as u8).contains(&(opcode as u8)).then(|| opcode as usize - first as usize)
}

fn short_name(java_name: String) -> String {
    ["Object", "String"].iter().fold(java_name, |name, simple| match name.strip_prefix("java.lang.") {
        Some(rest) if rest.trim_end_matches("[]") == *simple => rest.to_string(),
        _ => name,
    })
}

fn method_name(method: MemberRef) -> String {
    let parameters: Vec<_> =
        descriptor::parameters(method.descriptor).map(|it| short_name(descriptor::java_name(it))).collect();
    format!("{}.{}({})", short_name(method.class_name.replace('/', ".")), method.name, parameters.join(", "))
}

impl Analysis<'_> {
    fn member(&self, instruction: &Instruction) -> MemberRef<'_> {
        self.pool.member(instruction.pool_index())
    }

    /// What failed, and how many words lie above the null on the operand stack.
    fn action(&self, instruction: &Instruction) -> Option<(String, u16)> {
        let (opcode, member) = (instruction.opcode, || self.member(instruction));
        if let Some(index) = between(opcode, Iaload, Saload) {
            return Some((format!("Cannot load from {} array", ARRAY_TYPES[index]), 1));
        } else if let Some(index) = between(opcode, Iastore, Sastore) {
            return Some((
                format!("Cannot store to {} array", ARRAY_TYPES[index]),
                2 + u16::from(matches!(opcode, Lastore | Dastore)),
            ));
        }
        Some(match opcode {
            Arraylength => ("Cannot read the array length".into(), 0),
            Athrow => ("Cannot throw exception".into(), 0),
            Monitorenter => ("Cannot enter synchronized block".into(), 0),
            Monitorexit => ("Cannot exit synchronized block".into(), 0),
            Getfield => (format!("Cannot read field \"{}\"", member().name), 0),
            Putfield => (format!("Cannot assign field \"{}\"", member().name), descriptor::width(member().descriptor)),
            Invokevirtual | Invokespecial | Invokeinterface if member().name != "<init>" => (
                format!("Cannot invoke \"{}\"", method_name(member())),
                descriptor::parameter_slots(member().descriptor),
            ),
            _ => return None,
        })
    }

    /// The one instruction that pushed the word with `above` words over it at `node`.
    fn source(&self, node: usize, above: u16) -> Option<usize> {
        let (mut work, mut seen, mut found) = (vec![(node, above)], rustc_hash::FxHashSet::default(), None);
        while let Some((node, above)) = work.pop() {
            for &before in self.predecessors[node].iter().filter(|&&before| seen.insert((before, node, above))) {
                let instruction = &self.flow.nodes[before].instruction;
                let (copied, under) = match instruction.opcode {
                    Dup => (1, 0),
                    DupX1 => (1, 1),
                    DupX2 => (1, 2),
                    Dup2 => (2, 0),
                    Dup2X1 => (2, 1),
                    Dup2X2 => (2, 2),
                    _ => (0, 0),
                };
                match instruction.opcode {
                    _ if above < copied + under => work.push((before, above)),
                    _ if copied > 0 && above < 2 * copied + under => work.push((before, above - copied - under)),
                    Swap if above < 2 => work.push((before, 1 - above)),
                    Checkcast => work.push((before, above)),
                    _ if copied == 0 && above < self.pushes(instruction) => {
                        if found.replace(before).is_some_and(|other| other != before) {
                            return None;
                        }
                    }
                    _ => work.push((
                        before,
                        (above + self.flow.nodes[before].depth).checked_sub(self.flow.nodes[node].depth)?,
                    )),
                }
            }
        }
        found
    }

    fn pushes(&self, instruction: &Instruction) -> u16 {
        match instruction.opcode {
            Getfield | Getstatic => descriptor::width(self.member(instruction).descriptor),
            Putfield | Putstatic => 0,
            opcode if opcode.is_invoke() => {
                descriptor::width(descriptor::return_type(self.member(instruction).descriptor))
            }
            opcode => opcode.stack_effect().map_or(1, |effect| effect.pushed),
        }
    }

    /// The expression that the instruction `node` evaluates for the instruction `user`.
    fn expression(&self, node: usize, user: usize, depth: usize) -> Option<String> {
        let instruction = &self.flow.nodes[node].instruction;
        let operand = |above| {
            self.source(node, above)
                .filter(|_| depth + 1 < MAX_DETAIL)
                .and_then(|it| self.expression(it, node, depth + 1))
        };
        let opcode = instruction.opcode.general();
        Some(match (opcode, &instruction.operand) {
            (Iload | Aload, &Operand::Local(slot)) => self.local(slot, instruction.pc, user),
            (AconstNull, _) => "null".into(),
            (Bipush | Sipush, Operand::Int(value)) => value.to_string(),
            (Iaload | Aaload, _) => {
                format!("{}[{}]", operand(1).unwrap_or("...".into()), operand(0).unwrap_or("...".into()))
            }
            (Getstatic, _) => {
                let field = self.member(instruction);
                format!("{}.{}", short_name(field.class_name.replace('/', ".")), field.name)
            }
            (Getfield, _) => operand(0).map_or(String::new(), |object| object + ".") + self.member(instruction).name,
            (Invokevirtual | Invokespecial | Invokestatic | Invokeinterface, _) => {
                method_name(self.member(instruction))
            }
            _ => (between(opcode, IconstM1, Iconst5)? as i32 - 1).to_string(),
        })
    }

    fn local(&self, slot: u16, pc: u16, user: usize) -> String {
        let variables =
            self.method.file().code(self.method.member()).map(|code| code.local_variables()).unwrap_or_default();
        if let Some(variable) =
            variables.iter().find(|it| it.slot == slot && pc >= it.start_pc && pc - it.start_pc <= it.length)
        {
            return self.pool.utf8(variable.name).to_string();
        }
        let stores = |instruction: &Instruction| {
            between(instruction.opcode.general(), Istore, Astore).is_some()
                && instruction.operand == Operand::Local(slot)
        };
        let is_parameter = !self.flow.nodes[..user].iter().any(|node| stores(&node.instruction));
        let first = u16::from(!self.method.is(flags::STATIC));
        let starts = descriptor::parameters(self.method.descriptor())
            .scan(first, |next, it| Some(std::mem::replace(next, *next + descriptor::width(it))));
        match starts.into_iter().position(|start| start == slot).filter(|_| is_parameter) {
            None if is_parameter && slot < first => "this".to_string(),
            None => format!("<local{slot}>"),
            Some(index) => format!("<parameter{}>", index + 1),
        }
    }
}
