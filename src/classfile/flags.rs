//! Access and property flags (JVMS 4.1, 4.5, 4.6). Some bits mean different things on classes, fields and methods.

pub const PUBLIC: u16 = 0x0001;
pub const PRIVATE: u16 = 0x0002;
pub const PROTECTED: u16 = 0x0004;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
pub const SUPER: u16 = 0x0020;
pub const SYNCHRONIZED: u16 = 0x0020;
pub const VOLATILE: u16 = 0x0040;
pub const BRIDGE: u16 = 0x0040;
pub const TRANSIENT: u16 = 0x0080;
pub const VARARGS: u16 = 0x0080;
pub const NATIVE: u16 = 0x0100;
pub const INTERFACE: u16 = 0x0200;
pub const ABSTRACT: u16 = 0x0400;
pub const STRICT: u16 = 0x0800;
pub const SYNTHETIC: u16 = 0x1000;
pub const ANNOTATION: u16 = 0x2000;
pub const ENUM: u16 = 0x4000;
pub const MODULE: u16 = 0x8000;
/// On a parameter that the language requires, though the source does not have it.
pub const MANDATED: u16 = 0x8000;

/// What a set of flags is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Class,
    InnerClass,
    Field,
    Method,
}

/// Each flag's name after `ACC_`, and where it has a meaning.
pub const NAMES: &[(u16, &str, &[Location])] = {
    use Location::*;
    &[
        (PUBLIC, "public", &[Class, InnerClass, Field, Method]),
        (PRIVATE, "private", &[InnerClass, Field, Method]),
        (PROTECTED, "protected", &[InnerClass, Field, Method]),
        (STATIC, "static", &[InnerClass, Field, Method]),
        (FINAL, "final", &[Class, InnerClass, Field, Method]),
        (SUPER, "super", &[Class]),
        (SYNCHRONIZED, "synchronized", &[Method]),
        (VOLATILE, "volatile", &[Field]),
        (BRIDGE, "bridge", &[Method]),
        (TRANSIENT, "transient", &[Field]),
        (VARARGS, "varargs", &[Method]),
        (NATIVE, "native", &[Method]),
        (INTERFACE, "interface", &[Class, InnerClass]),
        (ABSTRACT, "abstract", &[Class, InnerClass, Method]),
        (STRICT, "strict", &[Method]),
        (SYNTHETIC, "synthetic", &[Class, InnerClass, Field, Method]),
        (ANNOTATION, "annotation", &[Class, InnerClass]),
        (ENUM, "enum", &[Class, InnerClass, Field]),
    ]
};

/// The names of the flags that are set, lowest bit first.
pub fn names(flags: u16, location: Location) -> impl Iterator<Item = &'static str> {
    NAMES.iter().filter(move |row| flags & row.0 != 0 && row.2.contains(&location)).map(|row| row.1)
}
