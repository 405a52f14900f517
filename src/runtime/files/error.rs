//! Why an operation on files failed, in Linux's words on every host.

use std::io::ErrorKind;

pub type FileResult<T> = Result<T, FileError>;

macro_rules! errors {
    ($($name:ident $text:literal,)*) => {
        /// `Disk.java` knows the first few by their positions.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
        pub enum FileError {
            $(#[error($text)] $name,)*
        }

        impl FileError {
            const ALL: &[FileError] = &[$(FileError::$name),*];
        }
    };
}

errors! {
    NotFound "No such file or directory",
    NotGranted "No such file or directory; to grant a folder to the program, use: jvmlab run --dir . TARGET",
    Denied "Permission denied",
    Exists "File exists",
    NotEmpty "Directory not empty",
    NotADirectory "Not a directory",
    CrossDevice "Invalid cross-device link",
    IsADirectory "Is a directory",
    NotPermitted "Operation not permitted",
    NameTooLong "File name too long",
    Invalid "Invalid argument",
    IllegalSeek "Illegal seek",
    BadDescriptor "Bad file descriptor",
    TooManyOpen "Too many open files",
    NoSpace "No space left on device",
    BrokenPipe "Broken pipe",
    Other "Input/output error",
}

impl FileError {
    /// The negative number that stands for it in Java.
    pub fn code(self) -> i32 {
        !(self as i32)
    }

    pub fn from_code(code: i32) -> FileError {
        FileError::ALL.get(!code as usize).copied().unwrap_or(FileError::Other)
    }
}

/// The host's own message is dropped: it could name the host's paths.
impl From<std::io::Error> for FileError {
    fn from(error: std::io::Error) -> FileError {
        match error.kind() {
            ErrorKind::NotFound => FileError::NotFound,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => FileError::Denied,
            ErrorKind::AlreadyExists => FileError::Exists,
            ErrorKind::DirectoryNotEmpty => FileError::NotEmpty,
            ErrorKind::NotADirectory => FileError::NotADirectory,
            ErrorKind::CrossesDevices => FileError::CrossDevice,
            ErrorKind::IsADirectory => FileError::IsADirectory,
            ErrorKind::InvalidInput | ErrorKind::InvalidFilename => FileError::Invalid,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => FileError::NoSpace,
            ErrorKind::BrokenPipe => FileError::BrokenPipe,
            _ => FileError::Other,
        }
    }
}
