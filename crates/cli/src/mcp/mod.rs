//! The Model Context Protocol over standard input and output, in both eras: with `initialize`, and without.

mod content;
mod listing;
mod log;
mod proxy;
mod relay;
mod rpc;
mod server;

pub(crate) use proxy::proxy;
pub use relay::{Outgoing, Relay};
pub(crate) use server::serve;
