//! The classes and fields that the VM uses too often to look them up by name.

use super::*;

#[derive(Clone, Copy, Default)]
pub struct Known {
    pub string: ClassId,
    pub class: ClassId,
    pub throwable: ClassId,
    pub string_value: usize,
    pub string_coder: usize,
    pub referent: usize,
    pub message: usize,
    pub cause: usize,
    /// Two fields of `Throwable`, each with the static field that holds its first value.
    pub unset_fields: [(usize, usize); 2],
    pub backtrace: usize,
    pub trace_depth: usize,
    pub integers: Boxes,
    pub longs: Boxes,
    /// From a `MethodHandle` to its `LambdaForm`, that form's `MemberName`, and its `ResolvedMethodName`.
    pub handle_form: usize,
    pub form_entry: usize,
    pub member_method: usize,
    /// The unnamed module of the bootstrap loader.
    pub boot_module: Handle,
    /// The `ProtectionDomain` of the program's classes.
    pub program_domain: Handle,
}

/// A box class, and the static field with its cache of small values.
#[derive(Clone, Copy, Default)]
pub struct Boxes {
    pub class: ClassId,
    pub cache: usize,
}

impl State {
    /// Loads the classes without which no Java code can run.
    pub fn load_first_classes(&mut self) -> Result<()> {
        self.create_first_classes()?;
        let mut offset = |class, name| -> Result<usize> {
            let class = self.library_class(class)?;
            Ok(self.offset_of(class, name))
        };
        self.known = Known {
            string_value: offset("java/lang/String", "value")?,
            string_coder: offset("java/lang/String", "coder")?,
            referent: offset("java/lang/ref/Reference", "referent")?,
            message: offset("java/lang/Throwable", "detailMessage")?,
            cause: offset("java/lang/Throwable", "cause")?,
            backtrace: offset("java/lang/Throwable", "backtrace")?,
            trace_depth: offset("java/lang/Throwable", "depth")?,
            handle_form: offset("java/lang/invoke/MethodHandle", "form")?,
            form_entry: offset("java/lang/invoke/LambdaForm", "vmentry")?,
            member_method: offset("java/lang/invoke/MemberName", "method")?,
            string: self.library_class("java/lang/String")?,
            class: self.library_class("java/lang/Class")?,
            throwable: self.library_class("java/lang/Throwable")?,
            integers: self.boxes("java/lang/Integer", "java/lang/Integer$IntegerCache")?,
            longs: self.boxes("java/lang/Long", "java/lang/Long$LongCache")?,
            ..Known::default()
        };
        let throwable = self.known.throwable;
        self.known.unset_fields = [("stackTrace", "UNASSIGNED_STACK"), ("suppressedExceptions", "SUPPRESSED_SENTINEL")]
            .map(|(field, value)| (self.offset_of(throwable, field), self.static_offset(throwable, value)));
        Ok(())
    }

    fn boxes(&mut self, class: &str, cache: &str) -> Result<Boxes> {
        let (class, cache) = (self.library_class(class)?, self.library_class(cache)?);
        Ok(Boxes { class, cache: self.static_offset(cache, "cache") })
    }
}
