//! The gate of docs/ci.md, on a story that fails from the start.

use crate::support::Folder;
use serde_json::json;

/// The files that the page has its reader write.
fn story() -> Folder {
    let folder = Folder::with(&[]);
    for (fence, body) in include_str!("../../docs/ci.md").split("```").filter_map(|block| block.split_once('\n')) {
        fence.split_once(" file=").inspect(|(_, name)| folder.write(name, body));
    }
    folder
        .run("explore manor.ttl --runs 1000 --baseline known.json --update-baseline --report json=main.json")
        .exits(0);
    folder
}

/// The exit status of each of its two steps, and what `compare` says has changed. The seeds are other than those of the baseline.
fn gate(folder: &Folder) -> ([i32; 2], serde_json::Value) {
    let check = folder.run("explore manor.ttl --runs 1000 --seed 5000 --baseline known.json --report json=new.json");
    let comparison = folder.run("compare main.json new.json --format json");
    let changes = comparison.json()["changes"].as_array().unwrap().clone();
    let moved = changes.iter().filter(|own| own["change"] != "same").map(|own| json!([own["property"], own["change"]]));
    ([check.status, comparison.status], moved.collect())
}

fn plant(folder: &Folder, sound: &str, faulty: &str) {
    assert!(folder.content("manor.ttl").contains(sound));
    folder.write("manor.ttl", &folder.content("manor.ttl").replace(sound, faulty));
}

#[test]
fn the_gate_is_green_though_the_story_fails() {
    let folder = story();
    folder.run("explore manor.ttl --runs 1000").exits(1);
    assert_eq!(gate(&folder), ([0, 0], json!([])));
}

#[test]
fn a_rare_new_fault_in_a_property_that_already_fails_is_caught() {
    let folder = story();
    plant(&folder, "0.1 => says(cook, alibi),", "0.1 => says(cook, alibi), 0.01 => says(cook, goodnight),");
    assert_eq!(gate(&folder).0, [1, 0]);
}

#[test]
fn a_drift_of_an_ending_within_its_bounds_is_caught() {
    let folder = story();
    plant(&folder, "const Wits = 0.6", "const Wits = 0.5");
    assert_eq!(gate(&folder), ([0, 1], json!([["Solvable", "worse"]])));
}
