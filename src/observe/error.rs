//! Why a request of the host was not met.

use super::{Summary, Thrown};
use crate::verify::VerifyError;
use crate::vm::StartError;

pub type Result<T> = std::result::Result<T, Error>;

pub enum Error {
    /// A class or an entry point cannot be used.
    Load(String),
    /// A name means nothing, or several things. The text lists the candidates.
    UnknownName(String),
    Rejected(Box<VerifyError>),
    /// A value is of the wrong type, or the arguments are too few or too many.
    Type(String),
    /// A number does not fit its type.
    Range(String),
    /// A method that the host called has thrown.
    Thrown(Box<Thrown>),
    /// The run reached a limit or a deadlock.
    Stopped(Summary),
    /// The host's own error, which its [`Pulse`](super::Pulse) returned.
    Interrupted(Box<dyn std::error::Error + Send + Sync>),
    Other(String),
}

impl From<StartError> for Error {
    fn from(error: StartError) -> Error {
        match error {
            StartError::Load(text) => Error::Load(text),
            StartError::Rejected(error) => Error::Rejected(error),
        }
    }
}
