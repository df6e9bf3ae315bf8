//! Makes `.tr` files in which every request gets its reply.

const ROUND: u64 = 10;
/// In each round, the request and the reply both start and stop.
const CHANGES_IN_A_ROUND: u64 = 4;

/// An atom that is true for one time unit in each round, with its latest range first.
fn atom_trace(atom: &str, rounds: u64, offset: impl Fn(u64) -> u64) -> String {
    let (mut ranges, mut end) = (String::new(), rounds * ROUND);
    for round in (0..rounds).rev() {
        let start = round * ROUND + offset(round);
        ranges += &format!("range({stop}, {end}, false), range({start}, {stop}, true), ", stop = start + 1);
        end = start;
    }
    format!("atom_trace({atom}, {atom}, [{ranges}range(0, {end}, false)]).\n")
}

pub fn trace(changes: u64) -> String {
    let rounds = changes / CHANGES_IN_A_ROUND;
    let (requests, replies) =
        (atom_trace("request", rounds, |_| 1), atom_trace("reply", rounds, |round| 3 + round % 5));
    format!("{requests}{replies}times(0, {end}, {end}).\n", end = rounds * ROUND)
}
