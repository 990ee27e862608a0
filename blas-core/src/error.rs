//! Why testing could not be done, as opposed to what it found.

/// A message for the user that says what is wrong and, where known, what to do.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The last error of the operating system, met while trying `to`.
    pub(crate) fn os(to: &str) -> Self {
        Self(format!("cannot {to}: {}", std::io::Error::last_os_error()))
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
