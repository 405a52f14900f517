//! Builds the parts that are written in Java, with a JDK 25: the VM's support classes and, for the
//! Python package, `javac.jar` (OpenJDK's compiler and the server that keeps it warm).
//! It also stages the notebooks for `jvmlab lectures`.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SUPPORT: &str = "src/library/java";
const NOTEBOOKS: &str = "notebooks";
const SERVER: &str = "src/javac/CompileServer.java";
const COMPILER_MODULES: [&str; 2] = ["jdk.compiler", "jdk.internal.opt"];

/// Folders in which package managers and installers put JDKs.
const USUAL_FOLDERS: [&str; 6] = [
    "/usr/lib/jvm",
    "/Library/Java/JavaVirtualMachines",
    r"C:\Program Files\Eclipse Adoptium",
    r"C:\Program Files\Java",
    r"C:\Program Files\Microsoft",
    r"C:\Program Files\Zulu",
];

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={}", error.to_string().replace('\n', "\ncargo::error="));
    }
}

fn build() -> Result<()> {
    println!("cargo::rerun-if-env-changed=JAVA_HOME");
    println!("cargo::rerun-if-changed={SUPPORT}");
    println!("cargo::rerun-if-changed={SERVER}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let jdk = installed_jdk().or_else(fetched_jdk).ok_or(
        "building jvmlab needs a JDK 25: point JAVA_HOME at one, or `pip install cjdk` to have one downloaded",
    )?;
    println!("cargo::rustc-env=JVMLAB_BUILD_JDK={}", jdk.display());
    embed_support_classes(&jdk, &out)?;
    if env::var_os("CARGO_FEATURE_PYTHON").is_some() {
        pack_javac(&jdk, &out)?;
        copy_notebooks(&out)?;
    }
    Ok(())
}

fn installed_jdk() -> Option<PathBuf> {
    let mut usual: Vec<PathBuf> =
        USUAL_FOLDERS.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect();
    usual.sort();
    let homes = usual.into_iter().flat_map(|folder| [folder.join("Contents/Home"), folder]);
    env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(homes).find(|home| is_jdk_25(home))
}

/// `cjdk` is a build requirement of the Python package, so it is there whenever pip drives the build.
fn fetched_jdk() -> Option<PathBuf> {
    const FETCH: &str = "import cjdk; print(cjdk.java_home(vendor='temurin', version='25', progress=False))";
    env::var_os("PYO3_PYTHON").into_iter().chain(["python3".into(), "python".into()]).find_map(|python| {
        let printed = run(Command::new(python).args(["-X", "utf8", "-c", FETCH])).ok()?;
        Some(PathBuf::from(printed.trim())).filter(|home| is_jdk_25(home))
    })
}

fn is_jdk_25(home: &Path) -> bool {
    let release = fs::read_to_string(home.join("release")).unwrap_or_default();
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
    version.is_some_and(|version| version.split(['.', '"']).next() == Some("25"))
        && home.join("bin/javac").with_extension(env::consts::EXE_EXTENSION).is_file()
}

/// Writes `support.rs`: one expression that pairs each support class's name with its bytes.
fn embed_support_classes(jdk: &Path, out: &Path) -> Result<()> {
    let classes = empty_folder(out.join("support"))?;
    let sources = files_under(Path::new(SUPPORT), &["java"])?;
    if !sources.is_empty() {
        run(tool(jdk, "javac")
            .args(["-g:none", "-encoding", "UTF-8", "-XDstringConcat=inline", "-implicit:none"])
            .args(["--patch-module", &format!("java.base={SUPPORT}"), "-d"])
            .arg(&classes)
            .args(sources))?;
    }
    let mut table = String::from("&[\n");
    for file in files_under(&classes, &["class"])? {
        let name = file.strip_prefix(&classes)?.with_extension("").to_string_lossy().replace('\\', "/");
        table += &format!("    ({name:?}, include_bytes!({file:?}) as &[u8]),\n");
    }
    Ok(fs::write(out.join("support.rs"), table + "]\n")?)
}

/// Copies the compiler's modules out of the JDK's image into one jar that runs on a bare Java runtime.
fn pack_javac(jdk: &Path, out: &Path) -> Result<()> {
    let release = fs::read_to_string(jdk.join("release"))?;
    let inputs = [&release, &fs::read_to_string(SERVER)?, include_str!("build.rs")].concat();
    let (jar, stamp) = (out.join("javac.jar"), out.join("javac.inputs"));
    if jar.is_file() && fs::read_to_string(&stamp).is_ok_and(|packed| packed == inputs) {
        return Ok(());
    }

    let tree = empty_folder(out.join("javac"))?;
    let patterns = COMPILER_MODULES.map(|module| format!("regex:/{module}/.*")).join(",");
    run(tool(jdk, "jimage")
        .args(["extract", "--include", &patterns, "--dir"])
        .arg(&tree)
        .arg(jdk.join("lib/modules")))?;
    run(tool(jdk, "javac").args(["-encoding", "UTF-8", "-Xlint:all", "-Werror", SERVER, "-d"]).arg(tree.join("own")))?;

    let meta = empty_folder(tree.join("own/META-INF"))?;
    for name in ["LICENSE", "ASSEMBLY_EXCEPTION", "ADDITIONAL_LICENSE_INFO"] {
        fs::write(meta.join(name), fs::read(jdk.join("legal/java.base").join(name))?)?;
    }
    fs::write(
        meta.join("NOTICE"),
        [include_str!("NOTICE"), "\nThe JDK that this jar was made from:\n\n", &release].concat(),
    )?;

    let services = empty_folder(meta.join("services"))?;
    fs::write(services.join("javax.tools.JavaCompiler"), "com.sun.tools.javac.api.JavacTool\n")?;

    let mut pack = tool(jdk, "jar");
    pack.args(["--create", "--date=2025-09-16T00:00:00Z", "--main-class=com.sun.tools.javac.Main", "--file"]).arg(&jar);
    for module in COMPILER_MODULES {
        fs::remove_file(tree.join(module).join("module-info.class"))?;
        for top in fs::read_dir(tree.join(module))? {
            pack.arg("-C").arg(tree.join(module)).arg(top?.file_name());
        }
    }
    run(pack.arg("-C").arg(tree.join("own")).arg("."))?;
    fs::remove_dir_all(tree)?;
    Ok(fs::write(stamp, inputs)?)
}

/// maturin can move a file into the package only from `OUT_DIR`.
fn copy_notebooks(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={NOTEBOOKS}");
    empty_folder(out.join(NOTEBOOKS))?;
    for file in files_under(Path::new(NOTEBOOKS), &["ipynb", "md", "py", "java", "j"])? {
        fs::create_dir_all(out.join(&file).with_file_name(""))?;
        fs::copy(&file, out.join(&file))?;
    }
    Ok(())
}

fn tool(jdk: &Path, name: &str) -> Command {
    let mut command = Command::new(jdk.join("bin").join(name));
    // These runs are too short to repay HotSpot's optimising compiler.
    command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
    command
}

fn run(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let output = command.output().map_err(|error| format!("cannot start {}: {error}", program.display()))?;
    if !output.status.success() {
        let printed = [output.stdout, output.stderr].concat();
        return Err(format!("{} failed:\n{}", program.display(), String::from_utf8_lossy(&printed)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn empty_folder(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            continue;
        }
        if path.is_dir() {
            files.extend(files_under(&path, extensions)?);
        } else if path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted)) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
