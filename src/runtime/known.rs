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
    /// From a `MethodHandle` to its `LambdaForm`, that form's `MemberName`, and its `ResolvedMethodName`.
    pub handle_form: usize,
    pub form_entry: usize,
    pub member_method: usize,
    /// The unnamed module of the bootstrap loader.
    pub boot_module: Handle,
    /// The `ProtectionDomain` of the program's classes.
    pub program_domain: Handle,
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
            handle_form: offset("java/lang/invoke/MethodHandle", "form")?,
            form_entry: offset("java/lang/invoke/LambdaForm", "vmentry")?,
            member_method: offset("java/lang/invoke/MemberName", "method")?,
            string: self.library_class("java/lang/String")?,
            class: self.library_class("java/lang/Class")?,
            throwable: self.library_class("java/lang/Throwable")?,
            ..Known::default()
        };
        Ok(())
    }
}
