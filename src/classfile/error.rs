//! Why some bytes are not a class file that this JVM can load.

use super::{NEWEST_VERSION, OLDEST_VERSION};

/// A fault found by format checking (JVMS 4.8).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("Truncated class file")]
    Truncated,
    #[error("{0}")]
    Malformed(String),
    #[error("class file version {major}.{minor} {}", version_problem(*major, *minor))]
    UnsupportedVersion { major: u16, minor: u16 },
}

impl FormatError {
    /// The error that a Java program sees.
    pub fn java_class(&self) -> &'static str {
        match self {
            Self::UnsupportedVersion { .. } => "java/lang/UnsupportedClassVersionError",
            _ => "java/lang/ClassFormatError",
        }
    }

    /// Says in which part of the file the fault is.
    pub fn within(self, part: impl std::fmt::Display) -> Self {
        match self {
            Self::Truncated => Self::Malformed(format!("{part} is shorter than its contents")),
            Self::Malformed(message) => Self::Malformed(format!("{message} in {part}")),
            other => other,
        }
    }
}

fn version_problem(major: u16, minor: u16) -> String {
    let release = |major: u16| major - 44;
    if major > NEWEST_VERSION {
        let (theirs, ours) = (release(major), release(NEWEST_VERSION));
        format!(
            "is for Java {theirs}, and jvmlab reads versions up to {NEWEST_VERSION} (Java {ours}): \
             compile with --release {ours}"
        )
    } else if major < OLDEST_VERSION {
        format!("is older than the first Java, which wrote version {OLDEST_VERSION}")
    } else if minor == u16::MAX {
        "needs preview features, which are not enabled: compile without --enable-preview".to_owned()
    } else {
        "has a minor version other than 0".to_owned()
    }
}

/// Returns [`FormatError::Malformed`] with the message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::classfile::FormatError::Malformed(format!($($message)+)));
        }
    };
}
pub(super) use require;
