mod authorize;
mod check;
mod claude_code;
mod init;
mod prove;
mod redact;
mod retention;
mod test;
mod verify;

pub use authorize::authorize;
pub use check::check;
pub use claude_code::claude_code;
pub use init::init;
pub use prove::prove;
pub use redact::{copy_redacted, redact};
pub use retention::{overdue, retention};
pub use test::test;
pub use verify::{verify, verify_file};
