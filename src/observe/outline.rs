//! What is the same each time a method is at one instruction: the line, and the kind and name of each slot.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::names;
use crate::classfile::{ClassFile, Operand, descriptor};
use crate::runtime::{Class, Method, MethodArea, MethodId};
use crate::verify::{Flow, Kind, Node};

/// A local variable or a field, as the source declares it.
#[derive(PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    pub declared_type: String,
}

impl Variable {
    /// The one copy with this name and type, which is kept for good. Programs have few between them, and a hook
    /// copies slots too often to count references.
    pub(super) fn intern(name: &str, descriptor: &str) -> &'static Variable {
        static ALL: Mutex<FxHashSet<&Variable>> = Mutex::new(FxHashSet::with_hasher(FxBuildHasher));
        let variable = Variable { name: name.to_owned(), declared_type: descriptor::java_name(descriptor) };
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(&variable).copied().unwrap_or_else(|| {
            let kept = &*Box::leak(Box::new(variable));
            all.insert(kept);
            kept
        })
    }
}

/// A slot without its value.
pub struct Label {
    pub kind: Kind,
    pub variable: Option<&'static Variable>,
    pub stale: bool,
}

pub struct Layout {
    pub locals: Vec<Label>,
    /// One for each word.
    pub stack: Vec<Kind>,
}

/// A method, with what has been worked out about its instructions so far. They are numbered as in its flow graph.
pub struct Outline {
    pub class: Arc<Class>,
    /// Its place among the methods of its class.
    pub index: usize,
    lines: Box<[OnceLock<Option<u16>>]>,
    layouts: Box<[OnceLock<Layout>]>,
}

impl Outline {
    pub fn new(area: &MethodArea, id: MethodId) -> Outline {
        let method = area.method(id);
        let nodes = if method.has_code() { method.body().flow.nodes.len() } else { 0 };
        Outline {
            class: area.owner(id).clone(),
            index: method.index.into(),
            lines: vec![OnceLock::new(); nodes].into(),
            layouts: (0..nodes).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn method(&self) -> &Method {
        &self.class.methods[self.index]
    }

    pub fn file(&self) -> &Arc<ClassFile> {
        self.class.file()
    }

    /// `Class.name`, with the descriptor if it is overloaded.
    pub fn name(&self) -> String {
        names::method_name(self.file(), self.index)
    }

    /// `None` in a native method.
    pub fn node(&self, node: usize) -> Option<&Node> {
        (node < self.lines.len()).then(|| &self.method().body().flow.nodes[node])
    }

    pub fn pc(&self, node: usize) -> Option<u16> {
        self.node(node).map(|node| node.instruction.pc)
    }

    /// The line of the text that the user wrote.
    pub fn line(&self, node: usize) -> Option<u16> {
        let find = || self.file().code(self.method().member())?.written_line_at(self.pc(node)?);
        *self.lines.get(node)?.get_or_init(find)
    }

    pub(super) fn layout(&self, node: usize) -> Option<&Layout> {
        Some(self.layouts.get(node)?.get_or_init(|| self.lay_out(node)))
    }

    fn lay_out(&self, node: usize) -> Layout {
        let (method, file, pc) = (self.method(), self.file(), self.pc(node).unwrap_or(0));
        let kinds = method.body().flow.kinds(file, method.member(), node);
        let mut locals: Vec<_> =
            kinds.locals.iter().map(|&kind| Label { kind, variable: None, stale: false }).collect();
        let rows = file.code(method.member()).map(|code| code.local_variables()).unwrap_or_default();
        for row in rows.iter().filter(|row| row.start_pc <= pc) {
            let (Some(label), ty) = (locals.get_mut(usize::from(row.slot)), file.pool.utf8(row.descriptor)) else {
                continue;
            };
            if pc - row.start_pc < row.length {
                label.variable = Some(Variable::intern(file.pool.utf8(row.name), ty));
            }
            // A value of another kind is one of the compiler's temporaries, which has taken the slot over.
            label.stale = label.variable.is_none() && (label.stale || label.kind == kind_of(ty));
        }
        // javac writes no row for a variable whose scope ends where it is set. Such a slot is known by being dead.
        let unnamed = locals.iter_mut().enumerate().skip(method.argument_slots());
        for (slot, label) in unnamed.filter(|(_, it)| it.variable.is_none() && it.kind != Kind::Top && !it.stale) {
            label.stale = self.is_from_java() && !is_live(&method.body().flow, node, slot);
        }
        Layout { locals, stack: kinds.stack }
    }

    /// Whether the class was compiled from Java, with the names of its variables.
    fn is_from_java(&self) -> bool {
        let file = self.file();
        let has_names = |method| file.code(method).is_some_and(|code| !code.local_variables().is_empty());
        file.written_file().is_some_and(|name| name.ends_with(".java")) && file.methods.iter().any(has_names)
    }
}

/// Whether some path from the instruction `start` reads `slot` before it writes it.
fn is_live(flow: &Flow, start: usize, slot: usize) -> bool {
    let (mut work, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    while let Some(node) = work.pop() {
        let instruction = &flow.nodes[node].instruction;
        match instruction.operand {
            Operand::Local(used) | Operand::Increment { local: used, .. } if usize::from(used) == slot => {
                // Of the instructions that name a slot, only a store pops anything.
                if instruction.opcode.stack_effect().is_some_and(|effect| effect.popped == 0) {
                    return true;
                }
            }
            _ => {
                let handlers = flow.guards(node).map(|handler| flow.target(node, handler.handler_pc));
                let next = instruction.opcode.falls_through().then_some(node + 1);
                work.extend(flow.jumps(node).chain(handlers).chain(next).filter(|&next| seen.insert(next)));
            }
        }
    }
    false
}

/// What a slot holds for a variable of this descriptor.
pub fn kind_of(descriptor: &str) -> Kind {
    match descriptor {
        "J" => Kind::Long,
        "F" => Kind::Float,
        "D" => Kind::Double,
        "B" | "C" | "I" | "S" | "Z" => Kind::Int,
        _ => Kind::Reference,
    }
}
