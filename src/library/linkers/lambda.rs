//! Lambdas and method references: a class that implements the interface, with a field for each
//! captured value and a method that calls the implementation.

use super::*;
use crate::classfile::Opcode::*;

const SERIALIZABLE: i32 = 1;
const HAS_MARKERS: i32 = 2;
const HAS_BRIDGES: i32 = 4;
const NEW_INVOKE_SPECIAL: u8 = 8;

/// The static arguments of `metafactory` or `altMetafactory`.
struct Lambda<'a> {
    site: &'a CallSite<'a>,
    class_name: String,
    /// The interface first, and then the markers.
    interfaces: Vec<&'a str>,
    /// The erased descriptor of the interface's method first, and then the bridges.
    descriptors: Vec<&'a str>,
    /// That descriptor with the lambda's real types.
    instantiated: &'a str,
    kind: u8,
    implementation: u16,
    serializable: bool,
}

pub fn link(vm: &mut State, site: &CallSite) -> Result<Option<Resolved>> {
    let Some(lambda) = Lambda::read(site) else { return Ok(None) };
    // The generated class is trusted, so the host's right to call the implementation is checked here.
    let implementation = vm.resolve_method(site.host.id, lambda.implementation)?;
    let method = vm.area.method(implementation);
    if method.is(flags::STATIC) != (lambda.kind == INVOKE_STATIC) || method.is_signature_polymorphic() {
        return Ok(None);
    }
    for name in &lambda.interfaces {
        let interface = vm.load_from(site.host.id, name)?;
        if !vm.area.class(interface).is_interface() {
            return Ok(None);
        }
    }
    let Some(class) = lambda.write() else { return Ok(None) };
    let (class, method) = site.define(vm, &class)?;
    // A lambda that captures nothing is one object.
    let only_instance = site.descriptor.starts_with("()").then(|| vm.new_object(class));
    Ok(Some(Resolved::Adapter { method, appendix: only_instance.map(|object| vm.heap.hold(object)) }))
}

impl<'a> Lambda<'a> {
    fn read(site: &'a CallSite) -> Option<Lambda<'a>> {
        let pool = site.pool;
        let method_type =
            |index: u16| if let Constant::MethodType(it) = pool.get(index)? { Some(pool.utf8(*it)) } else { None };
        let int = |index: u16| if let Constant::Integer(it) = pool.get(index)? { Some(*it) } else { None };
        let mut arguments = site.arguments.iter().copied();
        let mut descriptors = vec![method_type(arguments.next()?)?];
        let &Constant::MethodHandle(kind @ 5.., implementation) = pool.get(arguments.next()?)? else { return None };
        let instantiated = method_type(arguments.next()?)?;
        let options = arguments.next().map_or(Some(0), int)?;
        let mut interfaces = vec![descriptor::return_type(site.descriptor).strip_prefix('L')?.strip_suffix(';')?];
        for _ in 0..if options & HAS_MARKERS != 0 { int(arguments.next()?)? } else { 0 } {
            let index = arguments.next().filter(|&index| matches!(pool.get(index), Some(Constant::Class(_))))?;
            interfaces.push(pool.class_name(index));
        }
        for _ in 0..if options & HAS_BRIDGES != 0 { int(arguments.next()?)? } else { 0 } {
            descriptors.push(method_type(arguments.next()?)?);
        }
        let serializable = options & SERIALIZABLE != 0;
        if serializable && !interfaces.contains(&"java/io/Serializable") {
            interfaces.push("java/io/Serializable");
        }
        let class_name = format!("{}$$Lambda", site.host.name);
        Some(Lambda { site, class_name, interfaces, descriptors, instantiated, kind, implementation, serializable })
    }

    /// The name and type of each captured value's field.
    fn captures(&self) -> impl Iterator<Item = (String, &'a str)> {
        (1..).map(|number| format!("arg${number}")).zip(descriptor::parameters(self.site.descriptor))
    }

    fn get_capture(&self, code: &mut CodeWriter, (name, ty): &(String, &str)) {
        code.load(OBJECT, 0);
        code.member(Getfield, &self.class_name, name, ty);
    }

    fn write(&self) -> Option<ClassWriter> {
        let mut class = new_class(&self.class_name);
        self.interfaces.iter().for_each(|name| class.interface(name));
        self.captures().for_each(|(name, ty)| class.field(flags::PRIVATE, &name, ty));
        self.write_factory(CodeWriter::new(&mut class));
        for method_descriptor in &self.descriptors {
            self.write_forwarder(CodeWriter::new(&mut class), method_descriptor)?;
        }
        if self.serializable {
            self.write_replacer(CodeWriter::new(&mut class));
        }
        Some(class)
    }

    fn write_factory(&self, mut code: CodeWriter) {
        let locals = descriptor::parameter_slots(self.site.descriptor);
        if locals == 0 {
            code.load(OBJECT, 0);
            code.op(Areturn);
            return code.finish(flags::PRIVATE | flags::STATIC, TARGET, &format!("({OBJECT}){OBJECT}"), 1, 1);
        }
        code.class_op(New, &self.class_name);
        for ((name, ty), (_, slot)) in self.captures().zip(slots(self.site.descriptor, 0)) {
            code.op(Dup);
            code.load(ty, slot);
            code.member(Putfield, &self.class_name, &name, ty);
        }
        code.op(Areturn);
        code.finish(flags::PRIVATE | flags::STATIC, TARGET, self.site.descriptor, 4, locals);
    }

    fn write_forwarder(&self, mut code: CodeWriter, method_descriptor: &str) -> Option<()> {
        let target = self.site.pool.member(self.implementation);
        let owner = descriptor::of_class(target.class_name);
        let constructs = self.kind == NEW_INVOKE_SPECIAL;
        let opcode =
            [Invokevirtual, Invokestatic, Invokespecial, Invokespecial, Invokeinterface].get(self.kind as usize - 5)?;
        let receiver = Some(owner.as_str()).filter(|_| !constructs && *opcode != Invokestatic);
        let mut wanted = receiver.into_iter().chain(descriptor::parameters(target.descriptor));
        if constructs {
            code.class_op(New, target.class_name);
            code.op(Dup);
        }
        for capture in self.captures() {
            wanted.next().filter(|&ty| Type::of(ty) == Type::of(capture.1))?;
            self.get_capture(&mut code, &capture);
        }
        let mut real_types = descriptor::parameters(self.instantiated);
        for (parameter, slot) in slots(method_descriptor, 1) {
            let real = real_types.next().filter(|&real| Type::of(real) == Type::of(parameter))?;
            code.load(parameter, slot);
            convert(&mut code, parameter, real)?;
            let wanted = wanted.next()?;
            if Type::of(real) != Type::Reference || Type::of(wanted) != Type::Reference {
                convert(&mut code, real, wanted)?;
            }
        }
        if matches!(self.site.pool.get(self.implementation)?, Constant::InterfaceMethodref(..)) {
            code.interface_member(*opcode, target.class_name, target.name, target.descriptor);
        } else {
            code.member(*opcode, target.class_name, target.name, target.descriptor);
        }
        let result = descriptor::return_type(method_descriptor);
        if result != "V" {
            convert(&mut code, if constructs { &owner } else { descriptor::return_type(target.descriptor) }, result)?;
        }
        code.return_value(result);
        let (stack, locals) =
            (descriptor::parameter_slots(target.descriptor) + 4, descriptor::parameter_slots(method_descriptor) + 1);
        code.finish(flags::PUBLIC, self.site.name, method_descriptor, stack, locals);
        (wanted.next().is_none() && real_types.next().is_none()).then_some(())
    }

    /// `writeReplace`, by which a lambda is serialised as a description of itself.
    fn write_replacer(&self, mut code: CodeWriter) {
        const FORM: &str = "java/lang/invoke/SerializedLambda";
        let target = self.site.pool.member(self.implementation);
        code.class_op(New, FORM);
        code.op(Dup);
        code.class_op(Ldc, &self.site.host.name);
        [self.interfaces[0], self.site.name, self.descriptors[0]].iter().for_each(|text| push_text(&mut code, text));
        code.int(self.kind.into());
        [target.class_name, target.name, target.descriptor, self.instantiated]
            .iter()
            .for_each(|text| push_text(&mut code, text));
        code.int(self.captures().count() as i32);
        code.class_op(Anewarray, "java/lang/Object");
        for (index, capture) in (0..).zip(self.captures()) {
            code.op(Dup);
            code.int(index);
            self.get_capture(&mut code, &capture);
            convert(&mut code, capture.1, OBJECT);
            code.op(Aastore);
        }
        code.member(
            Invokespecial,
            FORM,
            "<init>",
            &format!("(Ljava/lang/Class;{}I{}[{OBJECT})V", STRING.repeat(3), STRING.repeat(4)),
        );
        code.op(Areturn);
        code.finish(flags::PRIVATE | flags::FINAL, "writeReplace", &format!("(){OBJECT}"), 16, 1);
    }
}

/// Casts, boxes, unboxes or widens the value on the stack, if Java allows that.
fn convert(code: &mut CodeWriter, from: &str, to: &str) -> Option<()> {
    let boxed = |ty: &str| Type::boxed_by(ty.strip_prefix('L')?.strip_suffix(';')?);
    match (Type::of(from), Type::of(to)) {
        (Type::Void, _) => return None,
        (Type::Reference, Type::Reference) if from == to || to == OBJECT => {}
        (Type::Reference, Type::Reference) => code.class_op(Checkcast, descriptor::class_name(to)?),
        (Type::Reference, wanted) => {
            let ty = boxed(from).unwrap_or(wanted);
            let holder = if boxed(from).is_some() || matches!(ty, Type::Boolean | Type::Char) {
                ty.box_class()
            } else {
                "java/lang/Number"
            };
            convert(code, from, &descriptor::of_class(holder))?;
            let getter = format!("{}Value", descriptor::java_name(ty.descriptor()));
            code.member(Invokevirtual, holder, &getter, &format!("(){}", ty.descriptor()));
            convert(code, ty.descriptor(), to)?;
        }
        (given, Type::Reference) => {
            let ty = boxed(to).unwrap_or(given);
            convert(code, from, ty.descriptor())?;
            code.member(Invokestatic, ty.box_class(), "valueOf", &format!("({})L{};", ty.descriptor(), ty.box_class()));
        }
        (given, wanted) => {
            given.widen(0, wanted)?;
            match (given, wanted) {
                _ if given == wanted => {}
                (Type::Float, _) => code.op(F2d),
                (Type::Long, _) => code.op(if wanted == Type::Float { L2f } else { L2d }),
                (_, Type::Long) => code.op(I2l),
                (_, Type::Float) => code.op(I2f),
                (_, Type::Double) => code.op(I2d),
                _ => {}
            }
        }
    }
    Some(())
}
