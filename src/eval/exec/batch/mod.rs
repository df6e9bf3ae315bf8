//! Runs the start of a join on batches of events, a column at a time.
//!
//! The engine takes one binding at a time, with all its points. That is wasteful where nearly every row is a binding of
//! its own, as with amounts, positions and ids. Here a row is a binding at one point, and each stage of the join is one
//! loop over many rows. The few rows that pass all stages are then gathered by binding, and go on as usual.
//!
//! - `columns` holds a batch.
//! - `arithmetic` compares columns of numbers.
//! - `chains` and `scanner` find the rows of another atom that each row sees.
//! - `select` runs filters.
//! - `pipeline` runs the stages, and gives up where batches do not pay.
//! - `totals` works out an aggregate over the events of each point.

mod arithmetic;
mod chains;
mod columns;
mod pipeline;
mod scanner;
mod select;
mod totals;
