//! From the names that people write to classes and methods. Nothing is loaded, so looking changes no run.

use std::sync::Arc;

use crate::classfile::{ClassFile, flags};
use crate::runtime::{ClassPath, Library, LoaderId, Origin, State, Watch};

use super::{Error, Result};

/// How many candidates an error lists.
const MOST_CANDIDATES: usize = 20;
/// A simple name that the program does not have is looked for in these packages.
const USUAL_PACKAGES: [&str; 2] = ["java/lang", "java/util"];

/// The error for a name that means none of `candidates`. The most similar come first if there are many.
pub fn unknown(problem: &str, name: &str, candidates: impl IntoIterator<Item = String>) -> Error {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    if candidates.len() > MOST_CANDIDATES {
        candidates.sort_by_cached_key(|candidate| strsim::levenshtein(name, candidate));
        candidates.splice(MOST_CANDIDATES.., ["...".to_owned()]);
    }
    let list = if candidates.is_empty() { "none".to_owned() } else { candidates.join(", ") };
    Error::UnknownName(format!("{problem}; the candidates are {list}"))
}

pub fn dotted(internal_name: &str) -> String {
    internal_name.replace('/', ".")
}

/// `Inner` for `pkg/Outer$Inner`.
pub fn simple_name(internal_name: &str) -> &str {
    internal_name.rsplit(['/', '$']).find(|part| !part.is_empty()).unwrap_or(internal_name)
}

/// Whether `written` is the class's name, or its last parts. A dot may stand for a `$`, as in Java source.
pub fn is_called(internal_name: &str, written: &str) -> bool {
    let (name, written) = (internal_name.replace(['/', '$'], "."), written.replace(['/', '$'], "."));
    name.strip_suffix(&written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `Class.name`, with the descriptor if the name is overloaded.
pub fn method_name(file: &ClassFile, index: usize) -> String {
    let (name, descriptor) = signature(file, index);
    let overloaded = file.methods.iter().filter(|method| file.pool.utf8(method.name) == name).count() > 1;
    format!("{}.{name}{}", dotted(file.name()), if overloaded { descriptor } else { "" })
}

pub fn signature(file: &ClassFile, index: usize) -> (&str, &str) {
    (file.pool.utf8(file.methods[index].name), file.pool.utf8(file.methods[index].descriptor))
}

/// Splits `pkg.Class.name(I)V` into the class and the rest.
pub fn split_method(written: &str) -> Option<(&str, &str)> {
    let dot = written[..written.find('(').unwrap_or(written.len())].rfind(['.', '/'])?;
    Some((&written[..dot], &written[dot + 1..]))
}

/// The methods that `member`, a name with or without a descriptor, can mean: each as the index of its file and its
/// own. `files` are a class and then its supertypes, so that of two with the same parameters, the first overrides.
pub fn methods_called(files: &[Arc<ClassFile>], member: &str) -> Result<Vec<(usize, usize)>> {
    let all = || files.iter().enumerate().flat_map(|(file, it)| (0..it.methods.len()).map(move |index| (file, index)));
    let (mut found, mut parameters) = (Vec::new(), Vec::new());
    for (file, index) in all() {
        let (name, descriptor) = signature(&files[file], index);
        let is_bridge = files[file].methods[index].flags & flags::BRIDGE != 0;
        let is_meant =
            member.strip_prefix(name).is_some_and(|rest| rest.is_empty() && !is_bridge || rest == descriptor);
        let own = descriptor.rsplit_once(')').map(|(parameters, _)| parameters);
        if is_meant && (file == 0 || !name.starts_with('<') && !parameters.contains(&own)) {
            found.push((file, index));
            parameters.push(own);
        }
    }
    if found.is_empty() {
        let own = all().filter(|&(file, _)| file == 0 || !files[file].name().starts_with("java/"));
        let problem = format!("{} has no method {member}", dotted(files[0].name()));
        return Err(unknown(&problem, member, own.map(|(file, index)| method_name(&files[file], index))));
    }
    Ok(found)
}

/// The error for a name that several methods have.
pub fn overloaded(written: &str, candidates: impl IntoIterator<Item = String>) -> Error {
    unknown(&format!("{written} is overloaded, so write it with its descriptor"), written, candidates)
}

/// The classes that a run can name.
#[derive(Clone)]
pub struct Catalogue {
    pub class_path: Arc<ClassPath>,
    pub watch: Arc<Watch>,
    library: Arc<dyn Library>,
    modules: Arc<Vec<crate::runtime::Module>>,
    /// What the program's own class loaders have defined.
    defined: Vec<Arc<ClassFile>>,
}

impl Catalogue {
    pub fn new(state: &State, class_path: &Arc<ClassPath>) -> Catalogue {
        let has_loaders = state.area.loaders.len() > LoaderId::BUILT_IN.len();
        let classes = if has_loaders { &state.area.classes[..] } else { &[] };
        Catalogue {
            class_path: class_path.clone(),
            watch: state.watch.clone(),
            library: state.library.clone(),
            modules: state.area.modules.clone(),
            defined: classes.iter().filter(|it| it.origin == Origin::Defined).map(|it| it.file().clone()).collect(),
        }
    }

    /// The class file of this internal name, and where it comes from.
    fn exactly(&self, name: &str) -> Result<Option<(Arc<ClassFile>, Origin)>> {
        if let Some(parsed) = self.class_path.class(name) {
            let parsed = parsed.map_err(|error| Error::Load(format!("{name}.class: {error}")))?;
            return Ok(Some((parsed.file.clone(), Origin::Program)));
        }
        let library = || self.modules.iter().find_map(|module| self.library.class(&module.name, name));
        let defined = self.defined.iter().find(|file| file.name() == name).map(|file| (file.clone(), Origin::Defined));
        Ok(defined.or_else(|| library().map(|parsed| (parsed.file.clone(), Origin::Library))))
    }

    /// The internal name of the class that `written` means.
    pub fn class_name(&self, written: &str) -> Result<String> {
        let internal = written.replace('.', "/");
        if self.exactly(&internal)?.is_some() {
            return Ok(internal);
        }
        let own = || self.class_path.class_names().chain(self.defined.iter().map(|file| file.name()));
        let mut found: Vec<_> = own().filter(|name| is_called(name, written)).map(str::to_owned).collect();
        if found.is_empty() {
            let watched = self.watch.added.iter().filter(|name| is_called(name, written)).cloned();
            let usual = USUAL_PACKAGES.iter().map(|package| format!("{package}/{internal}"));
            found.extend(watched.chain(usual).find(|name| matches!(self.exactly(name), Ok(Some(_)))));
        }
        match &found[..] {
            [only] => Ok(only.clone()),
            [] => Err(unknown(&format!("there is no class {written}"), written, own().map(dotted))),
            _ => Err(unknown(
                &format!("the class name {written} is ambiguous"),
                written,
                found.iter().map(|it| dotted(it)),
            )),
        }
    }

    /// The watched method that `written` means, as a class file and an index.
    pub fn watched_method(&self, written: &str) -> Result<(Arc<ClassFile>, usize)> {
        let Some((class, member)) = split_method(written) else {
            let methods =
                self.program_files().flat_map(|file| (0..file.methods.len()).map(move |it| method_name(&file, it)));
            let candidates = methods.filter(|name| name.contains(written));
            return Err(unknown(&format!("write a method as Class.name, not as {written:?}"), written, candidates));
        };
        let class = self.class_name(class)?;
        let (file, origin) = self.exactly(&class)?.expect("a class that has just been found");
        if !self.watch.covers_name(&class, origin) {
            let class = dotted(&class);
            return Err(Error::UnknownName(format!(
                "{class} is not watched, so it has no steps: pass watch=[{class:?}]"
            )));
        }
        match methods_called(std::slice::from_ref(&file), member)?[..] {
            [(_, index)] => Ok((file, index)),
            ref several => Err(overloaded(written, several.iter().map(|it| method_name(&file, it.1)))),
        }
    }

    /// The program's classes that can be parsed.
    pub fn program_files(&self) -> impl Iterator<Item = Arc<ClassFile>> {
        self.class_path.class_names().filter_map(|name| Some(self.class_path.class(name)?.ok()?.file.clone()))
    }
}
