//! A record's `toString`, `hashCode` and `equals`.

use super::*;
use crate::classfile::Opcode::*;

const GET_FIELD: u8 = 1;
const BUILDER: &str = "java/lang/StringBuilder";

pub fn link(vm: &mut State, site: &CallSite) -> Result<Option<Resolved>> {
    let record = &*site.host.name;
    let getter = |&index: &u16| {
        let (kind, field) =
            matches!(site.pool.get(index)?, Constant::MethodHandle(..)).then(|| handle_target(site.pool, index))?;
        (kind == GET_FIELD && field.class_name == record).then_some(field)
    };
    let Some(fields) = site.arguments.iter().skip(2).map(getter).collect::<Option<Vec<_>>>() else { return Ok(None) };
    let Some(&Constant::String(names)) = site.arguments.get(1).and_then(|&index| site.pool.get(index)) else {
        return Ok(None);
    };
    if !site.pool.utf8(names).split_terminator(';').eq(fields.iter().map(|field| field.name)) {
        return Ok(None);
    }
    let mut class = new_class(&format!("{record}$$Record"));
    let mut code = CodeWriter::new(&mut class);
    match (site.name, site.descriptor.strip_prefix(&format!("(L{record};"))) {
        ("toString", Some(")Ljava/lang/String;")) => to_string(&mut code, site.host, &fields),
        ("hashCode", Some(")I")) => hash_code(&mut code, &fields),
        ("equals", Some("Ljava/lang/Object;)Z")) => equals(&mut code, record, &fields),
        _ => return Ok(None),
    }
    code.finish(flags::STATIC, TARGET, site.descriptor, 4, 2);
    site.adapter(vm, &class)
}

fn get(code: &mut CodeWriter, slot: u16, field: &MemberRef) {
    code.load(OBJECT, slot);
    code.member(Getfield, field.class_name, field.name, field.descriptor);
}

fn to_string(code: &mut CodeWriter, record: &Class, fields: &[MemberRef]) {
    let nested_name =
        record.inner_class_entry().filter(|entry| entry.name != 0).map(|entry| record.file().pool.utf8(entry.name));
    let append =
        |code: &mut CodeWriter| code.member(Invokevirtual, BUILDER, "append", &format!("({STRING})L{BUILDER};"));
    code.class_op(New, BUILDER);
    code.op(Dup);
    push_text(code, &format!("{}[", nested_name.or(record.name.rsplit('/').next()).unwrap_or_default()));
    code.member(Invokespecial, BUILDER, "<init>", &format!("({STRING})V"));
    for (index, field) in fields.iter().enumerate() {
        push_text(code, &format!("{}{}=", if index == 0 { "" } else { ", " }, field.name));
        append(code);
        get(code, 0, field);
        stringify(code, field.descriptor);
        append(code);
    }
    push_text(code, "]");
    append(code);
    code.member(Invokevirtual, BUILDER, "toString", &format!("(){STRING}"));
    code.op(Areturn);
}

fn hash_code(code: &mut CodeWriter, fields: &[MemberRef]) {
    code.int(0);
    for field in fields {
        code.int(31);
        code.op(Imul);
        get(code, 0, field);
        match Type::of(field.descriptor) {
            Type::Reference => code.member(Invokestatic, "java/util/Objects", "hashCode", &format!("({OBJECT})I")),
            Type::Int | Type::Short | Type::Byte | Type::Char => {}
            ty => code.member(Invokestatic, ty.box_class(), "hashCode", &format!("({})I", field.descriptor)),
        }
        code.op(Iadd);
    }
    code.op(Ireturn);
}

fn equals(code: &mut CodeWriter, record: &str, fields: &[MemberRef]) {
    let (same, different) = (code.label(), code.label());
    code.load(OBJECT, 0);
    code.load(OBJECT, 1);
    code.branch(IfAcmpeq, same);
    code.load(OBJECT, 1);
    code.class_op(Instanceof, record);
    code.branch(Ifeq, different);
    // The library compares the last component first.
    for field in fields.iter().rev() {
        get(code, 0, field);
        get(code, 1, field);
        let unless = match Type::of(field.descriptor) {
            Type::Reference => {
                code.member(Invokestatic, "java/util/Objects", "equals", &format!("({OBJECT}{OBJECT})Z"));
                Ifeq
            }
            ty @ (Type::Long | Type::Float | Type::Double) => {
                code.member(Invokestatic, ty.box_class(), "compare", &format!("({0}{0})I", field.descriptor));
                Ifne
            }
            _ => IfIcmpne,
        };
        code.branch(unless, different);
    }
    for (label, answer) in [(same, 1), (different, 0)] {
        code.place(label);
        code.int(answer);
        code.op(Ireturn);
    }
}
