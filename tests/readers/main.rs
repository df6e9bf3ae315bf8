//! Logs as users have them: every format, every way of saving one, and bad input.

mod agreement;
mod broken;
mod documents;
mod files;
#[cfg(unix)]
mod limits;
mod mutations;
#[cfg(feature = "parquet")]
mod parquet;
mod recipes;
mod support;
mod tables;
mod times;
