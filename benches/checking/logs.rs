//! Seeded logs of the shapes that users bring, as CSV.

use std::fmt::Write;

/// A linear congruential generator, which is even enough for this.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 24) % count
    }
}

fn table(header: &str, rows: u64, mut row: impl FnMut(u64, &mut Dice) -> String) -> String {
    let mut dice = Dice(1);
    (0..rows).fold(format!("{header}\n"), |text, index| text + &row(index, &mut dice) + "\n")
}

/// `p` and `q`, each true at one point in `rarity`.
pub fn flags(rows: u64, rarity: u64) -> String {
    table("time,p,q", rows, |time, dice| {
        format!("{time},{},{}", u8::from(dice.below(rarity) == 0), u8::from(dice.below(rarity) == 0))
    })
}

/// Each id is asked once and answered three stamps later.
pub fn requests(rows: u64) -> String {
    table("time,type,id", rows, |index, _| match index % 2 {
        0 => format!("{},asks,{}", index / 100, index / 2),
        _ => format!("{},answers,{}", index / 100, (index / 2).saturating_sub(150)),
    })
}

/// A thousand agents, each with a row at every step.
pub fn snapshots(rows: u64) -> String {
    let mut sentences = [0u64; 1000];
    table("Step,AgentID,state,sentence", rows, |index, dice| {
        let (sentence, draw) = (&mut sentences[(index % 1000) as usize], dice.below(10));
        *sentence = if *sentence == 0 && draw == 0 { 1 + dice.below(15) } else { sentence.saturating_sub(1) };
        let state = if *sentence > 0 { "ARRESTED" } else { ["QUIET", "ACTIVE"][usize::from(draw > 6)] };
        format!("{},{},{state},{sentence}.0", index / 1000, index % 1000)
    })
}

/// Events between characters, of whom there is one for every twenty events. With `hub`, one is in half of them.
pub fn encounters(rows: u64, hub: bool) -> String {
    table("time,type,a,b", rows, |time, dice| {
        let first = if hub && dice.below(2) == 0 { 0 } else { dice.below(rows / 20) };
        format!(
            "{time},{},c{first},c{}",
            ["meets", "helps", "betrays", "idles"][dice.below(4) as usize],
            dice.below(rows / 20)
        )
    })
}

/// A number that hardly ever repeats.
pub fn readings(rows: u64) -> String {
    table("time,type,x", rows, |time, dice| {
        format!("{time},reads,{}.{:09}", dice.below(1000), dice.below(1_000_000_000))
    })
}

/// Millisecond stamps spread over a year.
pub fn sparse(rows: u64) -> String {
    let mut time = 1_700_000_000_000;
    table("time,type,id", rows, |_, dice| {
        time += dice.below(2 * 365 * 86_400_000 / rows);
        format!("{time},{},{}", ["asks", "answers"][dice.below(2) as usize], dice.below(1000))
    })
}

/// A table of `time,type,id` as JSON Lines, and as a `.trace` file.
pub fn other_formats(table: &str) -> [String; 2] {
    let (mut json, mut facts) = (String::new(), String::new());
    for row in table.lines().skip(1) {
        let [time, name, id] = row.split(',').collect::<Vec<_>>()[..] else { unreachable!() };
        writeln!(json, r#"{{"time":{time},"type":"{name}","id":{id}}}"#).unwrap();
        writeln!(facts, "{time} {name}({id})").unwrap();
    }
    [json, facts]
}

/// Triples of events among three characters, close in time. One in ten lacks its last event.
pub fn triangles(rows: u64) -> String {
    let mut cast = [0; 3];
    table("time,type,a,b", rows, |index, dice| {
        let side = (index % 3) as usize;
        if side == 0 {
            cast = [(); 3].map(|()| dice.below(rows / 10));
        }
        let name = if side == 2 && dice.below(10) == 0 { "idles" } else { ["meets", "helps", "betrays"][side] };
        format!("{},{name},{},{}", index / 100, cast[side], cast[(side + 1) % 3])
    })
}

/// A `.trace` file in which four characters have moods that last, and say one line after another.
pub fn spells(rows: u64) -> String {
    table("", rows, |time, dice| match dice.below(2) {
        0 => format!("{time}..{} mood(c{}, m{})", time + 1 + dice.below(8), dice.below(4), dice.below(20)),
        _ => format!("{time} speaks(c{}, {time})", dice.below(4)),
    })
}

/// Eight flags, and a number whose length varies from line to line.
pub fn wide_flags(rows: u64) -> String {
    table("time,load,a,b,c,d,e,f,g,h", rows, |time, dice| {
        let flags = [(); 8].map(|()| dice.below(2).to_string());
        format!("{time},{},{}", dice.below(200), flags.join(","))
    })
}

/// Every event has an id of its own, which is a text.
pub fn tickets(rows: u64) -> String {
    table("time,type,id", rows, |time, dice| format!("{time},opens,t{:x}", dice.below(1 << 40)))
}

/// Quoted texts and ISO stamps, as R writes them.
pub fn dialogue(rows: u64) -> String {
    table("time,event,who,text", rows, |row, dice| {
        let (hour, minute, second) = (row / 3_600_000 % 24, row / 60_000 % 60, row / 1000 % 60);
        let time = format!("2025-01-01T{hour:02}:{minute:02}:{second:02}.{:03}Z", row % 1000);
        format!(r#""{time}","says","npc {}","Well, she said ""no"".""#, dice.below(500))
    })
}

/// JSON Lines with objects inside them, as agent frameworks write.
pub fn calls(rows: u64) -> String {
    let line = |time: u64| {
        let usage = format!(r#"{{"tokens":{},"cache":{{"hit":true}}}}"#, time % 4000);
        format!(r#"{{"time":{time},"type":"call","tool":{{"name":"read","args":["a",1]}},"usage":{usage}}}"#) + "\n"
    };
    (0..rows).map(line).collect()
}
