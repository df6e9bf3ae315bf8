//! Seeded logs of the people of a town, as events and as snapshots.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Log {
    /// A fixed cast pays, takes, drops and touches things, so that each one's history grows with the log.
    Events,
    /// Each agent of a fixed cast at each step.
    Snapshots,
    /// The same for ten steps, with a cast and a field that grow with the log.
    Crowd,
}

pub const DEFINITIONS: &str = "
define has(C, X) = !drop(who: C, item: X) since take(who: C, item: X)
define balance(A) = pay(who: A).balance
define wealth(A) = row(id: A).wealth
";

impl Log {
    /// As CSV. `cast` is the number of characters, and a quarter of it that of the things.
    pub fn text(self, rows: u64, cast: u64, seed: u64) -> String {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut below = move |limit: u64| random.next_u64() % limit;
        let cast = if self == Log::Crowd { rows / 10 } else { cast };
        let mut amounts = vec![0; cast as usize];
        if self == Log::Events {
            let (mut text, mut total) = (String::from("time,type,who,to,item,amount,price,balance,total\n"), 0);
            for row in 0..rows {
                let kind = ["pay", "pay", "pay", "take", "drop", "drop", "touch"][below(7) as usize];
                let (who, amount) = (below(cast), 1 + below(100));
                if kind == "pay" {
                    amounts[who as usize] += amount + u64::from(below(50) == 0);
                    total += amount * below(2);
                }
                let (time, to, item, balance) =
                    (row - row % 7 / 6, below(cast), below(cast / 4 + 1), amounts[who as usize]);
                let price = format!("{}.{}", below(rows * 10), below(100));
                _ = writeln!(text, "{time},{kind},c{who},c{to},i{item},{amount},{price},{balance},{total}");
            }
            return text;
        }
        let mut text = String::from("step,id,team,wealth,x,y\n");
        for (step, id) in (0..rows).map(|row| (row / cast, row % cast)) {
            amounts[id as usize] += below(12);
            let (wealth, x, y) = (format!("{}.{}", amounts[id as usize], below(10)), below(cast * 10), below(40));
            _ = writeln!(text, "{step},{id},t{},{wealth},{x},{y}", id % 3);
        }
        text
    }
}
