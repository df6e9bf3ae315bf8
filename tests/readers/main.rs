//! Logs as users have them: every format, every way of saving one, and bad input.

mod agreement;
mod broken;
mod documents;
mod files;
mod kinds;
mod lasting;
#[cfg(unix)]
mod limits;
mod mutations;
#[cfg(feature = "parquet")]
mod parquet;
mod paths;
mod recipes;
mod roles;
mod shortcuts;
#[cfg(feature = "sqlite")]
mod sqlite;
mod support;
mod tables;
mod times;
mod whole;
