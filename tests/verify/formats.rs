//! The rules on names and flags, which change from version to version, against HotSpot.

use jvmlab::classfile::{ClassWriter, CodeWriter, MemberWriter, Opcode, flags};

use crate::hotspot::{Case, compare};
use crate::random::{cases, generator, pick};

const VERSIONS: [u16; 10] = [45, 47, 48, 49, 50, 51, 52, 60, 61, 69];

fn method(class: &mut ClassWriter, flags: u16, name: &str, descriptor: &str) {
    if flags & (flags::ABSTRACT | flags::NATIVE) == 0 {
        let mut code = CodeWriter::new(class);
        code.op(Opcode::AconstNull);
        code.op(Opcode::Athrow);
        code.finish(flags, name, descriptor, 1, 300);
    } else {
        let method = MemberWriter::new(&mut class.pool, flags, name, descriptor);
        class.methods.push(method);
    }
}

#[test]
fn names() {
    let pieces =
        ["a", "b", "$", "1", "/", "/", ".", ";", "[", "<", ">", "(", ")", "-", " ", "é", "类", "<init>", "<clinit>"];
    let mut random = generator();
    let case = |_| {
        let name: String = (0..random.u8(..4)).map(|_| *pick(&mut random, &pieces)).collect();
        let (version, role) = (*pick(&mut random, &VERSIONS), random.u8(..8));
        let mut class = ClassWriter::new(version, flags::PUBLIC, "Sample", "java/lang/Object");
        match role {
            0 => _ = class.pool.class(&name),
            1 => _ = class.pool.class(&format!("[L{name};")),
            2 => class.field(0, &name, "I"),
            3 => class.field(0, "field", &format!("L{name};")),
            4 => method(
                &mut class,
                flags::STATIC * random.u16(..2),
                &name,
                random.choice(["()V", "()I", "(I)V"]).unwrap(),
            ),
            5 => method(&mut class, 0, "method", &format!("(L{name};)V")),
            _ => _ = class.pool.method_ref("Sample", &name, random.choice(["()V", "()I", "I"]).unwrap(), role == 6),
        }
        Case { bytes: class.finish().unwrap(), story: format!("{name:?} in role {role}, version {version}") }
    };
    compare("names", &(0..cases(3000)).map(case).collect::<Vec<_>>());
}

#[test]
fn modifiers() {
    let mut random = generator();
    let case = |_| {
        let bits = (0..random.u8(1..5)).fold(0, |bits, _| bits | 1 << random.u8(..15));
        let (version, role) = (*pick(&mut random, &VERSIONS), random.u8(..5));
        let (kind, usual_field, usual_method) = *pick(&mut random, &[(0, 0, 0), (0x0600, 0x0019, 0x0401)]);
        let mut class =
            ClassWriter::new(version, if role == 0 { kind ^ bits } else { kind }, "Sample", "java/lang/Object");
        match role {
            0 => {}
            1 => class.field(usual_field ^ bits, "field", "I"),
            2 => method(&mut class, usual_method ^ bits, "method", "()V"),
            3 => method(&mut class, bits, "<init>", "()V"),
            _ => method(&mut class, flags::STATIC ^ bits, "<clinit>", "()V"),
        }
        Case {
            bytes: class.finish().unwrap(),
            story: format!("{bits:#x} in role {role} of {kind:#x}, version {version}"),
        }
    };
    compare("modifiers", &(0..cases(3000)).map(case).collect::<Vec<_>>());
}
