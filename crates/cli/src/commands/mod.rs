mod authorize;
mod check;
mod init;
mod redact;
mod test;
mod verify;

pub use authorize::authorize;
pub use check::check;
pub use init::init;
pub use redact::redact;
pub use test::test;
pub use verify::verify;
